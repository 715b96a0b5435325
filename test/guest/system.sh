#!/usr/bin/env bash
# system.sh SUITE DIR: installs a Debian release in DIR, with a kernel, systemd, sshd and Python.
# It holds no package that the roles install: those wait in a repository inside it.
set -euo pipefail

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
SUITE=$1
ROOT=$2
BASE=(linux-image-cloud-amd64 systemd-sysv udev dbus openssh-server sudo python3 python3-apt apt-utils e2fsprogs)

# The guest's programs see none of this machine's processes, and leave no mount behind.
inside() {
  unshare --mount --pid --fork --mount-proc="$ROOT/proc" chroot "$ROOT" \
    /usr/bin/env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"
}

install_base() {
  local mirror
  # shellcheck disable=SC2016 # the placeholder is apt's
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || { echo "apt names no Debian mirror; run apt-get update" >&2; exit 1; }
  rm -rf --one-file-system "$ROOT" # left by an interrupted run
  eatmydata debootstrap --variant=minbase --include=eatmydata "$SUITE" "$ROOT" "$mirror"

  printf '#!/bin/sh\nexit 101\n' >"$ROOT/usr/sbin/policy-rc.d"
  chmod +x "$ROOT/usr/sbin/policy-rc.d"
  # The default list of modules would be guessed from this machine's hardware.
  mkdir -p "$ROOT/etc/initramfs-tools/conf.d" "$ROOT/usr/share/initramfs-tools/modules.d"
  printf 'MODULES=list\nRESUME=none\n' >"$ROOT/etc/initramfs-tools/conf.d/guest"
  printf '%s\n' virtio_pci virtio_blk ext4 >"$ROOT/usr/share/initramfs-tools/modules.d/guest"
  inside apt-get update -o Acquire::Languages=none
  inside eatmydata apt-get install -y --no-install-recommends "${BASE[@]}"
  rm "$ROOT/usr/sbin/policy-rc.d"
  touch "$ROOT/.installed"
}

fill_repository() {
  local packages
  mapfile -t packages < <(grep -v '^#' "$HERE/packages.txt")
  rm -rf "$ROOT/srv/packages"
  mkdir -p "$ROOT/srv/packages/partial"
  inside apt-get install -y --download-only --no-install-recommends \
    -o Dir::Cache::Archives=/srv/packages "${packages[@]}"
  inside sh -c 'cd /srv/packages && apt-ftparchive packages . >Packages && apt-get clean'
  cp "$HERE/packages.txt" "$ROOT/srv/packages.txt"
}

[[ -e $ROOT/.installed ]] || install_base
cmp -s "$HERE/packages.txt" "$ROOT/srv/packages.txt" || fill_repository
