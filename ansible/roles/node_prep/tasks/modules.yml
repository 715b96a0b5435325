---
# With --verbose, modprobe prints what it loads, and nothing for a module that is loaded or built in.
- name: Load the kernel modules
  ansible.builtin.command:
    argv: "{{ ['modprobe', '--verbose'] + (['--dry-run'] if ansible_check_mode else []) + ['--', item] }}"
  loop: "{{ node_prep_kernel_modules }}"
  register: node_prep_modprobe
  changed_when: "'insmod ' in node_prep_modprobe.stdout"
  check_mode: false

- name: Load the kernel modules at boot
  ansible.builtin.template:
    src: modules.conf.j2
    dest: /etc/modules-load.d/freehold.conf
    mode: "0644"
