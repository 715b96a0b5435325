---
# Installs node_prep_install. Asking the local database first lets a rerun do without a mirror, and lets check mode
# work on a fresh image, which has neither package lists nor the runtime's repository.
- name: List the installed packages
  ansible.builtin.command:
    argv: "{{ node_prep_family.list_installed }}"
  register: node_prep_installed
  changed_when: false
  check_mode: false

- name: Install what is missing
  vars:
    node_prep_missing: >-
      {{ node_prep_install | difference(node_prep_installed.stdout_lines
         | select('match', 'installed ') | map('replace', 'installed ', '') | list) }}
  when: node_prep_missing | length > 0
  block:
    - name: Report what would be installed
      ansible.builtin.debug:
        msg: Would install {{ node_prep_missing | sort | join(', ') }}.
      changed_when: true
      when: ansible_check_mode

    - name: Install with apt
      ansible.builtin.apt:
        name: "{{ node_prep_missing }}"
        update_cache: true
        install_recommends: false
        lock_timeout: 300
      when: not ansible_check_mode and ansible_facts.os_family == 'Debian'

    - name: Install with dnf
      ansible.builtin.dnf:
        name: "{{ node_prep_missing }}"
        lock_timeout: 300
      when: not ansible_check_mode and ansible_facts.os_family == 'RedHat'
