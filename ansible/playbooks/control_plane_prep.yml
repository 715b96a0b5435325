---
- name: Prepare the control planes
  hosts: kube_control_plane
  become: true
  roles:
    - freehold.cluster.control_plane_prep
