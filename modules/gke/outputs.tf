locals {
  dns_endpoint = google_container_cluster.this.control_plane_endpoints_config[0].dns_endpoint_config[0].endpoint

  # The DNS endpoint has a publicly trusted certificate, and so needs no CA.
  host           = "https://${local.inputs.control_plane.dns_endpoint ? local.dns_endpoint : google_container_cluster.this.endpoint}"
  ca_certificate = local.inputs.control_plane.dns_endpoint ? null : google_container_cluster.this.master_auth[0].cluster_ca_certificate

  context = "gke_${var.project}_${var.location}_${var.name}"
}

output "id" {
  description = "The cluster's id: projects/PROJECT/locations/LOCATION/clusters/NAME."
  value       = google_container_cluster.this.id
}

output "name" {
  description = "The cluster's name."
  value       = google_container_cluster.this.name
}

output "version" {
  description = "The version of the control plane."
  value       = google_container_cluster.this.master_version
}

output "workload_pool" {
  description = "The Workload Identity pool, for use in IAM members. It is null if Workload Identity is off."
  value       = local.inputs.security.workload_identity ? google_container_cluster.this.workload_identity_config[0].workload_pool : null
}

output "fleet_membership" {
  description = "The cluster's fleet membership. It is null if the cluster is in no fleet."
  value       = var.fleet_project == null ? null : google_container_cluster.this.fleet[0].membership
}

output "node_pools" {
  description = "The name, version and instance groups of each pool, by its key."
  value = {
    for key, pool in google_container_node_pool.this : key => {
      name            = pool.name
      version         = pool.version
      instance_groups = pool.managed_instance_group_urls
    }
  }
}

output "host" {
  description = "The host for the kubernetes and helm providers. It is available only once the node pools have been created."
  value       = local.host
  depends_on  = [google_container_node_pool.this]
}

output "cluster_ca_certificate" {
  description = "The cluster's CA certificate in PEM form, for the kubernetes and helm providers. It is null with the DNS endpoint, which needs none."
  value       = local.inputs.control_plane.dns_endpoint ? null : base64decode(local.ca_certificate)
}

output "kubeconfig" {
  description = "A kubeconfig that holds no token: it asks gke-gcloud-auth-plugin for one."
  depends_on  = [google_container_node_pool.this]
  value = yamlencode({
    apiVersion      = "v1"
    kind            = "Config"
    current-context = local.context
    contexts        = [{ name = local.context, context = { cluster = local.context, user = local.context } }]
    clusters = [{
      name = local.context
      cluster = merge(
        { server = local.host },
        local.inputs.control_plane.dns_endpoint ? {} : { certificate-authority-data = local.ca_certificate },
      )
    }]
    users = [{
      name = local.context
      user = { exec = { apiVersion = "client.authentication.k8s.io/v1beta1", command = "gke-gcloud-auth-plugin", provideClusterInfo = true } }
    }]
  })
}
