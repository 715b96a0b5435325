data "nutanix_cluster" "main" {
  name = "cluster-a"
}

resource "nutanix_subnet" "backup" {
  name         = "backup"
  cluster_uuid = data.nutanix_cluster.main.id
  subnet_type  = "VLAN"
  vlan_id      = 210

  subnet_ip                    = "10.21.0.0"
  prefix_length                = 24
  default_gateway_ip           = "10.21.0.1"
  ip_config_pool_list_ranges   = ["10.21.0.10 10.21.0.200"]
  dhcp_domain_name_server_list = ["192.0.2.53"]
}
