//! What gkeform takes for granted about GKE and no recording shows, and the verdict on each.

use super::report::{Assumption, Verdict};
use serde_json::{Value as Json, json};
use std::time::Duration;

/// An assumption that is yet to be judged.
#[derive(Clone, Copy)]
pub struct Claim {
    pub id: &'static str,
    /// What it says, as one sentence.
    pub text: &'static str,
}

pub const ZERO_NODE_POOL: Claim = Claim {
    id: "zero_node_pool",
    text: "A cluster can start with one pool of no nodes, and boots none.",
};
pub const WEEKLY_WINDOW: Claim = Claim {
    id: "weekly_window",
    text: "GKE accepts a maintenance window of only four hours a week.",
};
pub const STALE_LABELS: Claim = Claim {
    id: "stale_labels",
    text: "Labels with a stale fingerprint are refused, in a way that the provider retries.",
};
pub const STALE_MAINTENANCE: Claim = Claim {
    id: "stale_maintenance",
    text: "A maintenance policy with a stale version is refused.",
};
pub const POOL_NAME: Claim =
    Claim { id: "pool_name", text: "A pool's name cannot have capitals or underscores." };
pub const EMPTY_PLANS: Claim = Claim {
    id: "empty_plans",
    text: "GKE keeps each value, and the plan after an apply is empty.",
};

/// One change to the trial's pool.
pub struct Change {
    /// That the plan is right about whether nodes are recreated.
    pub nodes: Claim,
    /// That GKE takes all of it in one request, if the provider merges it into one.
    pub merged: Option<Claim>,
    /// A merge patch of the pool's arguments.
    pub patch: Json,
}

/// The changes, in order. Those that add a node come last, so that only one is ever recreated.
pub fn changes() -> Vec<Change> {
    let change = |id, text, patch| Change { nodes: Claim { id, text }, merged: None, patch };
    let of_nodes = |id, text, patch| change(id, text, json!({"node_config": patch}));
    let taint = |value| json!([{"key": "trial", "value": value, "effect": "PREFER_NO_SCHEDULE"}]);
    vec![
        of_nodes(
            "nodes_labels",
            "A plan predicts whether new labels recreate nodes.",
            json!({"labels": {"trial": "first"}}),
        ),
        of_nodes(
            "nodes_taints",
            "A plan predicts whether new taints recreate nodes.",
            json!({"taint": taint("first")}),
        ),
        // A tag of the user's own could bring the nodes under one of their firewall rules.
        of_nodes(
            "nodes_tags",
            "A plan predicts whether new network tags recreate nodes.",
            json!({"tags": ["gkeform-verify"]}),
        ),
        Change {
            merged: Some(Claim {
                id: "merged_in_place",
                text: "Labels, taints and tags change in one request.",
            }),
            ..of_nodes(
                "nodes_merged_in_place",
                "A plan predicts whether that merged request recreates nodes.",
                json!({
                    "labels": {"trial": "second"},
                    "taint": taint("second"),
                    "tags": ["gkeform-verify-second"],
                }),
            )
        },
        of_nodes(
            "nodes_resource_labels",
            "A plan predicts whether new resource labels recreate nodes.",
            json!({"resource_labels": {"trial": "first"}}),
        ),
        of_nodes(
            "nodes_disk_size",
            "A plan predicts whether a larger disk recreates nodes.",
            json!({"disk_size_gb": 35}),
        ),
        Change {
            merged: Some(Claim {
                id: "merged_recreating",
                text: "A disk, a kubelet setting and labels change in one request.",
            }),
            ..of_nodes(
                "nodes_merged_recreating",
                "A plan predicts whether that merged request recreates nodes.",
                json!({
                    "disk_size_gb": 40,
                    "kubelet_config": {"pod_pids_limit": 4096},
                    "labels": {"trial": "third"},
                }),
            )
        },
        change(
            "nodes_upgrade_settings",
            "A plan predicts whether new upgrade settings recreate nodes.",
            json!({"upgrade_settings": {"max_surge": 2, "max_unavailable": 0}}),
        ),
        change(
            "nodes_resize",
            "A plan predicts whether a resize recreates nodes.",
            json!({"node_count": 2}),
        ),
        change(
            "nodes_autoscaling",
            "A plan predicts whether switching autoscaling on recreates nodes.",
            json!({"node_count": null, "autoscaling": {"min_node_count": 2, "max_node_count": 2}}),
        ),
    ]
}

/// A verdict, and what it rests on.
pub type Judgement = (Verdict, String);

/// Every assumption, in the order in which a trial comes to it.
pub struct Assumptions(Vec<Assumption>);

impl Assumptions {
    pub fn untried() -> Self {
        let mut claims =
            vec![ZERO_NODE_POOL, WEEKLY_WINDOW, STALE_LABELS, STALE_MAINTENANCE, POOL_NAME];
        for change in changes() {
            claims.extend(change.merged);
            claims.push(change.nodes);
        }
        claims.push(EMPTY_PLANS);
        let untried = |Claim { id, text }| Assumption {
            id,
            claim: text,
            verdict: Verdict::CouldNotTell,
            note: String::new(),
            seconds: None,
        };
        Self(claims.into_iter().map(untried).collect())
    }

    pub fn judge(&mut self, claim: Claim, (verdict, note): Judgement, took: Option<Duration>) {
        if let Some(assumption) = self.0.iter_mut().find(|assumption| assumption.id == claim.id) {
            let seconds = took.map(|took| took.as_secs());
            *assumption = Assumption { verdict, note, seconds, ..*assumption };
        }
    }

    pub fn into_results(self) -> Vec<Assumption> {
        self.0
    }
}
