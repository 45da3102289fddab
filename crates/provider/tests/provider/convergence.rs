//! From any valid configuration to any other, with a fault or an interruption at any request.
//!
//! `GKEFORM_SEEDS=0..5000` runs more seeds, or just the one that failed.

use super::{
    engine::{Action, CLUSTER, Config, Cut, Engine, Run, block_on, in_threads},
    every_argument::differences,
};
use fastrand::Rng;
use gkeform_emulator::{Command, Fault, FaultKind, MergedPoolUpdates, Options};
use gkeform_mapping::extra::merge;
use gkeform_model::json::JsonPath;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

const ZONES: [&str; 3] = ["us-central1-b", "us-central1-c", "us-central1-f"];
const POOLS: [&str; 3] = ["web", "batch", "spare"];

/// Each row is one setting's choices. Any choice goes with any choice of another row.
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
        [{}, {}, {}, {}, {}, {"description": "forces a replacement"}],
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
        [{}, {}, {}, {"spot": true}],
    ])
}

fn pool_choices() -> Json {
    json!([
        [{"node_count": 1}, {"node_count": 2}, {"node_count": 0}, {"initial_node_count": 1, "autoscaling": {"max_node_count": 3}},
            {"node_count": 2, "autoscaling": {"min_node_count": 1, "max_node_count": 4}}],
        [{}, {}, {"node_locations": ["us-central1-a"]}, {"node_locations": ["us-central1-a", ZONES[1]]}],
        [{}, {"management": {"auto_repair": true}}, {"upgrade_settings": {"max_surge": 2, "max_unavailable": 1}}],
    ])
}

/// Makes the same choices as another chooser of the same seed, but for some that it makes anew.
struct Chooser {
    shared: Rng,
    own: Option<Rng>,
}

impl Chooser {
    fn index(&mut self, count: usize, percent_anew: u8) -> usize {
        let shared = self.shared.u64(..) as usize;
        let anew =
            self.own.as_mut().and_then(|own| (own.u8(..100) < percent_anew).then(|| own.usize(..)));
        anew.unwrap_or(shared) % count
    }

    fn choose(&mut self, rows: &Json) -> Json {
        let mut chosen = json!({});
        for row in rows.list_at("") {
            merge(&mut chosen, &row[self.index(row.list_at("").len(), 35)]);
        }
        chosen
    }

    fn pool(&mut self, name: &str) -> Json {
        let mut pool = self.choose(&pool_choices());
        merge(&mut pool, &json!({"name": name, "node_config": self.choose(&node_choices())}));
        pool
    }

    /// A configuration, and the pools that it stands for.
    fn configuration(&mut self) -> (Config, BTreeSet<String>) {
        let layout = self.index(5, 0);
        let location = if layout == 0 {
            "us-central1"
        } else {
            ["us-central1", "us-central1-a"][self.index(2, 0)]
        };
        let mut cluster = json!({"name": "test", "location": location, "deletion_protection": false, "release_channel": {"channel": "REGULAR"}});
        merge(&mut cluster, &self.choose(&cluster_choices()));
        let (standard, node_config) =
            (self.choose(&standard_choices()), self.choose(&node_choices()));
        let pools =
            POOLS.map(|name| (name, self.pool(name), self.index(3, 35) > 0 || name == "web"));
        let pools: Vec<_> =
            pools.into_iter().filter(|(.., present)| *present && layout > 0).collect();
        let mut names: BTreeSet<String> = pools.iter().map(|(name, ..)| name.to_string()).collect();
        let (inline, separate) = pools.split_at(match layout {
            3 => pools.len(),
            4 => 1,
            _ => 0,
        });
        match layout {
            0 => cluster.set_at("enable_autopilot", true),
            1 => merge(
                &mut cluster,
                &json!({"remove_default_node_pool": true, "initial_node_count": 1}),
            ),
            2 => {
                merge(&mut cluster, &json!({"initial_node_count": 1, "node_config": node_config}));
                names.insert("default-pool".into());
            }
            _ => cluster.set_at(
                "node_pool",
                inline.iter().map(|(_, pool, _)| pool.clone()).collect::<Json>(),
            ),
        }
        if layout > 0 {
            merge(&mut cluster, &standard);
        }
        let separate = separate.iter().map(|(name, pool, _)| (name.to_string(), pool.clone()));
        (separate.chain([(CLUSTER.into(), cluster)]).collect(), names)
    }
}

