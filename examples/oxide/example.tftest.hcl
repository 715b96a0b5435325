# Run it without a rack: freehold sim -- sh -c 'tofu init && tofu test'

run "create" {
  assert {
    condition = alltrue([
      for name, server in output.servers : join(" ", server.disks) == "${name}-boot ${name}-data ${name}-wal ${name}-backup"
    ])
    error_message = "Every server should list its four disks in the order written."
  }
}
