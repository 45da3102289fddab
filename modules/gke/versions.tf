terraform {
  # Provider functions came with Terraform 1.8.
  required_version = ">= 1.8"

  required_providers {
    gke = {
      source  = "gkeform.local/gkeform/gke"
      version = "~> 0.2"
    }
  }

  provider_meta "gke" {
    # An argument that this module leaves out goes back to its default. In a plain resource it stays.
    declarative = true

    # The pools are replaced in this order, and the engine passes that on to their cluster.
    creates_before_destroying = true
  }
}
