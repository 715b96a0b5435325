resource "nutanix_category_v2" "gold" {
  key         = "ServiceLevel"
  value       = "gold"
  description = "Restored first."
}
