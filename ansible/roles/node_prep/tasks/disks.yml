---
- name: Prepare the data disks
  when: node_prep_data_disks | length > 0
  block:
    - name: Install the filesystems' tools
      ansible.builtin.import_tasks: install.yml
      vars:
        node_prep_install: >-
          {{ node_prep_data_disks | map(attribute='fstype', default='ext4')
             | map('extract', node_prep_filesystem_packages) | list }}

    - name: Format the blank data disks, and mount all
      freehold.cluster.data_disks:
        disks: "{{ node_prep_data_disks }}"
      notify: Reload systemd
