//! Snapshots of what `analyze` says, from a configuration and GKE's reply alone.

use crate::{
    ChangeSet, EventKind, Facts, Kind, Notes, Origin, Successor, analyze,
    cluster::{
        self,
        labels::{Attribution, LabelPolicy},
    },
    common::site_of,
    pool, refresh, warnings,
};
use gkeform_mapping::{Inputs, Purpose};
use gkeform_model::{Group, Groups, json::JsonPath};
use gkeform_value::Value;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};
use std::fmt::Write;

const ZONES: [&str; 3] = ["r-a", "r-b", "r-c"];
const LABELS: LabelPolicy = LabelPolicy { defaults: &Value::Null, attribution: Attribution::Off };

/// What GKE and Compute Engine hold.
#[derive(Default)]
struct Held {
    pools: Vec<Json>,
    groups: Groups,
}

impl Held {
    /// Adds a pool with this many nodes in each zone.
    fn with_pool(mut self, name: &str, sizes: [i64; 3], max_per_zone: Option<i64>) -> Self {
        let mut urls = Vec::new();
        for (zone, size) in ZONES.iter().zip(sizes) {
            let url = format!("projects/p/zones/{zone}/instanceGroupManagers/{name}");
            self.groups.insert(url.clone(), Group { size, instance_group: url.clone() });
            urls.push(url);
        }
        let autoscaling = max_per_zone.map(|max| json!({"enabled": true, "maxNodeCount": max}));
        self.pools.push(json!({
            "name": name, "status": "RUNNING", "version": "1.34.8-gke.1", "locations": ZONES,
            "instanceGroupUrls": urls, "autoscaling": autoscaling,
            "config": {"machineType": "e2-medium"},
            "upgradeSettings": {"maxSurge": 1, "strategy": "SURGE"},
        }));
        self
    }

    fn api(&self, kind: Kind) -> Json {
        if kind == Kind::Pool {
            return self.pools[0].clone();
        }
        json!({
            "name": "prod", "location": "r-1", "locations": ZONES, "status": "RUNNING",
            "currentMasterVersion": "1.34.8-gke.1", "shieldedNodes": {"enabled": true},
            "networkConfig": {"network": "projects/p/global/networks/default"},
            "nodePools": self.pools,
        })
    }

    fn state(&self, kind: Kind) -> Value {
        let mut state = refresh::imported(kind, &self.api(kind), &self.groups, &LABELS).0;
        if kind == Kind::Cluster {
            let names = self.pools.iter().map(|pool| pool.str_at("name"));
            state.set("declared_node_pools", names.collect::<Value>());
        }
        with_site(state)
    }

    /// The prior and the planned state for `config`, and the change set between them.
    fn plan(&self, kind: Kind, config: &Value) -> (Value, Value, ChangeSet) {
        let (prior, notes) =
            (self.state(kind), Notes { origin: Origin::Applied, ..Notes::default() });
        let config = &with_site(config.clone());
        let inputs = Inputs { config, prior: &prior, site: &site_of(config) };
        let proposal = match kind {
            Kind::Cluster => cluster::plan::propose(inputs, &notes, &LABELS, Purpose::Plan),
            Kind::Pool => pool::resource::propose(inputs, &notes, false, Purpose::Plan),
        };
        let (planned, api) = (with_site(proposal.planned), self.api(kind));
        let facts = Facts {
            config: Some(config),
            notes: Some(&notes),
            replacement: Some(&proposal.forced[..]).filter(|forced| !forced.is_empty()),
            live: Some(&api),
            groups: Some(&self.groups),
            ..Facts::of(kind)
        };
        let changes = analyze(&prior, &planned, &facts);
        (prior, planned, changes)
    }

    fn describe(&self, kind: Kind, config: Json) -> String {
        describe(&self.plan(kind, &with_unknowns(&config)).2)
    }
}

fn with_site(resource: Value) -> Value {
    resource.with("project", "p").with("location", "r-1").with("cluster", "prod")
}

