//! How long whole commands take, with real lock files.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, median_of, medians},
    fleet::{LARGE, SMALL, Server, Size, pair},
};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider, Run, Workspace, import_blocks};
use std::{process::Command, time::Instant};

/// Fails if the plan is not empty, so that no other work is ever timed under that name.
pub const EMPTY_PLAN: &[&str] = &["plan", "-detailed-exitcode"];
pub const APPLY: &[&str] = &["apply", "-auto-approve"];
pub const DESTROY: &[&str] = &["destroy", "-auto-approve"];

pub fn seconds(mut command: Command) -> Result<f64> {
    let start = Instant::now();
    command.succeed()?;
    Ok(start.elapsed().as_secs_f64())
}

/// One run of `args` in each workspace.
fn sample([ours, official]: &[Workspace; 2], args: &[&str]) -> Result<[f64; 2]> {
    Ok([seconds(ours.command(args)?)?, seconds(official.command(args)?)?])
}

fn time(work: String, engine: Engine, values: [f64; 2], target: Target) -> Figure {
    Figure { table: Table::Time, work, engine, unit: Unit::Seconds, values, target }
}

/// Runs `init`, and starts each provider once so that no timed run reads it from disk.
fn initialised(workspace: Workspace) -> Result<Workspace> {
    workspace.init()?;
    workspace.run(&["validate"])?.success()?;
    Ok(workspace)
}

/// Times commands on a fleet. Each is its name, its arguments and its target.
fn on_fleet(
    bench: &Bench,
    size: Size,
    runs: usize,
    emulator_flags: &[&str],
    commands: &[(&str, &[&str], Target)],
) -> Result<Vec<Figure>> {
    let fleet = bench.fleets.get(size)?;
    let server = fleet.serve(emulator_flags)?;
    let mut figures = Vec::new();
    for &engine in &bench.engines {
        let both = pair(|provider| initialised(fleet.workspace(&server, engine, provider)?))?;
        for (name, args, target) in commands {
            let values = median_of(runs, || sample(&both, args))?;
            figures.push(time(format!("{name}, {size}"), engine, values, *target));
        }
    }
    Ok(figures)
}

pub fn small(bench: &Bench) -> Result<Vec<Figure>> {
    let validate = ("Validate", &["validate"][..], Target::Times(5.0));
    on_fleet(
        bench,
        SMALL,
        bench.runs,
        &[],
        &[validate, ("No-change plan", EMPTY_PLAN, Target::Times(4.5))],
    )
}

pub fn large(bench: &Bench) -> Result<Vec<Figure>> {
    let runs = bench.runs.div_ceil(3);
    let plan = ("No-change plan", EMPTY_PLAN, Target::Times(1.7));
    let mut figures = on_fleet(bench, LARGE, runs, &[], &[plan])?;
    let plan = ("No-change plan when each request takes 150 ms", EMPTY_PLAN, Target::Times(2.3));
    figures.extend(on_fleet(bench, LARGE, runs, &["--latency", "150ms"], &[plan])?);

    let fleet = bench.fleets.get(LARGE)?;
    let server = fleet.serve(&[])?;
    let direct = LARGE.configuration_with_direct_references();
    for &engine in &bench.engines {
        let both = pair(|provider| {
            let workspace = fleet.workspace(&server, engine, provider)?;
            workspace.configure(&direct)?;
            initialised(workspace)
        })?;
        let work = format!("No-change plan with direct references, {LARGE}");
        let values = median_of(runs, || sample(&both, EMPTY_PLAN))?;
        figures.push(time(work, engine, values, Target::Times(1.7)));
    }

    Ok(figures)
}

/// The official provider stays loaded for a network, and `provider = gke` is on the rest.
pub fn mixed(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for &engine in &bench.engines {
        let server = Server::start(&[])?;
        let both = pair(|provider| {
            let mut configuration = SMALL.configuration();
            if provider == Provider::Ours {
                configuration = configuration.replace("\"this\" {", "\"this\" {\nprovider = gke");
            }
            configuration += "resource \"google_compute_network\" \"main\" { name = \"main\" }\n";
            let mut workspace = server.workspace(engine, provider, &configuration)?;
            workspace.switch_to(Provider::Official)?;
            workspace.run(APPLY)?.success()?;
            initialised(workspace)
        })?;
        let work =
            format!("No-change plan, {SMALL}, with the official provider kept for a network");
        figures.push(time(
            work,
            engine,
            median_of(bench.runs, || sample(&both, EMPTY_PLAN))?,
            Target::None,
        ));
    }
    Ok(figures)
}

/// Apply, import and destroy, when operations take no time.
pub fn lifecycle(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let one = &[bench.one_engine()][..];
    for (size, runs, engines) in
        [(SMALL, bench.runs.div_ceil(3), &bench.engines[..]), (LARGE, 1, one)]
    {
        for &engine in engines {
            let server = Server::start(&[])?;
            let both =
                pair(|it| initialised(server.workspace(engine, it, &size.configuration())?))?;
            let mut samples = [const { Vec::new() }; 3];
            for _ in 0..runs {
                samples[0].push(sample(&both, APPLY)?);
                both.iter().try_for_each(forget_and_import)?;
                samples[1].push(sample(&both, APPLY)?);
                both.iter().try_for_each(|workspace| workspace.write("imports.tf", ""))?;
                samples[2].push(sample(&both, DESTROY)?);
            }
            for (name, samples) in ["Apply", "Import", "Destroy"].iter().zip(samples) {
                figures.push(time(
                    format!("{name}, {size}"),
                    engine,
                    medians(&samples),
                    Target::None,
                ));
            }
        }
    }
    Ok(figures)
}

/// Empties the state, and writes an `import` block for all that it held.
fn forget_and_import(workspace: &Workspace) -> Result<()> {
    workspace.write("imports.tf", &import_blocks(&workspace.state()?)?)?;
    Ok(std::fs::remove_file(workspace.dir().join("terraform.tfstate"))?)
}

pub fn slow_operations(bench: &Bench) -> Result<Vec<Figure>> {
    let measure = |&engine: &Engine| {
        let server = Server::start(&["--speed", "2s"])?;
        let both = pair(|it| initialised(server.workspace(engine, it, &SMALL.configuration())?))?;
        let work = format!("Apply when each operation takes 2 s, {SMALL}");
        Ok(time(work, engine, sample(&both, APPLY)?, Target::Times(4.0)))
    };
    bench.engines.iter().map(measure).collect()
}

/// A warm sandbox beside the bare engine with an emulator that is already running.
pub fn sandbox(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for &engine in &bench.engines {
        let server = Server::start(&[])?;
        let workspace = server.workspace(engine, Provider::Ours, "")?;
        workspace.copy_from("examples/regional")?;
        workspace.init()?;
        let both =
            |args| Ok([seconds(workspace.sandbox(args)?)?, seconds(workspace.command(args)?)?]);
        both(APPLY)?;
        let values = median_of(bench.runs, || both(DESTROY).and_then(|_| both(APPLY)))?;
        let work = "Apply of `examples/regional`".into();
        let figure = time(work, engine, values, Target::AddsUnder(0.1));
        figures.push(Figure { table: Table::Sandbox, ..figure });
    }
    Ok(figures)
}
