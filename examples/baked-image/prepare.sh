#!/bin/sh
# cloud-init runs this once on the builder. A failure leaves the server running, so no image is made of it.
set -eu

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes containerd
apt-get clean

# Each server that boots the image must make an identity of its own.
rm -f /etc/ssh/ssh_host_*
truncate --size 0 /etc/machine-id
rm -f /var/lib/dbus/machine-id

# The minute lets cloud-init finish.
shutdown --poweroff +1
