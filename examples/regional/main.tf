# When the location is a region, the control plane is replicated, and nodes run in three zones.

variable "location" {
  description = "A region for a regional cluster, or a zone for a zonal one."
  type        = string
  default     = "europe-west1"
}

variable "zones" {
  description = "Zones for nodes. A regional cluster uses these instead of GKE's choice. A zonal one adds them to its own zone."
  type        = set(string)
  default     = null
}

variable "nodes_per_zone" {
  description = "The number of nodes in each zone. GKE counts a pool's nodes per zone."
  type        = number
  default     = 1
}

resource "google_container_cluster" "this" {
  name           = "regional"
  location       = var.location
  node_locations = var.zones

  remove_default_node_pool = true
  deletion_protection      = false

  release_channel {
    channel = "REGULAR"
  }
}

resource "google_container_node_pool" "main" {
  name       = "main"
  cluster    = google_container_cluster.this.id
  node_count = var.nodes_per_zone

  node_config {
    machine_type = "e2-standard-4"
  }
}

output "cluster" {
  description = "The cluster as GKE reports it."
  value = {
    id       = google_container_cluster.this.id
    endpoint = google_container_cluster.this.endpoint
    version  = google_container_cluster.this.master_version
    zones    = join(", ", google_container_node_pool.main.node_locations)
    nodes    = google_container_node_pool.main.node_count * length(google_container_node_pool.main.node_locations)
  }
}
