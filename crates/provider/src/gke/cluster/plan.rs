//! The planned state of a cluster.

use super::{
    DEFAULT_POOL,
    inline::{self, default_pool, name_of, pools_mut, removes_default},
    labels::{self, LabelPolicy},
    state::{as_default_pool, meets, mirrored_node_config, skips_pools, without_taints},
};
use crate::gke::{
    diff::Diff,
    frame::is_unfinished,
    lifecycle::Proposal,
    mapping::{Change, Dig, Stage, is_zero},
    memory::{Memory, Origin},
    pool::{self, plan::forget_groups},
    table::{CLUSTER, Setting, spelling},
};
use gkeform_value::{Diagnostic, Value};

/// Plans a cluster, its inline pools and its default pool.
pub fn plan(setting: Setting, memory: &Memory, policy: &LabelPolicy, stage: Stage) -> Proposal {
    let config = with_implied_arguments(&setting, policy);
    let setting = Setting { config: &config, ..setting };
    let prior = setting.prior;
    let diff = Diff::new(&CLUSTER, setting, stage, &memory.filled);
    let pools = inline::plan(&setting, memory, stage);
    let mut draft = Draft { setting, memory, diff, diagnostics: pools.diagnostics };
    draft.diff.planned.set("node_pool", pools.list);
    draft.labels();
    draft.endpoint();
    if prior.is_null() || stage == Stage::Resume {
        draft.first_pools();
    } else {
        draft.remove_default_pool();
        draft.move_pools_with_zones();
        draft.toggle_sizes();
    }
    draft.default_pool(stage);
    if skips_pools(&config) {
        draft.diff.planned.set("node_pool", Value::Null);
    } else if skips_pools(prior) && config.get("node_pool").is_null() {
        draft.diff.planned.set("node_pool", Value::Unknown);
    }
    let changed = draft.has_work();
    let Draft { diff: Diff { planned, forced, .. }, diagnostics, .. } = draft;
    Proposal { planned, changed, forced, diagnostics }
}

/// The configuration, with the arguments that follow from others filled in.
fn with_implied_arguments(setting: &Setting, policy: &LabelPolicy) -> Value {
    let mut config = setting.config.clone();
    config.set("terraform_labels", policy.managed(config.get("resource_labels"), setting.prior));
    if setting.prior.is_null() && is_zero(config.get("networking_mode")) {
        let routes = !is_zero(config.get("cluster_ipv4_cidr"))
            && config.get("ip_allocation_policy").is_null();
        config.set("networking_mode", if routes { "ROUTES" } else { "VPC_NATIVE" });
    }
    config
}

struct Draft<'a> {
    setting: Setting<'a>,
    memory: &'a Memory,
    diff: Diff,
    diagnostics: Vec<Diagnostic>,
}

