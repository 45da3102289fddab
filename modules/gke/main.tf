# `for_each = VALUE[*]` gives one block for a value that is set, and none for null.

locals {
  # A project in a domain, example.com:web, has the pool web.example.com.svc.id.goog.
  workload_pool = "${join(".", reverse(split(":", var.project)))}.svc.id.goog"

  workload_metadata = local.inputs.security.workload_identity ? "GKE_METADATA" : "GCE_METADATA"

  has_limits      = local.inputs.auto_provisioning.limits != null
  gke_makes_nodes = var.autopilot || local.has_limits || local.inputs.autoscaling.default_compute_class == true

  # Autopilot takes the read-only port among the settings of its own nodes, and Standard as a default.
  kubelet_readonly_port = local.inputs.node_defaults.kubelet_readonly_port == null ? null : upper(local.inputs.node_defaults.kubelet_readonly_port)

  recurring_window = local.inputs.maintenance.weekly == null ? local.inputs.maintenance.recurring : provider::gke::maintenance_window(
    local.inputs.maintenance.weekly.days, local.inputs.maintenance.weekly.start, local.inputs.maintenance.weekly.hours, local.inputs.maintenance.weekly.time_zone,
  )
}

resource "google_container_cluster" "this" {
  provider = gke

  project             = var.project
  name                = var.name
  location            = var.location
  node_locations      = var.zones
  description         = var.description
  resource_labels     = var.labels
  enable_autopilot    = var.autopilot ? true : null
  deletion_protection = var.deletion_protection
  extra_api_fields    = var.extra_api_fields

  dynamic "timeouts" {
    for_each = local.inputs.timeouts[*]
    content {
      create = timeouts.value.create
      update = timeouts.value.update
      delete = timeouts.value.delete
    }
  }

  lifecycle {
    precondition {
      condition = local.inputs.control_plane.ip_endpoints || !anytrue([
        local.inputs.control_plane.public_endpoint,
        local.inputs.control_plane.google_cloud_access,
        local.inputs.control_plane.global_access,
        length(local.inputs.control_plane.authorized_networks) > 0,
      ])
      error_message = "public_endpoint, authorized_networks, google_cloud_access and global_access apply to the IP endpoints. Remove them, or set ip_endpoints to true."
    }

    precondition {
      condition     = local.inputs.control_plane.public_endpoint || !local.inputs.control_plane.google_cloud_access
      error_message = "google_cloud_access admits Google Cloud's public addresses, which can reach only the public endpoint. Remove it, or set public_endpoint to true."
    }

    precondition {
      condition     = length([for kind in ["daily_at", "weekly", "recurring"] : kind if local.inputs.maintenance[kind] != null]) <= 1
      error_message = "A cluster has only one maintenance window. Keep one of daily_at, weekly and recurring."
    }

    precondition {
      condition     = alltrue([for exclusion in local.inputs.maintenance.exclusions : exclusion.until_end_of_support == (exclusion.end_time == null)])
      error_message = "Give each maintenance exclusion either end_time or until_end_of_support = true."
    }

    precondition {
      condition     = local.gke_makes_nodes || alltrue([for value in values(local.inputs.auto_provisioning) : value == null])
      error_message = "auto_provisioning has no effect on this Standard cluster. Give auto_provisioning.limits for cpu and memory, or remove the other settings."
    }

    precondition {
      condition     = local.inputs.security.workload_identity || !var.autopilot
      error_message = "Autopilot always has Workload Identity. Remove security.workload_identity."
    }
  }

  # The first pool
  #
  # GKE creates no Standard cluster without a pool. This one never has a node, but GKE checks its
  # account and its machine type all the same.

  remove_default_node_pool = var.autopilot || var.keep_default_pool ? null : true

  dynamic "node_config" {
    for_each = var.autopilot || var.keep_default_pool ? [] : [1]
    content {
      service_account = var.node_service_account
      machine_type    = local.inputs.security.confidential_nodes == true ? "n2d-standard-2" : null

      workload_metadata_config {
        mode = local.workload_metadata
      }
    }
  }

  dynamic "node_pool" {
    for_each = var.keep_default_pool ? [1] : []
    content {
      name               = "default-pool"
      initial_node_count = 0

      node_config {
        service_account = var.node_service_account
      }
    }
  }

  # Versions and maintenance

  min_master_version      = local.inputs.release.min_version
  enable_kubernetes_alpha = local.inputs.release.alpha

  release_channel {
    channel = local.inputs.release.channel
  }

  dynamic "gke_auto_upgrade_config" {
    for_each = local.inputs.release.patch_mode[*]
    content { patch_mode = gke_auto_upgrade_config.value }
  }

  dynamic "enable_k8s_beta_apis" {
    for_each = local.inputs.release.beta_apis == null ? [] : [1]
    content { enabled_apis = local.inputs.release.beta_apis }
  }

  dynamic "maintenance_policy" {
    for_each = length(local.inputs.maintenance.exclusions) > 0 || anytrue([for key, value in local.inputs.maintenance : value != null if key != "exclusions"]) ? [1] : []
    content {
      dynamic "daily_maintenance_window" {
        for_each = local.inputs.maintenance.daily_at[*]
        content { start_time = daily_maintenance_window.value }
      }

      dynamic "recurring_window" {
        for_each = local.recurring_window[*]
        content {
          start_time = recurring_window.value.start_time
          end_time   = recurring_window.value.end_time
          recurrence = recurring_window.value.recurrence
        }
      }

      dynamic "maintenance_exclusion" {
        for_each = local.inputs.maintenance.exclusions
        content {
          exclusion_name = maintenance_exclusion.key
          start_time     = maintenance_exclusion.value.start_time
          end_time       = maintenance_exclusion.value.end_time

          exclusion_options {
            scope             = maintenance_exclusion.value.scope
            end_time_behavior = maintenance_exclusion.value.until_end_of_support ? "UNTIL_END_OF_SUPPORT" : null
          }
        }
      }

      dynamic "disruption_budget" {
        for_each = local.inputs.maintenance.minor_upgrade_interval != null || local.inputs.maintenance.patch_upgrade_interval != null ? [1] : []
        content {
          minor_version_disruption_interval = local.inputs.maintenance.minor_upgrade_interval
          patch_version_disruption_interval = local.inputs.maintenance.patch_upgrade_interval
        }
      }
    }
  }

  # Endpoints

  private_cluster_config {
    enable_private_nodes        = local.inputs.networking.private_nodes
    enable_private_endpoint     = !local.inputs.control_plane.public_endpoint
    master_ipv4_cidr_block      = local.inputs.control_plane.cidr
    private_endpoint_subnetwork = local.inputs.control_plane.subnetwork

    master_global_access_config {
      enabled = local.inputs.control_plane.global_access
    }
  }

  control_plane_endpoints_config {
    ip_endpoints_config {
      enabled = local.inputs.control_plane.ip_endpoints
    }

    dns_endpoint_config {
      allow_external_traffic    = local.inputs.control_plane.dns_endpoint
      enable_k8s_tokens_via_dns = local.inputs.control_plane.dns_kubernetes_tokens
    }
  }

  # Scanners such as trivy expand dynamic blocks before they read a child module. So these two go by
  # the input as it was written, or a scan would report that anyone may reach the control plane.
  dynamic "master_authorized_networks_config" {
    for_each = try(tobool(var.control_plane.ip_endpoints) == false, false) ? [] : [1]
    content {
      gcp_public_cidrs_access_enabled = local.inputs.control_plane.google_cloud_access

      dynamic "cidr_blocks" {
        for_each = merge(try(var.control_plane.authorized_networks, null), {})
        content {
          display_name = cidr_blocks.key
          cidr_block   = cidr_blocks.value
        }
      }
    }
  }

  # Networking

  network                                  = var.network
  subnetwork                               = var.subnetwork
  default_max_pods_per_node                = local.inputs.ip_ranges.max_pods_per_node
  datapath_provider                        = coalesce(local.inputs.networking.dataplane_v2, local.inputs.networking.calico != true) ? "ADVANCED_DATAPATH" : "LEGACY_DATAPATH"
  enable_fqdn_network_policy               = local.inputs.networking.fqdn_network_policy
  enable_cilium_clusterwide_network_policy = local.inputs.networking.clusterwide_network_policy
  enable_multi_networking                  = local.inputs.networking.multi_networking
  enable_intranode_visibility              = local.inputs.networking.intranode_visibility
  in_transit_encryption_config             = local.inputs.networking.in_transit_encryption
  enable_l4_ilb_subsetting                 = local.inputs.networking.l4_subsetting
  disable_l4_lb_firewall_reconciliation    = !local.inputs.networking.l4_firewall_rules

  ip_allocation_policy {
    cluster_secondary_range_name  = local.inputs.ip_ranges.pods
    services_secondary_range_name = local.inputs.ip_ranges.services
    cluster_ipv4_cidr_block       = local.inputs.ip_ranges.pods_cidr
    services_ipv4_cidr_block      = local.inputs.ip_ranges.services_cidr
    stack_type                    = local.inputs.ip_ranges.stack_type

    dynamic "additional_pod_ranges_config" {
      for_each = local.inputs.ip_ranges.additional_pods == null ? [] : [1]
      content { pod_range_names = local.inputs.ip_ranges.additional_pods }
    }

    dynamic "additional_ip_ranges_config" {
      for_each = local.inputs.ip_ranges.additional_subnets
      content {
        subnetwork           = additional_ip_ranges_config.key
        pod_ipv4_range_names = additional_ip_ranges_config.value
      }
    }

    dynamic "network_tier_config" {
      for_each = local.inputs.networking.network_tier[*]
      content { network_tier = network_tier_config.value }
    }
  }

  dynamic "network_policy" {
    for_each = local.inputs.networking.calico[*]
    content {
      enabled  = network_policy.value
      provider = network_policy.value ? "CALICO" : null
    }
  }

  dynamic "default_snat_status" {
    for_each = local.inputs.networking.default_snat[*]
    content { disabled = !default_snat_status.value }
  }

  dynamic "gateway_api_config" {
    for_each = local.inputs.networking.gateway_api_channel[*]
    content { channel = gateway_api_config.value }
  }

  dynamic "service_external_ips_config" {
    for_each = local.inputs.networking.service_external_ips[*]
    content { enabled = service_external_ips_config.value }
  }

  dynamic "network_performance_config" {
    for_each = local.inputs.networking.bandwidth_tier[*]
    content { total_egress_bandwidth_tier = network_performance_config.value }
  }

  dynamic "dns_config" {
    for_each = local.inputs.dns[*]
    content {
      cluster_dns                   = local.inputs.dns.provider == null && (local.inputs.dns.additive_vpc_scope_domain != null || local.inputs.dns.scope == "VPC_SCOPE") ? "CLOUD_DNS" : local.inputs.dns.provider
      cluster_dns_scope             = local.inputs.dns.scope == null && local.inputs.dns.additive_vpc_scope_domain != null ? "CLUSTER_SCOPE" : local.inputs.dns.scope
      cluster_dns_domain            = local.inputs.dns.domain
      additive_vpc_scope_dns_domain = local.inputs.dns.additive_vpc_scope_domain
    }
  }

  # Add-ons

  addons_config {
    dynamic "http_load_balancing" {
      for_each = local.inputs.addons.http_load_balancing[*]
      content { disabled = !http_load_balancing.value }
    }

    dynamic "horizontal_pod_autoscaling" {
      for_each = local.inputs.addons.horizontal_pod_autoscaling[*]
      content { disabled = !horizontal_pod_autoscaling.value }
    }

    dynamic "network_policy_config" {
      for_each = local.inputs.networking.calico[*]
      content { disabled = !network_policy_config.value }
    }

    dynamic "dns_cache_config" {
      for_each = local.inputs.addons.dns_cache[*]
      content { enabled = dns_cache_config.value }
    }

    dynamic "gce_persistent_disk_csi_driver_config" {
      for_each = local.inputs.addons.persistent_disk_csi[*]
      content { enabled = gce_persistent_disk_csi_driver_config.value }
    }

    dynamic "gcp_filestore_csi_driver_config" {
      for_each = local.inputs.addons.filestore_csi[*]
      content { enabled = gcp_filestore_csi_driver_config.value }
    }

    dynamic "gcs_fuse_csi_driver_config" {
      for_each = local.inputs.addons.gcs_fuse_csi[*]
      content { enabled = gcs_fuse_csi_driver_config.value }
    }

    dynamic "parallelstore_csi_driver_config" {
      for_each = local.inputs.addons.parallelstore_csi[*]
      content { enabled = parallelstore_csi_driver_config.value }
    }

    dynamic "gke_backup_agent_config" {
      for_each = local.inputs.addons.backup_agent[*]
      content { enabled = gke_backup_agent_config.value }
    }

    dynamic "config_connector_config" {
      for_each = local.inputs.addons.config_connector[*]
      content { enabled = config_connector_config.value }
    }

    dynamic "stateful_ha_config" {
      for_each = local.inputs.addons.stateful_ha[*]
      content { enabled = stateful_ha_config.value }
    }

    dynamic "lustre_csi_driver_config" {
      for_each = local.inputs.addons.lustre_csi[*]
      content {
        enabled                   = lustre_csi_driver_config.value.enabled
        enable_legacy_lustre_port = lustre_csi_driver_config.value.legacy_port
      }
    }

    dynamic "ray_operator_config" {
      for_each = local.inputs.addons.ray_operator[*]
      content {
        enabled = ray_operator_config.value.enabled

        ray_cluster_logging_config {
          enabled = ray_operator_config.value.logging
        }

        ray_cluster_monitoring_config {
          enabled = ray_operator_config.value.monitoring
        }
      }
    }
  }

  dynamic "secret_manager_config" {
    for_each = local.inputs.addons.secret_manager[*]
    content { enabled = secret_manager_config.value }
  }

  dynamic "secret_sync_config" {
    for_each = local.inputs.addons.secret_sync[*]
    content { enabled = secret_sync_config.value }
  }

  # Security

  enable_shielded_nodes = local.inputs.security.shielded_nodes
  allow_net_admin       = local.inputs.security.autopilot_allows_net_admin

  master_auth {
    client_certificate_config {
      issue_client_certificate = local.inputs.security.client_certificate
    }
  }

  workload_identity_config {
    workload_pool = local.inputs.security.workload_identity ? local.workload_pool : ""
  }

  database_encryption {
    state    = local.inputs.security.secrets_kms_key == null ? "DECRYPTED" : "ENCRYPTED"
    key_name = local.inputs.security.secrets_kms_key
  }

  dynamic "binary_authorization" {
    for_each = local.inputs.security.binary_authorization[*]
    content { evaluation_mode = binary_authorization.value ? "PROJECT_SINGLETON_POLICY_ENFORCE" : "DISABLED" }
  }

  dynamic "confidential_nodes" {
    for_each = local.inputs.security.confidential_nodes[*]
    content { enabled = confidential_nodes.value }
  }

  dynamic "authenticator_groups_config" {
    for_each = local.inputs.security.rbac_security_group[*]
    content { security_group = authenticator_groups_config.value }
  }

  dynamic "anonymous_authentication_config" {
    for_each = local.inputs.security.anonymous_authentication[*]
    content { mode = anonymous_authentication_config.value }
  }

  dynamic "identity_service_config" {
    for_each = local.inputs.security.identity_service[*]
    content { enabled = identity_service_config.value }
  }

  dynamic "mesh_certificates" {
    for_each = local.inputs.security.mesh_certificates[*]
    content { enable_certificates = mesh_certificates.value }
  }

  dynamic "rbac_binding_config" {
    for_each = local.inputs.security.rbac_bind_authenticated != null || local.inputs.security.rbac_bind_unauthenticated != null ? [1] : []
    content {
      enable_insecure_binding_system_authenticated   = local.inputs.security.rbac_bind_authenticated
      enable_insecure_binding_system_unauthenticated = local.inputs.security.rbac_bind_unauthenticated
    }
  }

  dynamic "security_posture_config" {
    for_each = local.inputs.security.posture_mode != null || local.inputs.security.vulnerability_mode != null ? [1] : []
    content {
      mode               = local.inputs.security.posture_mode
      vulnerability_mode = local.inputs.security.vulnerability_mode
    }
  }

  dynamic "user_managed_keys_config" {
    for_each = local.inputs.security.user_managed_keys[*]
    content {
      cluster_ca                        = user_managed_keys_config.value.cluster_ca
      aggregation_ca                    = user_managed_keys_config.value.aggregation_ca
      etcd_api_ca                       = user_managed_keys_config.value.etcd_api_ca
      etcd_peer_ca                      = user_managed_keys_config.value.etcd_peer_ca
      control_plane_disk_encryption_key = user_managed_keys_config.value.disk_key
      gkeops_etcd_backup_encryption_key = user_managed_keys_config.value.etcd_backup_key
      service_account_signing_keys      = user_managed_keys_config.value.signing_keys
      service_account_verification_keys = user_managed_keys_config.value.verification_keys
    }
  }

  # Observability and fleet

  dynamic "logging_config" {
    for_each = local.inputs.observability.logging_components == null ? [] : [1]
    content { enable_components = local.inputs.observability.logging_components }
  }

  dynamic "monitoring_config" {
    for_each = anytrue([for key in ["monitoring_components", "managed_prometheus", "auto_monitoring_scope", "dataplane"] : local.inputs.observability[key] != null]) ? [1] : []
    content {
      enable_components = local.inputs.observability.monitoring_components

      managed_prometheus {
        enabled = local.inputs.observability.managed_prometheus != false

        dynamic "auto_monitoring_config" {
          for_each = local.inputs.observability.auto_monitoring_scope[*]
          content { scope = auto_monitoring_config.value }
        }
      }

      dynamic "advanced_datapath_observability_config" {
        for_each = local.inputs.observability.dataplane[*]
        content {
          enable_metrics = local.inputs.observability.dataplane.metrics
          enable_relay   = local.inputs.observability.dataplane.relay
        }
      }
    }
  }

  dynamic "cost_management_config" {
    for_each = local.inputs.observability.cost_allocation[*]
    content { enabled = cost_management_config.value }
  }

  dynamic "resource_usage_export_config" {
    for_each = local.inputs.observability.usage_export[*]
    content {
      enable_network_egress_metering       = resource_usage_export_config.value.network_egress
      enable_resource_consumption_metering = resource_usage_export_config.value.consumption

      bigquery_destination {
        dataset_id = resource_usage_export_config.value.dataset
      }
    }
  }

  notification_config {
    pubsub {
      enabled = local.inputs.notifications != null
      topic   = one(local.inputs.notifications[*].topic)

      dynamic "filter" {
        for_each = [for events in local.inputs.notifications[*].events : events if events != null]
        content { event_type = filter.value }
      }
    }
  }

  dynamic "fleet" {
    for_each = var.fleet_project[*]
    content { project = fleet.value }
  }

  # Autoscaling, and the nodes that GKE makes

  dynamic "vertical_pod_autoscaling" {
    for_each = local.inputs.autoscaling.vertical_pods[*]
    content { enabled = vertical_pod_autoscaling.value }
  }

  dynamic "pod_autoscaling" {
    for_each = local.inputs.autoscaling.hpa_profile[*]
    content { hpa_profile = pod_autoscaling.value }
  }

  cluster_autoscaling {
    enabled                       = var.autopilot ? null : local.has_limits
    autoscaling_profile           = local.inputs.autoscaling.profile
    default_compute_class_enabled = local.inputs.autoscaling.default_compute_class
    auto_provisioning_locations   = local.inputs.auto_provisioning.zones

    dynamic "resource_limits" {
      for_each = local.has_limits ? local.inputs.auto_provisioning.limits : {}
      content {
        resource_type = resource_limits.key
        minimum       = resource_limits.value.min
        maximum       = resource_limits.value.max
      }
    }

    dynamic "auto_provisioning_defaults" {
      for_each = local.gke_makes_nodes ? [1] : []
      content {
        service_account   = var.node_service_account
        oauth_scopes      = coalesce(local.inputs.auto_provisioning.oauth_scopes, ["https://www.googleapis.com/auth/cloud-platform"])
        image_type        = local.inputs.auto_provisioning.image_type
        disk_size         = local.inputs.auto_provisioning.disk_size_gb
        disk_type         = local.inputs.auto_provisioning.disk_type
        boot_disk_kms_key = local.inputs.auto_provisioning.disk_kms_key

        management {
          auto_repair  = local.inputs.auto_provisioning.auto_repair != false
          auto_upgrade = local.inputs.auto_provisioning.auto_upgrade != false
        }

        dynamic "shielded_instance_config" {
          for_each = !var.autopilot || local.inputs.auto_provisioning.secure_boot != null || local.inputs.auto_provisioning.integrity_monitoring != null ? [1] : []
          content {
            enable_secure_boot          = local.inputs.auto_provisioning.secure_boot != false
            enable_integrity_monitoring = local.inputs.auto_provisioning.integrity_monitoring != false
          }
        }

        dynamic "upgrade_settings" {
          for_each = local.inputs.auto_provisioning.surge != null || local.inputs.auto_provisioning.blue_green != null ? [1] : []
          content {
            strategy        = local.inputs.auto_provisioning.blue_green != null ? "BLUE_GREEN" : "SURGE"
            max_surge       = one(local.inputs.auto_provisioning.surge[*].max_surge)
            max_unavailable = one(local.inputs.auto_provisioning.surge[*].max_unavailable)

            dynamic "blue_green_settings" {
              for_each = local.inputs.auto_provisioning.blue_green[*]
              content {
                node_pool_soak_duration = blue_green_settings.value.soak

                standard_rollout_policy {
                  batch_soak_duration = blue_green_settings.value.batch_soak
                  batch_node_count    = blue_green_settings.value.batch_nodes
                  batch_percentage    = blue_green_settings.value.batch_fraction
                }
              }
            }
          }
        }
      }
    }
  }

  dynamic "node_pool_auto_config" {
    for_each = local.gke_makes_nodes ? [1] : []
    content {
      resource_manager_tags = local.inputs.auto_provisioning.resource_manager_tags

      dynamic "network_tags" {
        for_each = local.inputs.auto_provisioning.network_tags == null ? [] : [1]
        content { tags = local.inputs.auto_provisioning.network_tags }
      }

      dynamic "linux_node_config" {
        for_each = local.inputs.auto_provisioning.cgroup_mode[*]
        content { cgroup_mode = linux_node_config.value }
      }

      dynamic "node_kubelet_config" {
        for_each = local.kubelet_readonly_port[*]
        content { insecure_kubelet_readonly_port_enabled = node_kubelet_config.value }
      }
    }
  }

  node_pool_defaults {
    node_config_defaults {
      logging_variant                        = local.inputs.node_defaults.logging_variant
      insecure_kubelet_readonly_port_enabled = var.autopilot ? null : local.kubelet_readonly_port

      dynamic "gcfs_config" {
        for_each = local.inputs.node_defaults.image_streaming[*]
        content { enabled = gcfs_config.value }
      }
    }
  }
}
