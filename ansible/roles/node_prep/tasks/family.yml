---
- name: Check the family of the operating system
  ansible.builtin.assert:
    that: ansible_facts.os_family in node_prep_families
    fail_msg: Only the Debian and RedHat families are supported, and this host's is {{ ansible_facts.os_family }}.
    quiet: true
