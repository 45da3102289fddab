//! `cargo xtask bench`: our provider beside the official one, on the same emulator, and the review
//! beside other tools that read a plan.

mod chart;
mod context;
mod day_two;
mod figure;
mod fleet;
mod front;
mod module;
mod operations;
mod page;
mod plans;
mod review;
mod run;
mod timing;
pub mod usage;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use context::Bench;
use figure::Figure;
use gkeform_testkit::{Engine, use_binaries_in};
use std::{path::PathBuf, time::Instant};

type Row = fn(&Bench) -> Result<Vec<Figure>>;

const ROWS: [(&str, Row); 14] = [
    ("small", timing::small),
    ("large", timing::large),
    ("mixed", timing::mixed),
    ("lifecycle", timing::lifecycle),
    ("slow-operations", timing::slow_operations),
    ("sandbox", timing::sandbox),
    ("provider-cost", usage::provider_cost),
    ("scale", usage::scale),
    ("pool-change", operations::pool_change),
    ("day-two", operations::day_two),
    ("review", review::all),
    ("front", front::all),
    ("run", run::all),
    ("module", module::all),
];

#[derive(clap::Args)]
pub struct Args {
    /// The rows to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(ROWS.map(|(name, _)| name)))]
    rows: Vec<String>,
    /// A folder with both binaries [default: what `cargo install` makes of the last commit]
    #[arg(long, value_name = "DIR")]
    bin_dir: Option<PathBuf>,
    /// Timed runs of each short command. Long ones get fewer
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Use this engine only
    #[arg(long, value_parser = ["tofu", "terraform"], conflicts_with = "write")]
    engine: Option<String>,
    /// Write the figures, the chart and the hardware into docs/performance.md and docs/benchmarks.md, for all rows, or for `review`, `front`, `run` or `module`
    #[arg(long)]
    write: bool,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        !args.write
            || args
                .rows
                .iter()
                .all(|row| ["review", "front", "run", "module"].contains(&row.as_str())),
        "--write takes either all rows, or `review`, `front`, `run` and `module`, which have tables of their own"
    );
    if args.write && !args.rows.is_empty() {
        page::check_setting(args.runs.into())?;
    }
    use_binaries_in(&args.bin_dir.clone().map_or_else(crate::installed::from_git, Ok)?)?;
    let is_wanted =
        |engine: &Engine| args.engine.as_ref().is_none_or(|it| *it == engine.to_string());
    let engines = Engine::BOTH.into_iter().filter(is_wanted).collect();
    let bench = Bench { runs: args.runs.into(), engines, fleets: fleet::Cache::default() };
    let mut figures = Vec::new();
    let is_asked_for = |name| args.rows.is_empty() || args.rows.iter().any(|row| row == name);
    for (name, row) in ROWS {
        if is_asked_for(name) {
            let start = Instant::now();
            let found = row(&bench)?;
            found.iter().for_each(|figure| eprintln!("{}", figure.cells().join(" | ")));
            eprintln!("== {name} took {:.0} s", start.elapsed().as_secs_f64());
            figures.extend(found);
        }
    }
    print!("{}", page::tables(&figures));
    if args.write {
        page::write(&figures, bench.runs)?;
    }
    Ok(())
}
