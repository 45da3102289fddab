//! The whole page, and its search.

use super::{cluster, timeline};
use crate::state::World;
use maud::{DOCTYPE, PreEscaped, html};

/// The page runs no script and fetches nothing.
pub const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";

const MAX_CLUSTERS: usize = 20;

/// Shows the clusters whose full name holds `search`.
pub fn render(world: &World, search: &str) -> String {
    let search = search.trim();
    let wanted = |name: &gkeform_model::ClusterName| {
        name.to_string().to_lowercase().contains(&search.to_lowercase())
    };
    let clusters: Vec<_> =
        world.clusters.values().filter(|cluster| wanted(&cluster.name)).collect();
    let operations = world.operations.since(0).rev().map(|operation| &operation.record);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "gkeform emulator" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { "gkeform emulator" }
                    p { (world.now.strftime("%a %-d %b %Y, %H:%M UTC")) " · speed " (String::from(world.clock.speed())) }
                    form { input type="search" name="cluster" value=(search) placeholder="Find a cluster" aria-label="Find a cluster"; }
                }
                main {
                    @if world.clusters.is_empty() {
                        p { "No clusters yet. Apply a configuration against this address, then reload." }
                    } @else if clusters.len() > MAX_CLUSTERS || !search.is_empty() {
                        p { "Showing " (clusters.len().min(MAX_CLUSTERS)) " of " (world.clusters.len()) " clusters." }
                    }
                    @for found in clusters.iter().take(MAX_CLUSTERS) { (cluster::render(world, found)) }
                    (timeline::render(operations.filter(|record| wanted(&record.cluster))))
                }
            }
        }
    };
    page.into_string()
}
