terraform {
  required_version = ">= 1.8"

  required_providers {
    google = {
      source  = "gkeform.local/gkeform/gke"
      version = "~> 0.2"
    }
  }
}

variable "project" {
  description = "The Google Cloud project. In the sandbox, any name works."
  type        = string
  default     = "example-project"
}

provider "google" {
  project = var.project
}
