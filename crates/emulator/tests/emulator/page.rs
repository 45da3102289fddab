//! What the page says, read over HTTP. The tests that need a browser are with the command's.

use crate::{edge::exchange, *};
use gkeform_emulator::{Fault, FaultKind};
use regex_lite::Regex;

const OWN_PAGE: &str = "/cluster?project=p&location=us-central1&name=c";

fn html(gke: &Gke, target: &str) -> String {
    exchange(gke, &format!("GET {target}"), &[], "")
}

/// The words of a view, with one blank for each run of tags and white space.
fn text(gke: &Gke, target: &str) -> String {
    let html = html(gke, target);
    let (_, main) = html.split_once("</header>").unwrap();
    Regex::new(r"(<[^>]*>|\s)+").unwrap().replace_all(main, " ").into()
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in {text:?}");
}

/// The project and name of each cluster in the list, in order.
fn listed(gke: &Gke, target: &str) -> Vec<String> {
    let html = html(gke, target);
    let list = html.split("Latest operations").next().unwrap();
    let link = Regex::new(r#"project=([\w-]+)&amp;location=[\w-]+&amp;name=([\w-]+)""#).unwrap();
    link.captures_iter(list).map(|found| format!("{}/{}", &found[1], &found[2])).collect()
}

/// Four projects of 15 clusters. The last one made in each is called `prod`.
fn fleet() -> Gke {
    let gke = Gke::stepped(json!({}));
    gke.call("DELETE", CLUSTER, Value::Null).ok();
    for project in ["acme-prod", "data-prod", "dev", "test"] {
        let path = format!("/v1/projects/{project}/locations/us-central1-a/clusters");
        let names = (0..13).map(|number| format!("app-{number}"));
        for name in names.chain(["preprod".into(), "prod".into()]) {
            gke.call("POST", &path, json!({"cluster": {"name": name, "initialNodeCount": 1}})).ok();
        }
    }
    gke.run(Command::FinishOperations);
    gke
}

#[test]
fn a_search_puts_exact_names_first_and_pages_through_all_matches() {
    let gke = fleet();
    let (first, second) = (listed(&gke, "/?cluster=prod"), listed(&gke, "/?cluster=prod&page=2"));
    let best = ["acme-prod/prod", "data-prod/prod", "dev/prod", "test/prod", "acme-prod/preprod"];
    assert_eq!(first[..5], best);
    assert_eq!((first.len(), second.len()), (25, 9));
    assert!(second.iter().all(|name| !first.contains(name)));
    let page = text(&gke, "/?cluster=prod&page=2");
    assert_says(&page, "finds 34 clusters. The first 4 have exactly that name.");
    assert_says(&page, "26–34 of 34");

    assert_eq!(listed(&gke, "/?cluster=prod&page=18446744073709551615"), second);
    for page in ["0", "-1", "x", ""] {
        assert_eq!(listed(&gke, &format!("/?cluster=prod&page={page}")), first);
    }
    assert_says(&text(&gke, "/?cluster=nothing"), "finds no cluster.");
}

#[test]
fn operations_are_counted_and_say_where_and_when_they_ran() {
    let gke = fleet();
    let page = text(&gke, "/operations");
    assert_says(&page, "1–25 of 62");
    assert_says(
        &page,
        "prod test · us-central1-a Done CREATE_CLUSTER 1 node booted 2 Nov 2026, 12:06",
    );
    assert_says(&text(&gke, "/operations?page=3"), "51–62 of 62");
    assert_says(&text(&gke, "/operations?cluster=delete"), "finds 1 operation.");

    assert!(html(&gke, OWN_PAGE).starts_with("HTTP/1.1 404"));
    let deleted = text(&gke, OWN_PAGE);
    assert_says(&deleted, "It may have been deleted.");
    assert_says(&deleted, "DELETE_CLUSTER 3 nodes deleted");
    assert_eq!(deleted.matches("CREATE_CLUSTER").count(), 1);
}

#[test]
fn an_operation_claims_only_what_it_has_done() {
    let gke = Gke::stepped(json!({"initialNodeCount": 2}));
    let operation = gke.call("PUT", POOL, json!({"machineType": "e2-standard-8"})).ok();
    gke.advance(680);
    let planned = "config.machineType; 6 nodes to be recreated";
    let page = text(&gke, "/operations");
    assert_says(&page, &format!("Running UPGRADE_NODES {planned}"));
    assert_says(&page, "11 min 20 s so far 11 min to go");
    assert_eq!(gke.last_operation().summary(), format!("{planned}; running"));

    let operation = format!("{PARENT}/operations/{}", operation.str_at("name"));
    gke.invoke(&operation, "cancel", json!({})).ok();
    let reached = "config.machineType; 3 nodes recreated";
    assert_says(&text(&gke, "/operations"), &format!("Cancelling UPGRADE_NODES {reached}"));
    gke.run(Command::FinishOperations);
    let page = text(&gke, "/operations");
    assert_says(&page, &format!("Cancelled UPGRADE_NODES {reached} 2 Nov 2026, 12:06 11 min 50 s"));
    assert_eq!(gke.last_operation().summary(), format!("{reached}; cancelled"));
}

#[test]
fn an_instant_operation_says_how_long_gke_would_take() {
    assert_says(&text(&Gke::with(json!({})), "/operations"), "0 s about 6 min 10 s on GKE");
}

#[test]
fn a_failure_is_shown_on_its_pool_and_its_operation_once_it_has_happened() {
    let gke = Gke::stepped(json!({}));
    gke.run(Command::Fault(Fault::new(FaultKind::StockOut)));
    gke.add_pool(json!({"name": "gpu", "initialNodeCount": 1})).ok();
    assert!(!html(&gke, OWN_PAGE).contains(r#"<p class="message">"#));
    gke.run(Command::FinishOperations);
    let (page, error) = (text(&gke, OWN_PAGE), gke.last_operation().error.unwrap());
    let error = error.replace('"', "&quot;");
    let (pools, operations) = page.split_once("Address use").unwrap();
    assert_says(pools, "gpu ERROR");
    assert_says(&text(&gke, "/"), "c RUNNING 1 pool in error");
    assert_eq!(pools.matches(&error).count(), 1, "{pools}");
    assert_says(operations, &format!("Failed CREATE_NODE_POOL {error}"));
}

#[test]
fn the_calendar_gives_hours_and_what_each_exclusion_leaves_of_them() {
    let exclusion = |start: &str, end: &str, scope: &str| {
        json!({
            "startTime": format!("2026-11-{start}:00:00Z"), "endTime": format!("2026-11-{end}:00:00Z"),
            "maintenanceExclusionOptions": {"scope": scope},
        })
    };
    let window = json!({
        "dailyMaintenanceWindow": {"startTime": "22:00"},
        "maintenanceExclusions": {
            "sale": exclusion("05T12", "06T01", "NO_UPGRADES"),
            "pin": exclusion("10T00", "11T00", "NO_MINOR_UPGRADES"),
            "calm": exclusion("20T00", "21T00", "NO_MINOR_OR_NODE_UPGRADES"),
        },
    });
    let channel = json!({"channel": "REGULAR"});
    let gke =
        Gke::stepped(json!({"releaseChannel": channel, "maintenancePolicy": {"window": window}}));
    let page = text(&gke, OWN_PAGE).replace("– ", "–");
    for expected in [
        "5 Nov 00:00–02:00 22:00–24:00 frozen 6 Nov 00:00–01:00 frozen 01:00–02:00 22:00–24:00 7 Nov",
        "10 Nov 00:00–02:00 patches only 22:00–24:00 patches only 11 Nov",
        "20 Nov 00:00–02:00 control plane patches",
        "sale NO_UPGRADES From 5 Nov 2026, 12:00 until 6 Nov 2026, 01:00, GKE upgrades nothing.",
    ] {
        assert_says(&page, expected);
    }
}

#[test]
fn the_steps_name_the_address_in_use_and_nothing_that_a_shell_would_run() {
    let gke = Gke::new();
    let own = gke.address().to_string();
    for (host, expected) in [
        ("localhost:9000", "localhost:9000"),
        ("[::1]:9000", "'[::1]:9000'"),
        ("emulator", &own),
        ("$(id).localhost:9000", &own),
        ("a;b@localhost:9000", &own),
    ] {
        let page = exchange(&gke, "GET /", &[&format!("Host: {host}")], "");
        assert_says(&page, &format!("gkeform emulator env --at {expected})"));
    }
}

#[test]
fn a_link_from_another_site_opens_the_page_and_nothing_else() {
    let gke = Gke::with(json!({}));
    let status = |line: &str, mode: &str, destination: &str, more: &str| {
        let (mode, destination) =
            (format!("Sec-Fetch-Mode: {mode}"), format!("Sec-Fetch-Dest: {destination}"));
        let headers = ["Sec-Fetch-Site: cross-site", &mode, &destination, more];
        exchange(&gke, line, &headers, "")[9..12].to_owned()
    };
    let plain = "Accept: text/html";
    for path in ["/", "/operations", "/start", OWN_PAGE] {
        let line = format!("GET {path}");
        assert_eq!(status(&line, "navigate", "document", plain), "200");
        assert_eq!(status(&line, "navigate", "document", "Host: example.com"), "403");
        assert_eq!(status(&line, "navigate", "iframe", plain), "403");
        assert_eq!(status(&line, "no-cors", "script", plain), "403");
        assert_eq!(status(&line, "cors", "empty", "Origin: https://example.com"), "403");
        assert_says(&html(&gke, path), "frame-ancestors 'none'");
    }
    let read = format!("GET {CLUSTER}");
    for line in [&read, "GET /emulator/journal", "POST /emulator/control", "POST /"] {
        assert_eq!(status(line, "navigate", "document", plain), "403", "{line}");
    }
}

#[test]
fn what_any_reader_has_seen_finish_is_still_finished_after_a_restart() {
    let readers: [fn(&Gke) -> bool; 5] = [
        |gke| text(gke, "/operations").contains("Done"),
        |gke| html(gke, "/emulator/journal").contains(r#""done":true"#),
        |gke| gke.cluster()["status"] == "RUNNING",
        |gke| gke.clusters()[0]["status"] == "RUNNING",
        |gke| gke.last_operation().done,
    ];
    for sees_it_finished in readers {
        let folder = tempfile::tempdir().unwrap();
        let start = |speed| {
            Gke::start(Options { data: Some(folder.path().into()), speed, ..Options::default() })
        };
        let gke = start(Speed::Factor(3_600.0));
        gke.create(json!({})).ok();
        while !sees_it_finished(&gke) {
            std::thread::yield_now();
        }
        drop(gke);
        assert!(start(Speed::Stepped).last_operation().done);
    }
}

#[test]
fn a_restart_does_not_turn_back_a_time_that_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let start = |speed| {
        Gke::start(Options { data: Some(folder.path().into()), speed, ..Options::default() })
    };
    let gke = start(Speed::Factor(100_000.0));
    let later = gke.journal().now + Duration::from_secs(3_600);
    while gke.journal().now < later {
        std::thread::yield_now();
    }
    drop(gke);
    assert!(start(Speed::Stepped).journal().now >= later);
}
