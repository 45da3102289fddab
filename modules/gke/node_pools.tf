locals {
  # The engine decodes the whole cluster, which lists every pool, for each reference to it. So the
  # pools share these. They are known at plan time, and let the provider check each pool against
  # the planned cluster.
  project  = google_container_cluster.this.project
  location = google_container_cluster.this.location
  cluster  = google_container_cluster.this.name

  is_windows = { for key, pool in local.pools : key => pool.windows_version != null || can(regex("(?i)^windows", pool.image_type)) }

  # Each pool's inputs, with those that are left out and follow from others. GKE leaves existing pools
  # alone when a default of the cluster changes, so each pool states what it takes from there.
  implied_pools = {
    for key, pool in local.pools : key => merge(pool, {
      # These pools wait for their machines. GKE wants them to start empty, and to take no reservation.
      waits = pool.flex_start == true || pool.queued_provisioning == true

      machine_type    = coalesce(pool.machine_type, pool.confidential == true || local.inputs.security.confidential_nodes == true ? "n2d-standard-4" : "e2-standard-4")
      image_type      = pool.image_type == null && pool.windows_version != null ? "WINDOWS_LTSC_CONTAINERD" : pool.image_type
      gvnic           = pool.gvnic == null && pool.fast_socket == true ? true : pool.gvnic
      private_nodes   = coalesce(pool.private_nodes, local.inputs.networking.private_nodes)
      image_streaming = pool.image_streaming != null || local.is_windows[key] ? pool.image_streaming : local.inputs.node_defaults.image_streaming
      logging_variant = pool.logging_variant != null ? pool.logging_variant : local.inputs.node_defaults.logging_variant
      readonly_port   = one(pool.kubelet[*].readonly_port) != null ? upper(pool.kubelet.readonly_port) : local.is_windows[key] ? null : local.kubelet_readonly_port

      needs_hyperdisk = pool.disk.iops != null || pool.disk.throughput != null || pool.disk.storage_pools != null || pool.disk.confidential == true
    })
  }
}

