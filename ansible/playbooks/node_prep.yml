---
- name: Prepare every node
  hosts: kube_control_plane:kube_node
  become: true
  roles:
    - freehold.cluster.node_prep
