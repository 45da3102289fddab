//! The settings that a configuration may have.

use fastrand::Rng;
use gkeform_mapping::extra::merge;
use gkeform_model::json::JsonPath;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

const ZONES: [&str; 3] = ["us-central1-b", "us-central1-c", "us-central1-f"];

/// Each row of a table is one setting's choices. Any choice goes with any choice of another row.
pub type Table = LazyLock<Json>;

pub static OF_ANY_CLUSTER: Table = LazyLock::new(cluster_choices);
pub static OF_STANDARD_CLUSTER: Table = LazyLock::new(standard_choices);
pub static OF_NODES: Table = LazyLock::new(node_choices);
pub static OF_POOL: Table = LazyLock::new(pool_choices);

/// One choice from each row of a table.
#[derive(Clone)]
pub struct Choices(Vec<(&'static [Json], usize)>);

impl Choices {
    pub fn draw(table: &'static Table, rng: &mut Rng) -> Self {
        let rows = table.list_at("").iter().map(|row| row.list_at(""));
        Self(rows.map(|row| (row, rng.usize(..row.len()))).collect())
    }

    /// Draws about this share of the rows again.
    pub fn vary(&mut self, percent: u8, rng: &mut Rng) {
        for (row, chosen) in &mut self.0 {
            if rng.u8(..100) < percent {
                *chosen = rng.usize(..row.len());
            }
        }
    }

    pub fn arguments(&self) -> Json {
        let mut arguments = json!({});
        for (row, chosen) in &self.0 {
            merge(&mut arguments, &row[*chosen]);
        }
        arguments
    }
}

fn cluster_choices() -> Json {
    json!([
        [{}, {"resource_labels": {"team": "a"}}, {"resource_labels": {"team": "b", "tier": "1"}}],
        [{}, {"maintenance_policy": {"daily_maintenance_window": {"start_time": "3:00"}}},
            {"maintenance_policy": {"recurring_window": {"start_time": "2026-01-03T02:00:00+01:00",
                "end_time": "2026-01-03T10:00:00+01:00", "recurrence": "FREQ=WEEKLY;BYDAY=SA,SU"}}}],
        [{}, {"master_authorized_networks_config": {}},
            {"master_authorized_networks_config": {"cidr_blocks": [{"cidr_block": "203.0.113.0/24"}]}},
            {"master_authorized_networks_config": {"cidr_blocks": [{"cidr_block": "198.51.100.0/24", "display_name": "vpn"}, {"cidr_block": "203.0.113.0/24"}]}}],
        [{}, {"private_cluster_config": {"enable_private_nodes": true}}, {"private_cluster_config": {"enable_private_nodes": false}}],
        [{}, {"cost_management_config": {"enabled": true}}, {"cost_management_config": {"enabled": false}}],
        [{}, {"binary_authorization": {"evaluation_mode": "PROJECT_SINGLETON_POLICY_ENFORCE"}}],
        [{}, {"notification_config": {"pubsub": {"enabled": true, "topic": "projects/test-project/topics/gke"}}},
            {"notification_config": {"pubsub": {"enabled": false}}}],
        [{}, {"logging_config": {"enable_components": ["WORKLOADS", "SYSTEM_COMPONENTS", "APISERVER"]}}],
        [{"min_master_version": "1.34"}, {"min_master_version": "1.35"}],
    ])
}

fn standard_choices() -> Json {
    json!([
        [{}, {"node_locations": [ZONES[0]]}, {"node_locations": [ZONES[1], ZONES[2]]}],
        [{}, {"addons_config": {"gce_persistent_disk_csi_driver_config": {"enabled": false}}},
            {"addons_config": {"http_load_balancing": {"disabled": true}, "dns_cache_config": {"enabled": false}}}],
        [{}, {"network_policy": {"enabled": true, "provider": "CALICO"}, "addons_config": {"network_policy_config": {"disabled": false}}},
            {"network_policy": {"enabled": false}, "addons_config": {"network_policy_config": {"disabled": true}}}],
        [{}, {"ip_allocation_policy": {"additional_pod_ranges_config": {"pod_range_names": ["more"]}}},
            {"ip_allocation_policy": {"additional_pod_ranges_config": {"pod_range_names": ["other"]}}}, {"ip_allocation_policy": {}}],
        [{}, {"vertical_pod_autoscaling": {"enabled": true}}, {"vertical_pod_autoscaling": {"enabled": false}}],
        [{}, {"enable_shielded_nodes": false}],
    ])
}

fn node_choices() -> Json {
    json!([
        [{}, {"machine_type": "e2-standard-4"}, {"machine_type": "n2-standard-2", "disk_size_gb": 50}],
        [{}, {"labels": {"role": "a"}}, {"labels": {"role": "b", "tier": "1"}}],
        [{}, {"tags": ["b", "a"]}, {"tags": ["c"]}],
        [{}, {"taint": [{"key": "a", "value": "1", "effect": "NO_SCHEDULE"}]},
            {"taint": [{"key": "b", "value": "", "effect": "NO_EXECUTE"}, {"key": "a", "value": "2", "effect": "NO_SCHEDULE"}]}],
        [{}, {"resource_labels": {"cost": "a"}}],
        [{}, {"kubelet_config": {"cpu_manager_policy": "static"}}, {"kubelet_config": {"pod_pids_limit": 2048}}],
        [{}, {"gvnic": {"enabled": true}}, {"gvnic": {"enabled": false}}],
        [{}, {"spot": false}, {"spot": true}],
    ])
}

fn pool_choices() -> Json {
    json!([
        [{"node_count": 1}, {"node_count": 2}, {"node_count": 0}, {"initial_node_count": 1, "autoscaling": {"max_node_count": 3}},
            {"node_count": 2, "autoscaling": {"min_node_count": 1, "max_node_count": 4}}, {"autoscaling": {"total_max_node_count": 7}},
            {"initial_node_count": 1}],
        [{}, {}, {"node_locations": ["us-central1-a"]}, {"node_locations": ["us-central1-a", ZONES[1]]}],
        [{}, {"management": {"auto_repair": true}}, {"upgrade_settings": {"max_surge": 2, "max_unavailable": 1}}],
    ])
}
