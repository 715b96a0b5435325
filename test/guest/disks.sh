# shellcheck shell=bash
# The guest's disks: sparse files in the current directory. Nothing is mounted on this machine.

# OpenStack gives a virtio disk the first 20 characters of the volume's id, and a SCSI disk all 36.
VIRTIO_ID=11111111-aaaa-4aaa-8aaa-111111111111
SCSI_ID=22222222-bbbb-4bbb-8bbb-222222222222
# Each has its name as its serial, and something on it to lose.
OCCUPIED=(ext2 gpt dos swap lvm luks mixed)
# Blank, but no run may choose them: one has a serial nobody asks for, two share theirs.
BYSTANDERS=(spare twin1 twin2)
KEPT=("${OCCUPIED[@]}" "${BYSTANDERS[@]}")
# The playbook gets the first three: two blank disks, and one that already has its filesystem.
DATA=(virtio scsi ext4 "${KEPT[@]}")

# Swap, then a root partition that leaves half the disk free.
make_root_disk() {
  local system=$1 tree=root-tree
  cp -al "$system" "$tree" # hard links: replace files, never write to them
  rm -rf "$tree"/etc/{fstab,hostname,hosts,resolv.conf,apt/sources.list} "$tree"/var/lib/apt/lists/*
  echo guest >"$tree/etc/hostname"
  echo '127.0.0.1 localhost guest' >"$tree/etc/hosts"
  printf '%s\n' 'LABEL=root / ext4 defaults 0 1' 'LABEL=guest-swap none swap sw 0 0' >"$tree/etc/fstab"
  echo 'deb [trusted=yes] file:/srv/packages ./' >"$tree/etc/apt/sources.list"
  printf '[Match]\nType=ether\n[Network]\nDHCP=ipv4\n' >"$tree/etc/systemd/network/guest.network"
  ln -s /lib/systemd/system/systemd-networkd.service "$tree/etc/systemd/system/multi-user.target.wants/"
  # A timer that fires in the middle would look like a change made by a playbook.
  rm -rf "$tree/etc/systemd/system/timers.target.wants"
  # Under emulation on a busy machine, systemd's own limits are too short.
  mkdir -p "$tree/etc/systemd/system.conf.d"
  printf '%s\n' '[Manager]' Default{TimeoutStart,DeviceTimeout}Sec=600 >"$tree/etc/systemd/system.conf.d/slow.conf"
  install -D -m 600 key.pub "$tree/root/.ssh/authorized_keys"

  truncate -s 4G root.img
  printf '%s\n' 'label: gpt' 'start=1MiB, size=63MiB, type=swap' 'start=64MiB, size=2GiB, type=linux' |
    sfdisk --quiet --no-tell-kernel root.img
  (umask 077 && truncate -s 63M swap-partition)
  mkswap --quiet --label guest-swap swap-partition
  dd if=swap-partition of=root.img bs=1M seek=1 conv=notrunc,sparse status=none
  mke2fs -qF -t ext4 -L root -d "$tree" -E offset=$((64 << 20)),nodiscard root.img 2G
  rm -rf --one-file-system "$tree" swap-partition
}

# The label of an LVM physical volume. pvcreate would want a block device of this machine.
write_lvm_label() {
  python3 - "$1" <<'END'
import struct, sys, zlib
body = (struct.pack("<I", 32) + b"LVM2 001" + b"a" * 32).ljust(492, b"\0")
checksum = zlib.crc32(body, 0xF597A6CF ^ 0xFFFFFFFF) ^ 0xFFFFFFFF
with open(sys.argv[1], "r+b") as disk:
    disk.seek(512)
    disk.write(b"LABELONE" + struct.pack("<QI", 1, checksum) + body)
END
}

make_data_disks() {
  local name
  for name in "${DATA[@]}"; do (umask 077 && truncate -s 32M "$name.img"); done
  truncate -s 320M virtio.img scsi.img # the smallest XFS is 300 MB

  mkdir files
  echo precious >files/data
  mke2fs -q -t ext2 -d files ext2.img
  mke2fs -q -t ext4 -d files ext4.img
  # Tables without a partition: the kernel shows nothing under these disks.
  echo 'label: gpt' | sfdisk --quiet --no-tell-kernel gpt.img
  echo 'label: dos' | sfdisk --quiet --no-tell-kernel dos.img
  mkswap --quiet swap.img
  write_lvm_label lvm.img
  printf secret | cryptsetup luksFormat --batch-mode --type luks1 --pbkdf-force-iterations 1000 --key-file - luks.img
  # Two signatures, of which blkid reports neither.
  mke2fs -q -t ext4 -d files mixed.img
  printf '\1CD001\1' | dd of=mixed.img bs=32K seek=1 conv=notrunc status=none
}

# Prints QEMU's arguments for every disk, one a line.
disk_arguments() {
  local name
  for name in root "${DATA[@]}"; do
    printf '%s\n' -drive "if=none,id=$name,file=$name.img,format=raw,cache=unsafe" -device
    case $name in
      virtio) echo "virtio-blk-pci,drive=$name,serial=${VIRTIO_ID:0:20}" ;;
      scsi) printf '%s\n' virtio-scsi-pci -device "scsi-hd,drive=$name,serial=$SCSI_ID" ;;
      twin?) echo "virtio-blk-pci,drive=$name,serial=twin" ;;
      *) echo "virtio-blk-pci,drive=$name,serial=$name" ;;
    esac
  done
}
