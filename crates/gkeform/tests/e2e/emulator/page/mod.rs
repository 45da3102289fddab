//! The emulator's page in headless Chromium, which `.ci/run` installs.

mod browser;

use super::*;
use browser::Browser;
use gkeform_emulator::Command as Control;
use gkeform_testkit::{Emulator, Engine, Options, Provider, Speed, Workspace};
use serde_json::json;
use std::{env, net::TcpListener, path::Path, time::Duration};

const MARKUP: &str = "\"><script>document.title = 'ran'</script><img src=x>";
const SHOP: &str = "/cluster?project=acme-prod&location=europe-west1&name=shop";
/// WebDriver's code for the Enter key.
const ENTER: &str = "\u{e007}";

/// A cluster with a week behind it and an update under way.
fn lived_in() -> Result<Emulator> {
    let start_time = Some("2026-11-04T09:00:00Z".parse()?);
    let emulator =
        Emulator::start(Options { speed: Speed::Stepped, start_time, ..Options::default() })?;
    let send = |verb, path: &str, body| assert_eq!(emulator.call(verb, path, body).status, 200);
    let compute = "/compute/v1/projects/acme-prod";
    let network = json!({"name": "vpc", "autoCreateSubnetworks": false});
    send("POST", &format!("{compute}/global/networks"), network);
    let subnetwork = json!({
        "name": "europe", "network": "projects/acme-prod/global/networks/vpc", "ipCidrRange": "10.0.0.0/27",
    });
    send("POST", &format!("{compute}/regions/europe-west1/subnetworks"), subnetwork);
    let clusters = "/v1/projects/acme-prod/locations/europe-west1/clusters";
    let first = json!({"startTime": "2026-01-03T02:00:00Z", "endTime": "2026-01-03T10:00:00Z"});
    let freeze = json!({"startTime": "2026-11-25T00:00:00Z", "endTime": "2026-12-02T00:00:00Z"});
    let pin = json!({
        "startTime": "2026-11-18T00:00:00Z", "endTime": "2026-11-24T00:00:00Z",
        "maintenanceExclusionOptions": {"scope": "NO_MINOR_UPGRADES"},
    });
    let window = json!({
        "recurringWindow": {"window": first, "recurrence": "FREQ=WEEKLY;BYDAY=SA,SU"},
        "maintenanceExclusions": {"black-friday": freeze, "load-test": pin},
    });
    let cluster = json!({
        "name": "shop",
        "network": "vpc",
        "subnetwork": "europe",
        "initialClusterVersion": "1.34",
        "releaseChannel": {"channel": "REGULAR"},
        "ipAllocationPolicy": {"useIpAliases": true, "clusterIpv4CidrBlock": "10.8.0.0/19"},
        "maintenancePolicy": {"window": window},
        "nodePools": [{"name": "web", "initialNodeCount": 2, "config": {"machineType": "e2-standard-4"}}],
    });
    send("POST", clusters, json!({"cluster": cluster}));
    emulator.control(Control::Advance(Duration::from_secs(3_600)))?;
    let batch = json!({
        "name": "batch",
        "locations": ["europe-west1-b", "europe-west1-c"],
        "autoscaling": {"enabled": true, "maxNodeCount": 8},
        "config": {"machineType": "n2-standard-8", "spot": true},
    });
    send("POST", &format!("{clusters}/shop/nodePools"), json!({"nodePool": batch}));
    emulator.control(Control::FinishOperations)?;
    emulator.control(Control::Autoscale { pool: "shop/batch".into(), nodes: 7 })?;
    emulator.control(Control::Advance(Duration::from_secs(6 * 86_400)))?;
    let tools =
        json!({"name": "tools", "initialNodeCount": 2, "network": "vpc", "subnetwork": "europe"});
    send("POST", clusters, json!({"cluster": tools}));
    emulator.control(Control::FinishOperations)?;
    send("PUT", &format!("{clusters}/shop/nodePools/web"), json!({"machineType": "e2-standard-8"}));
    emulator.control(Control::Advance(Duration::from_secs(300)))?;
    Ok(emulator)
}

#[test]
#[ignore = "needs Chromium"]
fn the_empty_pages_steps_lead_to_a_cluster_that_appears_by_itself() -> Result<()> {
    let browser = Browser::start()?;
    for engine in Engine::BOTH {
        let emulator = Emulator::start(Options::default())?;
        browser.open(&emulator.url())?;
        let file = browser.texts("#start .file")?.concat();
        let commands = browser.texts("#start .command")?.join("\n");
        // A user who has copied a command leaves it selected.
        browser.click("#start .command")?;

        // The workspace starts out aimed elsewhere, so only the page's steps can lead here. Its
        // `init` finds the provider in a mirror.
        let elsewhere = Emulator::start(Options::default())?;
        let mut workspace = Workspace::new(engine, Provider::Official, &elsewhere)?;
        workspace.forget_providers()?;
        for name in ["GOOGLE_PROJECT", "GOOGLE_OAUTH_ACCESS_TOKEN", "TF_INPUT"] {
            workspace.remove_env(name);
        }
        workspace.write("main.tf", &file)?;
        let commands = commands.replace("terraform ", &format!("{engine} "));
        workspace.bash(&format!("{commands} <<< yes"))?.succeed()?;

        browser.wait_for("#clusters tbody tr", "RUNNING")?;
        assert_eq!(browser.texts("#clusters .name")?, ["first"]);
        assert_eq!(elsewhere.journal().request_count(), 0);
    }
    Ok(())
}

