data "nutanix_volume_groups_v2" "named_archive" {
  filter = "name eq 'archive'"
}

data "nutanix_volume_group_v2" "by_id" {
  ext_id = data.nutanix_volume_groups_v2.named_archive.volumes[0].ext_id
}
