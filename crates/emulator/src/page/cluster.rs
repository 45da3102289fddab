//! The page of one cluster.

use super::{addresses, badge, calendar, link::Link, operations, pools, words};
use crate::state::{Cluster, World};
use gkeform_model::{ClusterName, is_zone, json::JsonPath};
use maud::{Markup, html};

/// A cluster that has been deleted still has its operations.
pub fn render(world: &World, name: &ClusterName, link: &Link) -> Markup {
    html! {
        @if let Some(cluster) = world.clusters.get(name) {
            (summary(world, cluster))
            (pools::render(world, cluster))
            div.columns {
                (addresses::render(world, cluster))
                (calendar::render(&cluster.body["maintenancePolicy"], world.now))
            }
        } @else {
            section {
                h1 { (name.cluster) }
                p {
                    "The emulator has no cluster " code { (name) } ". It may have been deleted. "
                    a href="/" { "Show all clusters" }
                }
            }
        }
        (operations::of_cluster(world, name, link))
    }
}

pub fn kind(cluster: &Cluster) -> &'static str {
    if cluster.is_autopilot() {
        "Autopilot"
    } else if is_zone(&cluster.name.location) {
        "Standard, zonal"
    } else {
        "Standard, regional"
    }
}

fn summary(world: &World, cluster: &Cluster) -> Markup {
    let (body, name) = (&cluster.body, &cluster.name);
    let facts = [
        ("Project", name.project.as_str()),
        ("Location", &name.location),
        ("Kind", kind(cluster)),
        ("Control plane version", body.str_at("currentMasterVersion")),
        ("Release channel", body.at("releaseChannel.channel").as_str().unwrap_or("None")),
        ("Nodes", &words::number(cluster.nodes())),
    ];
    html! {
        section {
            div.heading { h1 { (name.cluster) } (badge::status(world.status(cluster, None))) }
            @if let Some(description) = body["description"].as_str() { p #description { (description) } }
            (badge::messages(body))
            dl { @for (label, value) in facts { div { dt { (label) } dd { (value) } } } }
        }
    }
}
