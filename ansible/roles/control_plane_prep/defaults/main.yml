---
control_plane_prep_min_cpus: 2
control_plane_prep_min_memory_mb: 1700
control_plane_prep_ports: [2379, 2380, 6443, 10257, 10259]
control_plane_prep_packages: "{{ ['jq', 'openssl'] + (['etcd-client'] if ansible_facts.os_family == 'Debian' else []) }}"
control_plane_prep_etcd_data_dir: /var/lib/etcd
