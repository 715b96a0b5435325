---
- name: Refuse other families of operating system
  ansible.builtin.import_tasks: family.yml
  tags: [always]

- name: Grow the root filesystem
  ansible.builtin.import_tasks: root.yml
  when: node_prep_manage_root | bool
  tags: [root]

- name: Mount the data disks, before any package writes to their paths
  ansible.builtin.import_tasks: disks.yml
  when: node_prep_manage_disks | bool
  tags: [disks]

- name: Install the packages
  ansible.builtin.import_tasks: packages.yml
  when: node_prep_manage_packages | bool
  tags: [packages]

- name: Load the kernel modules, which bring some of the kernel parameters
  ansible.builtin.import_tasks: modules.yml
  when: node_prep_manage_modules | bool
  tags: [modules]

- name: Set the kernel parameters
  ansible.builtin.import_tasks: sysctl.yml
  when: node_prep_manage_sysctl | bool
  tags: [sysctl]

- name: Turn swap off
  ansible.builtin.import_tasks: swap.yml
  when: node_prep_manage_swap | bool
  tags: [swap]

- name: Set up containerd
  ansible.builtin.import_tasks: runtime.yml
  when: node_prep_manage_runtime | bool
  tags: [runtime]
