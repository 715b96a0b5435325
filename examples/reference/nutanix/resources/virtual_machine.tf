data "nutanix_cluster" "main" {
  name = "cluster-a"
}

data "nutanix_subnet" "primary" {
  subnet_name = "primary"
}

data "nutanix_image" "tiny" {
  image_name = "tiny"
}

resource "nutanix_virtual_machine" "web" {
  name            = "web"
  cluster_uuid    = data.nutanix_cluster.main.id
  num_sockets     = 2
  memory_size_mib = 2048

  guest_customization_cloud_init_user_data = base64encode("#cloud-config\nhostname: web\n")

  disk_list {
    disk_size_mib         = 20480
    data_source_reference = { kind = "image", uuid = data.nutanix_image.tiny.id }
  }

  disk_list {
    disk_size_mib = 102400
    device_properties {
      disk_address = { adapter_type = "SCSI", device_index = 1 }
    }
  }

  nic_list {
    subnet_uuid = data.nutanix_subnet.primary.id
  }
}

output "address" {
  value = nutanix_virtual_machine.web.nic_list[0].ip_endpoint_list[0].ip
}
