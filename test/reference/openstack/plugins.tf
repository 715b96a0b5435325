output "pre_shared_key" {
  value = "an example key"
}

output "bgp_password" {
  value = "an example password"
}
