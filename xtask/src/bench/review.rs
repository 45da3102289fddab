//! `gkeform review` beside trivy and checkov, and on very large plans.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, median_of, medians},
    plans::{self, CHANGED, CLUSTER, Copies, Files, NEW, Original, POOLS},
    usage::Usage,
};
use anyhow::{Context, Result, ensure};
use gkeform_testkit::{Run, Workspace, binary, tools};
use std::{
    collections::HashSet,
    env, fs,
    process::{Command, Stdio},
    time::Instant,
};

const POOLS_COMPARED: usize = 100;

/// Ten times the input takes 10 times as long if growth is linear, and 100 times if it is square.
/// The rest allows for noise, and for the processor's caches.
const LINEAR: Target = Target::GrowsAtMost(12.0);

#[derive(Clone, Copy)]
enum Scanner {
    /// It reports on a new cluster, but on none of its pools. It fails to read a cluster that exists.
    TrivyOnJson,
    TrivyOnSavedPlan,
    Checkov,
}

impl Scanner {
    fn name(self) -> &'static str {
        match self {
            Self::TrivyOnJson => "as JSON, compared with trivy",
            Self::TrivyOnSavedPlan => "as a saved plan, compared with trivy",
            Self::Checkov => "as JSON, compared with checkov",
        }
    }

    /// The form of the plan that it gets. The review gets the same.
    fn file(self, plan: Files) -> &'static str {
        if matches!(self, Self::TrivyOnSavedPlan) { plan.saved } else { plan.json }
    }

    /// The scan, with only the scanner for this kind of file, and with all downloads off.
    fn command(self, workspace: &Workspace, plan: Files) -> Result<Command> {
        let file = self.file(plan);
        let kind = match self {
            Self::TrivyOnJson => "terraformplan-json",
            Self::TrivyOnSavedPlan => "terraformplan-snapshot",
            Self::Checkov => {
                let mut checkov = workspace.program(tools::checkov()?);
                checkov.args(["--file", file, "--framework", "terraform_plan"]);
                checkov.args(["--quiet", "--compact", "--soft-fail", "--skip-download"]);
                checkov.env("CKV_SKIP_PACKAGE_UPDATE_CHECK", "true");
                return Ok(checkov);
            }
        };
        let mut trivy = workspace.program(tools::trivy()?);
        trivy.args(["config", file, "--misconfig-scanners", kind, "--format", "json"]);
        trivy.args(["--skip-check-update", "--skip-version-check", "--disable-telemetry"]);
        Ok(trivy)
    }

    /// The time of one scan. A scanner that cannot read a plan may well exit with 0.
    fn seconds(self, workspace: &Workspace, plan: Files) -> Result<f64> {
        let (seconds, report) = timed(self.command(workspace, plan)?)?;
        let has_pools = matches!(self, Self::TrivyOnJson) || pools_in(&report) == POOLS_COMPARED;
        ensure!(
            report.contains(CLUSTER) && has_pools,
            "the scan {} missed resources:\n{report:.2000}",
            self.name()
        );
        Ok(seconds)
    }
}

fn timed(mut command: Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.succeed()?;
    Ok((start.elapsed().as_secs_f64(), output.stdout))
}

/// How many different pools a report names.
fn pools_in(report: &str) -> usize {
    let after_address = report.split(POOLS).skip(1);
    let indexes = after_address.filter_map(|rest| rest.strip_prefix('[')?.split(']').next());
    indexes.collect::<HashSet<_>>().len()
}

/// Fails unless our report has judged every pool, in its cluster.
fn check_report(report: &str, plan: Files, pools: usize) -> Result<()> {
    let is_judged = if plan.json == NEW.json {
        report.starts_with("NO DISRUPTION")
    } else {
        report.matches("nodes recreated").count() == pools
    };
    let is_whole = pools_in(report) == pools && !report.contains("against its cluster");
    ensure!(is_judged && is_whole, "the review missed pools:\n{report:.2000}");
    Ok(())
}

pub fn all(bench: &Bench) -> Result<Vec<Figure>> {
    let mut figures = beside_scanners(bench)?;
    figures.extend(growth(bench)?);
    Ok(figures)
}

