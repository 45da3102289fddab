# Private nodes on a network that another configuration owns, in a project with GKE's API still off.

variable "authorized_networks" {
  description = "Who may reach the control plane, by name."
  type        = map(string)
  default     = { office = "192.0.2.0/24" }
}

resource "google_project_service" "container" {
  service            = "container.googleapis.com"
  disable_on_destroy = false
}

# With depends_on, this data source is not read until the API is on.
data "google_container_engine_versions" "this" {
  location   = "europe-west4"
  depends_on = [google_project_service.container]
}

resource "google_container_cluster" "this" {
  name               = "private"
  location           = data.google_container_engine_versions.this.location
  min_master_version = data.google_container_engine_versions.this.default_cluster_version
  resource_labels    = { environment = "staging" }

  remove_default_node_pool = true
  deletion_protection      = false

  network    = "shared"
  subnetwork = "staging-nodes"

  ip_allocation_policy {
    cluster_secondary_range_name  = "staging-pods"
    services_secondary_range_name = "staging-services"
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.8.0/28"
  }

  master_authorized_networks_config {
    dynamic "cidr_blocks" {
      for_each = var.authorized_networks
      content {
        display_name = cidr_blocks.key
        cidr_block   = cidr_blocks.value
      }
    }
  }

  network_policy {
    enabled  = true
    provider = "CALICO"
  }

  addons_config {
    network_policy_config {
      disabled = false
    }
  }

  timeouts {
    create = "30m"
  }
}

resource "google_container_node_pool" "main" {
  name       = "main"
  cluster    = google_container_cluster.this.id
  node_count = 1
}
