//! Ten changes that a running cluster meets, each of several settings.
//!
//! They were fixed before any tuning. Do not change one to move a figure.

/// Arguments for a cluster, for its pool, and for that pool's `node_config`.
#[derive(Clone, Copy)]
pub struct Settings {
    cluster: &'static str,
    pool: &'static str,
    nodes: &'static str,
}

pub struct Scenario {
    /// Also the name of its cluster.
    pub name: &'static str,
    pub description: &'static str,
    pub before: Settings,
    pub after: Settings,
}

const fn cluster(cluster: &'static str) -> Settings {
    Settings { cluster, pool: "node_count = 1", nodes: "" }
}

const fn nodes(nodes: &'static str) -> Settings {
    Settings { nodes, ..cluster("") }
}

/// The line of a configuration that stands for the size of its default pool.
pub const DEFAULT_POOL_SIZE: &str = "# The size of the default pool goes here.";

impl Settings {
    /// A regional cluster called `name`, with one pool and no default pool.
    pub fn configuration(&self, name: &str) -> String {
        let Self { cluster, pool, nodes } = self;
        format!(
            r#"
            resource "google_container_cluster" "{name}" {{
              name                     = "{name}"
              location                 = "us-central1"
              remove_default_node_pool = true
              {DEFAULT_POOL_SIZE}
              deletion_protection      = false
              {cluster}
            }}
            resource "google_container_node_pool" "{name}" {{
              name    = "main"
              cluster = google_container_cluster.{name}.id
              {pool}
              node_config {{
                {nodes}
              }}
            }}
            "#
        )
    }
}

/// Not one of the ten: the change that should cost one operation.
pub const FIVE_NODE_SETTINGS: Scenario = Scenario {
    name: "five-settings",
    description: "Machine type, labels, tags, taints and kubelet settings",
    before: nodes(r#"machine_type = "e2-standard-2""#),
    after: nodes(
        r#"machine_type = "e2-standard-4"
        labels = { tier = "web" }
        tags   = ["web"]
        taint {
          key    = "web"
          value  = "true"
          effect = "NO_SCHEDULE"
        }
        kubelet_config { cpu_manager_policy = "static" }"#,
    ),
};

pub const SCENARIOS: [Scenario; 10] = [
    Scenario {
        name: "bigger-nodes",
        description: "Bigger machines and disks, with new labels and billing labels",
        before: nodes(r#"machine_type = "e2-standard-4""#),
        after: nodes(
            r#"machine_type = "n2-standard-8"
            disk_size_gb    = 200
            disk_type       = "pd-ssd"
            labels          = { size = "large" }
            resource_labels = { size = "large" }"#,
        ),
    },
    Scenario {
        name: "dedicate-pool",
        description: "Give a pool to one team: label, taint, network tag and billing label",
        before: nodes(""),
        after: nodes(
            r#"labels = { team = "payments" }
            resource_labels = { team = "payments" }
            tags            = ["payments"]
            taint {
              key    = "team"
              value  = "payments"
              effect = "NO_SCHEDULE"
            }"#,
        ),
    },
    Scenario {
        name: "tune-nodes",
        description: "Tune for latency: kubelet, sysctls, gVNIC and a label",
        before: nodes(""),
        after: nodes(
            r#"labels = { profile = "low-latency" }
            kubelet_config {
              cpu_manager_policy = "static"
              pod_pids_limit     = 4096
            }
            linux_node_config { sysctls = { "net.core.somaxconn" = "4096" } }
            gvnic { enabled = true }"#,
        ),
    },
    Scenario {
        name: "harden-nodes",
        description: "Harden nodes: GKE metadata server, no read-only kubelet port, a firewall tag",
        before: Settings {
            nodes: r#"workload_metadata_config { mode = "GCE_METADATA" }
            kubelet_config { insecure_kubelet_readonly_port_enabled = "TRUE" }"#,
            ..cluster(WORKLOAD_IDENTITY)
        },
        after: Settings {
            nodes: r#"tags = ["restricted"]
            workload_metadata_config { mode = "GKE_METADATA" }
            kubelet_config { insecure_kubelet_readonly_port_enabled = "FALSE" }"#,
            ..cluster(WORKLOAD_IDENTITY)
        },
    },
    Scenario {
        name: "faster-starts",
        description: "Faster pod starts: image streaming, a bigger disk, high-throughput logging",
        before: nodes(""),
        after: nodes(
            r#"disk_size_gb = 300
            logging_variant = "MAX_THROUGHPUT"
            gcfs_config { enabled = true }"#,
        ),
    },
    Scenario {
        name: "peak-season",
        description: "Prepare for a peak: autoscaling limits, surge settings, machine type and a label",
        before: Settings {
            pool: "initial_node_count = 1
            autoscaling {
              min_node_count = 1
              max_node_count = 3
            }",
            ..nodes(r#"machine_type = "e2-standard-4""#)
        },
        after: Settings {
            pool: "initial_node_count = 1
            autoscaling {
              min_node_count = 1
              max_node_count = 20
            }
            upgrade_settings {
              max_surge       = 3
              max_unavailable = 0
            }",
            ..nodes(
                r#"machine_type = "e2-standard-8"
                labels = { season = "peak" }"#,
            )
        },
    },
    Scenario {
        name: "move-zones",
        description: "Move a pool to other zones, with new labels and tags",
        before: Settings {
            pool: r#"node_count = 1
            node_locations = ["us-central1-a", "us-central1-b"]"#,
            ..nodes("")
        },
        after: Settings {
            pool: r#"node_count = 1
            node_locations = ["us-central1-b", "us-central1-c"]"#,
            ..nodes(
                r#"labels = { placement = "bc" }
                tags = ["zone-bc"]"#,
            )
        },
    },
    Scenario {
        name: "observability",
        description: "Control-plane logs and metrics, and cost allocation",
        before: cluster(""),
        after: cluster(
            r#"logging_config { enable_components = ["SYSTEM_COMPONENTS", "APISERVER", "WORKLOADS"] }
            monitoring_config { enable_components = ["SYSTEM_COMPONENTS", "APISERVER"] }
            cost_management_config { enabled = true }"#,
        ),
    },
    Scenario {
        name: "lock-down",
        description: "Authorized networks, the DNS endpoint and global access to the control plane",
        before: cluster("private_cluster_config { enable_private_nodes = true }"),
        after: cluster(
            r#"private_cluster_config {
              enable_private_nodes = true
              master_global_access_config { enabled = true }
            }
            master_authorized_networks_config {
              cidr_blocks { cidr_block = "192.0.2.0/24" }
            }
            control_plane_endpoints_config {
              dns_endpoint_config { allow_external_traffic = true }
            }"#,
        ),
    },
    Scenario {
        name: "hand-over",
        description: "A new owner: cluster labels, maintenance window, node labels, billing labels and tags",
        before: nodes(""),
        after: Settings {
            nodes: r#"labels = { owner = "search" }
            resource_labels = { owner = "search" }
            tags            = ["search"]"#,
            ..cluster(
                r#"resource_labels = { owner = "search" }
                maintenance_policy {
                  daily_maintenance_window { start_time = "02:00" }
                }"#,
            )
        },
    },
];

const WORKLOAD_IDENTITY: &str =
    r#"workload_identity_config { workload_pool = "test-project.svc.id.goog" }"#;
