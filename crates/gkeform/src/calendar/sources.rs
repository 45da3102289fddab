//! Finds clusters and their maintenance policies in plans, states and gcloud's output.

use crate::{input, problem::problem, review};
use anyhow::{Result, ensure};
use gkeform_gke::{Kind, from_state::maintenance_policy};
use gkeform_model::json::JsonPath;
use gkeform_value::{
    Value,
    plan::{Plan, ShownState},
    state::State,
};
use serde_json::Value as Json;
use std::{fmt, path::Path};

/// Which cluster a policy belongs to.
pub struct Identity {
    pub name: String,
    pub location: String,
    /// The resource's address, if it came from an engine.
    pub address: Option<String>,
}

impl Identity {
    /// For a cluster as the API describes it.
    fn of_description(cluster: &Json) -> Self {
        // Very old descriptions have only `zone`.
        let location = cluster.at("location").as_str().unwrap_or(cluster.str_at("zone"));
        Self { name: cluster.str_at("name").into(), location: location.into(), address: None }
    }

    fn of_resource(address: String, attributes: &Value) -> Self {
        let text = |name| attributes.get(name).as_str().unwrap_or_default().to_owned();
        Self { name: text("name"), location: text("location"), address: Some(address) }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.name.clone();
        if !self.location.is_empty() {
            text += &format!(" in {}", self.location);
        }
        if let Some(address) = &self.address {
            text += &format!(" ({address})");
        }
        f.write_str(&printable(text.trim()))
    }
}

/// Users' text without the characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Each cluster in `file`, with its `maintenancePolicy`.
pub fn read(file: &Path) -> Result<Vec<(Identity, Json)>> {
    let bytes = input::read_bytes(file, input::SIZE_LIMIT)?;
    if review::is_archive(&bytes) {
        return with_policies(planned_clusters(review::parse_plan(&bytes, file)?.plan)?);
    }
    clusters(&input::parse_documents(&input::decode(&bytes, file)?, file)?)
}

fn clusters(documents: &[Json]) -> Result<Vec<(Identity, Json)>> {
    let mut found = Vec::new();
    for document in documents {
        if let Some(list) = document.as_array().or(document.at("clusters").as_array()) {
            found.extend(clusters(list)?);
        } else if document.has("terraform_version") || document.has("resources") {
            found.extend(with_policies(cluster_resources(document)?)?);
        } else if document.has("name")
            && ["maintenancePolicy", "currentMasterVersion"].iter().any(|field| document.has(field))
        {
            found.push((
                Identity::of_description(document),
                document.at("maintenancePolicy").clone(),
            ));
        }
    }
    Ok(found)
}

fn with_policies(resources: Vec<(String, Value)>) -> Result<Vec<(Identity, Json)>> {
    let mut found = Vec::new();
    for (address, attributes) in resources {
        let cluster = Identity::of_resource(address, &attributes);
        let block = attributes.get("maintenance_policy").first();
        ensure!(
            !has_unknown_part(block),
            problem(
                format!("the maintenance policy of {cluster} is not known until apply"),
                "run this on the state after the apply"
            )
        );
        found.push((cluster, maintenance_policy(&attributes)));
    }
    Ok(found)
}

/// The address and the attributes of each cluster in a state, or that a plan would leave.
fn cluster_resources(document: &Json) -> Result<Vec<(String, Value)>> {
    let mut found = Vec::new();
    if document.has("resources") {
        for instance in State::from_json(document)?.instances() {
            if instance.type_name == Kind::Cluster.type_name() {
                found.push((instance.address.clone(), instance.attributes.value()?));
            }
        }
    } else if document.has("resource_changes") || document.has("planned_values") {
        found = planned_clusters(Plan::from_json(document)?)?;
    } else {
        for instance in ShownState::from_json(document)?.instances {
            if instance.type_name == Kind::Cluster.type_name() {
                found.push((instance.address, instance.attributes.value()?));
            }
        }
    }
    Ok(found)
}

fn planned_clusters(plan: Plan) -> Result<Vec<(String, Value)>> {
    let mut found = Vec::new();
    for change in plan.resource_changes {
        if change.type_name == Kind::Cluster.type_name() {
            let after = change.after()?;
            if !after.is_null() {
                found.push((change.address, after));
            }
        }
    }
    Ok(found)
}

/// Whether any part of a policy that the calendar reads is unknown.
fn has_unknown_part(value: &Value) -> bool {
    let is_read = |name: &str| !matches!(name, "duration" | "disruption_budget");
    value.is_unknown()
        || value.items().iter().any(has_unknown_part)
        || value.entries().iter().any(|(name, part)| is_read(name) && has_unknown_part(part))
}
