//! A cluster's node pools, with their nodes in each zone.

use super::{badge, words};
use crate::state::{Cluster, Pool, World};
use gkeform_model::json::JsonPath;
use maud::{Markup, html};

pub fn render(world: &World, cluster: &Cluster) -> Markup {
    html! {
        section #pools {
            h2 { "Node pools" }
            @if cluster.pools.is_empty() {
                p.quiet { "This cluster has no node pools." }
            } @else {
                table {
                    thead { tr {
                        th { "Name" } th { "Status" } th { "Machines" } th { "Version" }
                        th { "Autoscaling" } th.number { "Nodes" } th { "Nodes by zone" }
                    } }
                    tbody { @for pool in &cluster.pools { (rows(pool, world.status(cluster, Some(pool)))) } }
                }
            }
        }
    }
}

fn rows(pool: &Pool, status: &str) -> Markup {
    let messages = badge::messages(&pool.body);
    html! {
        tr {
            td.name { (pool.name()) }
            td { (badge::status(status)) }
            td data-label="Machines" {
                (pool.body.str_at("config.machineType"))
                @if pool.body.is_true("config.spot") { ", Spot" }
                @if pool.body.is_true("config.preemptible") { ", preemptible" }
            }
            td data-label="Version" { (pool.body.str_at("version")) }
            td data-label="Autoscaling" { (limits(pool)) }
            td.number data-label="Nodes" { (words::number(pool.nodes())) }
            td.whole { @for (zone, size) in &pool.sizes { span.zone { (zone) " " b { (size) } } " " } }
        }
        @if !messages.0.is_empty() { tr.note { td.whole colspan="7" { (messages) } } }
    }
}

fn limits(pool: &Pool) -> String {
    let autoscaling = &pool.body["autoscaling"];
    let limit = |field| words::number(autoscaling.int_at(field).unwrap_or(0).max(0));
    if !autoscaling.is_true("enabled") {
        "Off".into()
    } else if autoscaling.int_at("totalMaxNodeCount").unwrap_or(0) > 0 {
        format!("{}–{} in all", limit("totalMinNodeCount"), limit("totalMaxNodeCount"))
    } else {
        format!("{}–{} per zone", limit("minNodeCount"), limit("maxNodeCount"))
    }
}
