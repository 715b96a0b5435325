resource "oxide_ssh_key" "deploy" {
  name        = "deploy"
  description = "For deployments"
  public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA example"
}

data "oxide_ssh_key" "deploy" {
  name = oxide_ssh_key.deploy.name
}