/// A configuration in which `"?"` stands for an unknown value.
fn with_unknowns(json: &Json) -> Value {
    match json {
        Json::String(text) if text == "?" => Value::Unknown,
        Json::Array(items) => items.iter().map(with_unknowns).collect(),
        Json::Object(members) => Value::object(members.iter().map(|(k, v)| (k, with_unknowns(v)))),
        _ => json.into(),
    }
}

/// The steps that send or wait for something, each pool's nodes, and the warnings' summaries.
fn describe(changes: &ChangeSet) -> String {
    let steps = changes.steps.iter().map(ToString::to_string);
    let mut text: String =
        steps.filter(|step| !step.ends_with("check")).map(|step| step + "\n").collect();
    for pool in &changes.impact.pools {
        for kind in
            [EventKind::Booted, EventKind::Recreated, EventKind::RecreatedLater, EventKind::Deleted]
        {
            if !pool.nodes(kind).is_zero() {
                writeln!(text, "{:?} {kind:?}: {}", pool.name, pool.nodes(kind)).unwrap();
            }
        }
    }
    for warning in warnings(changes) {
        writeln!(text, "! {}", warning.summary).unwrap();
    }
    text
}

fn uneven_web() -> Held {
    Held::default().with_pool("web", [5, 1, 0], Some(9))
}

fn web(mut arguments: Json) -> Json {
    arguments["name"] = "web".into();
    arguments
}

fn autoscaling(max: i64) -> Json {
    json!([{"max_node_count": max}])
}

