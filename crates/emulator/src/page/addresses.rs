//! How full a cluster's address ranges are.

use super::{bar::bar, link, words};
use crate::{
    address_use::{AddressUse, Purpose, RangeUse},
    state::{Cluster, World},
};
use gkeform_model::{ClusterName, last_segment};
use maud::{Markup, html};

/// A range that is fuller than this is drawn in red.
const NEARLY_FULL: f64 = 0.9;
const MAX_NEIGHBOURS_NAMED: usize = 5;

pub fn render(world: &World, cluster: &Cluster) -> Markup {
    let address_use = AddressUse::of(world);
    html! {
        section #addresses {
            h2 { "Address use" }
            @for used in address_use.ranges_of(cluster) { (range(&used, &cluster.name)) }
        }
    }
}

/// A bar that is filled up to `total`. The part beyond `own` is paler.
pub fn meter(own: f64, total: f64) -> Markup {
    html! {
        div.meter.bad[total > NEARLY_FULL] {
            div.track {
                @if own > 0.0 { (bar("own", 0.0, own)) }
                @if total > own { (bar("others", own, total)) }
            }
            span.number { (words::percent(total)) }
        }
    }
}

fn range(used: &RangeUse, cluster: &ClusterName) -> Markup {
    let RangeUse { range, own, total, clusters } = used;
    html! {
        div.range {
            h3 {
                @match range.purpose {
                    Purpose::Nodes => { "Nodes in the subnetwork " code { (last_segment(range.subnetwork)) } }
                    Purpose::Pods if range.name.is_empty() => "Pods in the cluster’s own range",
                    Purpose::Pods => { "Pods in the range " code { (range.name) } }
                }
                " " span.quiet { (range.cidr) }
            }
            @if let Some(share) = total.share { (meter(own.share.unwrap_or(0.0), share)) }
            p.quiet {
                "This cluster has " (words::count(own.nodes, "node")) " here"
                @if clusters.len() > 1 {
                    @if let Some(share) = own.share { " (" (words::percent(share)) ")" }
                    ", and shares the range with " (words::count(total.nodes - own.nodes, "node")) " of "
                    (neighbours(clusters, cluster))
                }
                "."
                @if total.share > Some(1.0) { " These nodes do not fit. The emulator has started them all the same, but GKE would have run out of addresses." }
                @if total.share.is_none() { " The emulator does not know the size of this range, so it cannot say how full it is." }
            }
        }
    }
}

fn neighbours(clusters: &[&ClusterName], own: &ClusterName) -> Markup {
    let others = clusters.iter().filter(|name| **name != own);
    let unnamed = (clusters.len() - 1).saturating_sub(MAX_NEIGHBOURS_NAMED);
    html! {
        @for (index, name) in others.take(MAX_NEIGHBOURS_NAMED).enumerate() {
            @if index > 0 { ", " }
            a href=(link::to_cluster(name)) title=(name) { (name.cluster) }
        }
        @if unnamed > 0 { " and " (words::count(unnamed, "more cluster")) }
    }
}
