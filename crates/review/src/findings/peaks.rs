//! What an apply needs at its peak: the nodes that run beside the old ones for a while.

use crate::{
    checks,
    outcome::{Outcome, Pool},
    report::{Finding, Peak},
    words,
};
use gkeform_gke::{Count, Effect, Event, Fate, Size, common::name_of};
use gkeform_rules::machines::{DEFAULT_MACHINE_TYPE, Machine};
use gkeform_value::{Value, plan::Action};

/// The most nodes that Autopilot upgrades at once.
const AUTOPILOT_SURGE: u64 = 20;

/// The nodes that one pool runs beyond its size, for a while.
pub struct Extra<'a> {
    pub pool: &'a Pool<'a>,
    pub nodes: Count,
    /// They are a new pool's own, and stay.
    pub is_successor: bool,
    during: &'static str,
}

/// One for each pool that needs extra nodes.
pub fn extras<'a>(outcome: &'a Outcome) -> Vec<Extra<'a>> {
    let mut extras = Vec::new();
    for pool in outcome.old_pools.values().filter(|pool| !pool.may_be_lost()) {
        let recreations = pool.events().iter().filter(|event| event.recreates());
        // One pool's operations run one after another, so the largest need counts.
        let largest = recreations
            .map(|event| for_recreation(pool, event))
            .max_by_key(|(nodes, _)| (nodes.most.is_none(), nodes.most));
        if let Some((nodes, during)) = largest {
            extras.push(Extra { pool, nodes: pool.shown(nodes), is_successor: false, during });
        }
    }
    let is_late = |pool: &Pool| {
        pool.resource().is_none()
            && matches!(pool.fate(), Fate::Deleted | Fate::Replaced { keeps_name: false, .. })
    };
    let deletes_a_block_last = outcome.old_pools.values().any(is_late);
    for pool in &outcome.new_pools {
        let runs_beside = match pool.resource() {
            Some(resource) => {
                resource.action() == Action::CreateThenDelete
                    && name_of(&resource.before) != pool.name
            }
            None => deletes_a_block_last && !outcome.old_pools.contains_key(&pool.name),
        };
        if runs_beside {
            let nodes = pool.shown(pool.final_nodes());
            extras.push(Extra {
                pool,
                nodes,
                is_successor: true,
                during: "until the old pool is deleted",
            });
        }
    }
    extras.retain(|extra| !extra.nodes.is_zero());
    extras
}

/// By `concepts/node-pool-upgrade-strategies`: a surge takes one zone at a time, and no more nodes
/// than that zone has. A blue-green upgrade doubles the pool.
fn for_recreation(pool: &Pool, event: &Event) -> (Count, &'static str) {
    let (settings, nodes) = (pool.pacing(event), event.nodes);
    let nodes = if nodes.is_zero() && pool.impact.as_ref().is_some_and(|it| it.is_autoscaled) {
        Count::UNKNOWN
    } else {
        nodes
    };
    if pool.name.is_empty() {
        // The pools of a Standard cluster that state does not list each have settings of their own.
        let is_autopilot =
            pool.owner.is_some_and(|owner| owner.before.get("enable_autopilot").is_true());
        return (
            Count { least: 0, most: is_autopilot.then_some(AUTOPILOT_SURGE) },
            "during a surge upgrade",
        );
    }
    let strategy = settings.get_nested("upgrade_settings.strategy").as_str().unwrap_or_default();
    if strategy.eq_ignore_ascii_case("BLUE_GREEN") {
        let has =
            |is_it: fn(Effect) -> bool| event.reasons.iter().any(|reason| is_it(reason.effect));
        if has(|effect| matches!(effect, Effect::UpgradesNodes(_))) {
            return (nodes, "during a blue-green upgrade");
        }
        if has(|effect| matches!(effect, Effect::SurgesOrUpgradesNodes(_))) {
            return (
                Count { least: nodes.least.min(1), ..nodes },
                "during a blue-green or a surge upgrade",
            );
        }
    }
    let max_surge = match settings.get_nested("upgrade_settings.max_surge") {
        Value::Unknown => return (nodes.or_fewer(), "during a surge upgrade"),
        // A blue-green pool has no surge settings, so GKE's default holds.
        written if written.is_null() || strategy.eq_ignore_ascii_case("BLUE_GREEN") => 1,
        written => written.as_i64().unwrap_or(0).unsigned_abs(),
    };
    let in_largest_zone = match &pool.size {
        Size::PerZone(zones) if pool.size.total() == nodes => {
            Count::exactly(zones.values().copied().max().unwrap_or(0))
        }
        _ => {
            let zones = pool
                .after
                .get("node_locations")
                .items()
                .len()
                .max(pool.before.get("node_locations").items().len());
            Count { least: nodes.least.div_ceil(zones.max(1) as u64), ..nodes }
        }
    };
    let most = in_largest_zone.most.map_or(max_surge, |most| most.min(max_surge));
    (
        Count { least: in_largest_zone.least.min(max_surge), most: Some(most) },
        "during a surge upgrade",
    )
}

