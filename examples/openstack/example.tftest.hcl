# Run it without a cloud: freehold sim -- sh -c 'tofu init && tofu test'

run "create" {
  assert {
    condition     = alltrue([for server in output.servers : startswith(server.address, "10.42.0.")])
    error_message = "Every server should have an address in the subnet."
  }
}

run "resize" {
  variables {
    database_flavor = "m1.small"
  }

  assert {
    condition     = output.servers.database.flavor == "m1.small" && output.servers.web.flavor == "m1.tiny"
    error_message = "The database server alone should have the larger flavor."
  }
}
