# shellcheck shell=bash
# What is asked of the guest. The answers come over plain ssh or from its disks' files, never from Ansible's modules.

# What a playbook could change inside the guest.
snapshot() {
  guest 'find /etc /srv /var/lib/dpkg/status -printf "%p %m %u %s %T@\n" | sort
    ls /sys/module | grep -x -e overlay -e br_netfilter
    cat /proc/sys/net/ipv4/ip_forward /proc/swaps /proc/partitions
    findmnt --real --bytes --output TARGET,SOURCE,SIZE
    systemctl show --property InvocationID containerd'
}
same_snapshot() { snapshot | diff before.txt -; }

hash_disks() {
  local name
  for name; do b2sum "$name.img" >"$name.sum"; done
}
same_disks() { b2sum --quiet --check "${@/%/.sum}"; }

# prints EXPECTED COMMAND: the command succeeds in the guest, with that output.
prints() {
  local output
  output=$(guest "$2") && [[ $output == "$1" ]] && return
  echo "expected '$1', got '$output'"
  return 1
}

changes_nothing() { play "$@" && grep -E '^node +: ok=[1-9][0-9]* +changed=0 ' play.log; }
fails_with() { ! play "${@:2}" && grep -F "$1" play.log; }

readonly MODULES='ls /sys/module | grep -x -e overlay -e br_netfilter | xargs'
readonly SWAP_AREAS='swapon --show --noheadings | wc -l'
readonly ROOT_GIB='findmnt --bytes --noheadings --output SIZE / | numfmt --to-unit=1Gi --round=nearest | xargs'

# The serial of the disk that is mounted at a path, and its filesystem.
mounted() { prints "$2" "lsblk --noheadings --raw --output SERIAL,FSTYPE \$(findmnt --noheadings --output SOURCE $1)"; }

check_fresh() {
  check "fresh: the modules are not loaded" prints '' "$MODULES"
  check "fresh: forwarding is off" prints 0 'cat /proc/sys/net/ipv4/ip_forward'
  check "fresh: swap is on" prints 1 "$SWAP_AREAS"
  check "fresh: the root has 2 GiB" prints 2 "$ROOT_GIB"
  check "fresh: containerd is missing" guest '! command -v containerd'
}

check_prepared() {
  check "$1: the modules are loaded" prints 'br_netfilter overlay' "$MODULES"
  check "$1: the kernel parameters are set" prints '1 1 1' \
    'sysctl --values net.ipv4.ip_forward net.bridge.bridge-nf-call-{iptables,ip6tables} | xargs'
  check "$1: swap is off" prints 0 "$SWAP_AREAS"
  check "$1: the root has 4 GiB" prints 4 "$ROOT_GIB"
  check "$1: the packages are installed" guest 'dpkg --verify conntrack socat iptables etcd-client jq'
  check "$1: containerd runs its CRI plugin" guest "ctr plugins list | grep -E 'grpc.v1 +cri .* ok'"
  # The daemon logs the configuration that it really started with.
  check "$1: containerd uses systemd cgroups" guest "journalctl --output cat \
    _SYSTEMD_INVOCATION_ID=\$(systemctl show --value --property InvocationID containerd) | grep -E 'SystemdCgroup[\\\":]+true'"
  check "$1: the blank virtio disk is ext4, and mounted" mounted /var/lib/etcd "${VIRTIO_ID:0:20} ext4"
  check "$1: the blank SCSI disk is XFS, and mounted" mounted /var/lib/containerd "$SCSI_ID xfs"
  check "$1: etcd's directory is private" prints 700 'stat --format %a /var/lib/etcd'
  check "$1: the ext4 disk is mounted with its file" prints precious 'cat /srv/kept/data'
  check "$1: no unit has failed" prints '' 'systemctl --failed --no-legend'
  guest sync
  check "$1: every other disk is unchanged" same_disks "${KEPT[@]}"
}

stage_dry_run() {
  snapshot >before.txt
  check "--check: succeeds" play freehold.cluster.prepare --check
  check "--check: would format a disk" grep -F 'as xfs' play.log
  check "--check: the guest is unchanged" same_snapshot
  guest sync
  check "--check: every data disk is unchanged" same_disks "${DATA[@]}"
}

stage_refusals() {
  local name
  snapshot >before.txt
  check "refusals: each names its cause" play "$HERE/refusals.yml"
  check "refusals: an ambiguous serial fails the playbook" fails_with 'is ambiguous' freehold.cluster.node_prep --tags disks \
    --extra-vars '{node_prep_data_disks: [{serial: spare, path: /srv/spare}, {serial: twin, path: /srv/twin}]}'
  check "refusals: the guest is unchanged" same_snapshot
  guest sync
  for name in "${DATA[@]}"; do check "refusals: the disk $name is unchanged" same_disks "$name"; done
}

stage_prepare() {
  check "first run: succeeds" play freehold.cluster.prepare
  check_prepared "first run"

  guest 'echo written | tee /var/lib/{etcd,containerd}/mark' >/dev/null
  snapshot >before.txt
  check "second run: reports no change" changes_nothing freehold.cluster.prepare
  check "second run: the guest is unchanged" same_snapshot

  reboot_guest
  check_prepared "after a reboot"
  check "after a reboot: the disks' part reports no change" changes_nothing freehold.cluster.node_prep --tags disks
  check "after a reboot: the new disks have their files" prints 'written written' 'cat /var/lib/{etcd,containerd}/mark | xargs'
}
