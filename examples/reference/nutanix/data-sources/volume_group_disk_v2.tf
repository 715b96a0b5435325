data "nutanix_volume_groups_v2" "with_disk" {
  filter = "name eq 'archive'"
}

data "nutanix_volume_group_disks_v2" "archive" {
  volume_group_ext_id = data.nutanix_volume_groups_v2.with_disk.volumes[0].ext_id
}

data "nutanix_volume_group_disk_v2" "first" {
  volume_group_ext_id = data.nutanix_volume_group_disks_v2.archive.volume_group_ext_id
  ext_id              = data.nutanix_volume_group_disks_v2.archive.disks[0].ext_id
}
