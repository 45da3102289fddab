//! `gkeform calendar`: when GKE can do maintenance on each cluster.

mod draw;
mod export;
mod outlook;
mod sources;

use crate::{
    input,
    problem::problem,
    terminal::{print, print_coloured},
};
use anyhow::{Context, Result, ensure};
use gkeform_rules::maintenance::Calendar;
use jiff::civil::Date;
use outlook::{Outlook, View};
use std::{path::PathBuf, process::ExitCode};

/// The exit code of `--check` when a cluster breaks the availability rule.
const SHORT_OF_TIME: u8 = 3;

const EXAMPLES: &str = "\
Examples:
  terraform state pull | gkeform calendar - --time-zone Europe/Berlin
  gcloud container clusters list --format=json | gkeform calendar - --days 90 --check";

/// The arguments of `gkeform calendar`.
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A saved plan, a plan or state as JSON, or gcloud's description of clusters as JSON or YAML. Use `-` for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The time zone to show, such as Europe/Berlin [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// The first day, as YYYY-MM-DD [default: today]
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// How many days to show
    #[arg(long, default_value_t = 28, value_parser = clap::value_parser!(u16).range(1..=3660))]
    days: u16,
    /// How to print the calendar
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// Exit with code 3 if a cluster leaves GKE less maintenance time than it requires
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// A drawing of each day
    Text,
    /// JSON, with times in UTC
    Json,
    /// iCalendar, for a calendar program
    Ics,
}

/// Prints the calendar of each cluster in the files.
///
/// # Errors
/// A file cannot be read or holds no cluster, or a policy is malformed or not known yet.
pub fn run(args: &Args) -> Result<ExitCode> {
    let view = View::new(args.time_zone.as_deref(), args.from, args.days)?;
    let mut outlooks = Vec::new();
    for file in &args.files {
        let found = sources::read(file)?;
        let hint = "pass a saved plan, or the output of `terraform state pull` or `gcloud container clusters describe`";
        ensure!(
            !found.is_empty(),
            problem(format!("{} holds no GKE cluster", input::name_of(file)), hint)
        );
        for (cluster, policy) in found {
            let calendar = Calendar::from_policy(&policy).with_context(|| {
                problem(
                    format!("cannot read the maintenance policy of {cluster}"),
                    "correct the policy. `gkeform review` on a plan names the argument that is wrong",
                )
            })?;
            outlooks.push(Outlook {
                cluster,
                shortfall: calendar.shortfall(view.period.start),
                calendar,
            });
        }
    }
    match args.format {
        Format::Text => {
            let drawings = outlooks.iter().map(|outlook| draw::cluster(outlook, &view));
            print_coloured(&(drawings.collect::<String>() + &draw::legend()))?;
        }
        Format::Json => print(&format!("{:#}\n", export::json(&outlooks, &view)))?,
        Format::Ics => print(&export::icalendar(&outlooks, &view))?,
    }
    if args.check && outlooks.iter().any(|outlook| outlook.shortfall.is_some()) {
        return Ok(SHORT_OF_TIME.into());
    }
    Ok(ExitCode::SUCCESS)
}
