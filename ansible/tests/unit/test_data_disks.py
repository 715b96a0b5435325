"""The decisions of data_disks, with the real wipefs and blkid on image files. Needs no root, and opens no device."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

spec = importlib.util.spec_from_file_location("data_disks", Path(__file__).parents[2] / "plugins/modules/data_disks.py")
data_disks = importlib.util.module_from_spec(spec)
spec.loader.exec_module(data_disks)

VOLUME = "0b5c6f0e-7a41-4c1d-9e52-3f8a1d6b7c90"
SIBLING = VOLUME[:-1] + "1"


class Module:
    """The part of AnsibleModule that planning uses."""

    check_mode = False

    def get_bin_path(self, program, required):
        return shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/sbin")

    def run_command(self, argv, **_):
        result = subprocess.run(argv, capture_output=True, text=True, check=False)
        return result.returncode, result.stdout, result.stderr


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.module = Module()

    def refuses(self, message):
        return self.assertRaisesRegex(data_disks.Refusal, message)

    def image(self, *maker, at=0, content=b""):
        path = self.folder / "disk.img"
        with path.open("wb") as file:
            file.truncate(16 * 1024 * 1024)
            file.seek(at)
            file.write(content)
        if maker:
            data_disks.run(self.module, *maker, str(path))
        return str(path)


class Serials(Case):
    def find(self, wanted, *serials):
        return data_disks.find_disk([{"name": f"disk{n}", "serial": s} for n, s in enumerate(serials)], wanted)["name"]

    def test_either_side_may_be_cut_to_20_characters(self):
        self.assertEqual(self.find(VOLUME, "", VOLUME[:20]), "disk1")
        self.assertEqual(self.find(VOLUME[:20], "", VOLUME), "disk1")
        self.assertEqual(self.find(VOLUME, SIBLING, VOLUME), "disk1")

    def test_no_other_prefix_matches(self):
        for wanted in ("", VOLUME[:19], VOLUME[:21]):
            with self.subTest(wanted), self.refuses("No disk has the serial"):
                self.find(wanted, "", VOLUME)

    def test_an_ambiguous_serial_is_refused(self):
        with self.refuses("ambiguous: it fits disk0, disk1"):
            self.find(VOLUME[:20], VOLUME, SIBLING)


class Probes(Case):
    def test_a_blank_disk_has_no_uuid(self):
        self.assertIsNone(data_disks.probe(self.module, self.image(), "ext4"))

    def test_the_wanted_filesystem_gives_its_uuid(self):
        self.assertEqual(data_disks.probe(self.module, self.image("mkfs.ext4", "-U", VOLUME), "ext4"), VOLUME)

    def test_other_signatures_are_refused(self):
        for program, signature in (("mkfs.ext4", "ext4"), ("mkswap", "swap")):
            with self.subTest(program), self.refuses(f"carries {signature}"):
                data_disks.probe(self.module, self.image(program), "xfs")

    def test_an_empty_partition_table_is_refused(self):
        with self.refuses("carries dos"):
            data_disks.probe(self.module, self.image(at=510, content=b"\x55\xaa"), "ext4")

    def test_a_failed_probe_is_not_a_blank_disk(self):
        with self.refuses("wipefs .* exited with 1"):
            data_disks.probe(self.module, str(self.folder / "missing"), "ext4")

    def test_status_2_with_a_message_is_not_a_blank_disk(self):
        answers = [(0, "", ""), (2, "", "Input/output error")]
        with mock.patch.object(self.module, "run_command", side_effect=answers), self.refuses("Input/output error"):
            data_disks.probe(self.module, "disk", "ext4")


class Paths(Case):
    def test_odd_paths_are_refused(self):
        for path in ("", "/", "srv", "/srv/", "/a b", "/a\n", "/srv/../etc"):
            with self.subTest(path), self.refuses("The path"):
                data_disks.check_paths([path])

    def test_paths_may_share_a_prefix_but_not_overlap(self):
        data_disks.check_paths([f"{self.folder}/a", f"{self.folder}/ab"])
        for other in ("a", "a/b"):
            with self.subTest(other), self.refuses("overlap"):
                data_disks.check_paths([f"{self.folder}/{other}", f"{self.folder}/a"])

    def test_a_mount_may_hide_nothing(self):
        disk = {"name": "disk", "maj:min": "254:16"}
        self.assertFalse(data_disks.is_mounted(disk, str(self.folder)))
        (self.folder / ".hidden").touch()
        with self.refuses("not empty"):
            data_disks.is_mounted(disk, str(self.folder))
        with self.refuses("not a directory"):
            data_disks.is_mounted(disk, f"{self.folder}/.hidden/data")


class Fstab(Case):
    def setUp(self):
        super().setUp()
        self.fstab = self.folder / "fstab"
        self.fstab.write_text('# UUID=two /srv/two ext4\nUUID="one" /srv/one/ ext4 noatime 0 2')
        self.enterContext(mock.patch.object(data_disks, "FSTAB", str(self.fstab)))

    def test_a_line_counts_however_it_is_spelled_unless_a_comment(self):
        self.assertTrue(data_disks.is_listed("one", "/srv/one"))
        self.assertFalse(data_disks.is_listed("two", "/srv/two"))

    def test_a_conflicting_line_is_refused(self):
        for uuid, path in ((None, "/srv/one"), ("two", "/srv/one"), ("one", "/srv/two")):
            with self.subTest(uuid), self.refuses("conflicts"):
                data_disks.is_listed(uuid, path)
