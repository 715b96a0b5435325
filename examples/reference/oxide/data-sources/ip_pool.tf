data "oxide_ip_pool" "default" {
  name = "default"
}
