#!/usr/bin/python
"""Finds data disks by serial, formats the blank ones, and mounts them."""

DOCUMENTATION = """
module: data_disks
short_description: Format blank data disks and mount them (internal to the role node_prep)
description:
  - Every disk is checked before any is written to, so a refusal changes nothing.
author: The Freehold project
options:
  disks:
    description: The disks to mount.
    type: list
    elements: dict
    required: true
    suboptions:
      serial:
        description: The disk's serial.
        type: str
        required: true
      path:
        description: Where to mount it.
        type: str
        required: true
      fstype:
        description: The filesystem that it has, or gets if it is blank.
        type: str
        choices: [ext4, xfs]
        default: ext4
"""

EXAMPLES = """
- name: Mount a volume
  freehold.cluster.data_disks:
    disks:
      - serial: 0b5c6f0e-7a41-4c1d-9
        path: /srv/data
"""

RETURN = """
actions:
  description: What was done, or would be in check mode.
  returned: always
  type: list
  elements: str
"""

import errno
import itertools
import json
import os
import re
import tempfile
from collections import namedtuple

from ansible.module_utils.basic import AnsibleModule

FSTAB = "/etc/fstab"
VIRTIO_SERIAL_LENGTH = 20
PROBED_BYTES = 1024 * 1024

# A blank disk has no uuid. `mounted` and `listed` say whether it is already at its path, now and in fstab.
Plan = namedtuple("Plan", "device path fstype uuid mounted listed")


class Refusal(Exception):
    """Going on could lose or hide data."""


def run(module, program, *arguments, accept=(0,)):
    argv = [module.get_bin_path(program, required=True), *arguments]
    status, output, errors = module.run_command(argv, environ_update={"LC_ALL": "C"}, expand_user_and_vars=False)
    # blkid exits with 2 both when it finds nothing and when it cannot look; only its message tells them apart.
    if status not in accept or (status != 0 and errors):
        raise Refusal(f"{' '.join(argv)} exited with {status}: {errors.strip()}")
    return output


def check_paths(paths):
    for path in paths:
        if not re.fullmatch(r"(/[\w.@+-]+)+", path, re.ASCII):
            raise Refusal(f"The path {path!r} must be absolute, with names of letters, digits and _.@+- only.")
        if os.path.realpath(path) != path:
            raise Refusal(f"The path {path} leads to {os.path.realpath(path)}. Give that instead.")
    for outer, inner in itertools.permutations(paths, 2):
        if (inner + "/").startswith(outer + "/"):
            raise Refusal(f"The paths {outer} and {inner} overlap.")


def same_serial(one, other):
    """virtio cuts a serial to 20 characters. No other prefix matches."""
    shorter, longer = sorted((one, other), key=len)
    return shorter == longer or (len(shorter) == VIRTIO_SERIAL_LENGTH and longer.startswith(shorter))


def sysfs(device, name):
    return os.path.join("/sys/class/block", os.path.basename(device), name)


def virtio_serial(device):
    """Older versions of lsblk know a virtio disk's serial only once udev has seen it."""
    if not os.path.exists(sysfs(device, "serial")):
        return ""
    with open(sysfs(device, "serial"), encoding="ascii", errors="replace") as file:
        return file.read()


def list_disks(module):
    listing = json.loads(run(module, "lsblk", "--json", "--paths", "--output", "NAME,TYPE,SERIAL,MAJ:MIN"))
    disks = [disk for disk in listing["blockdevices"] if disk["type"] == "disk"]
    return [dict(disk, serial=(disk["serial"] or virtio_serial(disk["name"])).strip()) for disk in disks]


def find_disk(disks, serial):
    with_serial = [disk for disk in disks if disk["serial"]]
    matches = [disk for disk in with_serial if same_serial(disk["serial"], serial)]
    if not matches:
        seen = ", ".join(f"{disk['serial']} ({disk['name']})" for disk in with_serial) or "none"
        raise Refusal(f"No disk has the serial {serial!r}. This host's serials: {seen}.")
    if len(matches) > 1:
        raise Refusal(f"The serial {serial!r} is ambiguous: it fits {', '.join(disk['name'] for disk in matches)}.")
    return matches[0]


def check_idle_and_readable(device):
    """The kernel denies an exclusive open of a disk that is mounted in any namespace, is swap, or has a holder.

    The probes can take a disk that they cannot read for a blank one, so both its ends are read here.
    """
    try:
        with open(os.open(device, os.O_RDONLY | os.O_EXCL), "rb") as file:
            if file.seek(0, os.SEEK_END) < PROBED_BYTES:
                raise Refusal(f"{device} is smaller than 1 MiB.")
            for offset, origin in ((0, os.SEEK_SET), (-PROBED_BYTES, os.SEEK_END)):
                file.seek(offset, origin)
                file.read(PROBED_BYTES)
    except OSError as error:
        if error.errno == errno.EBUSY:
            raise Refusal(f"{device} is in use: it is mounted elsewhere, is swap, or has a holder.") from error
        raise Refusal(f"{device} cannot be read: {error.strerror}.") from error


def probe(module, device, fstype):
    """Gives the UUID of a disk that holds `fstype` and nothing else, and None for a blank one. Refuses all others."""
    signatures = set(run(module, "wipefs", "--no-act", "--noheadings", "--output", "TYPE", device).split())
    if signatures - {fstype}:
        raise Refusal(f"{device} is neither blank nor plain {fstype}: it carries {', '.join(sorted(signatures))}.")
    found = run(module, "blkid", "--probe", "--output", "export", device, accept=(0, 2))
    tags = dict(line.split("=", 1) for line in found.splitlines() if "=" in line)
    seen_by_blkid = {tags[key] for key in ("TYPE", "PTTYPE") if key in tags}
    if seen_by_blkid != signatures:
        raise Refusal(f"The probes disagree on {device}: wipefs finds {signatures}, and blkid {seen_by_blkid}.")
    if signatures and "UUID" not in tags:
        raise Refusal(f"The filesystem on {device} has no UUID to mount it by.")
    return tags["UUID"] if signatures else None


