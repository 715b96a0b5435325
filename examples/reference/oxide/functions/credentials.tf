locals {
  profiles = provider::oxide::credentials(pathexpand("~/.config/oxide/credentials.toml"))
}

output "production_host" {
  value = local.profiles["production"].host
}
