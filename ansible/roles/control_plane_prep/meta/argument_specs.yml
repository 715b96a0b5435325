---
argument_specs:
  main:
    short_description: Prepare a node to be a Kubernetes control plane
    options:
      control_plane_prep_min_cpus:
        description: The fewest CPUs to accept.
        type: int
      control_plane_prep_min_memory_mb:
        description: The least memory to accept, in MiB.
        type: int
      control_plane_prep_ports:
        description: The TCP ports that must be free until kubeadm has set up the control plane.
        type: list
        elements: int
      control_plane_prep_packages:
        description: The packages to install.
        type: list
        elements: str
      control_plane_prep_etcd_data_dir:
        description: Where etcd keeps its data.
        type: str
