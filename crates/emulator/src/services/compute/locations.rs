//! Zones and regions.

use crate::{ids, links::compute_link};
use gkeform_model::{is_zone, region_of};
use gkeform_rules::locations;
use serde_json::{Value, json};

fn describe(project: &str, kind: &str, name: &str) -> Value {
    json!({
        "kind": format!("compute#{kind}"),
        "id": (ids::hash(name) % 9_000 + 1_000).to_string(),
        "name": name,
        "description": name,
        "status": "UP",
        "selfLink": compute_link(&format!("projects/{project}/{kind}s/{name}")),
    })
}

pub fn zone(project: &str, name: &str) -> Option<Value> {
    let mut zone =
        (is_zone(name) && locations::is_known(name)).then(|| describe(project, "zone", name))?;
    zone["region"] =
        compute_link(&format!("projects/{project}/regions/{}", region_of(name))).into();
    Some(zone)
}

pub fn region(project: &str, name: &str) -> Option<Value> {
    let link = |zone| compute_link(&format!("projects/{project}/zones/{zone}"));
    let mut region = describe(project, "region", name);
    region["zones"] = locations::zones(name)?.into_iter().map(link).collect();
    Some(region)
}

pub fn zones(project: &str) -> impl Iterator<Item = Value> {
    locations::regions()
        .filter_map(locations::zones)
        .flatten()
        .filter_map(|name| zone(project, &name))
}

pub fn regions(project: &str) -> impl Iterator<Item = Value> {
    locations::regions().filter_map(|name| region(project, name))
}
