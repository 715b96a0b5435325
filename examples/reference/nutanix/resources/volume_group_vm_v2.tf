# Import id: <volume_group_ext_id>/<vm_ext_id>
data "nutanix_cluster" "for_mailboxes" {
  name = "cluster-a"
}

resource "nutanix_volume_group_v2" "mailboxes" {
  name              = "mailboxes"
  cluster_reference = data.nutanix_cluster.for_mailboxes.id
}

resource "nutanix_virtual_machine_v2" "mail" {
  name = "mail"

  cluster {
    ext_id = data.nutanix_cluster.for_mailboxes.id
  }
}

resource "nutanix_volume_group_vm_v2" "mailboxes" {
  volume_group_ext_id = nutanix_volume_group_v2.mailboxes.id
  vm_ext_id           = nutanix_virtual_machine_v2.mail.id
}
