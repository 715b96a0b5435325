# shellcheck shell=bash
# The running guest. Its network reaches nothing; one port of 127.0.0.1 leads to its sshd.

guest() { ssh -F ssh_config node "$@"; }

boot_id() { guest cat /proc/sys/kernel/random/boot_id; }

# await_boot [ID]: waits until a boot other than that one has finished.
await_boot() {
  local deadline=$((SECONDS + 600)) id
  until id=$(boot_id 2>/dev/null) && [[ $id != "${1:-}" ]]; do
    kill -0 "$qemu" 2>/dev/null || die "QEMU has ended: $(cat qemu.log)"
    ((SECONDS < deadline)) || die "the guest does not answer; see console.log"
    sleep 1
  done
  guest systemctl is-system-running --wait >/dev/null || true # a failed unit is for the checks to find
}

# Some virtual machines have a /dev/kvm that opens but runs nothing, so the processor is asked too.
accelerator() {
  if [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; then echo kvm; else echo tcg; fi
}

start_guest() {
  local system=$1 port disks
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  echo "node $(cat "$system/etc/ssh/ssh_host_ed25519_key.pub")" >known_hosts
  cat >ssh_config <<END
Host node
  HostName 127.0.0.1
  Port $port
  User root
  IdentityFile "$PWD/key"
  IdentitiesOnly yes
  HostKeyAlias node
  UserKnownHostsFile "$PWD/known_hosts"
  StrictHostKeyChecking yes
  BatchMode yes
  ConnectTimeout 20
  ServerAliveInterval 30
  ControlMaster auto
  ControlPath "$PWD/control"
  ControlPersist 60
END
  mapfile -t disks < <(disk_arguments)
  qemu-system-x86_64 -accel "$(accelerator)" -machine q35 -m 2560 -smp 2 -nodefaults -display none -serial file:console.log \
    -kernel "$system/vmlinuz" -initrd "$system/initrd.img" -append 'root=LABEL=root console=ttyS0 mitigations=off' \
    -netdev "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:$port-:22" -device virtio-net-pci,netdev=net,romfile= \
    -device virtio-rng-pci "${disks[@]}" </dev/null >qemu.log 2>&1 &
  qemu=$!
  await_boot
}

reboot_guest() {
  local id
  id=$(boot_id)
  guest systemctl reboot || true # the connection may go first
  await_boot "$id"
}

stop_guest() {
  [[ -n ${qemu:-} ]] || return 0
  kill "$qemu" 2>/dev/null || true
  wait "$qemu" || true
}
