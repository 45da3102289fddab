terraform {
  required_version = ">= 1.8"

  required_providers {
    gke = {
      source  = "gkeform.local/gkeform/gke"
      version = "~> 0.2"
    }
    google = {
      source  = "hashicorp/google"
      version = "~> 7.0"
    }
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.0"
    }
  }
}

variable "project" {
  description = "The Google Cloud project. In the sandbox, any name works."
  type        = string
  default     = "example-project"
}

variable "region" {
  description = "The region of the cluster, its subnet and its key."
  type        = string
  default     = "europe-west1"
}

provider "gke" {
  project = var.project
}

provider "google" {
  project = var.project
  region  = var.region
}
