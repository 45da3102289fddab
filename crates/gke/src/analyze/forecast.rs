//! Follows a pool through the requests of an apply, to count what each does to its nodes.

use crate::{
    cluster::ownership::is_auto_provisioned,
    impact::{Doubt, Event, EventKind, Fate, PoolImpact, Reason},
    rows::disruptions::{Disruption, Effect, OF_POOL, Reach, rows_for},
    size::{Count, Movement, Size},
};
use gkeform_mapping::Request;
use gkeform_model::{
    is_zone,
    json::{JsonPath, UNKNOWN, is_unknown},
};
use gkeform_value::Path;
use serde_json::Value as Json;

/// GKE spreads a regional cluster over this many zones, unless it is told which.
const ZONES_OF_A_REGION: usize = 3;

/// Where a cluster keeps the node settings that its pools follow.
const NODE_DEFAULTS: &str = "nodePoolDefaults.nodeConfigDefaults";

/// Whether a change reaches a pool.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reached {
    Yes,
    Maybe,
    No,
}

/// One pool, as the requests so far leave it.
pub struct Forecast {
    /// What has happened to it so far.
    pub impact: PoolImpact,
    /// The pool in the API's shape.
    pub api: Json,
    /// The changes to it that restart its cluster's control plane.
    pub control_plane: Vec<Reason>,
    /// Its zones before the apply, if they are known.
    first_zones: Option<Vec<String>>,
    is_on_autopilot: bool,
}

impl Forecast {
    /// A pool that exists.
    pub fn of(api: Json, size: Size) -> Self {
        let impact = PoolImpact {
            name: Some(api.str_at("name"))
                .filter(|name| *name != UNKNOWN)
                .unwrap_or_default()
                .into(),
            path: Path::root(),
            in_zones_left: Count::ZERO,
            size_after: size.clone(),
            size,
            is_autoscaled: api.is_true("autoscaling.enabled"),
            is_blue_green: false,
            fate: Fate::Stays,
            events: Vec::new(),
            workloads: Vec::new(),
            rounds_if_unmerged: 0,
        };
        Self {
            impact,
            control_plane: Vec::new(),
            first_zones: zones_in(&api["locations"]),
            api,
            is_on_autopilot: false,
        }
    }

    /// All the nodes of a cluster whose pools cannot be listed or counted.
    pub fn of_unlisted_nodes(is_on_autopilot: bool) -> Self {
        Self { is_on_autopilot, ..Self::of(Json::Null, Size::Unknown) }
    }

    /// The nodes with which GKE starts an Autopilot cluster.
    pub fn of_new_autopilot_nodes() -> Self {
        let mut forecast =
            Self { is_on_autopilot: true, ..Self::of(Json::Null, Size::of_total(Count::ZERO)) };
        forecast.impact.fate = Fate::Created(None);
        let movement =
            Movement { booted: Count::UNKNOWN, deleted: Count::ZERO, size: Size::Unknown };
        forecast.record(movement, true, false);
        forecast
    }

    /// A pool that this `NodePool` creates, in `cluster`.
    pub fn of_new(pool: Json, cluster: &Json, location: Option<&str>) -> Self {
        let per_zone = match pool.at("initialNodeCount") {
            Json::Null => Some(0),
            count => count.as_u64(),
        };
        let booted = match (per_zone, zone_count(&pool, cluster, location)) {
            (Some(0), _) => Count::ZERO,
            (Some(per_zone), Some(zones)) => Count::exactly(per_zone.saturating_mul(zones as u64)),
            _ => Count::UNKNOWN,
        };
        let mut forecast = Self::of(pool, Size::of_total(Count::ZERO));
        forecast.impact.fate = Fate::Created(None);
        forecast.record(
            Movement { booted, deleted: Count::ZERO, size: Size::of_total(booted) },
            true,
            false,
        );
        forecast
    }

    /// Whether anything happens to the pool.
    pub fn is_touched(&self) -> bool {
        let impact = &self.impact;
        impact.fate != Fate::Stays || !impact.events.is_empty() || !impact.workloads.is_empty()
    }

    /// The pool goes, or may, with all its nodes.
    pub fn lose(&mut self, fate: Fate) {
        let is_certain = !matches!(fate, Fate::AtRisk | Fate::MayBeTakenOver);
        let nodes = self.impact.size_after.total();
        let deleted = if is_certain { nodes } else { nodes.or_fewer() };
        self.impact.fate = fate;
        let size = Size::of_total(if is_certain { Count::ZERO } else { deleted });
        self.record(Movement { booted: Count::ZERO, deleted, size }, is_certain, false);
    }