/// Arms a fault, or gives the way to cut the apply short.
fn mishap(rng: &mut Rng, engine: &Engine) -> Option<Cut> {
    let (request, write) = (rng.u32(..45), rng.u32(..5));
    let fault = match rng.u8(..8) {
        0 => return Some(Cut::Interrupt(request.into())),
        1 => return Some(Cut::Kill(request.into())),
        2 => Fault::new(FaultKind::Unavailable).after(request),
        3 => Fault::new(FaultKind::TooManyRequests).after(request),
        4 => Fault::new(FaultKind::LostResponse)
            .matching(["POST", "PUT", "DELETE"][rng.usize(..3)])
            .after(write),
        5 => Fault::new(FaultKind::LostResponse).after(request),
        6 => Fault::new(FaultKind::StockOut).after(write),
        _ => Fault::new(FaultKind::OperationFails).after(write),
    };
    engine.emulator.control(Command::Fault(fault)).unwrap();
    None
}

/// Applies, checks what it did against what it said, and follows any step that an error prints.
async fn apply(engine: &mut Engine, config: &Config, cut: Option<Cut>) -> Result<Run, String> {
    let earlier = engine.emulator.journal().operations.len();
    let run = engine.apply(config, cut).await;
    let operations = &engine.emulator.journal().operations[earlier..];
    let made: Vec<_> = operations.iter().map(|made| (made.summary(), &made.error)).collect();
    println!("  cut: {cut:?}, operations: {made:?}, errors: {:?}", run.errors());
    if !run.broken_promises.is_empty() {
        return Err(run.broken_promises.join("\n"));
    }
    for deletion in
        operations.iter().filter(|operation| operation.operation_type.starts_with("DELETE"))
    {
        let address = deletion.pool.as_deref().unwrap_or(CLUSTER);
        let planned = run.changes.get(address).is_some_and(|(action, _)| *action != Action::Update);
        let warned =
            run.diagnostics.iter().any(|(_, said)| said.summary.contains(&format!("`{address}`")));
        let just_made = operations.iter().any(|made| {
            (made.pool == deletion.pool && made.error.is_some())
                || made.operation_type == "CREATE_CLUSTER"
        });
        if !(planned || warned || just_made || deletion.nodes_deleted() == 0) {
            return Err(format!("unannounced: {}", deletion.summary()));
        }
    }
    for (address, said) in &run.diagnostics {
        if said.detail.contains("terraform untaint") {
            engine.tainted.retain(|tainted| tainted != address);
        } else if let Some((_, rest)) = said.detail.split_once("terraform import ADDRESS ") {
            engine.import(address, rest.lines().next().unwrap()).await;
        }
    }
    Ok(run)
}

async fn check(seed: u64) -> Result<(), String> {
    let mut rng = Rng::with_seed(seed);
    let modes =
        [MergedPoolUpdates::Accepted, MergedPoolUpdates::Refused, MergedPoolUpdates::Partial];
    let mut engine =
        Engine::new(Options { merged_pool_updates: modes[rng.usize(..3)], ..Options::default() });
    let shared = rng.fork();
    let unlucky = rng.usize(..3).min(1);
    for (index, own) in [None, Some(rng.fork())].into_iter().enumerate() {
        let (config, pools) = Chooser { shared: shared.clone(), own }.configuration();
        println!("seed {seed}, configuration {index}: {}", json!(config));
        let context = |fault: String| format!("configuration {index}: {fault}");
        if index == unlucky {
            let cut = mishap(&mut rng, &engine);
            apply(&mut engine, &config, cut).await.map_err(context)?;
            engine.emulator.control(Command::ClearFaults).unwrap();
            // After a kill, it is the next apply that prints the step.
            if matches!(cut, Some(Cut::Kill(_))) {
                apply(&mut engine, &config, None).await.map_err(context)?;
            }
        }
        let mut faults = apply(&mut engine, &config, None).await.map_err(context)?.errors();
        faults.extend(differences(&mut engine, &config).await);
        let clusters = engine.emulator.clusters();
        let held = clusters.iter().flat_map(|cluster| cluster.list_at("nodePools"));
        let broken = clusters
            .iter()
            .chain(held.clone())
            .any(|resource| resource.str_at("status") != "RUNNING");
        let held: BTreeSet<String> = held.map(|pool| pool.str_at("name").into()).collect();
        if clusters.len() != 1 || broken || (!pools.is_empty() && held != pools) {
            faults.push(format!(
                "{} clusters with the pools {held:?}; broken: {broken}",
                clusters.len()
            ));
        }
        if !faults.is_empty() {
            return Err(context(faults.join("\n")));
        }
    }
    Ok(())
}

#[test]
fn applying_again_always_ends_at_the_configuration() {
    let range = std::env::var("GKEFORM_SEEDS").unwrap_or_else(|_| "0..120".into());
    let (first, end) = range.split_once("..").expect("GKEFORM_SEEDS is FIRST..END");
    let seeds: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    let failure = |seed: &u64| Some(format!("seed {seed}: {}", block_on(check(*seed)).err()?));
    let failures = in_threads(&seeds, failure);
    assert!(
        failures.is_empty(),
        "{} of {} seeds fail:\n{}",
        failures.len(),
        seeds.len(),
        failures.join("\n\n")
    );
}
