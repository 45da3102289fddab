//! `gkeform calendar`: when GKE can do maintenance on each cluster.

mod draw;
mod export;
mod outlook;
mod sources;

use crate::{input::read_documents, problem::problem};
use anyhow::{Context, Result, ensure};
use gkeform_rules::maintenance::Calendar;
use jiff::civil::Date;
use outlook::{Outlook, View};
use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

/// The exit code of `--check` when a cluster breaks the availability rule.
const SHORT_OF_TIME: u8 = 3;

/// The arguments of `gkeform calendar`.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A plan or state as JSON, or gcloud's description of clusters as JSON or YAML; `-` for stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// An IANA time zone such as Europe/Berlin [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// The first day, as YYYY-MM-DD [default: today]
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// How many days to show
    #[arg(long, default_value_t = 28, value_parser = clap::value_parser!(u16).range(1..=3660))]
    days: u16,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 3 if a cluster breaks GKE's availability rule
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
        let found = sources::clusters(&read_documents(file)?)?;
        let hint = "pass the output of `tofu show -json`, `tofu state pull` or `gcloud container clusters describe`";
        ensure!(
            !found.is_empty(),
            problem(format!("{} holds no GKE cluster", file.display()), hint)
        );
        for (cluster, policy) in found {
            let calendar = Calendar::from_policy(&policy).with_context(|| {
                problem(
                    format!("cannot read the maintenance policy of {cluster}"),
                    "correct the policy; a plan names the argument",
                )
            })?;
            outlooks.push(Outlook {
                cluster,
                shortfall: calendar.shortfall(view.period.start),
                calendar,
            });
        }
    }
    let text = match args.format {
        Format::Text => {
            outlooks.iter().map(|outlook| draw::cluster(outlook, &view)).collect::<String>()
                + draw::LEGEND
        }
        Format::Json => format!("{:#}\n", export::json(&outlooks, &view)),
        Format::Ics => export::icalendar(&outlooks, &view),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if args.check && outlooks.iter().any(|outlook| outlook.shortfall.is_some()) => {
            Ok(SHORT_OF_TIME.into())
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
