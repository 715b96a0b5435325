resource "openstack_dns_zone_v2" "shop" {
  name  = "shop.example."
  email = "hostmaster@shop.example"
  ttl   = 3600

  # Deleting a zone deletes all its records. Consider prevent_destroy.
}
