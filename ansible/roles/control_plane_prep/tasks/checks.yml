---
- name: Check the number of CPUs
  ansible.builtin.assert:
    that: ansible_facts.processor_vcpus >= control_plane_prep_min_cpus | int
    fail_msg: >-
      A control plane needs {{ control_plane_prep_min_cpus }} CPUs (control_plane_prep_min_cpus),
      and this host has {{ ansible_facts.processor_vcpus }}.
    quiet: true

- name: Check the memory
  ansible.builtin.assert:
    that: ansible_facts.memtotal_mb >= control_plane_prep_min_memory_mb | int
    fail_msg: >-
      A control plane needs {{ control_plane_prep_min_memory_mb }} MiB of memory (control_plane_prep_min_memory_mb),
      and this host has {{ ansible_facts.memtotal_mb }}.
    quiet: true

- name: See whether kubeadm has set up a control plane, which then holds the ports itself
  ansible.builtin.stat:
    path: /etc/kubernetes/manifests/kube-apiserver.yaml
  register: control_plane_prep_api_server

- name: Look for listeners on the control plane's ports
  ansible.builtin.command:
    argv: [ss, --no-header, --listening, --tcp, --numeric, --processes, "sport = :{{ item | int }}"]
  loop: "{{ control_plane_prep_ports }}"
  when: not control_plane_prep_api_server.stat.exists
  register: control_plane_prep_listeners
  changed_when: false
  # In check mode, node_prep may not have installed ss yet.
  failed_when: control_plane_prep_listeners.rc != 0 and not ansible_check_mode
  check_mode: false

- name: Refuse ports that are taken
  ansible.builtin.fail:
    msg: "A control plane needs port {{ item.item }}, which is taken: {{ item.stdout.split() | join(' ') }}"
  loop: "{{ control_plane_prep_listeners.results }}"
  loop_control:
    label: "{{ item.item }}"
  when: item.stdout | default('') != ''
