resource "oxide_address_lot" "loopbacks" {
  name        = "loopbacks"
  description = "For the switches"
  kind        = "infra"
  blocks      = [{ first_address = "10.41.0.1", last_address = "10.41.0.9" }]
}

data "oxide_address_lot" "loopbacks" {
  name = oxide_address_lot.loopbacks.name
}