    /// The pool is resized to this many nodes in each zone.
    pub fn resize(&mut self, per_zone: &Json) {
        let size = &self.impact.size_after;
        match (per_zone.as_u64(), zones_in(&self.api["locations"])) {
            (Some(per_zone), Some(zones)) => {
                self.record(size.resize(per_zone, &zones), true, false);
            }
            _ => self.record(size.unknown_movement(), false, false),
        }
    }

    /// The apply sets the pool's size. The autoscaler may add nodes before then, and those would be
    /// drained, even if the pool has the wanted size now.
    pub fn allow_for_growth(&mut self) {
        if self.impact.is_autoscaled && self.impact.events_of(EventKind::Deleted).count() == 0 {
            self.add(EventKind::Deleted, Count::ZERO, false, false, Vec::new());
        }
    }

    /// The pool moves to these zones, by a request of its own or of its cluster's.
    pub fn move_to(&mut self, zones: &Json, is_cluster_wide: bool) {
        let size = &self.impact.size_after;
        match (zones_in(&self.api["locations"]), zones_in(zones)) {
            (Some(old), Some(new)) => {
                let movement = size.move_zones(&old, &new);
                let drains_nothing_now = movement.deleted.is_zero();
                self.record(movement, true, is_cluster_wide);
                let leaves_a_zone = old.iter().any(|zone| !new.contains(zone));
                if leaves_a_zone && drains_nothing_now && self.impact.is_autoscaled {
                    self.add(EventKind::Deleted, Count::ZERO, false, is_cluster_wide, Vec::new());
                }
            }
            _ => self.record(size.unknown_movement(), false, is_cluster_wide),
        }
        if is_cluster_wide {
            // A move may take two requests, and the second also deletes nodes that the first booted.
            self.impact.in_zones_left = match (&self.first_zones, zones_in(zones)) {
                (Some(old), Some(new)) => self.impact.size.move_zones(old, &new).deleted,
                _ => self.impact.size.total().or_fewer(),
            };
        }
        self.api.set_at("locations", zones.clone());
    }

    /// GKE carries out one of the requests that lead the pool to `desired`.
    pub fn update(&mut self, request: &Request, desired: &Json) {
        let changes = |field: &str| request.causes.iter().any(|cause| cause.api_path == field);
        if changes("initialNodeCount") {
            self.resize(&request.fields["nodeCount"]);
        } else if changes("locations") {
            self.move_to(&request.fields["locations"], false);
        } else {
            let reasons = reasons_for(OF_POOL, request, &self.api, desired);
            for reason in &reasons {
                match reason.effect {
                    Effect::RestartsControlPlane => self.control_plane.push(reason.clone()),
                    Effect::DisturbsWorkloads(_) => self.impact.workloads.push(reason.clone()),
                    _ => {}
                }
            }
            self.recreate(&reasons, None);
        }
    }

    /// One operation recreates the pool's nodes, if any of these reasons reaches it. If that
    /// operation changes the whole cluster, `cluster` is the cluster before the apply.
    pub fn recreate(&mut self, reasons: &[Reason], cluster: Option<&Json>) {
        let defaults = cluster.unwrap_or(&Json::Null).at(NODE_DEFAULTS);
        let (mut now, mut later) = (Vec::new(), Vec::new());
        for reason in reasons {
            let (list, reach) = match (reason.effect.recreates_now(), reason.effect) {
                (Some(reach), _) => (&mut now, reach),
                (None, Effect::RecreatesNodesLater(reach)) => (&mut later, reach),
                _ => continue,
            };
            match self.reached_by(reach, defaults) {
                Reached::Yes => list.push(reason.clone()),
                Reached::Maybe => {
                    list.push(Reason {
                        doubt: reason.doubt.or(Some(Doubt::Reach)),
                        ..reason.clone()
                    });
                }
                Reached::No => {}
            }
        }
        for (kind, reasons) in [(EventKind::Recreated, now), (EventKind::RecreatedLater, later)] {
            if !reasons.is_empty() {
                let is_certain = reasons.iter().any(Reason::is_certain);
                let nodes = self.impact.size_after.total();
                let nodes = if is_certain { nodes } else { nodes.or_fewer() };
                self.add(kind, nodes, is_certain, cluster.is_some(), reasons);
            }
        }
    }

