# Run it without a cloud, from the module's folder: freehold sim -- sh -c 'tofu init && tofu test'

variables {
  name        = "node"
  flavor_name = "m1.tiny"
  groups      = ["storage", "etcd"]
  ssh_user    = "debian"
}

run "setup" {
  module {
    source = "./tests/setup"
  }
}

run "create" {
  variables {
    image_id   = run.setup.image_id
    network_id = run.setup.network_id
    members = {
      a = { disks = { data = { size = 2 }, log = { size = 1 } } }
      b = {}
    }
  }

  assert {
    condition     = output.members.a.name == "node-a" && startswith(output.members.a.address, "10.9.0.")
    error_message = "A member should be named after its key, and have an address in the subnet."
  }

  assert {
    condition     = openstack_compute_instance_v2.member["b"].all_metadata == tomap({ groups = "etcd,storage", ssh_user = "debian" })
    error_message = "The metadata should hold the groups and the user."
  }

  assert {
    condition     = keys(output.members.a.disks) == ["data", "log"] && length(output.members.b.disks) == 0
    error_message = "Each member should have its own disks."
  }

  assert {
    condition     = output.members.a.disks.log.serial == substr(openstack_blockstorage_volume_v3.disk["a/log"].id, 0, 20)
    error_message = "A serial should be the first 20 characters of the volume's id."
  }
}
