//! Losses that another way of making the same change would spare.

use crate::{checks, report::Finding, resource::Resource, words};
use gkeform_gke::{
    Kind, Sender,
    common::{name_of, site_of},
};
use gkeform_mapping::{Inputs, OnChange, forced_replacements};
use gkeform_model::{Target, last_segment};
use gkeform_value::{Path, Value, plan::Action};
use std::collections::HashMap;

const WAYS_OUT: &str = "To avoid the replacement, make the change with gcloud first, and plan \
                        again. A newer official provider may make it in place, and gkeform's \
                        provider does.";

/// How a change that forces a replacement could be made without one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alternative {
    InPlace,
    /// The argument matters only when the resource is created, or its two values mean the same.
    NoChange,
    /// It is about the cluster's own pools, which GKE can add, delete and replace one by one.
    PoolAlone,
}

pub fn needless_replacement(resource: &Resource) -> Option<Finding> {
    let paths = resource.change.replace_paths();
    if resource.sender == Sender::Ours || !resource.is_deleted() || paths.is_empty() {
        return None;
    }
    let alternatives: Vec<Alternative> =
        paths.iter().map(|path| alternative(resource, path)).collect::<Option<_>>()?;
    let subject = if resource.kind == Kind::Cluster { "cluster" } else { "pool" };
    let message = format!("{subject} `{}` need not be replaced", name_of(&resource.before));
    let mut finding =
        Finding::new(&checks::NEEDLESS_REPLACEMENT, message).at(resource.address(), &paths[0]);
    for kind in [Alternative::InPlace, Alternative::NoChange, Alternative::PoolAlone] {
        let of_kind = paths.iter().zip(&alternatives).filter(|(_, it)| **it == kind);
        let names = words::list(of_kind.map(|(path, _)| words::argument(path)));
        finding.details.extend((!names.is_empty()).then(|| match kind {
            Alternative::InPlace => format!("GKE can change {names} in place. {WAYS_OUT}"),
            Alternative::NoChange => format!("The change to {names} has no effect on a {subject} \
                                              that already exists. Write the old value, or add \
                                              the argument to `ignore_changes`."),
            Alternative::PoolAlone => format!("The change to {names} is about the cluster's pools, which GKE can add, change and delete while the cluster stays. Declare pools as `google_container_node_pool` resources, or use gkeform's provider."),
        }));
    }
    Some(finding)
}

fn alternative(resource: &Resource, path: &Path) -> Option<Alternative> {
    let (before, after) = (&resource.before, &resource.after);
    let name = words::argument(path);
    let top = name.split('.').next().unwrap_or_default();
    if resource.kind == Kind::Cluster && ["node_pool", "node_config"].contains(&top) {
        return Some(Alternative::PoolAlone);
    }
    if top == "cluster" {
        let [old, new] = [before, after].map(|it| it.get("cluster").as_str().map(last_segment));
        let is_same_site = ["project", "location"]
            .iter()
            .all(|it| after.get(it).is_unknown() || after.get(it) == before.get(it));
        return (old == new && is_same_site).then_some(Alternative::NoChange);
    }
    let table = resource.table();
    let argument = table.argument(&name)?;
    if matches!(argument.on_change, OnChange::Nothing | OnChange::OnlyState) {
        return Some(Alternative::NoChange);
    }
    // The old value with this one change, since a replacement plans all that GKE chose as unknown.
    let mut changed = before.clone();
    let mut outer = name.as_str();
    while let Some((parent, _)) =
        outer.rsplit_once('.').filter(|(parent, _)| before.get_nested(parent).items().is_empty())
    {
        outer = parent;
    }
    let mut new = after.get_nested(outer).clone();
    if new.is_unknown() {
        return None;
    }
    new.drop_unknowns();
    changed.set_nested(outer, new);
    let forced = forced_replacements(
        table,
        &Inputs { config: &changed, prior: before, site: &site_of(before) },
    );
    let can_update = argument.with_descendants().iter().any(|it| table.can_update(it));
    (forced.is_empty() && can_update).then_some(Alternative::InPlace)
}

/// A resource that is deleted while one at another address creates its namesake.
pub fn missing_moves(resources: &[Resource]) -> Vec<Finding> {
    let short = |kind: Kind, value: &Value| {
        let target = kind.target(value);
        (target.cluster().cluster.clone(), target.pool().map(String::from))
    };
    let mut deleted = HashMap::<_, Vec<(&Resource, Target)>>::new();
    // A fleet may have the same short names in each of its projects, so whole names go first.
    let mut by_whole_name = HashMap::new();
    for old in resources.iter().filter(|it| {
        it.action() == Action::Delete && it.is_deleted() && it.change.deposed_key.is_none()
    }) {
        by_whole_name.entry(old.kind.target(&old.before)).or_insert(old);
        deleted
            .entry(short(old.kind, &old.before))
            .or_default()
            .push((old, old.kind.target(&old.before)));
    }
    let mut findings = Vec::new();
    for new in resources.iter().filter(|it| it.action() == Action::Create) {
        let home = new.kind.target(&new.after);
        let namesake = || {
            let mut all = deleted.get(&short(new.kind, &new.after))?.iter();
            let (old, _) =
                all.find(|(_, it)| crate::clusters::may_be_same(it.cluster(), home.cluster()))?;
            Some(old)
        };
        if let Some(old) = by_whole_name.get(&home).or_else(namesake) {
            let message = format!(
                "`{}` is deleted, and created again at another address",
                name_of(&old.before)
            );
            let fix = format!(
                "If it is meant to stay, add a `moved` block from `{}` to `{}`. The delete and the create may also run at the same time, and then the create fails.",
                old.address(),
                new.address()
            );
            findings.push(
                Finding::new(&checks::MISSING_MOVE, message)
                    .at(new.address(), &Path::root())
                    .detail(fix),
            );
        }
    }
    findings
}