    /// `defaults` are the node settings that the cluster has had for its pools until now.
    fn reached_by(&self, reach: Reach, defaults: &Json) -> Reached {
        let only_if = |is_reached| if is_reached { Reached::Yes } else { Reached::No };
        match reach {
            Reach::All => Reached::Yes,
            Reach::Autopilot => only_if(self.is_on_autopilot),
            Reach::AutoProvisioned => only_if(
                self.api.is_null()
                    || self.api.is_true("autoscaling.autoprovisioned")
                    || is_auto_provisioned(&self.impact.name),
            ),
            Reach::WithoutOwnStreaming if self.is_on_autopilot => Reached::No,
            Reach::WithoutOwnStreaming => self.follows("gcfsConfig", defaults),
            Reach::WithoutOwnContainerd(option) => {
                let follows = self.follows(&format!("containerdConfig.{option}"), defaults);
                // GKE leaves such a pool alone, but only for as long as its upgrades stay off.
                let is_manual =
                    self.api.has("management") && !self.api.is_true("management.autoUpgrade");
                if follows == Reached::Yes && is_manual { Reached::Maybe } else { follows }
            }
        }
    }

    /// Whether the pool takes this node setting from its cluster. A value that equals the cluster's
    /// may be the pool's own or a copy, and the API shows both alike.
    fn follows(&self, setting: &str, defaults: &Json) -> Reached {
        let (own, default) = (self.api["config"].at(setting), defaults.at(setting));
        if own.is_null() {
            Reached::Yes
        } else if own == default || (is_off(own) && is_off(default)) {
            Reached::Maybe
        } else {
            Reached::No
        }
    }

    fn record(&mut self, movement: Movement, is_certain: bool, is_cluster_wide: bool) {
        for (kind, nodes) in
            [(EventKind::Booted, movement.booted), (EventKind::Deleted, movement.deleted)]
        {
            if !nodes.is_zero() {
                self.add(kind, nodes, is_certain, is_cluster_wide, Vec::new());
            }
        }
        self.impact.size_after = movement.size;
    }

    fn add(
        &mut self,
        kind: EventKind,
        nodes: Count,
        is_certain: bool,
        is_cluster_wide: bool,
        reasons: Vec<Reason>,
    ) {
        self.impact.events.push(Event { kind, nodes, is_certain, is_cluster_wide, reasons });
    }
}

/// What `request` does, by these rows, on the way from `held` to `desired`.
pub fn reasons_for(
    rows: &'static [Disruption],
    request: &Request,
    held: &Json,
    desired: &Json,
) -> Vec<Reason> {
    let mut reasons = Vec::new();
    for cause in &request.causes {
        for row in rows_for(rows, &cause.api_path) {
            let (before, after) = (held.at(row.api_path), desired.at(row.api_path));
            let is_unknown = after.to_string().contains(&Json::from(UNKNOWN).to_string())
                || (!cause.is_certain && after.is_null());
            // A message that changes as a whole may leave the row's part of it as it is.
            let is_spared = row.api_path.len() > cause.api_path.len()
                && (before == after || (is_off(before) && is_off(after)));
            if !is_unknown && (is_spared || !(row.applies)(before, after)) {
                continue;
            }
            let doubt = if !row.is_certain {
                Some(Doubt::Source)
            } else if !cause.is_certain {
                Some(Doubt::Value)
            } else {
                None
            };
            for &effect in row.effects {
                let reason = Reason { argument: cause.argument.clone(), effect, doubt };
                if !reasons.contains(&reason) {
                    reasons.push(reason);
                }
            }
        }
    }
    reasons
}

/// Whether a value holds nothing but absent fields, `false` and empty lists.
fn is_off(value: &Json) -> bool {
    match value {
        Json::Null | Json::Bool(false) => true,
        Json::Array(items) => items.is_empty(),
        Json::Object(fields) => fields.values().all(is_off),
        _ => false,
    }
}

/// The zones in an API list, if there are any and all are known.
fn zones_in(list: &Json) -> Option<Vec<String>> {
    let zones =
        list.as_array().filter(|zones| !zones.is_empty() && !zones.iter().any(is_unknown))?;
    zones.iter().map(|zone| zone.as_str().map(Into::into)).collect()
}

/// How many zones a new pool runs in, if that is known.
pub fn zone_count(pool: &Json, cluster: &Json, location: Option<&str>) -> Option<usize> {
    if let Some(owner) = [pool, cluster].into_iter().find(|it| it.has("locations")) {
        return owner["locations"].as_array().map(Vec::len);
    }
    if cluster.is_null() {
        return None;
    }
    Some(if is_zone(location?) { 1 } else { ZONES_OF_A_REGION })
}
