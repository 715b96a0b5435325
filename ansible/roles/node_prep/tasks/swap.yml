---
- name: List the swap areas in use
  ansible.builtin.command:
    argv: [swapon, --show=NAME, --noheadings]
  register: node_prep_swap_areas
  changed_when: false
  check_mode: false

- name: Turn swap off now
  ansible.builtin.command:
    argv: [swapoff, --all]
  when: node_prep_swap_areas.stdout != ''
  changed_when: true

- name: Comment out swap in fstab
  ansible.builtin.replace:
    path: /etc/fstab
    regexp: '^([ \t]*[^#\s]\S*[ \t]+\S+[ \t]+swap(?:[ \t].*)?)$'
    replace: '# \1'
  notify: Reload systemd

# Swap that fstab does not list, such as zram or a GPT swap partition, is started through this target.
- name: Keep systemd from starting swap
  ansible.builtin.systemd:
    name: swap.target
    masked: true
  when: ansible_facts.service_mgr == 'systemd'
