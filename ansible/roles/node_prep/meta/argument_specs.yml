---
argument_specs:
  main:
    short_description: Prepare a server to be a Kubernetes node
    options:
      node_prep_manage_root:
        description: Whether to grow the root partition and filesystem.
        type: bool
      node_prep_manage_disks:
        description: Whether to format and mount the data disks.
        type: bool
      node_prep_manage_packages:
        description: Whether to install the node's packages.
        type: bool
      node_prep_manage_modules:
        description: Whether to load the kernel modules.
        type: bool
      node_prep_manage_sysctl:
        description: Whether to set the kernel parameters.
        type: bool
      node_prep_manage_swap:
        description: Whether to turn swap off.
        type: bool
      node_prep_manage_runtime:
        description: Whether to install and configure containerd.
        type: bool
      node_prep_data_disks:
        description: This host's data disks. Its entry in node_prep_data_disks_by_name unless set.
        type: list
        elements: dict
        options:
          serial:
            description: The disk's serial. For an OpenStack volume, its id or the id's first 20 characters.
            type: str
            required: true
          path:
            description: Where to mount the disk.
            type: str
            required: true
          fstype:
            description: The filesystem that the disk has, or gets if it is blank.
            type: str
            choices: [ext4, xfs]
            default: ext4
      node_prep_data_disks_by_name:
        description: Lists of data disks by freehold_name, or by inventory name for a host that has none.
        type: dict
      node_prep_packages:
        description: The packages to install.
        type: list
        elements: str
      node_prep_kernel_modules:
        description: The kernel modules to load, now and at boot.
        type: list
        elements: str
      node_prep_sysctl:
        description: The kernel parameters to set, now and at boot.
        type: dict
      node_prep_runtime_package:
        description: The name of containerd's package.
        type: str
      node_prep_runtime_repository:
        description: On the RHEL family, the base URL of a repository that has the package. If empty, none is added.
        type: str
      node_prep_runtime_repository_key:
        description: The URL of the key that signs that repository's packages.
        type: str
