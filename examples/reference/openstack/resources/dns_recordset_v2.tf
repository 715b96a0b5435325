# Import id: <project_id>/<id>

data "openstack_dns_zone_v2" "main" {
  name = "example.com."
}

resource "openstack_dns_recordset_v2" "www" {
  zone_id = data.openstack_dns_zone_v2.main.id
  name    = "www.example.com."
  type    = "A"
  ttl     = 300
  records = ["192.0.2.10", "192.0.2.11"]
}

resource "openstack_dns_recordset_v2" "spf" {
  zone_id = data.openstack_dns_zone_v2.main.id
  name    = "example.com."
  type    = "TXT"
  records = ["\"v=spf1 mx -all\""]
}
