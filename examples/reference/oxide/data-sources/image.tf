data "oxide_image" "tiny" {
  name = "tiny"
}
