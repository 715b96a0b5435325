---
- name: Prepare every node
  ansible.builtin.import_playbook: node_prep.yml

- name: Prepare the control planes
  ansible.builtin.import_playbook: control_plane_prep.yml
