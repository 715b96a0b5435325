variables {
  name        = "node"
  flavor_name = "m1.tiny"
  image_id    = "unused"
  network_id  = "unused"
}

run "bad_input" {
  command = plan

  variables {
    members = { a = { disks = { "b/c" = { size = 1 } } } }
    groups  = ["web,bastion"]
    policy  = "affinity"
  }

  expect_failures = [var.members, var.groups, var.policy]
}
