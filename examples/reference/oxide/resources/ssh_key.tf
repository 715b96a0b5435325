resource "oxide_ssh_key" "laptop" {
  name        = "laptop"
  description = "For logging in"
  public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA example"
}
