resource "nutanix_category_key" "team" {
  name        = "Team"
  description = "Who answers for the object."
}
