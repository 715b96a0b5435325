---
galaxy_info:
  author: The Freehold project
  description: Prepares a node to be a Kubernetes control plane
  license: MPL-2.0
  min_ansible_version: "2.14"
  platforms:
    - name: Debian
    - name: Ubuntu
    - name: EL
