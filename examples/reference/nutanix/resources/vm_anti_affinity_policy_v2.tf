resource "nutanix_category_v2" "quorum" {
  key   = "Quorum"
  value = "zookeeper"
}

resource "nutanix_vm_anti_affinity_policy_v2" "quorum" {
  name       = "zookeeper-apart"
  categories = [nutanix_category_v2.quorum.id]
}
