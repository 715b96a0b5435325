data "oxide_projects" "all" {}
