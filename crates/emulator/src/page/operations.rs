//! Lists of operations, with the newest first.

use super::{
    link::{self, Link, View},
    paging::Page,
    search::Search,
    words,
};
use crate::state::{Operation, World};
use gkeform_model::ClusterName;
use jiff::Timestamp;
use maud::{Markup, html};

/// How many operations are shown under the list of clusters.
const LATEST: usize = 5;

pub fn of_all_clusters(world: &World, link: &Link) -> Markup {
    let text = link.view.search();
    let search = Search::new(text);
    let is_found = |operation: &&Operation| {
        let record = &operation.record;
        let pool = record.pool.as_deref().unwrap_or_default();
        let mut more = vec![pool, &record.operation_type, status(operation).1];
        // Every id holds the word "operation" and many digits, so only a whole one counts.
        more.extend((text.trim() == record.name).then_some(record.name.as_str()));
        search.fit(&record.cluster, &more).is_some()
    };
    let found: Vec<_> = newest_first(world).filter(is_found).collect();
    let heading = html! {
        h1 { "Operations" }
        @if !text.is_empty() {
            p #matches {
                "The search for “" (text) "” finds " (words::count(found.len(), "operation")) ". "
                a href=(link.view.path()) { "Show all" }
            }
        } @else if found.is_empty() {
            p.quiet { "No operation has run yet. Each change to a cluster or a node pool will be listed here." }
        }
    };
    paged(heading, &found, link, world.now)
}

pub fn of_cluster(world: &World, name: &ClusterName, link: &Link) -> Markup {
    let own: Vec<_> = newest_first(world).filter(|it| it.record.cluster == *name).collect();
    let heading = html! {
        h2 { "Operations" }
        @if own.is_empty() { p.quiet { "No operation has run on this cluster." } }
    };
    paged(heading, &own, link, world.now)
}

pub fn latest(world: &World) -> Markup {
    let latest: Vec<_> = newest_first(world).take(LATEST).collect();
    html! {
        @if !latest.is_empty() {
            section {
                div.heading {
                    h2 { "Latest operations" }
                    a href=(View::Operations { search: String::new() }.url()) { "Show all" }
                }
                (table(&latest, world.now))
            }
        }
    }
}

fn newest_first(world: &World) -> impl Iterator<Item = &Operation> {
    world.operations.since(0).rev()
}

fn paged(heading: Markup, operations: &[&Operation], link: &Link, now: Timestamp) -> Markup {
    let page = Page::of(operations, link);
    html! {
        section {
            div.heading { (heading) (page.links()) }
            @if !operations.is_empty() { (table(page.items, now)) (page.links()) }
        }
    }
}

fn table(operations: &[&Operation], now: Timestamp) -> Markup {
    html! {
        table #operations {
            thead { tr {
                th { "Cluster and pool" } th { "Status" } th { "Operation" } th { "Started, in UTC" } th { "Duration" }
            } }
            tbody { @for operation in operations { (row(operation, now)) } }
        }
    }
}

fn row(operation: &Operation, now: Timestamp) -> Markup {
    let record = &operation.record;
    let (class, label) = status(operation);
    let is_cancelled = operation.was_cancelled();
    // From the moment of a cancellation, the counts are those of the nodes that were reached.
    let effects = record.effects(record.done || is_cancelled);
    html! {
        tr {
            td.name {
                a href=(link::to_cluster(&record.cluster)) { (record.target()) }
                small { (record.cluster.project) " · " span.place { (record.cluster.location) } }
            }
            td { span.badge.(class) { (label) } }
            td.whole.what {
                span title=(record.name) { (record.operation_type) }
                @if record.method.is_none() { ", begun by GKE" }
                small { (effects.join("; ")) }
                @if let Some(error) = &record.error { @if !is_cancelled { p.message { (error) } } }
            }
            td.time data-label="Started, in UTC" { (words::time(record.start)) }
            td.time data-label="Duration" { (duration(operation, now)) }
        }
    }
}

/// The style and the text of an operation's badge.
fn status(operation: &Operation) -> (&'static str, &'static str) {
    let record = &operation.record;
    match (record.done, operation.was_cancelled()) {
        (false, false) => ("busy", "Running"),
        (false, true) => ("busy", "Cancelling"),
        (true, true) => ("quiet", "Cancelled"),
        (true, false) if record.error.is_some() => ("bad", "Failed"),
        (true, false) => ("good", "Done"),
    }
}

/// The time on the emulator's clock, and the model's time for GKE where the speed makes it differ.
fn duration(operation: &Operation, now: Timestamp) -> Markup {
    let record = &operation.record;
    let seconds_until =
        |time: Timestamp| time.duration_since(record.start).unsigned_abs().as_secs();
    let length = seconds_until(record.end);
    html! {
        @if record.done {
            (words::duration(length))
            @if record.error.is_none() && length < record.modelled_seconds {
                small { "about " (words::duration(record.modelled_seconds)) " on GKE" }
            }
        } @else {
            @let passed = seconds_until(now);
            (words::duration(passed)) " so far"
            small { (words::duration(length.saturating_sub(passed))) " to go" }
        }
    }
}
