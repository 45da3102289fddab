# What the cluster needs in its project: the APIs, an account for its nodes, and a key for its secrets.

resource "google_project_service" "this" {
  for_each = toset(["cloudkms", "compute", "container", "iam"])

  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

data "google_project" "this" {}

resource "google_service_account" "nodes" {
  account_id   = "production-nodes"
  display_name = "Nodes of the production cluster"
  depends_on   = [google_project_service.this]
}

resource "google_project_iam_member" "nodes" {
  project = var.project
  role    = "roles/container.defaultNodeServiceAccount"
  member  = google_service_account.nodes.member
}

resource "google_kms_key_ring" "this" {
  name       = "production"
  location   = var.region
  depends_on = [google_project_service.this]
}

resource "google_kms_crypto_key" "secrets" {
  name            = "cluster-secrets"
  key_ring        = google_kms_key_ring.this.id
  rotation_period = "7776000s"

  # Without this key, the cluster cannot read its secrets.
  lifecycle {
    prevent_destroy = true
  }
}

# GKE's service agent encrypts the secrets. Google creates that account when GKE's API is turned on.
resource "google_kms_crypto_key_iam_member" "secrets" {
  crypto_key_id = google_kms_crypto_key.secrets.id
  role          = "roles/cloudkms.cryptoKeyEncrypterDecrypter"
  member        = "serviceAccount:service-${data.google_project.this.number}@container-engine-robot.iam.gserviceaccount.com"
}