impl Draft<'_> {
    fn labels(&mut self) {
        let (planned, prior) = (&mut self.diff.planned, self.setting.prior);
        let removes = self.memory.origin != Origin::Imported;
        let effective = labels::effective(planned.get("terraform_labels"), prior, removes);
        if prior.is_null()
            || effective.is_unknown()
            || effective.entries() != prior.get("effective_labels").entries()
        {
            planned.set("effective_labels", effective);
            planned.set("label_fingerprint", Value::Unknown);
        }
    }

    /// A cluster that gives up its public endpoint is reached at the private one that it has.
    fn endpoint(&mut self) {
        let change = self.diff.change("private_cluster_config.enable_private_endpoint");
        let private = self.setting.prior.dig("private_cluster_config.private_endpoint");
        let has_address = self
            .diff
            .change("control_plane_endpoints_config.ip_endpoints_config.enabled")
            .is_none();
        if change.is_some_and(|change| change.after.is_true()) && has_address && !is_zero(private) {
            self.diff.planned.set("endpoint", private.clone());
        }
    }

    /// A default pool that is to be removed starts with no node, and leaves no trace.
    fn first_pools(&mut self) {
        let (planned, config) = (&mut self.diff.planned, self.setting.config);
        let undecided = config.get("remove_default_node_pool").is_unknown();
        if removes_default(config) {
            planned.set("initial_node_count", 0);
            planned.set("node_version", Value::Unknown);
        } else if undecided {
            planned.set("initial_node_count", Value::Unknown);
        }
        if undecided || config.get("node_pool").is_null() && !removes_default(config) {
            planned.set("node_pool", Value::Unknown);
        }
    }

    /// The flag acts when it is turned on. Later, a pool of that name is another resource's.
    fn remove_default_pool(&mut self) {
        let Some(change) = self.diff.change("remove_default_node_pool") else { return };
        let Some(pool) = default_pool(self.setting.prior) else { return };
        if change.after.is_unknown() {
            return self.diff.planned.set("node_pool", Value::Unknown);
        }
        let in_use = pool::state::node_total(pool) > 0 || !pool.get("autoscaling").is_null();
        if change.after.is_true() && in_use && self.memory.origin == Origin::Imported {
            let detail = "The imported cluster has a pool named `default-pool` that is in use, and \
                          another resource may manage it. To delete it, apply once with \
                          `remove_default_node_pool = false`, then turn that on.";
            let warning = Diagnostic::warning("The default pool stays").detail(detail);
            self.diagnostics.push(warning.at("remove_default_node_pool"));
        } else if let (true, Some(Value::List(pools))) =
            (change.after.is_true(), self.diff.planned.get_mut("node_pool"))
        {
            pools.retain(|pool| name_of(pool) != DEFAULT_POOL);
        }
    }

    /// GKE gives every pool the cluster's new zones.
    fn move_pools_with_zones(&mut self) {
        let Some(change) = self.diff.change("node_locations") else { return };
        let own_zone =
            self.setting.place.location.filter(|location| gkeform_model::is_zone(location));
        let zones = match change.after.is_wholly_known() {
            true => own_zone.into_iter().chain(change.after.strs()).collect(),
            false => Value::Unknown,
        };
        let blocks = self.setting.config.get("node_pool").items().iter();
        let pinned = blocks.filter(|block| {
            !is_zero(block.get("node_locations")) && block.get("instance_group_urls").is_null()
        });
        let pinned: Vec<&str> = pinned.map(name_of).collect();
        for pool in pools_mut(&mut self.diff.planned) {
            forget_groups(pool);
            if !pinned.contains(&name_of(pool)) && !pool.get("node_locations").is_unknown() {
                pool.set("node_locations", zones.clone());
            }
        }
    }

    /// Without their sizes, pools list no managed groups.
    fn toggle_sizes(&mut self) {
        if self.diff.change("ignore_node_count_changes").is_some() {
            pools_mut(&mut self.diff.planned).iter_mut().for_each(forget_groups);
        }
    }

    /// Plans `node_config` and `node_version`. They act on the default pool while there is one,
    /// and otherwise only mirror the other pools.
    fn default_pool(&mut self, stage: Stage) {
        let Setting { config, prior, place } = self.setting;
        if !inline::describes_default_pool(&self.setting) {
            return self.mirror_pools();
        }
        let held = if prior.is_null() {
            Value::Null
        } else {
            inline::default_pool_state(prior, self.memory)
        };
        let setting = Setting { config: &as_default_pool(config), prior: &held, place };
        let mut diff = pool::plan::plan(setting, self.memory.pool.as_ref(), stage);
        let planned = &mut self.diff.planned;
        let changes_version =
            prior.is_null() || stage == Stage::Resume || diff.change("version").is_some();
        let version = if changes_version {
            diff.planned.take("version")
        } else {
            prior.get("node_version").clone()
        };
        let unchanged = diff.changes.is_empty() && stage == Stage::Plan && !prior.is_null();
        let node_config = if unchanged {
            prior.get("node_config").clone()
        } else {
            diff.planned.take("node_config")
        };
        let entries = pools_mut(planned);
        if let Some(entry) =
            entries.iter_mut().find(|pool| name_of(pool) == DEFAULT_POOL).filter(|_| !unchanged)
        {
            entry.set("node_config", without_taints(&node_config));
            forget_groups(entry);
            if changes_version {
                entry.set("version", version.clone());
            }
        }
        planned.set("node_version", version);
        planned.set("node_config", node_config);
        self.diff.forced.append(&mut diff.forced);
        self.diff.changes.append(&mut diff.changes);
    }

    fn mirror_pools(&mut self) {
        let (planned, prior) = (&mut self.diff.planned, self.setting.prior);
        planned.set("node_version", prior.get("node_version").clone());
        planned.set("node_config", prior.get("node_config").clone());
        self.diff.changes.retain(|change| change.argument.path != "node_version");
        let (before, after) = (prior.get("node_pool"), planned.get("node_pool").clone());
        let versions = |pools: &Value| {
            pools.items().iter().map(|pool| pool.get("version").clone()).collect::<Vec<_>>()
        };
        let is_new = prior.is_null() || is_unfinished(prior);
        if is_new || after.is_unknown() || versions(before) != versions(&after) {
            planned.set("node_version", Value::Unknown);
        }
        let node_config = mirrored_node_config(planned);
        if is_new && !node_config.is_null() {
            planned.set("node_config", Value::Unknown);
        } else if node_config != mirrored_node_config(prior) {
            planned.set("node_config", node_config);
        }
    }

    fn has_work(&mut self) -> bool {
        let Setting { config, prior, .. } = self.setting;
        let pools = self.diff.planned.get("node_pool");
        let pools_change = pools.is_unknown() || pools.items() != prior.get("node_pool").items();
        let (adopted, others): (Vec<&Change>, Vec<&Change>) =
            self.diff.changes.iter().partition(|change| self.is_adopted(change));
        // Whether they are recorded depends on there being other work, which is not known yet.
        if !config.is_wholly_known() {
            let paths: Vec<String> =
                adopted.iter().map(|change| change.argument.path.clone()).collect();
            let has_work = prior.is_null() || pools_change || !others.is_empty();
            paths.iter().for_each(|path| self.diff.planned.bury(path, Value::Unknown));
            return has_work;
        }
        prior.is_null() || pools_change || !others.is_empty()
    }

    /// Whether this only tells state of an argument that an import cannot know, and needs no call.
    fn is_adopted(&self, change: &Change) -> bool {
        let running = self.setting.prior.get("master_version").as_str().unwrap_or_default();
        let satisfied = match (change.argument.name.as_str(), change.after.as_str()) {
            ("min_master_version", Some(minimum)) => {
                spelling::is_floating(minimum) || meets(running, minimum)
            }
            ("remove_default_node_pool" | "control_plane_soak_duration", _) => {
                !skips_pools(self.setting.prior)
            }
            _ => false,
        };
        satisfied && is_zero(&change.before) && self.memory.origin == Origin::Imported
    }
}
