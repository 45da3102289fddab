//! No rule refuses a recorded request that GKE accepted, nor a cluster or pool that GKE returned.

use anyhow::{Result, ensure};
use gkeform_model::{ClusterName, PoolName, json::JsonPath};
use gkeform_rules::{Finding, Input, Severity, check_cluster, check_pool};
use serde_json::Value;
use std::{collections::BTreeSet, fs, path::Path};

/// What the recorders wrote in place of real values, and valid values to put back.
const STAND_INS: &[(&str, &str)] = &[
    ("${projectId}", "project"),
    ("${projectNumber}", "123456"),
    ("${uniqueId}", "abc123"),
    ("${networkID}", "network"),
    ("${subnetworkID}", "subnet"),
    ("{normalized}", "normalized"),
    ("{hash}", "hash"),
    ("PROJECT_ID", "project"),
    ("CLUSTER_NAME", "cluster"),
    ("SERVICE_ACCOUNT", "nodes@project.iam.gserviceaccount.com"),
];

#[derive(Default)]
struct Tally {
    requests: usize,
    replies: usize,
    errors: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

impl Tally {
    fn add(&mut self, file: &str, findings: Vec<Finding>) {
        for found in findings {
            let line = format!(
                "{file}: {} at {}: {}",
                found.rule.id,
                found.path,
                found.message(str::to_owned)
            );
            let lines = if found.severity() == Severity::Error {
                &mut self.errors
            } else {
                &mut self.warnings
            };
            lines.insert(line);
        }
    }

    /// A reply is checked as if all of it were new, or every finding would be dropped as unchanged.
    fn recording(&mut self, file: &str, recording: &Value) -> Result<()> {
        let now = format!("{}T00:00:00Z", &recording.str_at("commit_date")[..10]).parse()?;
        let input = |location, wanted| Input { location, wanted, held: None, now };
        let mut cluster = recording.get("cluster");
        if let Some(described) = cluster {
            self.replies += 1;
            self.add(file, check_cluster(input(described.str_at("location"), described)));
        }
        for exchange in
            recording.list_at("exchanges").iter().filter(|exchange| exchange["status"] == 200)
        {
            let mut url = exchange.str_at("url").split('/');
            let location = url
                .find(|segment| matches!(*segment, "locations" | "zones"))
                .and(url.next())
                .unwrap_or_default();
            let (request, reply) = (exchange.at("request"), exchange.at("response"));
            if let Some(wanted) = request.get("cluster") {
                self.requests += 1;
                self.add(file, check_cluster(input(location, wanted)));
            } else if let Some(wanted) = request.get("nodePool") {
                self.requests += 1;
                self.add(file, check_pool(input(location, wanted), cluster));
            } else if ClusterName::parse(reply.str_at("selfLink")).is_some() {
                self.replies += 1;
                self.add(file, check_cluster(input(location, reply)));
                self.add(file, check_cluster(Input { held: cluster, ..input(location, reply) }));
                cluster = Some(reply);
            } else if PoolName::parse(reply.str_at("selfLink")).is_some() {
                self.replies += 1;
                self.add(file, check_pool(input(location, reply), cluster));
            }
        }
        Ok(())
    }
}

pub fn run(shared: &Path, _: &[String]) -> Result<()> {
    let mut tally = Tally::default();
    for folder in ["gke-api/recordings", "gke-api/recordings/describe"] {
        for entry in fs::read_dir(shared.join(folder))? {
            let entry = entry?;
            if entry.path().is_file() {
                let mut text = fs::read_to_string(entry.path())?;
                for (mark, value) in STAND_INS {
                    text = text.replace(mark, value);
                }
                tally.recording(
                    &entry.file_name().to_string_lossy(),
                    &serde_json::from_str(&text)?,
                )?;
            }
        }
    }
    let Tally { requests, replies, errors, warnings } = tally;
    warnings.iter().for_each(|line| println!("warning: {line}"));
    errors.iter().for_each(|line| println!("error: {line}"));
    println!(
        "{requests} create requests and {replies} replies: {} errors, {} warnings",
        errors.len(),
        warnings.len()
    );
    ensure!(requests > 0 && errors.is_empty(), "the rules must accept all that GKE accepted");
    Ok(())
}
