resource "openstack_compute_secgroup_v2" "cluster" {
  name        = "cluster"
  description = "SSH from the office, and any TCP between members"

  rule {
    ip_protocol = "tcp"
    from_port   = 22
    to_port     = 22
    cidr        = "192.0.2.0/24"
  }

  rule {
    ip_protocol = "tcp"
    from_port   = 1
    to_port     = 65535
    self        = true
  }
}
