//! What a rehearsal found. As JSON this is a public format.

use super::losses::Losses;
use gkeform_emulator::Journal;
use gkeform_gke::{Count, Kind, secrets::is_argument_name};
use gkeform_value::{
    Mode, Path, Segment,
    plan::{Action, Plan},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The fields that hold only words of ours and names of fields, in which no secret is hidden.
pub const OWN_FIELDS: [&str; 4] = ["action", "changed", "forced_by", "type"];

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// Whether the plan, the apply and the plan after it all ran.
    pub succeeded: bool,
    pub changes: Vec<ResourceAction>,
    pub operations: Vec<Operation>,
    /// The pools that lose nodes.
    pub pools: Vec<PoolLoss>,
    /// The operations' times added up. It is the emulator's model, not a measurement.
    pub modelled_seconds: u64,
    pub errors: Vec<String>,
    pub refused_by_gke: Vec<String>,
    pub refused_hosts: Vec<String>,
    /// What the plan after the apply would still change, if it got that far.
    pub next_plan: Option<Vec<String>>,
    pub left_out: Vec<String>,
    /// The resources that are rehearsed without their `import` blocks.
    pub imports_left_out: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ResourceAction {
    /// `create`, `update`, `replace`, `delete` or `forget`.
    pub action: String,
    pub address: String,
    /// Whether it is a cluster or a pool.
    pub is_gke: bool,
    /// The arguments that force a replacement.
    pub forced_by: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Operation {
    #[serde(rename = "type")]
    pub kind: String,
    pub cluster: String,
    pub pool: Option<String>,
    /// Names of API fields, without their values.
    pub changed: Vec<String>,
    pub versions: Option<(String, String)>,
    pub modelled_seconds: u64,
}

/// Where a number is only roughly known, it is the most that it can be, and `ranges` has its bounds.
#[derive(Serialize, Deserialize)]
pub struct PoolLoss {
    pub cluster: String,
    /// Empty for all nodes of a cluster whose pools cannot be listed, as on Autopilot.
    pub pool: String,
    pub recreated: u64,
    /// In a later maintenance window.
    pub recreated_later: u64,
    pub deleted: u64,
    /// By the name of the field above.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ranges: BTreeMap<String, Range>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Range {
    pub least: u64,
    /// `None` if nothing bounds the number.
    pub most: Option<u64>,
}

const LOSS_FIELDS: [&str; 3] = ["recreated", "recreated_later", "deleted"];

impl PoolLoss {
    /// The nodes that are recreated now, recreated later, and deleted.
    pub fn counts(&self) -> [Count; 3] {
        let numbers = [self.recreated, self.recreated_later, self.deleted];
        std::array::from_fn(|index| match self.ranges.get(LOSS_FIELDS[index]) {
            Some(&Range { least, most }) => Count { least, most },
            None => Count::exactly(numbers[index]),
        })
    }
}

impl Report {
    /// Takes the changes from the output of `show -json`.
    pub fn add_plan(&mut self, plan: &Plan) {
        for change in &plan.resource_changes {
            if change.mode != Mode::Managed || change.action() == Action::NoOp {
                continue;
            }
            self.changes.push(ResourceAction {
                action: change.action().verb().into(),
                address: change.address.clone(),
                is_gke: Kind::of(&change.type_name).is_some(),
                forced_by: change.replace_paths().iter().map(without_indexes).collect(),
            });
        }
    }

    pub fn add_journal(&mut self, journal: &Journal) {
        for record in journal.operations.iter().filter(|record| record.method.is_some()) {
            let cluster = record.cluster.to_string();
            self.modelled_seconds += record.modelled_seconds;
            self.refused_by_gke.extend(record.error.clone());
            self.operations.push(Operation {
                kind: record.operation_type.clone(),
                cluster,
                pool: record.pool.clone(),
                changed: record.changed.clone(),
                versions: record.versions.clone(),
                modelled_seconds: record.modelled_seconds,
            });
        }
        // After a success, a refusal was only a wait or a try that the provider had an answer to.
        for refusal in journal.refusals.iter().filter(|_| !self.succeeded) {
            self.refused_by_gke.push(format!("{}: {}", refusal.method, refusal.message));
        }
        self.refused_by_gke.dedup();
        // Each instance of a resource repeats a mistake in it.
        self.errors.dedup();
    }

    pub fn add_losses(&mut self, losses: &Losses) {
        for ((cluster, pool), counts) in &losses.pools {
            // A number that nothing bounds must not read as zero to a program that ignores `ranges`.
            let [recreated, recreated_later, deleted] =
                counts.map(|count| count.most.unwrap_or(count.least.max(1)));
            let mut ranges = BTreeMap::new();
            for (field, count) in LOSS_FIELDS.iter().zip(counts).filter(|(_, it)| !it.is_exact()) {
                ranges.insert(field.to_string(), Range { least: count.least, most: count.most });
            }
            let (cluster, pool) = (cluster.clone(), pool.clone());
            self.pools.push(PoolLoss {
                cluster,
                pool,
                recreated,
                recreated_later,
                deleted,
                ranges,
            });
        }
    }
}

/// The error that one of the engine's JSON messages holds, without its snippet of values.
pub fn error_in(message: &Value) -> Option<String> {
    let diagnostic = &message["diagnostic"];
    let start = &diagnostic["range"]["start"]["line"];
    let file = diagnostic["range"]["filename"].as_str().and_then(|path| path.rsplit('/').next());
    let parts = [
        text(&diagnostic["address"]).to_owned(),
        file.map(|file| format!("{file} line {start}")).unwrap_or_default(),
        text(&diagnostic["summary"]).to_owned(),
        text(&diagnostic["detail"]).to_owned(),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    (diagnostic["severity"] == "error").then(|| parts.join(": "))
}

/// The changes in the messages of `plan -json`.
pub fn planned_changes(messages: &[Value]) -> Vec<String> {
    let changes =
        messages.iter().filter(|it| it["type"] == "planned_change").map(|it| &it["change"]);
    let real = changes.filter(|change| change["action"] != "read");
    real.map(|it| format!("{} {}", text(&it["action"]), text(&it["resource"]["addr"]))).collect()
}

/// `a[0].b` as `a.b`. It ends before a map's key, which is the user's text and may be a secret.
fn without_indexes(path: &Path) -> String {
    let names = path.segments.iter().filter_map(|segment| match segment {
        Segment::Attr(name) | Segment::Key(name) => Some(name.as_str()),
        Segment::Index(_) => None,
    });
    // A plan writes a key just as it does a name, so only the names that we know can be told apart.
    let names = names.enumerate().take_while(|(depth, name)| *depth == 0 || is_argument_name(name));
    names.map(|(_, name)| name).collect::<Vec<_>>().join(".")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_forces_a_replacement_is_named_without_the_key_of_a_map() {
        let path = Path::from("node_config").index(0).attr("metadata").attr("hunter2");
        assert_eq!(without_indexes(&path), "node_config.metadata");
    }
}
