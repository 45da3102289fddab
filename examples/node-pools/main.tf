# A cluster with two pools. You can add and remove zones, of the cluster or of a pool, in place.

variable "zones" {
  description = "The cluster's zones. A pool with no zones of its own uses these."
  type        = set(string)
  default     = ["us-central1-a", "us-central1-b"]
}

variable "batch_zones" {
  description = "The zones of the batch pool."
  type        = set(string)
  default     = ["us-central1-a"]
}

resource "google_container_cluster" "this" {
  name           = "node-pools"
  location       = "us-central1"
  node_locations = var.zones

  remove_default_node_pool = true
  deletion_protection      = false
}

# A pool's location is always its cluster's. Its node_locations say where the nodes run.
resource "google_container_node_pool" "web" {
  name       = "web"
  cluster    = google_container_cluster.this.name
  location   = google_container_cluster.this.location
  node_count = 2

  node_config {
    machine_type = "e2-standard-4"
    labels       = { tier = "web" }
  }
}

resource "google_container_node_pool" "batch" {
  name           = "batch"
  cluster        = google_container_cluster.this.name
  location       = google_container_cluster.this.location
  node_locations = var.batch_zones

  autoscaling {
    min_node_count = 0
    max_node_count = 5
  }

  node_config {
    machine_type = "n2-standard-8"
    spot         = true

    taint {
      key    = "batch"
      value  = "true"
      effect = "NO_SCHEDULE"
    }
  }
}
