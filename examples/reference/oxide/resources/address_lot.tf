resource "oxide_address_lot" "uplinks" {
  name        = "uplinks"
  description = "For the switches"
  kind        = "infra"
  blocks      = [{ first_address = "10.40.0.1", last_address = "10.40.0.9" }]
}
