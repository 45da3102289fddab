//! What the provider's own processes use during a plan.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, medians},
    fleet::{Fleet, LARGE, Server, Size, pair},
    timing::EMPTY_PLAN,
};
use anyhow::Result;
use gkeform::providers::Package;
use gkeform_testkit::{Engine, Provider, tools};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};
use serde::{Deserialize, Serialize};
use std::{
    env, fs, io::Write, os::unix::fs::PermissionsExt, path::PathBuf, process::Command,
    time::Instant,
};

/// The arguments of the wrapper that stands in a program's place.
#[derive(clap::Args)]
pub struct MeterArgs {
    program: PathBuf,
    log: PathBuf,
    #[arg(last = true)]
    arguments: Vec<String>,
}

/// What one process has used.
#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// Its peak memory.
    pub mebibytes: f64,
}

/// Runs the program, then adds a line with its [`Usage`] to the log.
pub fn meter(args: &MeterArgs) -> Result<()> {
    let start = Instant::now();
    Command::new(&args.program).args(&args.arguments).status()?;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let per_mebibyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    let line = serde_json::to_string(&Usage {
        seconds: start.elapsed().as_secs_f64(),
        cpu_seconds: (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
        mebibytes: usage.max_rss() as f64 / f64::from(per_mebibyte),
    })? + "\n";
    Ok(fs::File::options().create(true).append(true).open(&args.log)?.write_all(line.as_bytes())?)
}

const MEASURES: [(&str, Unit); 3] =
    [("CPU time", Unit::Seconds), ("Peak memory", Unit::Mebibytes), ("API requests", Unit::Count)];

/// The [`MEASURES`] of one no-change plan.
fn plan(fleet: &Fleet, server: &Server, engine: Engine, provider: Provider) -> Result<[f64; 3]> {
    let workspace = fleet.workspace(server, engine, provider)?;
    let package = match provider {
        Provider::Ours => Package::ours()[0].clone(),
        Provider::Official | Provider::OldOfficial(_) => {
            Package::new(engine.source("hashicorp/google"), tools::OFFICIAL_VERSION)
        }
    };
    let place = package.binary_in(&workspace.dir().join(".terraform/providers"));
    let log = workspace.dir().join("usage.log");
    let script = format!(
        "#!/bin/sh\nexec {:?} meter {:?} {log:?}\n",
        env::current_exe()?,
        fs::read_link(&place)?
    );
    fs::remove_file(&place)?;
    fs::write(&place, script)?;
    fs::set_permissions(&place, fs::Permissions::from_mode(0o755))?;

    let before = server.journal()?.request_count();
    workspace.run(EMPTY_PLAN)?.success()?;
    let mut found = [0.0, 0.0, (server.journal()?.request_count() - before) as f64];
    for line in fs::read_to_string(log)?.lines() {
        let usage: Usage = serde_json::from_str(line)?;
        found[0] += usage.cpu_seconds;
        found[1] = usage.mebibytes.max(found[1]);
    }
    Ok(found)
}

fn figures(
    table: Table,
    work: &str,
    engine: Engine,
    samples: &[[[f64; 3]; 2]],
    targets: [Target; 3],
) -> [Figure; 3] {
    [0, 1, 2].map(|index| {
        let (name, unit) = MEASURES[index];
        let values = medians(&Vec::from_iter(samples.iter().map(|pair| pair.map(|it| it[index]))));
        Figure {
            table,
            work: format!("{name}, {work}"),
            engine,
            unit,
            values,
            target: targets[index],
        }
    })
}

pub fn provider_cost(bench: &Bench) -> Result<Vec<Figure>> {
    let fleet = bench.fleets.get(LARGE)?;
    let server = fleet.serve(&[])?;
    let mut all = Vec::new();
    for &engine in &bench.engines {
        let samples = [pair(|provider| plan(&fleet, &server, engine, provider))?];
        let targets = [Target::Times(30.0), Target::Times(10.0), Target::None];
        all.extend(figures(Table::Cost, &LARGE.to_string(), engine, &samples, targets));
    }
    Ok(all)
}

/// Our provider at two sizes, one ten times the other.
pub fn scale(bench: &Bench) -> Result<Vec<Figure>> {
    let engine = bench.one_engine();
    let measure = |size| {
        let fleet = Fleet::replicate(size)?;
        plan(&fleet, &fleet.serve(&[])?, engine, Provider::Ours)
    };
    let mut all = Vec::new();
    for (clusters, pools) in [(200, 1000), (1, 600)] {
        let (size, tenth) =
            (Size { clusters, pools }, Size { clusters: clusters.div_ceil(10), pools: pools / 10 });
        let linear = Target::GrowsAtMost(10.0);
        let targets = [linear, linear, Target::GrowsAtMost((clusters / tenth.clusters) as f64)];
        let samples = [[measure(size)?, measure(tenth)?]];
        all.extend(figures(Table::Growth, &size.to_string(), engine, &samples, targets));
    }
    Ok(all)
}
