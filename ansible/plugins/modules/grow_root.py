#!/usr/bin/python
"""Grows the root partition and filesystem into the free space after them."""

DOCUMENTATION = """
module: grow_root
short_description: Grow the root partition and filesystem (internal to the role node_prep)
description:
  - Grows ext4 or XFS on a partition or a whole disk. Any other root is left alone, with a warning.
author: The Freehold project
"""

EXAMPLES = """
- name: Grow the root filesystem
  freehold.cluster.grow_root:
"""

RETURN = """
actions:
  description: What was done, or would be in check mode.
  returned: success
  type: list
  elements: str
"""

import os
import re

from ansible.module_utils.basic import AnsibleModule

SECTOR_BYTES = 512
# Neither filesystem uses a tail that is too short for a group's own metadata.
SLACK_BYTES = 16 * 1024 * 1024


def run(module, program, *arguments, check=True):
    argv = [module.get_bin_path(program, required=True), *arguments]
    return module.run_command(argv, check_rc=check, environ_update={"LC_ALL": "C"})


def read_number(directory, name):
    with open(os.path.join(directory, name), encoding="ascii") as file:
        return int(file.read())


def device_of(directory):
    return "/dev/" + os.path.basename(directory).replace("!", "/")


def grow_partition(module, directory):
    """Tells whether the partition grew, or would."""
    if module.check_mode and module.get_bin_path("growpart") is None:
        module.warn("Without growpart, check mode cannot tell whether the root partition would grow.")
        return False
    options = ["--dry-run"] if module.check_mode else []
    disk, number = device_of(os.path.dirname(directory)), read_number(directory, "partition")
    status, output, errors = run(module, "growpart", *options, disk, str(number), check=False)
    if status != 0 and "NOCHANGE" not in output:
        module.fail_json(msg=f"growpart could not grow partition {number} of {disk}: {output}{errors}")
    return status == 0


def filesystem_bytes(module, device, fstype):
    if fstype == "xfs":
        report = run(module, "xfs_growfs", "-n", "/")[1]
        size, count = re.search(r"^data\s*=\s*bsize=(\d+)\s+blocks=(\d+)", report, re.MULTILINE).groups()
    else:
        report = run(module, "dumpe2fs", "-h", device)[1]
        size, count = (re.search(rf"^Block {key}:\s*(\d+)", report, re.MULTILINE)[1] for key in ("size", "count"))
    return int(size) * int(count)


def grow_filesystem(module, directory, fstype):
    """Tells whether the filesystem grew, or would."""
    device = device_of(directory)
    before = filesystem_bytes(module, device, fstype)
    if read_number(directory, "size") * SECTOR_BYTES - before < SLACK_BYTES:
        return False
    if module.check_mode:
        return True
    if fstype == "xfs":
        run(module, "xfs_growfs", "-d", "/")
    else:
        run(module, "resize2fs", device)
    return filesystem_bytes(module, device, fstype) > before


def reason_to_leave(directory, fstype):
    if fstype not in ("ext4", "xfs"):
        return f"it is {fstype}, not ext4 or xfs"
    # The device's number is used because its name may be /dev/root, or belong to a container's host.
    if not os.path.isdir(directory) or not os.path.exists(device_of(directory)):
        return "its device is not visible"
    if directory.startswith("/sys/devices/virtual/"):
        return f"{device_of(directory)} is a virtual device, such as LVM, LUKS or RAID"
    return None


def main():
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    mounts = run(module, "findmnt", "--noheadings", "--raw", "--output", "MAJ:MIN,FSTYPE", "--mountpoint", "/")[1]
    number, fstype = mounts.split()[-2:]
    directory = os.path.realpath(f"/sys/dev/block/{number}")

    reason = reason_to_leave(directory, fstype)
    if reason is not None:
        module.warn(f"The root filesystem is not grown: {reason}.")
        module.exit_json(changed=False, actions=[])

    actions = []
    if os.path.exists(os.path.join(directory, "partition")) and grow_partition(module, directory):
        actions.append(f"grow the partition {device_of(directory)}")
    if (module.check_mode and actions) or grow_filesystem(module, directory, fstype):
        actions.append(f"grow {fstype} on {device_of(directory)}")
    module.exit_json(changed=bool(actions), actions=actions)


if __name__ == "__main__":
    main()
