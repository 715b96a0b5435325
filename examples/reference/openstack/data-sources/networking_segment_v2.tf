# Runs as: admin

data "openstack_networking_segment_v2" "rack_1" {
  name = "rack-1"
}

output "segmentation_id" {
  value = data.openstack_networking_segment_v2.rack_1.segmentation_id
}
