data "oxide_system_ip_pools" "all" {}