def check_unique(module, device, uuid):
    """A cloned volume has its origin's UUID, and at boot either could be mounted."""
    found = run(module, "blkid", "--cache-file", os.devnull, "--output", "device", "-t", f"UUID={uuid}", accept=(0, 2))
    twins = sorted(set(found.split()) - {device})
    if twins:
        raise Refusal(f"{device} shares the UUID {uuid} with {', '.join(twins)}.")


def read_table(path):
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        rows = [line.split() for line in file]
    return [row for row in rows if len(row) > 1 and not row[0].startswith("#")]


def is_mounted(disk, path):
    """Refuses a path where a mount would hide something."""
    mounts = [(row[2], row[3]) for row in read_table("/proc/self/mountinfo") if row[4] == path]
    if mounts and mounts[-1] != (disk["maj:min"], "/"):
        raise Refusal(f"Something other than {disk['name']} is mounted at {path}.")
    if mounts:
        return True
    nearest = path
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    if not os.path.isdir(nearest):
        raise Refusal(f"{nearest} is not a directory.")
    if nearest == path and os.listdir(path):
        raise Refusal(f"{path} is not empty, and a mount would hide its files.")
    return False


def is_listed(uuid, path):
    """Refuses an fstab that has other plans for the filesystem or the path."""
    listed = False
    for row in read_table(FSTAB):
        same_source = uuid is not None and row[0].replace('"', "") == f"UUID={uuid}"
        same_path = os.path.normpath(row[1]) == path
        if same_source != same_path:
            raise Refusal(f"{FSTAB} mounts {row[0]} at {row[1]}, which conflicts with the disk for {path}.")
        listed = listed or same_path
    return listed


def plan_disk(module, disk, path, fstype):
    device = disk["name"]
    if disk.get("children"):
        raise Refusal(f"{device} has partitions or holders: {', '.join(child['name'] for child in disk['children'])}.")
    mounted = is_mounted(disk, path)
    if not mounted:
        check_idle_and_readable(device)
    uuid = probe(module, device, fstype)
    if uuid is not None:
        check_unique(module, device, uuid)
    elif mounted:
        raise Refusal(f"{device} is mounted, yet shows no filesystem.")
    elif not module.check_mode:
        module.get_bin_path(f"mkfs.{fstype}", required=True)
    return Plan(device, path, fstype, uuid, mounted, is_listed(uuid, path))


def plan_all(module, wanted):
    check_paths([entry["path"] for entry in wanted])
    present = list_disks(module)
    disks = [find_disk(present, entry["serial"]) for entry in wanted]
    for disk in disks:
        if disks.count(disk) > 1:
            raise Refusal(f"{disk['name']} (serial {disk['serial']}) is listed more than once.")
    return [plan_disk(module, disk, entry["path"], entry["fstype"]) for disk, entry in zip(disks, wanted)]


def describe(plan):
    if plan.uuid is None:
        yield f"format {plan.device} as {plan.fstype}"
    if not plan.mounted:
        yield f"mount {plan.device} at {plan.path}"
    if not plan.listed:
        yield f"add {plan.path} to {FSTAB}"


def append_to_fstab(module, line):
    with open(FSTAB, "rb") as file:
        table = file.read()
    if table and not table.endswith(b"\n"):
        table += b"\n"
    # A draft on the same filesystem is renamed, not copied, so a crash leaves the old table or the whole new one.
    target = os.path.realpath(FSTAB)
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(target), prefix=".fstab")
    module.add_cleanup_file(draft)
    with open(descriptor, "wb") as file:
        file.write(table + line.encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    module.atomic_move(draft, target)


def carry_out(module, plan):
    uuid = plan.uuid
    if uuid is None:
        run(module, f"mkfs.{plan.fstype}", "-q", plan.device)
        uuid = probe(module, plan.device, plan.fstype)
    if not plan.mounted:
        os.makedirs(plan.path, mode=0o755, exist_ok=True)
        run(module, "mount", "--types", plan.fstype, plan.device, plan.path)
    if not plan.listed:
        append_to_fstab(module, f"UUID={uuid} {plan.path} {plan.fstype} defaults,nofail 0 2")


def main():
    disk = {
        "serial": {"type": "str", "required": True},
        "path": {"type": "str", "required": True},
        "fstype": {"type": "str", "choices": ["ext4", "xfs"], "default": "ext4"},
    }
    module = AnsibleModule(
        argument_spec={"disks": {"type": "list", "elements": "dict", "required": True, "options": disk}},
        supports_check_mode=True,
    )
    try:
        plans = plan_all(module, module.params["disks"])
    except (Refusal, OSError) as error:
        module.fail_json(msg=f"No disk was changed. {error}", actions=[])

    actions = []
    for plan in plans:
        try:
            if not module.check_mode:
                carry_out(module, plan)
        except (Refusal, OSError) as error:
            module.fail_json(msg=f"Could not prepare {plan.device}. {error}", changed=True, actions=actions)
        actions.extend(describe(plan))
    module.exit_json(changed=bool(actions), actions=actions)


if __name__ == "__main__":
    main()
