---
galaxy_info:
  author: The Freehold project
  description: Prepares a server to be a Kubernetes node
  license: MPL-2.0
  min_ansible_version: "2.14"
  platforms:
    - name: Debian
    - name: Ubuntu
    - name: EL
