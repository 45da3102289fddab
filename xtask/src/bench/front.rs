//! What the front costs: in a sandbox's apply, and in a rehearsal.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, median_of},
    fleet::{Fleet, SMALL, Server, Size},
    timing::{APPLY, DESTROY, seconds},
};
use anyhow::{Context, Result, ensure};
use gkeform_testkit::{Engine, Provider, Run, Workspace};
use serde_json::{Value, json};
use std::{fs::File, process::Stdio, thread, time::Duration};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Changes the machine type of one pool, in either provider's fleet.
const CHANGE: [&str; 2] =
    [r#""e2-standard-4""#, r#"count.index == 0 ? "e2-standard-8" : "e2-standard-4""#];

/// The size of each file that pads a large state. There is one for each pool.
const PADDING: usize = 95_000;

pub fn all(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for &engine in &bench.engines {
        figures.extend(with_the_official_provider(bench, engine)?);
    }
    let engine = bench.one_engine();
    let [large, tenth] = [own_usage(engine, 1000)?, own_usage(engine, 100)?];
    for (index, (name, unit)) in
        [("CPU time", Unit::Seconds), ("Peak memory", Unit::Mebibytes)].into_iter().enumerate()
    {
        figures.push(Figure {
            table: Table::RehearsalGrowth,
            work: format!("{name}, 1,000 pools in a state of 100 MB"),
            engine,
            unit,
            values: [large[index], tenth[index]],
            target: Target::GrowsAtMost(12.0),
        });
    }
    Ok(figures)
}

fn with_the_official_provider(bench: &Bench, engine: Engine) -> Result<Vec<Figure>> {
    let server = Server::start(&[])?;
    let network = "resource \"google_compute_network\" \"this\" { name = \"bench\" }\n";
    let configuration = SMALL.configuration() + network;
    let workspace = server.workspace(engine, Provider::Official, &configuration)?;
    workspace.init()?;
    let both = |args| Ok([seconds(workspace.sandbox(args)?)?, seconds(workspace.command(args)?)?]);
    both(APPLY)?;
    let create = median_of(bench.runs.div_ceil(3), || both(DESTROY).and_then(|_| both(APPLY)))?;
    let unchanged = median_of(bench.runs, || both(APPLY))?;

    workspace.write("main.tf", &configuration.replace(CHANGE[0], CHANGE[1]))?;
    let rehearsed = workspace.rehearse(&[])?.succeed()?.stdout;
    ensure!(rehearsed.contains("applies in 1 operation"), "{rehearsed}");
    let rehearsal = median_of(bench.runs, || {
        Ok([seconds(workspace.rehearse(&[])?)?, seconds(workspace.command(&["plan"])?)?])
    })?;
    let figure = |work: &str, values, most| Figure {
        table: Table::Front,
        work: work.into(),
        engine,
        unit: Unit::Seconds,
        values,
        target: Target::GrowsAtMost(most),
    };
    Ok(vec![
        figure("Apply that creates a network, a cluster and 3 pools", create, 1.1),
        figure("Apply that changes nothing", unchanged, 1.1),
        figure("Rehearsal of a new machine type, compared with a plain plan", rehearsal, 4.0),
    ])
}

/// The CPU seconds and the peak mebibytes of a rehearsal's own process, which holds the emulator
/// and the front.
fn own_usage(engine: Engine, pools: usize) -> Result<[f64; 2]> {
    let size = Size { clusters: pools / 10, pools };
    let workspace =
        Fleet::replicate(size)?.workspace(&Server::start(&[])?, engine, Provider::Ours)?;
    pad(&workspace, engine, pools)?;
    workspace.write("main.tf", &size.configuration().replace(CHANGE[0], CHANGE[1]))?;

    let report = workspace.dir().join("report.txt");
    let mut command = workspace.rehearse(&[])?;
    let mut rehearsal = command.stdout(File::create(&report)?).stderr(Stdio::null()).spawn()?;
    let (mut system, pid, mut usage) = (System::new()?, Pid::from_u32(rehearsal.id()), [0.0, 0.0]);
    // The system's totals for an ended process include its children, so this one is watched.
    while rehearsal.try_wait()?.is_none() {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let process = system.process(pid).context("the rehearsal is lost")?;
        usage[0] = process.accumulated_cpu_time() as f64 / 1e3;
        usage[1] = f64::max(usage[1], process.memory() as f64 / f64::from(1 << 20));
        thread::sleep(Duration::from_millis(5));
    }
    let report = std::fs::read_to_string(report)?;
    ensure!(report.contains("applies in 1 operation, and the next plan is empty"), "{report}");
    Ok(usage)
}

/// Adds `count` large files, which a stand-in answers for, to the configuration and the state.
fn pad(workspace: &Workspace, engine: Engine, count: usize) -> Result<()> {
    let content = "padding ".repeat(PADDING / 8);
    workspace.write("padding.txt", &content)?;
    let block = json!({"count": count, "filename": "${count.index}", "content": "${file(\"padding.txt\")}"});
    workspace.write(
        "padding.tf.json",
        &json!({"resource": {"local_file": {"padding": block}}}).to_string(),
    )?;
    let instance = |index: usize| {
        let name = index.to_string();
        let attributes = json!({
            "id": name,
            "filename": name,
            "content": content,
            "file_permission": "0777",
            "directory_permission": "0777",
        });
        json!({"index_key": index, "attributes": attributes})
    };
    let mut state = workspace.state()?;
    state["resources"].as_array_mut().context("the state is empty")?.push(json!({
        "mode": "managed",
        "type": "local_file",
        "name": "padding",
        "provider": format!("provider[\"{}\"]", engine.source("hashicorp/local")),
        "instances": Value::from_iter((0..count).map(instance)),
    }));
    workspace.write("terraform.tfstate", &state.to_string())
}
