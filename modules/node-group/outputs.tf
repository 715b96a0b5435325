output "members" {
  description = "By member: its server's id and name, its port_id and fixed address, and each disk's volume_id and serial."
  value = {
    for member, port in openstack_networking_port_v2.member : member => {
      id      = openstack_compute_instance_v2.member[member].id
      name    = openstack_compute_instance_v2.member[member].name
      port_id = port.id
      # IPv4, if the port has it.
      address = concat([for ip in port.all_fixed_ips : ip if length(split(":", ip)) == 1], port.all_fixed_ips, [null])[0]
      disks = {
        for key, disk in local.disks : disk.name => {
          volume_id = openstack_compute_volume_attach_v2.disk[key].volume_id
          # Nova gives the volume's id as the serial, and virtio-blk has room for 20 characters.
          serial = substr(openstack_compute_volume_attach_v2.disk[key].volume_id, 0, 20)
        } if disk.member == member
      }
    }
  }
}
