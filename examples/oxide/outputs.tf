locals {
  disk_names = { for disk in concat(values(oxide_disk.boot), values(oxide_disk.data)) : disk.id => disk.name }
}

output "servers" {
  description = "Each server's private address, and its disks in the order in which they were attached."
  value = {
    for name, server in oxide_instance.database : name => {
      address = server.attached_network_interfaces.net0.ip_stack.v4.ip
      disks   = [for id in concat([server.boot_disk_id], server.disk_attachments) : local.disk_names[id]]
    }
  }
}