fn beside_scanners(bench: &Bench) -> Result<Vec<Figure>> {
    let engine = bench.one_engine();
    let workspace = plans::make(engine, POOLS_COMPARED, 0)?;
    let hosts_of_the_provider = workspace.proxy().refused();
    let mut figures = Vec::new();
    for (pools, plan, scanner) in [
        ("new", NEW, Scanner::TrivyOnJson),
        ("new", NEW, Scanner::TrivyOnSavedPlan),
        ("new", NEW, Scanner::Checkov),
        ("changed", CHANGED, Scanner::TrivyOnSavedPlan),
        ("changed", CHANGED, Scanner::Checkov),
    ] {
        let sample = || {
            let mut review = workspace.program(binary("gkeform")?);
            review.args(["review", scanner.file(plan)]);
            let (seconds, report) = timed(review)?;
            check_report(&report, plan, POOLS_COMPARED)?;
            Ok([seconds, scanner.seconds(&workspace, plan)?])
        };
        let (runs, times) = match scanner {
            Scanner::Checkov => (bench.runs.div_ceil(3), 100.0),
            _ => (bench.runs, 20.0),
        };
        // This run brings both programs in from the disk, and is not counted.
        sample()?;
        figures.push(Figure {
            table: Table::Review,
            work: format!("{POOLS_COMPARED} {pools} pools {}", scanner.name()),
            engine,
            unit: Unit::Seconds,
            values: median_of(runs, sample)?,
            target: Target::Times(times),
        });
    }
    let hosts = workspace.proxy().refused();
    ensure!(hosts == hosts_of_the_provider, "a scan asked for one of {hosts:?}");
    Ok(figures)
}

fn growth(bench: &Bench) -> Result<Vec<Figure>> {
    let engine = bench.one_engine();
    let workspace = plans::make(engine, 1, 1)?;
    let pools = [10_000, 1_000].map(|pools| Copies { pools, firewall_rules: 0 });
    let changed = Original::read(&workspace, CHANGED)?;
    let others = [changed.to_fill(100, 500_000_000), changed.to_fill(10, 50_000_000)];
    let mut figures = Vec::new();
    for (work, plan, sizes, is_piped) in [
        ("10,000 new pools", NEW, pools, false),
        ("10,000 changed pools", CHANGED, pools, false),
        ("500 MB with 100 changed pools", CHANGED, others, false),
        ("the same on standard input", CHANGED, others, true),
    ] {
        let original = Original::read(&workspace, plan)?;
        let measure = |copies: Copies| -> Result<[f64; 2]> {
            workspace.write("large.json", &original.with(copies))?;
            let mut samples = Vec::new();
            for _ in 0..bench.runs {
                let (usage, report) = metered(&workspace, "large.json", is_piped)?;
                check_report(&report, plan, copies.pools)?;
                samples.push([usage.seconds, usage.mebibytes]);
            }
            Ok(medians(&samples))
        };
        let ([time, memory], [tenth_time, tenth_memory]) = (measure(sizes[0])?, measure(sizes[1])?);
        for (name, unit, values) in [
            ("Time", Unit::Seconds, [time, tenth_time]),
            ("Peak memory", Unit::Mebibytes, [memory, tenth_memory]),
        ] {
            let (table, work) = (Table::ReviewGrowth, format!("{name}, {work}"));
            figures.push(Figure { table, work, engine, unit, values, target: LINEAR });
        }
    }
    Ok(figures)
}

/// What one review of `file` uses, and its report.
fn metered(workspace: &Workspace, file: &str, is_piped: bool) -> Result<(Usage, String)> {
    let log = workspace.dir().join("usage.log");
    fs::write(&log, "")?;
    let mut meter = workspace.program(env::current_exe()?);
    meter.arg("meter").arg(binary("gkeform")?).arg(&log).args(["--", "review"]);
    meter.stderr(Stdio::inherit());
    let output = if is_piped {
        let mut cat = workspace.program("cat").arg(file).stdout(Stdio::piped()).spawn()?;
        let output = meter.arg("-").stdin(cat.stdout.take().context("no pipe")?).output()?;
        // `cat` would wait for ever on a review that has failed, while we hold the pipe open.
        drop(meter);
        cat.wait()?;
        output
    } else {
        meter.arg(file).output()?
    };
    Ok((serde_json::from_slice(&fs::read(log)?)?, String::from_utf8(output.stdout)?))
}
