//! Asks [`analyze`] about one resource, with the facts that a plan gives.

use crate::{implicit::is_before_version_6, options::Options, resource::Resource};
use gkeform_gke::{
    ChangeSet, Facts, Finding, Kind, Notes, Origin, PoolNotes, Sender, Service, analyze,
    common::name_of,
};
use gkeform_model::{ClusterName, Target};
use gkeform_value::{Path, ReadError, Severity, Value, plan::Written};
use serde_json::Value as Json;
use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap, HashSet},
};

const RESTS_ON_A_GUESS: &str = "This is only a warning, because the plan does not know some \
                                values yet. It is an error if they are left for GKE to choose, \
                                and may not be if the configuration sets them.";

/// The parts of a cluster's own `node_config` in which any release before version 6 updates something.
const SENT_BEFORE_VERSION_6: [&str; 3] =
    ["node_config.gcfs_config", "node_config.image_type", "node_config.kubelet_config"];

/// What all analyses of one plan share.
pub struct Analyst {
    service: Service,
    notes: HashMap<Target, Notes>,
}

/// A cluster as it is to be, for the rules on its pools.
#[derive(Default)]
pub struct Surrounding {
    /// Null if nothing is known of it.
    pub api: Json,
    /// The same if each value that may be written is taken to be. `None` if there is no such value.
    pub with_open_values: Option<Json>,
}

impl Analyst {
    pub fn new(options: &Options) -> Result<Self, ReadError> {
        let mut notes = HashMap::new();
        for kind in [Kind::Cluster, Kind::Pool] {
            for instance in options.state.iter().flat_map(|state| state.managed(kind.type_name())) {
                if Notes::parse(&instance.private).is_some() {
                    let attributes = instance.attributes.value()?;
                    notes.insert(
                        kind.target(&attributes),
                        Notes::load(&instance.private, &attributes),
                    );
                }
            }
        }
        Ok(Self {
            service: Service { api_version: None, server_config: None, now: options.now },
            notes,
        })
    }

    /// Our provider's notes on a resource, or as much of them as the plan implies. `listed` is a
    /// pool's entry in its cluster's state.
    pub fn notes_on(&self, resource: &Resource, listed: &Value) -> Cow<'_, Notes> {
        let before = &resource.before;
        if let Some(notes) = self.notes.get(&resource.kind.target(before)) {
            return Cow::Borrowed(notes);
        }
        let mut notes = Notes::default();
        if resource.sender == Sender::Official {
            return Cow::Owned(notes);
        }
        notes.origin = if resource.change.is_imported { Origin::Imported } else { Origin::Applied };
        // While a pool autoscales, our state keeps a written `node_count` and not the real one.
        let pinned = || PoolNotes { node_count: Some(0), ..PoolNotes::default() };
        for name in before.get("declared_node_pools").strs() {
            notes.inline.insert(name.into(), pinned());
        }
        let may_write =
            resource.declaration.as_ref().is_none_or(|it| it.may_write(&"node_count".into()));
        if resource.kind == Kind::Pool
            && may_write
            && listed.get("node_count") != before.get("node_count")
        {
            notes.pool = Some(pinned());
        }
        Cow::Owned(notes)
    }

    /// The deletion of a resource, alone or as half of a replacement.
    pub fn deletion(resource: &Resource, facts: &Facts) -> ChangeSet {
        let Resource { sender, shares_state, .. } = *resource;
        analyze(&resource.before, &Value::Null, &Facts { sender, shares_state, ..*facts })
    }

    /// A create, for which `before` is null, or an update. Also gives the resource as the rules on
    /// other resources are to see it.
    ///
    /// A plan shows a value that is left to GKE just as it does one that another resource will give.
    /// Where the configuration does not settle which it is, an error has to hold either way.
    pub fn change(
        &self,
        resource: &Resource,
        before: &Value,
        home: &ClusterName,
        cluster: &Surrounding,
        facts: &Facts,
    ) -> (ChangeSet, Surrounding) {
        let after = in_place(resource, home);
        let run = |cluster: &Json, open: &BTreeSet<Path>| {
            let is_written = |path: &Path| match resource.as_unknown(path) {
                Written::No => Some(false),
                Written::Maybe => open.contains(path).then_some(true),
                Written::Yes => Some(true),
            };
            let facts = Facts {
                sender: resource.sender,
                shares_state: resource.shares_state,
                is_written: Some(&is_written),
                cluster: Some(cluster).filter(|cluster| !cluster.is_null()),
                service: Some(&self.service),
                ..*facts
            };
            analyze(before, &after, &facts)
        };
        let mut changes = run(&cluster.api, &resource.open_paths_in_new_blocks());
        // A request has no field for its location, and the rules on a pool read that.
        if resource.kind == Kind::Cluster && !home.location.is_empty() {
            changes.desired["location"] = home.location.as_str().into();
        }
        let mut seen =
            Surrounding { api: std::mem::take(&mut changes.desired), with_open_values: None };
        if resource.kind == Kind::Pool
            && !changes.findings.iter().any(|it| it.diagnostic.is_error())
        {
            return (changes, seen);
        }
        let open_paths = resource.open_paths();
        if cluster.with_open_values.is_none() && open_paths.is_empty() {
            return (changes, seen);
        }
        let mut open = run(cluster.with_open_values.as_ref().unwrap_or(&cluster.api), &open_paths);
        let firm: HashSet<_> = open.findings.iter().map(Finding::subject).collect();
        for finding in changes.findings.iter_mut().filter(|it| it.diagnostic.is_error()) {
            if !firm.contains(&finding.subject()) {
                let said = &mut finding.diagnostic;
                said.severity = Severity::Warning;
                said.summary = said.summary.replacen("Invalid", "Doubtful", 1);
                said.detail += &format!("\n\n{RESTS_ON_A_GUESS}");
            }
        }
        if let Some(location) = seen.api.get("location") {
            open.desired["location"] = location.clone();
        }
        seen.with_open_values = Some(open.desired);
        (changes, seen)
    }
}

/// The planned value, with the project and the location of its cluster where it has none yet.
fn in_place<'a>(resource: &'a Resource, home: &ClusterName) -> Cow<'a, Value> {
    let mut after = Cow::Borrowed(&resource.after);
    for (name, known) in [("project", &home.project), ("location", &home.location)] {
        if after.get(name).as_nonempty_str().is_none() && !known.is_empty() {
            after.to_mut().set(name, known);
        }
    }
    // The official provider makes up a name for a pool that has none.
    if resource.kind == Kind::Pool && name_of(&after).is_empty() && !after.get("name").is_unknown()
    {
        after.to_mut().set("name", Value::Unknown);
    }
    // It keeps the surge settings in its plan when the strategy turns blue-green, but sends none.
    let updates_cluster = resource.kind == Kind::Cluster && !resource.is_created();
    if updates_cluster
        && resource.sender == Sender::Official
        && is_before_version_6(&resource.before)
    {
        drop_unsent_node_config(&resource.before, &mut after);
    }
    after
}

/// Before version 6, the official provider plans more changes to a cluster's own `node_config` than
/// it sends.
fn drop_unsent_node_config(before: &Value, after: &mut Cow<Value>) {
    let (old, new) = (before.get("node_config"), after.get("node_config"));
    if old == new || old.is_null() || new.items().is_empty() {
        return;
    }
    let planned = SENT_BEFORE_VERSION_6.map(|path| (path, after.get_nested(path).clone()));
    after.to_mut().set("node_config", old.clone());
    for (path, value) in planned.into_iter().filter(|(_, value)| !value.is_null()) {
        after.to_mut().set_nested(path, value);
    }
}
