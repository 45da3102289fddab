//! What the review could not judge, and why.

use crate::{
    checks,
    outcome::Outcome,
    report::Finding,
    resource::{Resource, block_in},
    words,
};
use gkeform_gke::{
    Kind, Sender,
    common::{site_of, skips_pools},
};
use gkeform_mapping::{Argument, Inputs, forced_replacements, zero::is_zero};
use gkeform_value::{
    Mode, Path, Value,
    plan::{Action, Plan, Written},
};
use std::collections::BTreeSet;

/// The arguments that are in no table, because GKE never gets them as a setting.
const NOT_SETTINGS: [&str; 7] =
    ["cluster", "deletion_policy", "id", "location", "operation", "project", "timeouts"];

const VERSIONS: [&str; 3] = ["min_master_version", "node_version", "version"];

/// Clusters and pools of GKE's relatives, which run elsewhere.
const OTHER_CLOUDS: [&str; 3] =
    ["google_container_aws_", "google_container_azure_", "google_gkeonprem_"];

const PASS_CLUSTERS: &str =
    "Pass the output of `gcloud container clusters describe` with `--clusters`.";

pub fn of_plan(plan: &Plan) -> Vec<Finding> {
    let mut findings = Vec::new();
    for change in plan
        .deferred
        .iter()
        .filter(|it| it.mode == Mode::Managed && Kind::of(&it.type_name).is_some())
    {
        let finding =
            Finding::new(&checks::CANNOT_TELL, "the change to this resource is deferred".into());
        findings.push(
            finding.at(&change.address, &Path::root()).detail("Only a later plan will show it."),
        );
    }
    for change in plan
        .resource_changes
        .iter()
        .filter(|it| it.mode == Mode::Managed && it.action() != Action::NoOp)
    {
        if OTHER_CLOUDS.iter().any(|start| change.type_name.starts_with(start)) {
            let finding = Finding::new(
                &checks::NOT_CHECKED,
                "clusters and pools outside Google Cloud are not reviewed".into(),
            );
            findings.push(finding.at(&change.address, &Path::root()));
        }
    }
    findings
}

pub fn of_cluster(outcome: &Outcome) -> Vec<Finding> {
    let cluster = outcome.cluster;
    let mut findings = Vec::new();
    if cluster.state.is_null() && !cluster.is_new {
        let why = if cluster.name.cluster.is_empty() {
            "The plan does not tell which cluster that is.".into()
        } else {
            format!(
                "The plan does not include {}, or includes several clusters that could be it. \
                 {PASS_CLUSTERS}",
                words::cluster(&cluster.name)
            )
        };
        let updated = cluster.old_pools.iter().filter(|pool| pool.action() == Action::Update);
        for pool in updated.chain(&cluster.new_pools) {
            let finding = Finding::new(
                &checks::NOT_CHECKED,
                "the rules that check a pool against its cluster".into(),
            );
            findings.push(finding.at(pool.address(), &"cluster".into()).detail(&why));
        }
    }
    if let (Some(unlisted), Some(resource)) = (outcome.old_pools.get(""), cluster.resource)
        && unlisted.impact.is_some()
    {
        let mut why = if skips_pools(&cluster.state)
            && !cluster.state.get("enable_autopilot").is_true()
        {
            format!(
                "With `skip_node_pool_refresh`, the plan does not list its pools. {PASS_CLUSTERS}"
            )
        } else {
            "A plan does not tell how many nodes an Autopilot cluster runs.".into()
        };
        if let Some(nodes) = cluster.described_nodes {
            why += &format!(" According to `--clusters`, it had {nodes}.");
        }
        let message = format!("the number of nodes in {}", words::cluster(&cluster.name));
        findings.push(
            Finding::new(&checks::NOT_CHECKED, message)
                .at(resource.address(), &Path::root())
                .detail(why),
        );
    }
    findings
}

/// For a resource that the plan creates, replaces or updates.
pub fn of_resource(resource: &Resource) -> Vec<Finding> {
    let is_update = resource.action() == Action::Update;
    let (before, after) =
        (if is_update { &resource.before } else { &Value::Null }, &resource.after);
    let mut findings = Vec::new();
    let mut add = |check, paths: Vec<(String, Path)>, what: &str, why: &str| {
        if let Some((_, first)) = paths.first() {
            let message = format!("{what} {}", words::list(paths.iter().map(|(name, _)| name)));
            findings.push(Finding::new(check, message).at(resource.address(), first).detail(why));
        }
    };
    let named = |path: Path| (words::argument(&path), path);

    let mut foreign = Vec::new();
    collect_foreign(&resource.table().arguments, before, after, &Path::root(), &mut foreign);
    foreign.retain(|(_, path)| {
        !after.at(path).is_unknown()
            || resource.as_unknown(path) == Written::Yes
            || !is_zero(before.at(path))
    });
    let why = "This version of gkeform does not know that argument. A newer one may.";
    if is_update {
        add(&checks::CANNOT_TELL, foreign, "the effect of changing", why);
    } else {
        add(&checks::NOT_CHECKED, foreign, "whether GKE accepts", why);
    }

    if is_update && resource.sender == Sender::Official {
        let mut known = after.clone();
        known.take("node_pool");
        known.drop_unknowns();
        let forced = forced_replacements(
            resource.table(),
            &Inputs { config: &known, prior: before, site: &site_of(before) },
        );
        let is_real =
            |path: &Path| before.at(path) != after.at(path) && after.at(path).is_wholly_known();
        let fixed =
            forced.into_iter().map(|forced| forced.path).filter(is_real).map(named).collect();
        let why = "The plan changes it in place, but gkeform knows of no way for GKE to do that. \
                   The apply may fail, do nothing, or recreate nodes.";
        add(&checks::CANNOT_TELL, fixed, "the effect of changing", why);
    }

    let mut unknown = resource.unknown_paths();
    unknown
        .retain(|path| *path != Path::from("cluster") && resource.as_unknown(path) == Written::Yes);
    if has_version_of_cluster(resource) {
        unknown.retain(|path| *path != Path::from("version"));
    }
    add(
        &checks::NOT_CHECKED,
        unknown.into_iter().map(named).collect(),
        "the rules on",
        "The value is not known until apply.",
    );

    let is_new_version = |name: &&str| {
        after.get(name).as_nonempty_str().is_some() && after.get(name) != before.get(name)
    };
    let versions =
        VERSIONS.into_iter().filter(is_new_version).map(|name| named(name.into())).collect();
    add(
        &checks::NOT_CHECKED,
        versions,
        "whether GKE offers the version in",
        "Only GKE can tell which versions it has today.",
    );
    findings
}

/// Whether a new pool's `version` refers to no resource but a cluster. It is then that cluster's
/// version or left to GKE, and either suits the pool.
fn has_version_of_cluster(resource: &Resource) -> bool {
    let Some(declaration) = resource.declaration.as_ref() else { return false };
    let is_cluster = |address: &String| {
        address.rsplit('.').nth(1).is_some_and(|name| Kind::of(name) == Some(Kind::Cluster))
    };
    resource.is_created() && declaration.resources_behind("version").iter().all(is_cluster)
}

/// Adds each argument that changes and that our tables lack, with its dotted name.
fn collect_foreign(
    arguments: &'static [Argument],
    before: &Value,
    after: &Value,
    place: &Path,
    found: &mut Vec<(String, Path)>,
) {
    if before == after || after.is_unknown() {
        return;
    }
    let names: BTreeSet<&String> = before.entries().keys().chain(after.entries().keys()).collect();
    for name in names {
        let (old, new) = (before.get(name), after.get(name));
        if old == new || (is_zero(old) && is_zero(new)) {
            continue;
        }
        if let Some(children) = block_in(arguments, name) {
            // A block that GKE fills in, or that goes as a whole, is the business of its own argument.
            for (index, block) in new.items().iter().enumerate() {
                let old = old.items().get(index).unwrap_or(&Value::Null);
                collect_foreign(children, old, block, &place.attr(name).index(index), found);
            }
        } else if !arguments.iter().any(|argument| argument.name == *name)
            && !NOT_SETTINGS.contains(&name.as_str())
        {
            let parent = words::argument(place);
            let dotted = if parent.is_empty() { name.clone() } else { format!("{parent}.{name}") };
            found.push((dotted, place.attr(name)));
        }
    }
}
