//! Changes every updatable argument, and holds the impact that `analyze` names against the journal
//! of the emulator, which works that out by itself.
//!
//! Each argument goes from unset to a first value, to a second, and back to unset.

use super::{
    arguments::{self, Attribute},
    engine::{self, Action, Config, Engine, PROJECT, block_on, in_threads},
    journal_check::{Comparison, Excuse},
};
use gkeform_emulator::{Command, Emulator, Options};
use gkeform_gke::{
    CLUSTER, Facts, Fate, Impact, Kind, Notes, POOL, analyze, cluster::state::group_urls,
    common::find_pool,
};
use gkeform_mapping::Table;
use gkeform_model::{Group, Groups, json::JsonPath};
use gkeform_plugin::Stored;
use gkeform_value::Value;
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, sync::Mutex};
use tokio_util::sync::CancellationToken;

/// The address, and the name, of the pool that a pool's arguments are tried on.
const POOL_NAME: &str = "pool";

/// Where the argument stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In a cluster with an inline pool, a separate one, and one that GKE has provisioned.
    Standard,
    Autopilot,
    PoolResource,
    PoolBlock,
    /// In the cluster's own `node_config`.
    DefaultPool,
}

impl Place {
    fn table(self) -> &'static Table {
        if matches!(self, Self::Standard | Self::Autopilot) { &CLUSTER } else { &POOL }
    }

    fn takes(self, attribute: &Attribute) -> bool {
        let path = attribute.path();
        // The default pool is updated as a block is, so `node_config`'s own attributes do for it.
        let is_of_default_pool =
            path == "version" || (path.starts_with("node_config.") && attribute.blocks.len() == 1);
        (self != Self::DefaultPool || is_of_default_pool)
            && self.table().can_update(attribute.unit_of_change())
    }

    /// A configuration in which the attribute has `value`, or is left out if that is null.
    fn configuration(self, path: &str, value: &Json, has_surroundings: bool) -> Config {
        let mut all = json!({"cluster": {"name": "test", "location": "us-central1", "deletion_protection": false}});
        let autoscaled = |name: &str| json!({"name": name, "initial_node_count": 1, "autoscaling": {"max_node_count": 9}});
        let address = match self {
            Self::Standard => {
                all["cluster"]["node_pool"] = json!([autoscaled("inline")]);
                // A default of the cluster's does not reach a pool that has its own value.
                all[POOL_NAME] = autoscaled(POOL_NAME);
                all[POOL_NAME]["node_config"] = json!({
                    "gcfs_config": {"enabled": true},
                    "containerd_config": {"writable_cgroups": {"enabled": true}},
                });
                engine::CLUSTER
            }
            Self::Autopilot => {
                all["cluster"]["enable_autopilot"] = json!(true);
                engine::CLUSTER
            }
            Self::PoolResource | Self::PoolBlock | Self::DefaultPool => {
                all[POOL_NAME] = autoscaled(POOL_NAME);
                if path.starts_with("autoscaling.") {
                    all[POOL_NAME].remove_at("autoscaling");
                }
                if path == "node_count" {
                    all[POOL_NAME].remove_at("initial_node_count");
                }
                POOL_NAME
            }
        };
        if has_surroundings {
            arguments::add_surroundings(&mut all, address, path);
        }
        arguments::set(self.table(), &mut all[address], path, value);

        if self == Self::PoolResource {
            all["cluster"]["remove_default_node_pool"] = json!(true);
        } else if self == Self::PoolBlock {
            all["cluster"]["node_pool"] = json!([all.remove_at(POOL_NAME)]);
        } else if self == Self::DefaultPool {
            let pool = all.remove_at(POOL_NAME).unwrap();
            all["cluster"]["initial_node_count"] = json!(1);
            all["cluster"]["node_config"] = pool["node_config"].clone();
            all["cluster"]["node_version"] = pool["version"].clone();
        }
        all.as_object().unwrap().clone().into_iter().collect()
    }
}

/// What became of all the changes in one place.
#[derive(Debug, Default)]
struct Tally {
    /// The arguments of which at least one change was compared.
    arguments: usize,
    /// The arguments of which none was, and why.
    never_compared: BTreeMap<&'static str, String>,
    compared: usize,
    exact: usize,
    /// The compared changes in which the emulator disturbed something.
    with_impact: usize,
    excuses: BTreeMap<Excuse, usize>,
    /// The changes that were not compared, by the reason.
    skipped: BTreeMap<&'static str, usize>,
}

/// What became of one change.
enum Outcome {
    Compared {
        excuses: Vec<Excuse>,
        has_impact: bool,
    },
    PlansNothing,
    /// It is no update. That nothing unnamed happened is all that was checked.
    Replaces,
    Refused(String),
}

