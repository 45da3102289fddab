//! What changing each API field disturbs, and who says so.
//!
//! The row with the longest path that covers a field speaks for it. A cluster's field with no row
//! disturbs nothing. Changes of size and zones are no rows: [`Size`](crate::Size) works them out.

use gkeform_model::json::JsonPath;
use serde_json::Value as Json;

/// One thing that a change does to a running cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// GKE restarts the control plane, which is away meanwhile unless the cluster is regional.
    RestartsControlPlane,
    /// Nodes are drained and recreated now, by a surge upgrade whatever the pool's strategy is.
    SurgesNodes(Reach),
    /// Nodes are drained and recreated now, by the pool's own upgrade strategy.
    UpgradesNodes(Reach),
    /// Nodes are drained and recreated when the maintenance policy next allows.
    RecreatesNodesLater(Reach),
    /// No node is recreated, but workloads notice, in the way that the sentence says.
    DisturbsWorkloads(&'static str),
}

/// The pools whose nodes a change reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The pool that changes, or every pool of the cluster that changes.
    All,
    /// The pools that GKE made by itself, which on Autopilot are all.
    AutoProvisioned,
    /// Autopilot's nodes, and no pool of a Standard cluster.
    Autopilot,
    /// The pools that have no value of their own in this API field.
    Without(&'static str),
}

/// What changing one API field, or any part of it, does.
pub struct Disruption {
    /// The field.
    pub api_path: &'static str,
    /// All that a change does.
    pub effects: &'static [Effect],
    /// Whether it does so on the way from the first value of the field to the second.
    pub applies: fn(&Json, &Json) -> bool,
    /// Where Google says so.
    pub source: &'static str,
}

const fn row(
    api_path: &'static str,
    effects: &'static [Effect],
    source: &'static str,
) -> Disruption {
    Disruption { api_path, effects, applies: |_, _| true, source }
}

impl Disruption {
    const fn only_if(self, applies: fn(&Json, &Json) -> bool) -> Self {
        Self { applies, ..self }
    }
}

// A source that is a path is a page under cloud.google.com/kubernetes-engine/docs.
const DISRUPTION_PAGE: &str = "concepts/managing-clusters";

const RESTART: Effect = Effect::RestartsControlPlane;
const SURGE: Effect = Effect::SurgesNodes(Reach::All);
const UPGRADE: Effect = Effect::UpgradesNodes(Reach::All);
const LATER: Effect = Effect::RecreatesNodesLater(Reach::All);
const SURGE_PROVISIONED: Effect = Effect::SurgesNodes(Reach::AutoProvisioned);

/// The rows for a cluster's fields.
pub static OF_CLUSTER: &[Disruption] = &[
    row("addonsConfig.dnsCacheConfig", &[LATER], DISRUPTION_PAGE),
    row("addonsConfig.networkPolicyConfig", &[RESTART], "how-to/network-policy"),
    row(
        "autopilot.workloadPolicyConfig.autopilotCompatibilityAuditingEnabled",
        &[RESTART],
        "gcloud --enable-autopilot-compatibility-auditing",
    ),
    row("autoscaling", &[RESTART], "how-to/node-auto-provisioning"),
    row("binaryAuthorization", &[RESTART], "how-to/binary-authorization"),
    row("currentEmulatedVersion", &[RESTART], DISRUPTION_PAGE),
    row("databaseEncryption", &[RESTART], "how-to/encrypting-secrets"),
    row("enableK8sBetaApis", &[RESTART], "how-to/use-beta-apis"),
    row("initialClusterVersion", &[RESTART], DISRUPTION_PAGE),
    row("legacyAbac", &[RESTART], "how-to/role-based-access-control"),
    row("loggingConfig", &[RESTART], DISRUPTION_PAGE).only_if(changes_control_plane_components),
    row("monitoringConfig.componentConfig", &[RESTART], "how-to/control-plane-metrics"),
    row(
        "networkConfig.defaultEnablePrivateNodes",
        &[Effect::RecreatesNodesLater(Reach::Autopilot)],
        "how-to/latest/network-isolation",
    ),
    row("networkConfig.dnsConfig", &[Effect::DisturbsWorkloads(DNS_CHANGES)], "how-to/cloud-dns"),
    row(
        "networkConfig.enableIntraNodeVisibility",
        &[RESTART, LATER],
        "gcloud --enable-intra-node-visibility",
    ),
    row(
        "networkConfig.inTransitEncryptionConfig",
        &[LATER],
        "how-to/enable-inter-node-transparent-encryption",
    ),
    row("networkPolicy", &[LATER], DISRUPTION_PAGE),
    row(
        "nodePoolAutoConfig.linuxNodeConfig",
        &[SURGE_PROVISIONED],
        "gcloud --autoprovisioning-cgroup-mode",
    ),
    row("nodePoolAutoConfig.nodeKubeletConfig", &[SURGE_PROVISIONED], DISRUPTION_PAGE),
    row(
        "nodePoolDefaults.nodeConfigDefaults.containerdConfig",
        &[LATER],
        "gcloud --containerd-config-from-file",
    ),
    row(
        "nodePoolDefaults.nodeConfigDefaults.gcfsConfig",
        &[Effect::RecreatesNodesLater(Reach::Without("config.gcfsConfig"))],
        DISRUPTION_PAGE,
    ),
    row("shieldedNodes", &[RESTART, LATER], DISRUPTION_PAGE),
    row(
        "userManagedKeysConfig",
        &[RESTART],
        "how-to/rotate-customer-managed-control-plane-credentials",
    ),
    row("verticalPodAutoscaling", &[RESTART], "how-to/vertical-pod-autoscaling"),
    row("workloadIdentityConfig", &[RESTART], "how-to/workload-identity"),
];

