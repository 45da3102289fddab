//! An operation as the API shows it.

use crate::{
    edit::JsonEdit,
    ids, links,
    state::{Operation, OperationKind},
};
use gkeform_model::{ApiVersion, is_zone, json::JsonPath};
use jiff::Timestamp;
use serde_json::{Value, json};

/// From about this day, a pool's operation begins as `PENDING`, and a create configures in
/// fewer steps.
const START_OF_2026: Timestamp = Timestamp::constant(1_767_225_600, 0);
/// From about this day, a create deploys in fewer steps.
const LATE_JULY_2026: Timestamp = Timestamp::constant(1_785_024_000, 0);

impl Operation {
    /// The answer to the request that began it.
    pub fn first_view(&self, version: ApiVersion) -> Value {
        let record = &self.record;
        let (location, project) = (&record.cluster.location, &record.cluster.project);
        let parent =
            links::location_link(version, &ids::project_number(project).to_string(), location);
        let pool = record.pool.as_ref().map(|pool| format!("/nodePools/{pool}"));
        json!({
            "name": record.name,
            "operationType": record.operation_type,
            "status": if pool.is_some() && record.start >= START_OF_2026 { "PENDING" } else { "RUNNING" },
            "zone": location,
            "selfLink": format!("{parent}/operations/{}", record.name),
            "targetLink": format!("{parent}/clusters/{}{}", record.cluster.cluster, pool.unwrap_or_default()),
            "startTime": record.start,
        })
    }

    pub fn view(&self, version: ApiVersion, now: Timestamp) -> Value {
        let mut view = self.first_view(version);
        view.put("progress.metrics", self.metrics(now));
        if !self.record.done {
            view.set_at("status", if self.was_cancelled() { "ABORTING" } else { "RUNNING" });
            return view;
        }
        view.set_at("status", "DONE");
        view.set_at("endTime", self.record.end.to_string());
        // gcloud and the official provider read only `statusMessage`; newer clients read `error`.
        if let Some(error) = &self.failure {
            view.set_at("error", json!({"code": error.code, "message": error.message}));
            view.set_at("statusMessage", error.message.as_str());
            view.set_at("detail", error.message.as_str());
            view.set_at("clusterConditions", json!([error.condition()]));
        }
        view
    }

    /// Each stage's name, its steps, and the steps that a finished create shows.
    fn create_stages(&self) -> [(&'static str, u64, u64); 3] {
        let start = self.record.start;
        let (zonal, regional) = if start >= START_OF_2026 { (8, 9) } else { (9, 13) };
        let configuring = if is_zone(&self.record.cluster.location) { zonal } else { regional };
        let deploying = if start >= LATE_JULY_2026 { 10 } else { 12 };
        [
            ("CLUSTER_CONFIGURING", configuring, configuring),
            ("CLUSTER_DEPLOYING", deploying, deploying),
            ("CLUSTER_HEALTHCHECKING", 2, 1),
        ]
    }

    fn metrics(&self, now: Timestamp) -> Vec<Value> {
        let metric = |name: &str, value: u64| json!({"name": name, "intValue": value.to_string()});
        let share = self.share_done(now) * if self.failure.is_some() { 0.5 } else { 1.0 };
        let nodes = self.record.nodes_recreated();
        match self.kind {
            OperationKind::CreateCluster => {
                let mut metrics = Vec::new();
                for (index, (name, total, reached)) in self.create_stages().into_iter().enumerate()
                {
                    // Each of the three stages takes a third of the time.
                    let stage_share = (share * 3.0 - index as f64).clamp(0.0, 1.0);
                    metrics.push(metric(name, (reached as f64 * stage_share) as u64));
                    metrics.push(metric(&format!("{name}_TOTAL"), total));
                }
                metrics
            }
            OperationKind::UpgradeNodes if nodes > 0 => {
                let done = (nodes as f64 * share) as u64;
                vec![
                    metric("NODES_TOTAL", nodes),
                    metric("NODES_FAILED", 0),
                    metric("NODES_COMPLETE", done),
                    metric("NODES_DONE", done),
                    metric("NODE_PDB_DELAY_SECONDS", 0),
                ]
            }
            OperationKind::UpgradeNodes | OperationKind::UpdateCluster
                if self.record.pool.is_some() =>
            {
                vec![metric("NODES_TOTAL", 0)]
            }
            _ => Vec::new(),
        }
    }
}
