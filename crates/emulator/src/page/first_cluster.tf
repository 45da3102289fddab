provider "google" {
  project = "emulator-demo"

  # Only the emulator accepts this token.
  access_token = "not-a-real-token"
}

resource "google_container_cluster" "first" {
  name                = "first"
  location            = "us-central1"
  initial_node_count  = 1
  deletion_protection = false
}
