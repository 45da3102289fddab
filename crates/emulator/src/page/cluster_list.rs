//! The list of clusters, whole or as a search finds them.

use super::{
    addresses, badge, cluster,
    link::{self, Link},
    operations,
    paging::Page,
    search::{Fit, Search},
    words,
};
use crate::{
    address_use::AddressUse,
    state::{Cluster, World},
};
use gkeform_model::json::JsonPath;
use maud::{Markup, html};

pub fn render(world: &World, link: &Link) -> Markup {
    let text = link.view.search();
    let search = Search::new(text);
    let mut found = Vec::new();
    for cluster in world.clusters.values() {
        if let Some(fit) = search.fit(&cluster.name, &[]) {
            found.push((fit, cluster));
        }
    }
    // The sort is stable, so clusters that fit equally well stay in order of project and location.
    found.sort_by_key(|(fit, _)| *fit);
    let exact = found.partition_point(|(fit, _)| *fit == Fit::ExactName);
    let page = Page::of(&found, link);
    let address_use = AddressUse::of(world);
    html! {
        section {
            div.heading {
                h1 { "Clusters" }
                @if !text.is_empty() { p #matches { (matches(text, found.len(), exact)) } }
                (page.links())
            }
            @if !found.is_empty() {
                table #clusters {
                    thead { tr {
                        th { "Name" } th { "Status" } th { "Project" } th { "Location" }
                        th { "Kind" } th { "Version" } th.number { "Nodes" } th { "Fullest address range" }
                    } }
                    tbody { @for (_, cluster) in page.items { (row(world, cluster, &address_use)) } }
                }
                (page.links())
            }
        }
        @if text.is_empty() { (operations::latest(world)) }
    }
}

fn matches(text: &str, found: usize, exact: usize) -> Markup {
    html! {
        "The search for “" (text) "” finds "
        @if found == 0 { "no cluster." } @else { (words::count(found, "cluster")) "." }
        @if exact == 1 && found > 1 { " The first has exactly that name." }
        @if exact > 1 && found > exact { " The first " (words::number(exact)) " have exactly that name." }
        " " a href="/" { "Show all" }
    }
}

fn row<'a>(world: &World, cluster: &'a Cluster, address_use: &AddressUse<'a>) -> Markup {
    let name = &cluster.name;
    let ranges = address_use.ranges_of(cluster);
    let fullest = ranges.iter().filter_map(|range| range.total.share).max_by(f64::total_cmp);
    // A cluster stays `RUNNING` when a pool is in `ERROR` or `RUNNING_WITH_ERROR`.
    let broken =
        cluster.pools.iter().filter(|pool| pool.body.str_at("status").ends_with("ERROR")).count();
    html! {
        tr {
            td.name { a href=(link::to_cluster(name)) { (name.cluster) } }
            td {
                (badge::status(world.status(cluster, None)))
                @if broken > 0 { small.bad { (words::count(broken, "pool")) " in error" } }
            }
            td data-label="Project" { (name.project) }
            td data-label="Location" { (name.location) }
            td data-label="Kind" { (cluster::kind(cluster)) }
            td data-label="Version" { (cluster.body.str_at("currentMasterVersion")) }
            td.number data-label="Nodes" { (words::number(cluster.nodes())) }
            td data-label="Fullest address range" {
                @if let Some(share) = fullest { (addresses::meter(share, share)) } @else { "Unknown" }
            }
        }
    }
}
