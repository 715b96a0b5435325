data "nutanix_cluster" "main" {
  name = "cluster-a"
}

resource "nutanix_subnet_v2" "workers" {
  name              = "workers"
  cluster_reference = data.nutanix_cluster.main.id
  subnet_type       = "VLAN"
  network_id        = 220

  ip_config {
    ipv4 {
      ip_subnet {
        ip { value = "10.22.0.0" }
        prefix_length = 24
      }
      default_gateway_ip { value = "10.22.0.1" }
      pool_list {
        start_ip { value = "10.22.0.10" }
        end_ip { value = "10.22.0.200" }
      }
    }
  }
}
