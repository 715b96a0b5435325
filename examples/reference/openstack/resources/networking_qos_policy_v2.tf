# Runs as: admin

resource "openstack_networking_qos_policy_v2" "bronze" {
  name        = "bronze"
  description = "For batch jobs"
  shared      = true
}

resource "openstack_networking_network_v2" "batch" {
  name          = "batch"
  qos_policy_id = openstack_networking_qos_policy_v2.bronze.id
}