/// Set `GKEFORM_SCREENSHOT` to a path to get the picture that the docs show.
#[test]
#[ignore = "needs Chromium"]
fn a_search_leads_to_a_clusters_own_page() -> Result<()> {
    let (emulator, browser) = (lived_in()?, Browser::start()?);
    browser.open(&emulator.url())?;
    browser.type_into("input", &format!("shop{ENTER}"))?;
    browser.wait_for("#matches", "finds 1 cluster.")?;
    browser.click("#clusters a")?;
    browser.wait_for("h1", "shop")?;

    let batch = browser.texts("#pools tr:last-child .zone")?;
    assert_eq!(batch, ["europe-west1-b 4", "europe-west1-c 3"]);
    // The subnetwork holds 28 nodes, and has 13 of this cluster and 6 of the other.
    assert_eq!(browser.texts("#addresses .number")?, ["67.86%", "40.63%"]);
    assert_eq!(browser.texts(".hours.open")?, ["02:00–10:00"; 4]);
    assert_eq!(
        browser.texts(".hours small")?,
        ["patches only", "patches only", "frozen", "frozen"]
    );
    assert_eq!(browser.texts("#operations .badge")?[..2], ["Running", "Done"]);
    if let Ok(path) = env::var("GKEFORM_SCREENSHOT") {
        browser.screenshot(Path::new(&path))?;
    }
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn it_refreshes_and_keeps_the_typed_text_and_the_scroll() -> Result<()> {
    let (emulator, browser) = (lived_in()?, Browser::start()?);
    browser.resize(390, 600)?;
    browser.open(&format!("{}{SHOP}", emulator.url()))?;
    browser.type_into("input", "half a na")?;
    browser.evaluate("scrollTo(0, 200)")?;
    emulator.control(Control::FinishOperations)?;
    browser.wait_for("#pools", "e2-standard-8")?;
    let kept = browser.evaluate("[document.activeElement.value, scrollY]")?;
    assert_eq!(kept, json!(["half a na", 200]));
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn it_says_when_the_emulator_is_gone_and_catches_up_when_it_is_back() -> Result<()> {
    let (emulator, browser) = (lived_in()?, Browser::start()?);
    let address = emulator.address();
    browser.open(&emulator.url())?;
    drop(emulator);
    browser.wait_for("#offline:not([hidden])", "does not answer")?;
    let _emulator = Emulator::serve(TcpListener::bind(address)?, Options::default())?;
    browser.wait_for("h1", "There are no clusters yet")?;
    assert_eq!(browser.texts("#offline:not([hidden])")?, [""; 0]);
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn every_view_fits_a_phone_and_its_bars_are_true() -> Result<()> {
    let (emulator, browser) = (lived_in()?, Browser::start()?);
    let patch = json!({"description": "x".repeat(200), "statusMessage": "y".repeat(200)});
    emulator.control(Control::Edit { target: "shop".into(), patch })?;
    let cluster = json!({"name": "w".repeat(40), "initialNodeCount": 1});
    assert_eq!(emulator.call("POST", CLUSTERS, json!({"cluster": cluster})).status, 200);

    let cut_off = "[...document.querySelectorAll('body *')]
        .filter(it => it.getBoundingClientRect().right > innerWidth || it.scrollWidth > it.clientWidth + 1)
        .map(it => it.outerHTML.slice(0, 100))";
    let drawn = "[...document.querySelectorAll('#addresses .track')].map(track => Math.round(
        100 * (track.lastChild.offsetLeft + track.lastChild.offsetWidth) / track.offsetWidth))";
    for width in [390, 768, 1024] {
        browser.resize(width, 800)?;
        for path in ["/", "/operations", "/start", SHOP] {
            browser.open(&format!("{}{path}", emulator.url()))?;
            assert_eq!(browser.evaluate(cut_off)?, json!([]), "{path} at {width} px");
        }
        assert_eq!(browser.evaluate(drawn)?, json!([68, 41]), "at {width} px");
    }
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn users_text_stays_text() -> Result<()> {
    let (emulator, browser) = (lived_in()?, Browser::start()?);
    browser.open(&format!("{}{SHOP}", emulator.url()))?;
    let patch = json!({"description": MARKUP});
    emulator.control(Control::Edit { target: "shop".into(), patch })?;
    browser.wait_for("#description", MARKUP)?;

    // The emulator takes any project to exist, whatever its name.
    let project = "\"><img src=x>&name=a#";
    let link = format!("projects/{project}/locations/us-central1/clusters/odd");
    let clusters = vec![json!({"selfLink": link, "name": "odd"})];
    let loaded = Emulator::start(Options { clusters, ..Options::default() })?;
    browser.open(&loaded.url())?;
    browser.type_into("input", &format!("{project}{ENTER}"))?;
    browser.wait_for("#matches", &format!("“{project}” finds 1 cluster."))?;
    assert_eq!(browser.evaluate("document.querySelector('input').value")?, project);
    browser.click("#clusters a")?;
    browser.wait_for("dd", project)?;
    assert_eq!(browser.evaluate("document.images.length")?, 0);
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn another_site_can_link_to_it_and_cannot_drive_it() -> Result<()> {
    let (emulator, folder) = (Emulator::start(Options::default())?, tempfile::tempdir()?);
    let (url, body) = (emulator.url(), json!({"cluster": {"name": "c", "initialNodeCount": 1}}));
    let page = format!(
        "<a href='{url}'>The emulator</a><p></p>\
         <script>fetch('{url}{CLUSTERS}', {{method: 'POST', mode: 'no-cors', body: '{body}'}})\
         .then(() => document.querySelector('p').append('answered'))</script>"
    );
    let file = folder.path().join("page.html");
    std::fs::write(&file, page)?;
    let browser = Browser::start()?;
    browser.open(&format!("file://{}", file.display()))?;
    browser.wait_for("p", "answered")?;
    assert!(emulator.clusters().is_empty());
    browser.click("a")?;
    browser.wait_for("h1", "There are no clusters yet")
}
