---
node_prep_families:
  Debian:
    packages: [ca-certificates, conntrack, ethtool, iproute2, iptables, kmod, procps, socat]
    runtime: containerd
    growpart: [cloud-guest-utils, fdisk]
    list_installed: [dpkg-query, --show, --showformat, '${db:Status-Status} ${Package}\n']
  RedHat:
    packages: [ca-certificates, conntrack-tools, ethtool, iproute, iproute-tc, iptables, kmod, procps-ng, socat]
    runtime: containerd.io
    growpart: [cloud-utils-growpart]
    list_installed: [rpm, --query, --all, --queryformat, '[installed %{PROVIDENAME}\n]']
node_prep_family: "{{ node_prep_families[ansible_facts.os_family] }}"
node_prep_filesystem_packages:
  ext4: e2fsprogs
  xfs: xfsprogs