/// Walks one argument through its values. An error is a disagreement.
async fn walk(place: Place, attribute: &Attribute) -> Result<Vec<Outcome>, String> {
    let path = attribute.path();
    let [first, second] = arguments::values(attribute.argument);
    let values = [Json::Null, first, second, Json::Null];
    let mut refusals = Vec::new();
    // Some surroundings need the argument, and Autopilot has others built in and refuses them.
    for (start, has_surroundings) in [(0, true), (0, false), (1, true)] {
        let mut config = place.configuration(path, &values[start], has_surroundings);
        if place == Place::Standard && config[engine::CLUSTER].is_true("enable_autopilot") {
            return Ok(vec![Outcome::Refused("It is for Autopilot only.".into())]);
        }
        if !has_surroundings && place != Place::Autopilot {
            continue;
        }
        let mut engine = Engine::new(Options::default());
        let errors = engine.apply(&config, None).await.errors();
        if !errors.is_empty() {
            refusals.extend(errors);
            continue;
        }
        if place == Place::Standard {
            provision_a_pool(&engine.emulator);
        }
        let mut outcomes = Vec::new();
        for value in &values[start + 1..] {
            if make_uneven(&engine.emulator) {
                // The analysis needs the prior state as a refresh leaves it.
                engine.plan(&config).await;
            }
            config = place.configuration(path, value, has_surroundings);
            let outcome = change(&mut engine, &config, path).await;
            outcomes.push(outcome.map_err(|fault| format!("{path} to {value}: {fault}"))?);
        }
        return Ok(outcomes);
    }
    Ok(vec![Outcome::Refused(refusals.join(" "))])
}

/// Adds a pool as node auto-provisioning would.
fn provision_a_pool(emulator: &Emulator) {
    let autoscaling = json!({"enabled": true, "autoprovisioned": true, "maxNodeCount": 9});
    let pool = json!({"name": "nap-e2-medium", "initialNodeCount": 2, "autoscaling": autoscaling});
    let pools =
        format!("/v1beta1/projects/{PROJECT}/locations/us-central1/clusters/test/nodePools");
    let reply = emulator.call("POST", &pools, json!({"nodePool": pool}));
    assert_eq!(reply.status, 200, "{}", reply.body);
    emulator.control(Command::FinishOperations).unwrap();
}

/// Lets the autoscaler give one zone of each pool a node more than the others. Says whether
/// any size changed.
fn make_uneven(emulator: &Emulator) -> bool {
    let cluster = emulator.clusters().remove(0);
    let groups = groups_of(emulator, &cluster);
    for pool in cluster.list_at("nodePools").iter().filter(|it| it.is_true("autoscaling.enabled")) {
        let urls = pool.strs_at("instanceGroupUrls");
        let smallest = urls.iter().filter_map(|url| Some(groups.get(*url)?.size)).min();
        let per_zone = u32::try_from(smallest.unwrap_or(1).max(1)).unwrap();
        let least = u32::try_from(pool.int_at("autoscaling.minNodeCount").unwrap_or(0)).unwrap();
        let nodes = per_zone.max(least) * pool.list_at("locations").len() as u32 + 1;
        let pool = format!("test/{}", pool.str_at("name"));
        emulator.control(Command::Autoscale { pool, nodes }).unwrap();
    }
    groups_of(emulator, &cluster) != groups
}

/// The groups that Compute Engine shows, which on Autopilot are none.
fn groups_of(emulator: &Emulator, cluster: &Json) -> Groups {
    let mut groups = Groups::new();
    for url in group_urls(cluster) {
        let [project, zone, name] = Group::parts_of(url).unwrap();
        let path =
            format!("/compute/v1/projects/{project}/zones/{zone}/instanceGroupManagers/{name}");
        let reply = emulator.get(&path);
        if reply.status == 200 {
            groups.insert(url.into(), Group::from(&reply.body));
        }
    }
    groups
}

/// What there is to know before an apply.
struct Before {
    state: BTreeMap<String, Stored>,
    cluster: Json,
    groups: Groups,
}

/// Applies a change, and compares the journal with an analysis of what was known before.
async fn change(engine: &mut Engine, config: &Config, path: &str) -> Result<Outcome, String> {
    let cluster = engine.emulator.clusters().remove(0);
    let mut state = BTreeMap::new();
    for (address, held) in &engine.state {
        state.insert(
            address.clone(),
            Stored { state: held.state.clone(), private: held.private.clone() },
        );
    }
    let before = Before { state, groups: groups_of(&engine.emulator, &cluster), cluster };
    engine.emulator.control(Command::ClearJournal).unwrap();
    let run = engine.apply(config, None).await;

    let provider = engine.provider(CancellationToken::new());
    let (mut with_facts, mut from_states) = (Vec::new(), Vec::new());
    for (address, (action, planned)) in &run.changes {
        let mut written = Value::from(&config[address]);
        if address != engine::CLUSTER {
            written.set("cluster", planned.get("cluster").clone());
        }
        let written = engine::as_decoded(engine::schema(&provider, address), written);
        let [informed, bare] = before.impacts(address, &written, *action, planned);
        with_facts.push(informed);
        from_states.push(bare);
    }
    let comparison = Comparison {
        named: &with_facts,
        journal: &engine.emulator.journal().operations,
        is_autopilot: before.cluster.is_true("autopilot.enabled"),
        changes_zones: path == "node_locations",
    };
    let mut faults = comparison.unnamed();
    for fault in (Comparison { named: &from_states, ..comparison }).unnamed() {
        faults.push(format!("from the states alone, {fault}"));
    }
    if !faults.is_empty() {
        return Err(faults.join("; "));
    }
    // An apply that is refused may do less than was named, but never more.
    if !run.errors().is_empty() {
        return Ok(Outcome::Refused(run.errors().join(" ")));
    }
    if run.changes.is_empty() {
        return Ok(Outcome::PlansNothing);
    }
    if run.changes.values().any(|(action, _)| *action == Action::Replace) {
        return Ok(Outcome::Replaces);
    }
    let overstated = comparison.overstated();
    if !overstated.is_empty() {
        return Err(overstated.join("; "));
    }
    let excuses = comparison.excuses()?.into_iter().collect();
    Ok(Outcome::Compared { excuses, has_impact: comparison.has_impact() })
}

