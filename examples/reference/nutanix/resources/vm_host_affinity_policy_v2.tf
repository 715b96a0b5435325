data "nutanix_hosts_v2" "all" {}

resource "nutanix_category_v2" "databases" {
  key   = "Role"
  value = "database"
}

resource "nutanix_category_v2" "licensed" {
  key   = "Licence"
  value = "database"
}

resource "nutanix_host_category" "licensed" {
  host_ext_id     = data.nutanix_hosts_v2.all.host_entities[0].ext_id
  category_ext_id = nutanix_category_v2.licensed.id
}

resource "nutanix_vm_host_affinity_policy_v2" "databases" {
  name          = "databases-on-licensed-hosts"
  vm_categories = [nutanix_category_v2.databases.id]

  # Taken from the host's resource, so that the host has the category before the policy is made.
  host_categories = [nutanix_host_category.licensed.category_ext_id]
}
