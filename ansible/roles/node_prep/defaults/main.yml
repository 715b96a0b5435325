---
node_prep_manage_root: true
node_prep_manage_disks: true
node_prep_manage_packages: true
node_prep_manage_modules: true
node_prep_manage_sysctl: true
node_prep_manage_swap: true
node_prep_manage_runtime: true

node_prep_data_disks: "{{ node_prep_data_disks_by_name[freehold_name | default(inventory_hostname)] | default([]) }}"
node_prep_data_disks_by_name: {}

node_prep_packages: "{{ node_prep_family.packages | default([]) }}"

node_prep_kernel_modules: [overlay, br_netfilter]

node_prep_sysctl:
  net.ipv4.ip_forward: 1
  net.bridge.bridge-nf-call-iptables: 1
  net.bridge.bridge-nf-call-ip6tables: 1

node_prep_runtime_package: "{{ node_prep_family.runtime | default('') }}"
node_prep_runtime_repository: https://download.docker.com/linux/rhel/$releasever/$basearch/stable
node_prep_runtime_repository_key: https://download.docker.com/linux/rhel/gpg
