---
- name: Install growpart
  ansible.builtin.import_tasks: install.yml
  vars:
    node_prep_install: "{{ node_prep_family.growpart }}"

- name: Grow the root partition and its filesystem
  freehold.cluster.grow_root:
