//! What a cluster's arguments get wrong among themselves. What GKE refuses is for the rules.

use super::{
    default_pool::{as_default_pool, removes_default},
    ignored::is_copied_from_state,
};
use crate::{
    common::{name_of, skips_pools},
    pool,
    rows::{CLUSTER, ip_endpoints_off},
};
use gkeform_mapping::{
    Inputs, extra,
    zero::{is_blank, is_zero},
};
use gkeform_value::{Diagnostic, Path, Value};
use std::collections::HashSet;

/// Checks what needs neither state nor GKE.
pub fn validate(config: &Value) -> Vec<Diagnostic> {
    let root = Path::root();
    let mut problems = gkeform_mapping::validate(&CLUSTER.arguments, config, &root);
    problems.extend(extra::validate(config, &CLUSTER, &root));
    problems.extend(pool::plan::validate(&as_default_pool(config), &root));
    let ranges = config.get_nested("ip_allocation_policy.additional_ip_ranges_config").items();
    if ranges.iter().any(|range| range.get("subnetwork").as_str() == Some("")) {
        let problem =
            Diagnostic::error("An `additional_ip_ranges_config` has an empty `subnetwork`");
        problems.push(
            problem.detail("Name the subnetwork, or remove the block.").at("ip_allocation_policy"),
        );
    }
    let blocks = config.get("node_pool").items();
    if !blocks.is_empty() && skips_pools(config) {
        let detail = "gkeform has to read the cluster's pools to compare them with the \
                      `node_pool` blocks. Leave `skip_node_pool_refresh` out: a refresh takes the \
                      same few requests however many pools there are.";
        let problem =
            Diagnostic::error("`skip_node_pool_refresh` is set beside `node_pool` blocks");
        problems.push(problem.detail(detail).at("skip_node_pool_refresh"));
    }
    let abandoned: HashSet<&str> = config.get("abandoned_node_pools").strs().collect();
    for (index, block) in blocks.iter().enumerate() {
        let path = Path::from("node_pool").index(index);
        problems.extend(pool::plan::validate(block, &path));
        if abandoned.contains(name_of(block)) && !is_copied_from_state(block) {
            let summary = format!("Node pool `{}` is both declared and abandoned", name_of(block));
            let detail = "To stop managing the pool here and leave it running, remove its \
                          `node_pool` block. To go on managing it in this cluster resource, take \
                          its name out of `abandoned_node_pools`.";
            problems.push(Diagnostic::error(summary).detail(detail).at(path));
        }
    }
    problems
}

/// What the arguments of a new cluster get wrong among themselves.
pub fn of_new_cluster(config: &Value) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let release = |name| config.get(name).as_nonempty_str()?.split('-').next();
    let is_decided = !config.get("min_master_version").is_unknown()
        && !config.get("remove_default_node_pool").is_unknown();
    let nodes = release("node_version");
    let differs = nodes.is_some() && nodes != release("min_master_version");
    if differs && is_decided && !removes_default(config) {
        let detail = "A new cluster's default pool starts at the control plane's version. Give \
                      `min_master_version` the same version, or leave `node_version` out.";
        let problem = Diagnostic::error("`node_version` differs from `min_master_version`");
        problems.push(problem.detail(detail).at("node_version"));
    }
    if config.get("enable_autopilot").is_true() && removes_default(config) {
        let detail =
            "GKE owns the pools of an Autopilot cluster. Leave `remove_default_node_pool` out.";
        let problem = Diagnostic::error("An Autopilot cluster has no default pool to remove");
        problems.push(problem.detail(detail).at("remove_default_node_pool"));
    }
    problems
}

const IGNORED_ON_AUTOPILOT: [&str; 3] = [
    "cluster_autoscaling.auto_provisioning_defaults.disk_size",
    "cluster_autoscaling.auto_provisioning_defaults.disk_type",
    "cluster_autoscaling.auto_provisioning_defaults.image_type",
];

/// A create sends these, and the rules judge them there. No update is sent for them.
const FIXED_ON_AUTOPILOT: [&str; 3] =
    ["dns_config.cluster_dns", "dns_config.cluster_dns_domain", "dns_config.cluster_dns_scope"];

/// GKE holds no authorized networks for a cluster without IP endpoints. Nothing is left open by that,
/// and modules write the block regardless, so it is only a warning.
pub fn of_unused_networks(inputs: &Inputs) -> Option<Diagnostic> {
    let name = "master_authorized_networks_config";
    let block = inputs.config.get(name);
    let is_news = inputs.prior.is_null() || !block.first().get("cidr_blocks").items().is_empty();
    if block.items().is_empty() || !is_news || !ip_endpoints_off(inputs) {
        return None;
    }
    let detail = "Authorized networks guard the IP endpoints, and those are off. IAM guards the DNS \
                  endpoint. Remove the block, or turn `ip_endpoints_config` on.";
    Some(Diagnostic::warning(format!("`{name}` has no effect")).detail(detail).at(name))
}

/// Settings that GKE would ignore. They stop a create. A cluster that exists gets a warning, since
/// an error would block every other change to it.
pub fn of_ignored_settings(config: &Value, prior: &Value) -> Vec<Diagnostic> {
    if !config.get("enable_autopilot").is_true() {
        return Vec::new();
    }
    let mut ignored = Vec::new();
    let node_config = config.get("node_config");
    if !is_zero(node_config)
        && node_config.is_wholly_known()
        && node_config != prior.get("node_config")
    {
        let fix = "Set the nodes' `service_account`, `oauth_scopes` and `boot_disk_kms_key` in \
                   `cluster_autoscaling.auto_provisioning_defaults`, and their tags in \
                   `node_pool_auto_config`. Then remove `node_config`.";
        ignored.push(("node_config", Path::from("node_config"), fix));
    }
    let mut paths = IGNORED_ON_AUTOPILOT.to_vec();
    if !prior.is_null() {
        paths.extend(FIXED_ON_AUTOPILOT);
    }
    for path in paths {
        let Some(argument) = CLUSTER.argument(path) else { continue };
        let written = config.get_nested(path);
        let is = |other: &Value| match (written.as_str(), other.as_str()) {
            (Some(written), Some(other)) => written.eq_ignore_ascii_case(other),
            _ => written == other,
        };
        // Modules write the default where they mean to leave the argument out.
        let asks_nothing =
            is_blank(argument, written) || is(&argument.default) || is(prior.get_nested(path));
        if !asks_nothing && written.is_wholly_known() {
            ignored.push((path, argument.attribute_path(&Path::root()), "Leave it out."));
        }
    }
    let report = |(name, path, fix)| {
        let summary = format!("`{name}` has no effect on Autopilot");
        let diagnostic =
            if prior.is_null() { Diagnostic::error(summary) } else { Diagnostic::warning(summary) };
        diagnostic.detail(format!("GKE decides this for an Autopilot cluster. {fix}")).at(path)
    };
    ignored.into_iter().map(report).collect()
}
