//! One cluster: its pools by zone, and its address ranges.

use super::{bar::bar, calendar};
use crate::{
    gke::Utilisation,
    state::{Cluster, Lookup, Pool, World},
};
use gkeform_model::{is_zone, json::JsonPath};
use gkeform_rules::capacity;
use maud::{Markup, html};
use std::collections::{BTreeMap, BTreeSet};

pub fn render(world: &World, cluster: &Cluster) -> Markup {
    let (body, name) = (&cluster.body, &cluster.name);
    let facts: [&str; 6] = [
        &name.project,
        &name.location,
        if is_zone(&name.location) { "zonal" } else { "regional" },
        if cluster.is_autopilot() { "Autopilot" } else { "Standard" },
        body.str_at("currentMasterVersion"),
        body.at("releaseChannel.channel").as_str().unwrap_or("no channel"),
    ];
    html! {
        section.cluster {
            h2 { (name.cluster) (badge(world.status(cluster, None))) }
            p.quiet { (facts.join(" · ")) }
            @for text in ["description", "statusMessage"].iter().filter_map(|field| body[field].as_str()) { p { (text) } }
            div.columns {
                div { h3 { "Nodes by zone" } (pools(world, cluster)) h3 { "Address use" } (addresses(world, cluster)) }
                div { h3 { "Maintenance, in UTC" } (calendar::render(&body["maintenancePolicy"], world.now)) }
            }
        }
    }
}

fn badge(status: &str) -> Markup {
    let class = match status {
        "RUNNING" => "good",
        "PROVISIONING" | "RECONCILING" | "STOPPING" => "busy",
        _ => "bad",
    };
    html! { span.badge.(class) { (status) } }
}

fn pools(world: &World, cluster: &Cluster) -> Markup {
    let zones: BTreeSet<&String> =
        cluster.pools.iter().flat_map(|pool| pool.sizes.keys()).collect();
    html! {
        table.pools {
            tr {
                th { "Pool" } th { "Machines" } th { "Version" }
                @for zone in &zones { th.number title=(zone) { (zone.rsplit('-').next().unwrap_or_default()) } }
                th { "Autoscaling" } th {}
            }
            @for pool in &cluster.pools {
                tr {
                    td { b { (pool.name()) } }
                    td { (pool.body.str_at("config.machineType")) @if pool.body.is_true("config.spot") { ", spot" } }
                    td { (pool.body.str_at("version")) }
                    @for zone in &zones { td.number { @if let Some(size) = pool.sizes.get(*zone) { (size) } @else { "–" } } }
                    td { (limits(pool)) }
                    td { (badge(world.status(cluster, Some(pool)))) }
                }
            }
        }
    }
}

fn limits(pool: &Pool) -> String {
    let autoscaling = &pool.body["autoscaling"];
    let limit = |field| autoscaling.int_at(field).unwrap_or(0);
    if !autoscaling.is_true("enabled") {
        return "off".into();
    }
    match limit("totalMaxNodeCount") {
        0 => format!("{}–{} per zone", limit("minNodeCount"), limit("maxNodeCount")),
        most => format!("{}–{most} in all", limit("totalMinNodeCount")),
    }
}

fn addresses(world: &World, cluster: &Cluster) -> Markup {
    let utilisation = Utilisation::of(cluster);
    let pod_ranges =
        cluster.pools.iter().map(|pool| pool.body.str_at("networkConfig.podIpv4CidrBlock"));
    let pod_ranges = pod_ranges
        .chain([cluster.body.str_at("clusterIpv4Cidr")])
        .filter(|range| !range.is_empty());
    let mut rows: BTreeMap<_, _> = pod_ranges
        .map(|range| (("Pods", range), utilisation.share(range).unwrap_or(0.0)))
        .collect();
    if let Lookup::Seen(subnetwork) =
        world.resources.lookup(cluster.body.str_at("networkConfig.subnetwork"))
    {
        let range = subnetwork.str_at("ipCidrRange");
        let room = capacity::prefix_of(range).map_or(0, capacity::nodes_in_subnet);
        rows.insert(("Nodes", range), cluster.nodes() as f64 / room.max(1) as f64);
    }
    html! {
        table.addresses {
            @for ((user, range), share) in rows {
                tr {
                    td { (user) } td { (range) }
                    td.wide { div.track { (bar(if share > 0.9 { "bad" } else { "used" }, 0.0, share)) } }
                    td.number { (format!("{:.1}%", share * 100.0)) }
                }
            }
        }
    }
}
