# The workers replicate their data among themselves, so two of them must never share a host, even after a failure.
resource "nutanix_virtual_machine_v2" "worker" {
  for_each = local.host_ids

  name              = "worker-${each.key}"
  num_sockets       = 2
  memory_size_bytes = 4 * pow(1024, 3)
  power_state       = "ON"

  cluster {
    ext_id = local.cluster_id
  }

  disks {
    disk_address {
      bus_type = "SCSI"
      index    = 0
    }
    backing_info {
      vm_disk {
        data_source {
          reference {
            image_reference {
              image_ext_id = local.image_id
            }
          }
        }
      }
    }
  }

  nics {
    network_info {
      subnet {
        ext_id = local.subnet_id
      }
    }
  }

  host_affinity {
    host_ext_ids = [each.value]
  }
}

# The gateway holds no data. It is not pinned, and restarts on another host when its own fails.
resource "nutanix_virtual_machine_v2" "gateway" {
  name              = "gateway"
  num_sockets       = 2
  memory_size_bytes = 4 * pow(1024, 3)
  power_state       = "ON"

  cluster {
    ext_id = local.cluster_id
  }

  disks {
    disk_address {
      bus_type = "SCSI"
      index    = 0
    }
    backing_info {
      vm_disk {
        data_source {
          reference {
            image_reference {
              image_ext_id = local.image_id
            }
          }
        }
      }
    }
  }

  nics {
    network_info {
      subnet {
        ext_id = local.subnet_id
      }
    }
  }
}
