data "nutanix_volume_groups_v2" "archives" {
  filter = "name eq 'archive'"
}
