//! What surrounds every view: the header with its clock, tabs and search box.

use super::{
    link::{SEARCH, View},
    words,
};
use crate::{options::Speed, state::World};
use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

const SCRIPT: &str = include_str!("refresh.js");

/// The page runs that one script, talks only to the emulator, and cannot be framed.
pub static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'sha256-{}'; connect-src 'self'; img-src data:; \
         style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
        BASE64_STANDARD.encode(Sha256::digest(SCRIPT))
    )
});

/// The script renews the elements that are marked `data-live`. The search box is in none of them,
/// so it keeps what the user is typing.
pub fn render(world: &World, view: &View, content: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title(view)) }
                // Without an icon a browser asks for one, and the journal would count that request.
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
                script type="module" { (PreEscaped(SCRIPT)) }
            }
            body {
                header {
                    a.brand href="/" { "gkeform emulator" }
                    p #clock.quiet data-live { (clock(world)) }
                    (tabs(world, view))
                    (search_box(view))
                }
                p #offline.message data-live role="alert" hidden {
                    "The emulator does not answer, so this page may be out of date. "
                    "It will catch up when the emulator is back."
                }
                main #content data-live { (content) }
            }
        }
    };
    page.into_string()
}

fn title(view: &View) -> String {
    match view {
        View::Clusters { .. } => "gkeform emulator".into(),
        View::Operations { .. } => "Operations · gkeform emulator".into(),
        View::Cluster(name) => format!("{} · gkeform emulator", name.cluster),
        View::Start => "Get started · gkeform emulator".into(),
    }
}

fn clock(world: &World) -> Markup {
    html! {
        "The emulator’s time is " (words::time(world.now)) " UTC. "
        @match world.clock.speed() {
            Speed::Instant => "Operations finish at once.",
            Speed::Stepped => "The clock stands still until you advance it.",
            Speed::Factor(factor) => { "The clock runs at " (factor) " times real speed." }
            Speed::Fixed(length) => { "Each operation takes " (length.as_secs_f64()) " s." }
        }
    }
}

fn tabs(world: &World, view: &View) -> Markup {
    let search = view.search();
    let operations = world.operations.since(0).count();
    let tabs = [
        (View::Clusters { search: search.into() }, "Clusters", Some(world.clusters.len())),
        (View::Operations { search: search.into() }, "Operations", Some(operations)),
        (View::Start, "Get started", None),
    ];
    html! {
        nav #tabs data-live aria-label="Views" {
            @for (tab, label, count) in tabs {
                a href=(tab.url()) aria-current=[(tab == *view).then_some("page")] {
                    (label) @if let Some(count) = count { " " span.count { (words::number(count)) } }
                }
            }
        }
    }
}

fn search_box(view: &View) -> Markup {
    let (action, label) = match view {
        View::Operations { .. } => (view.path(), "Find operations by cluster, pool or type"),
        _ => ("/", "Find a cluster by name, project or location"),
    };
    html! {
        form role="search" action=(action) {
            input type="search" name=(SEARCH) value=(view.search()) placeholder=(label) aria-label=(label);
        }
    }
}
