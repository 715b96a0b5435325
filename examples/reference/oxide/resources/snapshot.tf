data "oxide_project" "demo" {
  name = "demo"
}

resource "oxide_disk" "ledger" {
  project_id  = data.oxide_project.demo.id
  name        = "ledger"
  description = "A disk to copy"
  size        = pow(2, 30)
  block_size  = 512
}

resource "oxide_snapshot" "ledger" {
  project_id  = data.oxide_project.demo.id
  name        = "ledger"
  description = "Before the upgrade"
  disk_id     = oxide_disk.ledger.id
}
