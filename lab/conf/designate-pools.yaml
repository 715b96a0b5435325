# The fake backend accepts every zone; lab-nameserver answers the polls.
- name: default
  description: Lab pool
  attributes: {}
  ns_records:
    - { hostname: ns1.lab.test., priority: 1 }
  nameservers:
    - { host: 127.0.0.1, port: 5354 }
  targets:
    - type: fake
      masters:
        - { host: 127.0.0.1, port: 5354 }
      options: { host: 127.0.0.1, port: 5354 }
