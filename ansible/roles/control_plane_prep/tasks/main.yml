---
- name: Refuse other families of operating system
  ansible.builtin.import_role:
    name: freehold.cluster.node_prep
    tasks_from: family
  tags: [always]

- name: Check that the host can be a control plane
  ansible.builtin.import_tasks: checks.yml
  tags: [checks]

- name: Install the control plane's packages
  ansible.builtin.import_role:
    name: freehold.cluster.node_prep
    tasks_from: install
  vars:
    node_prep_install: "{{ control_plane_prep_packages }}"
  tags: [packages]

- name: Make etcd's data directory, for its owner alone
  ansible.builtin.file:
    path: "{{ control_plane_prep_etcd_data_dir }}"
    state: directory
    mode: "0700"
  tags: [directories]

# Whoever can write here can run a privileged pod.
- name: Make the directory of static pod manifests
  ansible.builtin.file:
    path: /etc/kubernetes/manifests
    state: directory
    owner: root
    group: root
    mode: go-w
  tags: [directories]
