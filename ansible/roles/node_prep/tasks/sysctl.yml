---
- name: Read the kernel parameters
  ansible.builtin.command:
    argv: [sysctl, --values, --, "{{ item.key }}"]
  loop: "{{ node_prep_sysctl | dict2items }}"
  register: node_prep_parameters
  changed_when: false
  # In check mode, the module that brings a parameter may not be loaded yet.
  failed_when: node_prep_parameters.rc != 0 and not ansible_check_mode
  check_mode: false

- name: Set the kernel parameters that differ
  ansible.builtin.command:
    argv: [sysctl, --write, --, "{{ item.item.key }}={{ item.item.value }}"]
  loop: "{{ node_prep_parameters.results }}"
  loop_control:
    label: "{{ item.item.key }}"
  when: (item.stdout | default('')).split() != (item.item.value | string).split()
  register: node_prep_written
  changed_when: true
  # Some versions of sysctl exit with 0 after the kernel refuses a value.
  failed_when: not ansible_check_mode and (node_prep_written.rc != 0 or node_prep_written.stderr != '')

# Files are applied in the order of their names, and this one must follow 99-sysctl.conf.
- name: Set the kernel parameters at boot
  ansible.builtin.template:
    src: sysctl.conf.j2
    dest: /etc/sysctl.d/99-zz-freehold.conf
    mode: "0644"
