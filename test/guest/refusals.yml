---
# Each request names a blank disk first, which a module that wrote as it went would format.
- name: Ask for disks that must be refused
  hosts: node
  gather_facts: false
  vars:
    cases:
      - { serial: absent, error: No disk has the serial }
      - { serial: spar, error: No disk has the serial }
      - { serial: twin, error: is ambiguous }
      - { serial: root, error: has partitions }
      - { serial: ext2, error: carries ext2 }
      - { serial: ext4, fstype: xfs, error: carries ext4 }
      - { serial: gpt, error: gpt }
      - { serial: dos, error: carries dos }
      - { serial: swap, error: carries swap }
      - { serial: lvm, error: carries LVM2_member }
      - { serial: luks, error: carries crypto_LUKS }
      - { serial: mixed, error: carries ext4. iso9660 }
  tasks:
    - name: Ask for each
      freehold.cluster.data_disks:
        disks:
          - { serial: spare, path: /srv/spare }
          - {
              serial: "{{ item.serial }}",
              path: "/srv/{{ item.serial }}",
              fstype: "{{ item.fstype | default('ext4') }}",
            }
      loop: "{{ cases }}"
      register: answer
      failed_when: answer.msg | default('') is not match('No disk was changed.*' ~ item.error)
