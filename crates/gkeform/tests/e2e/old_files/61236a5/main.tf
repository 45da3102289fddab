terraform {
  required_providers {
    google = { source = "gkeform.local/gkeform/gke" }
  }
}

variable "inline_pools" {
  type = list(object({ name = optional(string), prefix = optional(string), nodes = number }))
  default = [
    { name = "web", nodes = 2 },
    { prefix = "batch-", nodes = 1 },
    { name = "db", nodes = 3 },
  ]
}

variable "labels" {
  type    = map(string)
  default = { tier = "front" }
}

variable "pinned_version" {
  default = "1.34.8-gke.1278000"
}

# It is protected, as a cluster is by default.
resource "google_container_cluster" "inline" {
  name     = "inline"
  location = "us-central1-a"

  dynamic "node_pool" {
    for_each = var.inline_pools
    content {
      name        = node_pool.value.name
      name_prefix = node_pool.value.prefix
      node_count  = node_pool.value.nodes
    }
  }
}

resource "google_container_cluster" "simple" {
  name                = "simple"
  location            = "us-central1-a"
  deletion_protection = false
  initial_node_count  = 2

  node_config {
    machine_type = "e2-standard-2"
    labels       = var.labels
  }
}

resource "google_container_cluster" "separate" {
  name                     = "separate"
  location                 = "us-central1"
  deletion_protection      = false
  remove_default_node_pool = true
  initial_node_count       = 1
}

# The autoscaler has since moved it to 14 nodes.
resource "google_container_node_pool" "scaled" {
  name       = "scaled"
  cluster    = google_container_cluster.separate.id
  node_count = 1

  autoscaling {
    min_node_count = 1
    max_node_count = 8
  }

  node_config {
    labels = var.labels
  }
}

# Auto-upgrade has since passed its version.
resource "google_container_node_pool" "pinned" {
  name       = "pinned"
  cluster    = google_container_cluster.separate.id
  node_count = 1
  version    = var.pinned_version
}

# It was made through the API and then imported, with no apply since.
resource "google_container_node_pool" "imported" {
  name       = "imported"
  cluster    = google_container_cluster.separate.id
  node_count = 2
}

module "gke" {
  source = "../../modules/gke"

  project              = "test-project"
  name                 = "modular"
  location             = "us-central1-a"
  network              = "main"
  subnetwork           = "nodes"
  node_service_account = "nodes@test-project.iam.gserviceaccount.com"
  deletion_protection  = false
  node_pools           = { apps = { autoscaling = { min = 1, max = 5 } } }
}