/// The rows for a pool's fields.
pub static OF_POOL: &[Disruption] = &[
    // GKE applies most node settings by recreating the nodes, so a new one is taken to do so too.
    row("config", &[SURGE], DISRUPTION_PAGE),
    row("config.consolidationDelay", &[], DISRUPTION_PAGE),
    row("config.imageType", &[UPGRADE], DISRUPTION_PAGE),
    row("config.labels", &[], "gcloud --node-labels"),
    row("config.nodeImageConfig", &[UPGRADE], DISRUPTION_PAGE),
    row("config.resourceManagerTags", &[], DISRUPTION_PAGE),
    row("config.storagePools", &[UPGRADE], DISRUPTION_PAGE),
    row("config.tags", &[], DISRUPTION_PAGE),
    row("config.taintConfig", &[], DISRUPTION_PAGE),
    row("config.taints", &[Effect::DisturbsWorkloads(PODS_ARE_EVICTED)], "how-to/node-taints")
        .only_if(adds_evicting_taint),
    row("networkConfig", &[SURGE], DISRUPTION_PAGE),
    row("version", &[UPGRADE], DISRUPTION_PAGE),
];

const DNS_CHANGES: &str = "Running workloads keep their old DNS settings until their nodes are \
                           recreated, and may fail to resolve names meanwhile.";
const PODS_ARE_EVICTED: &str =
    "Kubernetes evicts the pods that do not tolerate a NO_EXECUTE taint.";

/// The rows that a change to the field at `api_path` may fall under. A whole message that changes
/// may change any of its parts.
pub fn rows_for(rows: &'static [Disruption], api_path: &str) -> Vec<&'static Disruption> {
    let covering = rows.iter().filter(|row| is_within(api_path, row.api_path));
    let nearest = covering.max_by_key(|row| row.api_path.len());
    let inside =
        rows.iter().filter(|row| row.api_path != api_path && is_within(row.api_path, api_path));
    nearest.into_iter().chain(inside).collect()
}

fn is_within(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Only the control plane's own logs need it to restart.
fn changes_control_plane_components(before: &Json, after: &Json) -> bool {
    let of_control_plane = |config: &Json| {
        let mut names = config.strs_at("componentConfig.enableComponents");
        names.retain(|name| !["SYSTEM_COMPONENTS", "WORKLOADS"].contains(name));
        names.sort_unstable();
        names.join(" ")
    };
    of_control_plane(before) != of_control_plane(after)
}

fn adds_evicting_taint(before: &Json, after: &Json) -> bool {
    let is_held = |taint: &Json| {
        let is_same = |held: &Json| {
            ["key", "value", "effect"].iter().all(|part| held.str_at(part) == taint.str_at(part))
        };
        before.list_at("").iter().any(is_same)
    };
    after.list_at("").iter().any(|taint| taint.str_at("effect") == "NO_EXECUTE" && !is_held(taint))
}
