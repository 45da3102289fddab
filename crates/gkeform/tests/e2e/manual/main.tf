resource "google_container_cluster" "prod" {
  name     = "prod"
  location = "europe-west1"

  remove_default_node_pool = true
  initial_node_count       = 1
  resource_labels          = { team = "shop" }
}

resource "google_container_node_pool" "web" {
  name       = "web"
  cluster    = google_container_cluster.prod.id
  node_count = 4
  node_config {
    machine_type = "e2-standard-4"
    image_type   = "COS_CONTAINERD"
  }
}

resource "google_container_node_pool" "jobs" {
  name       = "jobs"
  cluster    = google_container_cluster.prod.id
  node_count = 2
  node_config {
    machine_type = "n2-standard-4"
    disk_type    = "pd-balanced"
    spot         = false
  }
}

provider "google" {
  poll_interval = "100ms"
}
