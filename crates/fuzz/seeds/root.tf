provider "google" {
  alias   = "eu"
  project = var.project
}

variable "project" {
  default = ["shop", { a = 1 }]
}

variable "key" {
  sensitive = true
  default   = <<E
line ${1 + 2}
E
}

resource "google_container_cluster" "simple" {
  name = "simple"

  dynamic "node_pool" {
    for_each = local.pools
    content {
      name = node_pool.key
    }
  }
}

resource "google_container_node_pool" "scaled" {
  provider = google.eu
  count    = length([for name in var.project : name])
  cluster  = module.gke.id

  node_config {
    labels = { key = "${var.key}!" }
  }
}

module "gke" {
  source    = "./gke"
  providers = { google = google.eu }
}
