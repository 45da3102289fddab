# A private, regional cluster with encrypted secrets, and a namespace whose pods have a Google identity.

module "gke" {
  source = "../../modules/gke"

  project              = var.project
  name                 = "production"
  location             = var.region
  network              = google_compute_network.this.name
  subnetwork           = google_compute_subnetwork.nodes.name
  node_service_account = google_service_account.nodes.email

  ip_ranges     = { pods = google_compute_subnetwork.nodes.secondary_ip_range[0].range_name }
  control_plane = { dns_endpoint = true }
  security      = { secrets_kms_key = google_kms_crypto_key.secrets.id }

  maintenance = {
    weekly = { days = ["Saturday", "Sunday"], start = "02:00", hours = 6 }
  }

  node_pools = {
    main = { autoscaling = { min = 1, max = 5 } }
  }

  # The cluster needs these before it is created, but no argument above refers to them.
  depends_on = [
    google_compute_router_nat.this,
    google_kms_crypto_key_iam_member.secrets,
    google_project_iam_member.nodes,
  ]
}

data "google_client_config" "this" {}

provider "kubernetes" {
  host                   = module.gke.host
  cluster_ca_certificate = module.gke.cluster_ca_certificate
  token                  = data.google_client_config.this.access_token
}

resource "kubernetes_namespace_v1" "app" {
  metadata {
    name = "app"
  }
}

resource "kubernetes_service_account_v1" "app" {
  metadata {
    name      = "app"
    namespace = kubernetes_namespace_v1.app.metadata[0].name
  }
}

# Workload Identity lets you grant IAM roles to the pods that run as that service account.
resource "google_project_iam_member" "app" {
  project = var.project
  role    = "roles/monitoring.metricWriter"
  member = join("/", [
    "principal://iam.googleapis.com/projects/${data.google_project.this.number}",
    "locations/global/workloadIdentityPools/${module.gke.workload_pool}",
    "subject/ns/${kubernetes_namespace_v1.app.metadata[0].name}/sa/${kubernetes_service_account_v1.app.metadata[0].name}",
  ])
}
