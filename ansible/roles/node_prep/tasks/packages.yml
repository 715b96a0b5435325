---
- name: Install the node's packages
  ansible.builtin.import_tasks: install.yml
  vars:
    node_prep_install: "{{ node_prep_packages }}"
