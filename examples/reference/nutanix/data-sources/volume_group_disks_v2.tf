data "nutanix_volume_groups_v2" "with_disks" {
  filter = "name eq 'archive'"
}

data "nutanix_volume_group_disks_v2" "all" {
  volume_group_ext_id = data.nutanix_volume_groups_v2.with_disks.volumes[0].ext_id
}
