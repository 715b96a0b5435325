data "nutanix_clusters_v2" "main" {
  filter = "name eq 'cluster-a'"
}

data "nutanix_images_v2" "system" {
  filter = "name eq 'tiny'"
}

data "nutanix_subnets_v2" "primary" {
  filter = "name eq 'primary'"
}

resource "nutanix_virtual_machine_v2" "database" {
  name              = "database"
  num_sockets       = 2
  memory_size_bytes = 4 * pow(2, 30)

  cluster {
    ext_id = data.nutanix_clusters_v2.main.cluster_entities[0].ext_id
  }

  disks {
    disk_address {
      bus_type = "SCSI"
      index    = 0
    }
    backing_info {
      vm_disk {
        disk_size_bytes = 40 * pow(2, 30)
        data_source {
          reference {
            image_reference {
              image_ext_id = data.nutanix_images_v2.system.images[0].ext_id
            }
          }
        }
      }
    }
  }

  nics {
    nic_network_info {
      virtual_ethernet_nic_network_info {
        subnet {
          ext_id = data.nutanix_subnets_v2.primary.subnets[0].ext_id
        }
      }
    }
  }
}