resource "google_container_node_pool" "this" {
  for_each = local.implied_pools
  provider = gke

  project  = local.project
  location = local.location
  cluster  = local.cluster

  # The provider reads the prefix only when it creates a pool. So a replacement gets a fresh name,
  # and can be ready before the old pool goes, while an adopted pool keeps the name that it has.
  name_prefix = "${each.key}-"

  lifecycle {
    create_before_destroy = true

    precondition {
      condition     = alltrue([for gpu in each.value.gpu[*] : gpu.type != null && gpu.type != ""])
      error_message = "The pool ${each.key} has a gpu with no type. Give gpu.type, or set the whole of gpu to null."
    }
  }

  node_locations    = each.value.zones
  version           = each.value.version
  max_pods_per_node = each.value.max_pods_per_node
  extra_api_fields  = each.value.extra_api_fields

  # An autoscaled pool without a count starts at its minimum, or one node a zone for a total one.
  node_count = each.value.autoscaling == null ? coalesce(each.value.node_count, 1) : each.value.node_count
  initial_node_count = each.value.autoscaling == null || each.value.node_count != null ? null : coalesce(
    each.value.waits ? 0 : null,
    each.value.autoscaling.min,
    min(1, coalesce(each.value.autoscaling.total_min, 0)),
  )

  dynamic "timeouts" {
    for_each = local.inputs.timeouts[*]
    content {
      create = timeouts.value.create
      update = timeouts.value.update
      delete = timeouts.value.delete
    }
  }

  dynamic "autoscaling" {
    for_each = each.value.autoscaling[*]
    content {
      min_node_count       = autoscaling.value.min
      max_node_count       = autoscaling.value.max
      total_min_node_count = autoscaling.value.total_min
      total_max_node_count = autoscaling.value.total_max
      location_policy      = autoscaling.value.location_policy
    }
  }

  management {
    auto_repair  = each.value.auto_repair
    auto_upgrade = each.value.auto_upgrade
  }

  dynamic "upgrade_settings" {
    for_each = each.value.surge != null || each.value.blue_green != null ? [1] : []
    content {
      strategy        = each.value.blue_green != null ? "BLUE_GREEN" : "SURGE"
      max_surge       = one(each.value.surge[*].max_surge)
      max_unavailable = one(each.value.surge[*].max_unavailable)

      dynamic "blue_green_settings" {
        for_each = each.value.blue_green[*]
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

  dynamic "node_drain_config" {
    for_each = each.value.respect_pdb_on_delete[*]
    content { respect_pdb_during_node_pool_deletion = node_drain_config.value }
  }

  dynamic "queued_provisioning" {
    for_each = each.value.queued_provisioning[*]
    content { enabled = queued_provisioning.value }
  }

  dynamic "placement_policy" {
    for_each = each.value.placement[*]
    content {
      type         = placement_policy.value.type
      policy_name  = placement_policy.value.policy
      tpu_topology = placement_policy.value.tpu_topology
    }
  }

  network_config {
    enable_private_nodes = each.value.private_nodes
    pod_range            = each.value.pod_range

    dynamic "network_performance_config" {
      for_each = each.value.bandwidth_tier[*]
      content { total_egress_bandwidth_tier = network_performance_config.value }
    }

    dynamic "additional_node_network_configs" {
      for_each = each.value.extra_networks
      content {
        network    = additional_node_network_configs.value.network
        subnetwork = additional_node_network_configs.value.subnetwork
      }
    }

    dynamic "additional_pod_network_configs" {
      for_each = each.value.extra_pod_ranges
      content {
        subnetwork          = additional_pod_network_configs.value.subnetwork
        secondary_pod_range = additional_pod_network_configs.value.range
        max_pods_per_node   = additional_pod_network_configs.value.max_pods_per_node
      }
    }
  }

  node_config {
    machine_type     = each.value.machine_type
    image_type       = each.value.image_type
    min_cpu_platform = each.value.min_cpu_platform
    spot             = each.value.spot
    preemptible      = each.value.preemptible
    flex_start       = each.value.flex_start
    max_run_duration = each.value.max_run_duration

    disk_size_gb                = each.value.disk.size_gb
    disk_type                   = each.value.disk.type == null && each.value.needs_hyperdisk ? "hyperdisk-balanced" : each.value.disk.type
    boot_disk_kms_key           = each.value.disk.kms_key
    enable_confidential_storage = each.value.disk.confidential
    storage_pools               = each.value.disk.storage_pools
    local_ssd_count             = each.value.local_ssds.scsi
    local_ssd_encryption_mode   = each.value.local_ssds.encryption

    service_account       = coalesce(each.value.service_account, var.node_service_account)
    oauth_scopes          = each.value.oauth_scopes
    labels                = each.value.labels
    resource_labels       = each.value.resource_labels
    tags                  = each.value.network_tags
    resource_manager_tags = each.value.resource_manager_tags
    logging_variant       = each.value.logging_variant
    metadata              = merge({ disable-legacy-endpoints = "true" }, each.value.metadata)

    workload_metadata_config {
      mode = coalesce(each.value.workload_metadata, local.workload_metadata)
    }

    shielded_instance_config {
      enable_secure_boot          = each.value.secure_boot
      enable_integrity_monitoring = each.value.integrity_monitoring
    }

    dynamic "taint" {
      for_each = each.value.taints
      content {
        key    = taint.value.key
        value  = taint.value.value
        effect = taint.value.effect
      }
    }

    dynamic "confidential_nodes" {
      for_each = each.value.confidential[*]
      content { enabled = confidential_nodes.value }
    }

    dynamic "sandbox_config" {
      for_each = each.value.sandbox[*]
      content { type = sandbox_config.value }
    }

    dynamic "windows_node_config" {
      for_each = each.value.windows_version[*]
      content { osversion = windows_node_config.value }
    }

    dynamic "gcfs_config" {
      for_each = each.value.image_streaming[*]
      content { enabled = gcfs_config.value }
    }

    dynamic "gvnic" {
      for_each = each.value.gvnic[*]
      content { enabled = gvnic.value }
    }

    dynamic "fast_socket" {
      for_each = each.value.fast_socket[*]
      content { enabled = fast_socket.value }
    }

    dynamic "advanced_machine_features" {
      for_each = anytrue([for key in ["threads_per_core", "nested_virtualization", "performance_counters"] : each.value[key] != null]) ? [1] : []
      content {
        threads_per_core             = coalesce(each.value.threads_per_core, 0)
        enable_nested_virtualization = each.value.nested_virtualization
        performance_monitoring_unit  = each.value.performance_counters
      }
    }

    dynamic "guest_accelerator" {
      for_each = each.value.gpu[*]
      content {
        type               = guest_accelerator.value.type
        count              = guest_accelerator.value.count
        gpu_partition_size = guest_accelerator.value.partition_size

        dynamic "gpu_driver_installation_config" {
          for_each = guest_accelerator.value.driver[*]
          content { gpu_driver_version = gpu_driver_installation_config.value }
        }

        dynamic "gpu_sharing_config" {
          for_each = guest_accelerator.value.sharing[*]
          content {
            gpu_sharing_strategy       = gpu_sharing_config.value.strategy
            max_shared_clients_per_gpu = gpu_sharing_config.value.clients
          }
        }
      }
    }

    dynamic "reservation_affinity" {
      for_each = each.value.reservation != null || each.value.waits ? [1] : []
      content {
        consume_reservation_type = coalesce(one(each.value.reservation[*].type), "NO_RESERVATION")
        key                      = one(each.value.reservation[*].key)
        values                   = one(each.value.reservation[*].values)
      }
    }

    dynamic "sole_tenant_config" {
      for_each = each.value.sole_tenancy == null ? [] : [1]
      content {
        dynamic "node_affinity" {
          for_each = each.value.sole_tenancy
          content {
            key      = node_affinity.value.key
            operator = node_affinity.value.operator
            values   = node_affinity.value.values
          }
        }
      }
    }

    dynamic "boot_disk" {
      for_each = each.value.disk.iops != null || each.value.disk.throughput != null ? [1] : []
      content {
        provisioned_iops       = each.value.disk.iops
        provisioned_throughput = each.value.disk.throughput
      }
    }

    dynamic "ephemeral_storage_local_ssd_config" {
      for_each = each.value.local_ssds.ephemeral != null || each.value.local_ssds.data_cache != null ? [1] : []
      content {
        local_ssd_count  = coalesce(each.value.local_ssds.ephemeral, 0)
        data_cache_count = each.value.local_ssds.data_cache
      }
    }

    dynamic "local_nvme_ssd_block_config" {
      for_each = each.value.local_ssds.block[*]
      content { local_ssd_count = local_nvme_ssd_block_config.value }
    }

    dynamic "secondary_boot_disks" {
      for_each = each.value.secondary_disks
      content {
        disk_image = secondary_boot_disks.value.image
        mode       = secondary_boot_disks.value.mode
      }
    }

    dynamic "kubelet_config" {
      for_each = each.value.kubelet != null || each.value.readonly_port != null ? [each.value.kubelet] : []
      content {
        cpu_manager_policy                     = one(kubelet_config.value[*].cpu_manager_policy)
        cpu_cfs_quota                          = one(kubelet_config.value[*].cpu_cfs_quota)
        cpu_cfs_quota_period                   = one(kubelet_config.value[*].cpu_cfs_quota_period)
        pod_pids_limit                         = one(kubelet_config.value[*].pod_pids_limit)
        container_log_max_size                 = one(kubelet_config.value[*].container_log_max_size)
        container_log_max_files                = one(kubelet_config.value[*].container_log_max_files)
        image_gc_low_threshold_percent         = one(kubelet_config.value[*].image_gc_low_percent)
        image_gc_high_threshold_percent        = one(kubelet_config.value[*].image_gc_high_percent)
        image_minimum_gc_age                   = one(kubelet_config.value[*].image_minimum_gc_age)
        image_maximum_gc_age                   = one(kubelet_config.value[*].image_maximum_gc_age)
        allowed_unsafe_sysctls                 = one(kubelet_config.value[*].allowed_unsafe_sysctls)
        insecure_kubelet_readonly_port_enabled = each.value.readonly_port
      }
    }

    dynamic "linux_node_config" {
      for_each = each.value.linux[*]
      content {
        sysctls                      = linux_node_config.value.sysctls
        cgroup_mode                  = linux_node_config.value.cgroup_mode
        transparent_hugepage_enabled = linux_node_config.value.transparent_hugepages
        transparent_hugepage_defrag  = linux_node_config.value.transparent_hugepage_defrag

        dynamic "hugepages_config" {
          for_each = linux_node_config.value.hugepages[*]
          content {
            hugepage_size_2m = hugepages_config.value.size_2m
            hugepage_size_1g = hugepages_config.value.size_1g
          }
        }
      }
    }
  }
}