#[test]
fn new_upgrade_settings_go_first_and_the_rest_shares_one_recreation() {
    let node_config =
        json!([{"machine_type": "e2-standard-4", "gvnic": [{"enabled": true}], "tags": ["a"]}]);
    let upgrade_settings = json!([{"max_surge": 3, "max_unavailable": 0}]);
    let config = json!({"autoscaling": autoscaling(9), "upgrade_settings": upgrade_settings, "node_config": node_config});
    assert_snapshot!(uneven_web().describe(Kind::Pool, web(config)), @r#"
    1. node pool `web`: nodePools.update upgradeSettings; nodePools.update gvnic, machineType, tags
    "web" Recreated: 6 nodes
    ! Node pool `web`: 6 nodes will be recreated
    "#);
}

#[test]
fn an_uneven_pool_that_stops_autoscaling_is_resized_though_its_average_fits() {
    assert_snapshot!(uneven_web().describe(Kind::Pool, web(json!({"node_count": 2}))), @r#"
    1. node pool `web`: clusters.update desiredNodePoolAutoscaling; setSize nodeCount
    "web" Booted: 3 nodes
    "web" Deleted: 3 nodes
    ! Cluster `prod`: the control plane may restart
    ! Node pool `web`: 3 nodes will be drained and deleted
    "#);
}

#[test]
fn an_unknown_value_puts_nodes_at_risk() {
    let config = json!({"autoscaling": autoscaling(9), "node_count": "?", "node_config": [{"machine_type": "?"}]});
    assert_snapshot!(uneven_web().describe(Kind::Pool, web(config)), @r#"
    1. node pool `web`: setSize nodeCount; nodePools.update machineType
    "web" Booted: an unknown number of nodes
    "web" Recreated: an unknown number of nodes
    "web" Deleted: up to 6 nodes
    ! Node pool `web`: up to 6 nodes may be drained and deleted
    ! Node pool `web`: an unknown number of nodes may be recreated
    "#);
}

#[test]
fn groups_that_compute_engine_does_not_report_are_no_empty_pool() {
    let held = Held { groups: Groups::new(), ..uneven_web() };
    let config =
        json!({"autoscaling": autoscaling(9), "node_config": [{"machine_type": "e2-small"}]});
    assert_snapshot!(held.describe(Kind::Pool, web(config)), @r#"
    1. node pool `web`: nodePools.update machineType
    "web" Recreated: an unknown number of nodes
    ! Node pool `web`: an unknown number of nodes will be recreated
    "#);
}

#[test]
fn a_plan_alone_gives_a_range() {
    let config =
        json!({"autoscaling": autoscaling(9), "node_config": [{"machine_type": "e2-small"}]});
    let (before, after, _) = uneven_web().plan(Kind::Pool, &with_unknowns(&web(config)));
    assert_snapshot!(describe(&analyze(&before, &after, &Facts::of(Kind::Pool))), @r#"
    1. node pool `web`: nodePools.update machineType
    "web" Recreated: 6 to 8 nodes
    ! Node pool `web`: 6 to 8 nodes will be recreated
    "#);
}

#[test]
fn new_pools_come_before_old_ones_go_and_start_at_their_size() {
    let held = uneven_web().with_pool("db", [1, 1, 1], None);
    let pools = json!([
        {"name": "db", "node_count": 1, "node_config": [{"spot": true}]},
        {"name": "web2", "autoscaling": autoscaling(9)},
    ]);
    assert_snapshot!(held.describe(Kind::Cluster, json!({"name": "prod", "node_pool": pools})), @r#"
    2. node pool `web2`: create
    4. node pool `db`: delete
    5. node pool `db`: create
    7. node pool `web`: delete
    "web" Deleted: 6 nodes
    "db" Deleted: 3 nodes
    "db" Booted: 3 nodes
    "web2" Booted: 6 nodes
    ! Node pool `web`: 6 nodes will be drained and deleted
    ! Node pool `db` will be replaced
    ! The pool that replaces node pool `web` starts with 6 nodes
    "#);
}

#[test]
fn an_unknown_name_puts_every_unmatched_pool_at_risk() {
    let held = uneven_web().with_pool("db", [1, 1, 1], None);
    let pools = json!([web(json!({"autoscaling": autoscaling(9)})), {"name": "?"}]);
    assert_snapshot!(held.describe(Kind::Cluster, json!({"name": "prod", "node_pool": pools})), @r#"
    "db" Deleted: up to 3 nodes
    ! Node pool `db`: 3 nodes may be drained and deleted
    "#);
}

#[test]
fn an_abandoned_pool_is_not_touched() {
    let config = json!({"name": "prod", "abandoned_node_pools": ["web"]});
    assert_eq!(uneven_web().describe(Kind::Cluster, config), "");
}

#[test]
fn one_change_to_a_cluster_has_several_effects_and_waits_for_the_new_pace() {
    let upgrade_settings = json!([{"max_surge": 3, "max_unavailable": 0}]);
    let pool = web(json!({"autoscaling": autoscaling(9), "upgrade_settings": upgrade_settings}));
    let config = json!({"name": "prod", "enable_shielded_nodes": false, "node_pool": [pool]});
    assert_snapshot!(uneven_web().describe(Kind::Cluster, config), @r#"
    1. node pool `web`: nodePools.update upgradeSettings
    2. cluster `prod`: clusters.update desiredShieldedNodes
    "web" RecreatedLater: 6 nodes
    ! Weaker security: cluster `prod` will lose shielded nodes
    ! Cluster `prod`: the control plane will restart
    ! Cluster `prod`: 6 nodes will be recreated in a maintenance window
    "#);
}

#[test]
fn an_old_pool_waits_for_its_successor_to_grow_within_its_limit() {
    let held =
        Held::default().with_pool("old", [8, 8, 8], Some(10)).with_pool("new", [1, 1, 1], Some(6));
    let successor =
        Successor { live: held.pools[1].clone(), has_fixed_size: false, rivals: Vec::new() };
    let facts = Facts {
        live: Some(&held.pools[0]),
        groups: Some(&held.groups),
        successors: &[successor],
        ..Facts::of(Kind::Pool)
    };
    assert_snapshot!(describe(&analyze(&held.state(Kind::Pool), &Value::Null, &facts)), @r#"
    1. node pool `new`: wait until healthy
    2. node pool `new`: grow to 6 per zone
    3. node pool `old`: delete
    "old" Deleted: 24 nodes
    ! Node pool `old`: 24 nodes will be drained and deleted
    "#);
}

#[test]
fn without_a_configuration_an_unknown_value_may_change_what_was_there() {
    let before = uneven_web().state(Kind::Pool);
    let mut after = before.clone();
    after.set_nested("node_config.machine_type", Value::Unknown);
    let changes = analyze(&before, &after, &Facts::of(Kind::Pool));
    assert!(
        changes.impact.pools[0].events.iter().any(|it| it.recreates()),
        "{}",
        describe(&changes)
    );
}