impl Before {
    /// The impact of one resource's change: with all that the provider knows, and from the prior and
    /// the planned state alone.
    fn impacts(
        &self,
        address: &str,
        config: &Value,
        action: Action,
        planned: &Value,
    ) -> [Impact; 2] {
        let Stored { state: prior, private } = &self.state[address];
        let kind = if address == engine::CLUSTER { Kind::Cluster } else { Kind::Pool };
        let cluster = &self.cluster;
        let bare =
            Facts { replacement: (action == Action::Replace).then_some(&[]), ..Facts::of(kind) };
        let informed = Facts {
            config: Some(config),
            notes: Some(&Notes::load(private, prior)),
            live: if kind == Kind::Pool { find_pool(cluster, POOL_NAME) } else { Some(cluster) },
            groups: Some(&self.groups),
            cluster: (kind == Kind::Pool).then_some(cluster),
            ..bare
        };
        let mut from_states = analyze(prior, planned, &bare).impact;
        // A planned state does not say how large a successor starts: the apply decides that.
        for pool in from_states.pools.iter_mut().filter(|it| matches!(it.fate, Fate::Created(_))) {
            for event in &mut pool.events {
                event.nodes.most = None;
            }
        }
        [analyze(prior, planned, &informed).impact, from_states]
    }
}

impl Tally {
    fn add(&mut self, path: &'static str, outcomes: Vec<Outcome>) {
        let compared_before = self.compared;
        let mut why_not = "No change of it plans anything.".to_owned();
        for outcome in outcomes {
            match outcome {
                Outcome::Compared { excuses, has_impact } => {
                    self.compared += 1;
                    self.exact += usize::from(excuses.is_empty());
                    self.with_impact += usize::from(has_impact);
                    for excuse in excuses {
                        *self.excuses.entry(excuse).or_default() += 1;
                    }
                }
                Outcome::PlansNothing => *self.skipped.entry("plans nothing").or_default() += 1,
                Outcome::Replaces => {
                    *self.skipped.entry("replaces the resource").or_default() += 1;
                    why_not = "It replaces the resource.".into();
                }
                Outcome::Refused(message) => {
                    *self.skipped.entry("refused").or_default() += 1;
                    why_not = message.chars().take(200).collect();
                }
            }
        }
        if self.compared > compared_before {
            self.arguments += 1;
        } else {
            self.never_compared.insert(path, why_not);
        }
    }
}

/// The least that a run must reach, so that it cannot pass by skipping or by saying "may".
struct Floor {
    arguments: usize,
    exact: usize,
    with_impact: usize,
}

fn check_all(place: Place, floor: &Floor) {
    let mut attributes = arguments::attributes(place.table());
    attributes.retain(|attribute| place.takes(attribute));
    let tally = Mutex::new(Tally::default());
    let failures = in_threads(&attributes, |attribute| match block_on(walk(place, attribute)) {
        Ok(outcomes) => {
            tally.lock().unwrap().add(attribute.path(), outcomes);
            None
        }
        Err(fault) => Some(fault),
    });
    let tally = tally.into_inner().unwrap();
    println!("{tally:#?}");
    assert!(failures.is_empty(), "{} arguments disagree:\n{}", failures.len(), failures.join("\n"));
    if !arguments::is_narrowed() {
        assert!(tally.arguments >= floor.arguments, "too few arguments were compared");
        assert!(tally.exact >= floor.exact, "too few changes were named exactly");
        assert!(tally.with_impact >= floor.with_impact, "too few changes had an impact");
    }
}

#[test]
fn of_a_standard_cluster() {
    check_all(Place::Standard, &Floor { arguments: 200, exact: 375, with_impact: 50 });
}

#[test]
fn of_an_autopilot_cluster() {
    check_all(Place::Autopilot, &Floor { arguments: 175, exact: 300, with_impact: 45 });
}

#[test]
fn of_a_pool_resource() {
    check_all(Place::PoolResource, &Floor { arguments: 140, exact: 290, with_impact: 240 });
}

#[test]
fn of_a_pool_block() {
    check_all(Place::PoolBlock, &Floor { arguments: 145, exact: 300, with_impact: 250 });
}

#[test]
fn of_the_default_pool() {
    check_all(Place::DefaultPool, &Floor { arguments: 11, exact: 22, with_impact: 15 });
}