impl Extra<'_> {
    /// The machine of the extra nodes, if it is known. They have the pool's new settings.
    fn machine(&self) -> Option<Machine<'_>> {
        // Its vCPUs would give a sensitive machine type away.
        let path = words::path_of("node_config.machine_type", &self.pool.path());
        if self.pool.owner.is_some_and(|owner| owner.sensitive.binary_search(&path).is_ok()) {
            return None;
        }
        match self.pool.after.get_nested("node_config.machine_type") {
            _ if self.pool.after.is_null() => None,
            Value::String(name) if !name.is_empty() => Machine::parse(name),
            Value::Unknown => None,
            _ => Machine::parse(DEFAULT_MACHINE_TYPE),
        }
    }

    fn gpus_each(&self) -> Option<u64> {
        let attached = self.pool.after.get_nested("node_config.guest_accelerator");
        if attached.items().is_empty() {
            return Some(self.machine()?.gpus.unwrap_or(0).into());
        }
        attached
            .items()
            .iter()
            .map(|gpu| Some(gpu.get("count").as_i64()?.unsigned_abs()))
            .try_fold(0_u64, |sum, each| Some(sum.saturating_add(each?)))
    }

    pub fn peak(&self, outcome: &Outcome) -> Peak {
        let vcpus_each = self.machine().and_then(|machine| machine.cpus).map(u64::from);
        let total = |each: Option<u64>| each.map_or(Count::UNKNOWN, |each| self.nodes.times(each));
        Peak {
            cluster: outcome.cluster.name.to_string(),
            pool: self.pool.name.clone(),
            nodes: self.nodes,
            vcpus: total(vcpus_each),
            gpus: total(self.gpus_each()),
        }
    }

    pub fn finding(&self, outcome: &Outcome) -> Finding {
        let Peak { nodes, vcpus, gpus, .. } = self.peak(outcome);
        let mut needs = words::amount(nodes, "extra node");
        if vcpus != Count::UNKNOWN {
            needs += &format!(", with {}", words::amount(vcpus, "vCPU"));
        }
        if !gpus.is_zero() && (gpus != Count::UNKNOWN || self.gpus_each().is_some()) {
            needs += &format!(" and {}", words::amount(gpus, "GPU"));
        }
        let subject = if self.is_successor && self.pool.name.is_empty() {
            "a new pool".into()
        } else {
            words::pool(&self.pool.name)
        };
        let message = format!(
            "{subject}: {needs}, {} ({})",
            self.during,
            words::cluster(&outcome.cluster.name)
        );
        let finding = Finding::new(&checks::EXTRA_NODES, message);
        match self.pool.owner {
            Some(owner) => finding.at(owner.address(), &self.pool.path()),
            None => finding,
        }
    }
}
