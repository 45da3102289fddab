//! `gkeform run` beside the plain engine, in the same folder and with the same official provider.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, median_of},
    fleet::{LARGE, SMALL, Server},
    timing::{APPLY, DESTROY, EMPTY_PLAN, seconds},
};
use anyhow::Result;
use gkeform_testkit::{Engine, HttpBackend, Provider, Run, Workspace};

const SURROUNDINGS: &str = r#"
    provider "google" { poll_interval = "10ms" }
    resource "google_compute_network" "this" {
      name                    = "bench"
      auto_create_subnetworks = false
    }
    resource "google_compute_subnetwork" "this" {
      name          = "bench"
      region        = "us-central1"
      network       = google_compute_network.this.id
      ip_cidr_range = "10.0.0.0/20"
    }
    resource "google_service_account" "this" {
      for_each   = toset(["bench-nodes", "bench-workloads"])
      account_id = each.key
    }
"#;

const RULES: &str = r#"
    provider "google" { poll_interval = "10ms" }
    resource "google_compute_firewall" "this" {
      count         = 500
      name          = "rule-${count.index}"
      network       = "default"
      source_ranges = ["192.0.2.0/24"]
      allow { protocol = "tcp" }
    }
"#;

pub fn all(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for &engine in &bench.engines {
        let mut add = |work: &str, values, times: Option<f64>| {
            let target = times.map_or(Target::None, Target::Times);
            let (table, unit) = (Table::Run, Unit::Seconds);
            figures.push(Figure { table, work: work.into(), engine, unit, values, target });
        };
        let few = bench.runs.div_ceil(3);

        let server = Server::start(&[])?;
        let small = applied(&server, engine, &(SMALL.configuration() + SURROUNDINGS))?;
        let stack = format!("a network, 2 service accounts, {SMALL}");
        add(&format!("Validate, {stack}"), both(&small, &["validate"], bench.runs)?, Some(3.0));
        add(&format!("No-change plan, {stack}"), both(&small, EMPTY_PLAN, bench.runs)?, Some(2.5));
        let saving = ["plan", "-detailed-exitcode", "-out=saved"];
        add("The same plan, saved to a file", both(&small, &saving, bench.runs)?, None);
        let backend = HttpBackend::start()?;
        small.write("backend.tf", &backend.block())?;
        small.run(&["init", "-force-copy"])?.success()?;
        add("The same plan, with remote state", both(&small, EMPTY_PLAN, bench.runs)?, None);

        let server = Server::start(&[])?;
        let configuration = LARGE.configuration_with_direct_references() + SURROUNDINGS;
        let fleet = applied(&server, engine, &configuration)?;
        let work = format!("No-change plan with direct references, {LARGE}");
        add(&work, both(&fleet, EMPTY_PLAN, few)?, Some(2.0));
        let under_run = seconds(fleet.gkeform_run(DESTROY)?)?;
        fleet.gkeform_run(APPLY)?.succeed()?;
        add(
            "Destroy of those clusters and pools",
            [under_run, seconds(fleet.command(DESTROY)?)?],
            None,
        );

        let server = Server::start(&[])?;
        let rules = applied(&server, engine, RULES)?;
        let work = "No-change plan, 500 firewall rules and no cluster";
        add(work, both(&rules, EMPTY_PLAN, few)?, Some(1.0));
    }
    Ok(figures)
}

fn applied(server: &Server, engine: Engine, configuration: &str) -> Result<Workspace> {
    let workspace = server.workspace(engine, Provider::Official, configuration)?;
    workspace.init()?;
    workspace.gkeform_run(APPLY)?.arg("-parallelism=100").succeed()?;
    // A cluster's state lists its pools only after a refresh.
    workspace.gkeform_run(APPLY)?.arg("-refresh-only").succeed()?;
    Ok(workspace)
}

fn both(workspace: &Workspace, args: &[&str], runs: usize) -> Result<[f64; 2]> {
    median_of(runs, || {
        Ok([seconds(workspace.gkeform_run(args)?)?, seconds(workspace.command(args)?)?])
    })
}
