---
- name: Add the repository that has containerd
  ansible.builtin.yum_repository:
    name: freehold-containerd
    description: containerd
    baseurl: "{{ node_prep_runtime_repository }}"
    gpgkey: "{{ node_prep_runtime_repository_key }}"
    gpgcheck: true
    includepkgs: ["{{ node_prep_runtime_package }}"]
    mode: "0644"
  when: ansible_facts.os_family == 'RedHat' and node_prep_runtime_repository != ''

- name: Install containerd
  ansible.builtin.import_tasks: install.yml
  vars:
    node_prep_install: ["{{ node_prep_runtime_package }}"]

- name: Make containerd's configuration directory
  ansible.builtin.file:
    path: /etc/containerd
    state: directory
    mode: "0755"

- name: Configure containerd for systemd cgroups
  ansible.builtin.template:
    src: containerd.toml.j2
    dest: /etc/containerd/config.toml
    mode: "0644"
    backup: true
    validate: containerd --config %s config dump
  notify: Restart containerd

- name: Run containerd, now and at boot
  ansible.builtin.systemd:
    name: containerd
    state: started
    enabled: true
  # Check mode installs nothing, so the unit may be missing.
  when: not ansible_check_mode or ('installed ' ~ node_prep_runtime_package) in node_prep_installed.stdout_lines
