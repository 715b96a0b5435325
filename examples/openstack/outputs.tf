output "floating_ip" {
  description = "The web server's address on the external network."
  value       = openstack_networking_floatingip_v2.web.address
}

output "servers" {
  description = "Each server's private address, flavor and data volume."
  value = {
    for role, server in openstack_compute_instance_v2.server : role => {
      address = server.access_ip_v4
      flavor  = server.flavor_name
      volume  = openstack_compute_volume_attach_v2.data[role].device
    }
  }
}
