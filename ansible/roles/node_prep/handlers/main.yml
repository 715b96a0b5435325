---
- name: Reload systemd
  ansible.builtin.systemd:
    daemon_reload: true
  when: ansible_facts.service_mgr == 'systemd'

- name: Restart containerd
  ansible.builtin.systemd:
    name: containerd
    state: restarted
  when: not ansible_check_mode
