variables {
  project              = "example-project"
  name                 = "main"
  location             = "europe-west1"
  network              = "main"
  subnetwork           = "nodes"
  node_service_account = "nodes@example-project.iam.gserviceaccount.com"
}

run "the_defaults_are_safe" {
  command = plan

  variables {
    node_pools = { web = {} }
  }

  assert {
    condition = alltrue([
      google_container_cluster.this.deletion_protection,
      google_container_cluster.this.enable_shielded_nodes,
      google_container_cluster.this.release_channel[0].channel == "REGULAR",
      google_container_cluster.this.private_cluster_config[0].enable_private_nodes,
      google_container_cluster.this.private_cluster_config[0].enable_private_endpoint,
      !google_container_cluster.this.control_plane_endpoints_config[0].dns_endpoint_config[0].allow_external_traffic,
      !google_container_cluster.this.master_authorized_networks_config[0].gcp_public_cidrs_access_enabled,
      !google_container_cluster.this.master_auth[0].client_certificate_config[0].issue_client_certificate,
      google_container_cluster.this.workload_identity_config[0].workload_pool == "example-project.svc.id.goog",
      google_container_node_pool.this["web"].network_config[0].enable_private_nodes,
      google_container_node_pool.this["web"].node_config[0].shielded_instance_config[0].enable_secure_boot,
    ])
    error_message = "A default is not the safe one."
  }
}

run "the_engines_own_settings_are_passed_on" {
  command = plan

  variables {
    deletion_protection = false
    timeouts            = { create = "1h", update = "2h", delete = "3h" }
    node_pools          = { web = {} }
  }

  assert {
    condition = !google_container_cluster.this.deletion_protection && alltrue([
      for step, limit in var.timeouts :
      google_container_cluster.this.timeouts[step] == limit && google_container_node_pool.this["web"].timeouts[step] == limit
    ])
    error_message = "Deletion protection or a timeout was dropped."
  }
}

run "google_cloud_access_without_public_endpoint" {
  command = plan

  variables {
    control_plane = { google_cloud_access = true }
  }

  expect_failures = [google_container_cluster.this]
}

run "ip_settings_without_ip_endpoints" {
  command = plan

  variables {
    control_plane = { ip_endpoints = false, dns_endpoint = true, authorized_networks = { office = "10.9.0.0/16" } }
  }

  expect_failures = [google_container_cluster.this]
}

run "two_windows" {
  command = plan

  variables {
    maintenance = { daily_at = "03:00", weekly = { days = ["Sunday"], start = "02:00", hours = 6 } }
  }

  expect_failures = [google_container_cluster.this]
}

run "an_exclusion_without_an_end" {
  command = plan

  variables {
    maintenance = { exclusions = { freeze = { start_time = "2027-01-01T00:00:00Z" } } }
  }

  expect_failures = [google_container_cluster.this]
}

run "auto_provisioning_without_limits" {
  command = plan

  variables {
    auto_provisioning = { disk_size_gb = 50 }
  }

  expect_failures = [google_container_cluster.this]
}

run "autopilot_without_workload_identity" {
  command = plan

  variables {
    autopilot = true
    security  = { workload_identity = false }
  }

  expect_failures = [google_container_cluster.this]
}

run "an_empty_project" {
  command = plan

  variables {
    project = ""
  }

  expect_failures = [var.project]
}

run "an_empty_location" {
  command = plan

  variables {
    location = ""
  }

  expect_failures = [var.location]
}

run "an_empty_network" {
  command = plan

  variables {
    network = ""
  }

  expect_failures = [var.network]
}

run "an_empty_subnetwork" {
  command = plan

  variables {
    subnetwork = ""
  }

  expect_failures = [var.subnetwork]
}

run "an_empty_node_service_account" {
  command = plan

  variables {
    node_service_account = ""
  }

  expect_failures = [var.node_service_account]
}

run "a_null_zone" {
  command = plan

  variables {
    zones = [null]
  }

  expect_failures = [var.zones]
}

run "a_gpu_with_no_type" {
  command = plan

  variables {
    node_pools = { ml = { machine_type = "n1-standard-4", gpu = { type = null } } }
  }

  expect_failures = [google_container_node_pool.this]
}
