resource "oxide_project" "shop" {
  name        = "shop"
  description = "The web shop"
}
