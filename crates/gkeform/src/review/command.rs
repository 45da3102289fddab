//! The command line of a review.

use super::{
    places::Locator,
    plan_file::{self, PlanFile},
    repository, settings,
};
use crate::{
    clusters::clusters_in,
    problem::problem,
    report::{Output, STOPPED},
    secrets::Secrets,
    terminal::Progress,
};
use anyhow::{Result, ensure};
use gkeform_gke::Kind;
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_review::{Options, Review, review};
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

const EXAMPLE: &str = "\
Example:
  terraform plan -out=tfplan
  gkeform review tfplan --fail-on replacement

The exit code is 3 if the apply would fail or --fail-on matches, 1 if the plan cannot be read,
and 0 otherwise.";

/// The arguments of `gkeform review`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A saved plan, or what `terraform show -json` prints for one. Use `-` for standard input
    plan: PathBuf,
    #[command(flatten)]
    output: Output,
    /// Describes clusters that are not in the plan: the output of `gcloud container clusters describe` or `list`
    #[arg(long, value_name = "FILE")]
    clusters: Vec<PathBuf>,
    /// The folder of the configuration, so that findings can name a file and a line [default: the current one, or the plan's]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// The file that switches rules off [default: gkeform.yaml in that folder, or in one above it]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Says that this JSON comes from a plan that `gkeform run` made. A saved plan needs no such flag
    #[arg(long)]
    made_by_run: bool,
}

/// Prints the report on a plan.
///
/// # Errors
/// The plan, the clusters or the settings cannot be read.
pub fn run(args: &Args) -> Result<ExitCode> {
    let progress = Progress::show("Reviewing the plan");
    let PlanFile { plan, state, snapshot, is_sealed } = plan_file::read(&args.plan)?;
    let locator = match &args.dir {
        Some(folder) => Locator::choose(folder, None, &plan, snapshot)?,
        None => Locator::choose(Path::new("."), args.plan.parent(), &plan, snapshot)?,
    };
    let switches = match &args.settings {
        Some(file) => settings::read(file)?,
        None => settings::switches_in(locator.folder())?,
    };
    let mut clusters = Vec::new();
    for file in &args.clusters {
        clusters.extend(named_clusters_in(file)?);
    }

    let options = Options {
        clusters: &clusters,
        state: state.as_ref(),
        is_of_run: is_sealed || args.made_by_run,
        switches: &switches,
        now: jiff::Timestamp::now(),
    };
    let unusable = |error| plan_file::unusable(&args.plan, &error);
    let Review { mut report, sensitive } = review(&plan, &options).map_err(unusable)?;
    locator.fill(&mut report.findings, &plan);
    let mut secrets = Secrets::default();
    sensitive.iter().for_each(|value| secrets.add(value));
    // A report also quotes what clusters depend on, such as a subnetwork's ranges.
    for change in plan.resource_changes.iter().filter(|it| Kind::of(&it.type_name).is_none()) {
        let values = change.sensitive_values().map_err(unusable)?;
        values.iter().for_each(|value| secrets.add(value));
    }
    drop(progress);
    args.output.print(&report, &secrets, &repository::name_of(&args.plan))?;

    let is_stopped = report.errors() > 0 || args.output.fails_a_gate(&report);
    Ok(if is_stopped { STOPPED.into() } else { ExitCode::SUCCESS })
}

/// A review knows a cluster by its link, and would pass over one that has any other.
fn named_clusters_in(file: &Path) -> Result<Vec<serde_json::Value>> {
    let clusters = clusters_in(file)?;
    ensure!(
        clusters.iter().all(|cluster| ClusterName::parse(cluster.str_at("selfLink")).is_some()),
        problem(
            format!("{} has a `selfLink` that is not a cluster's", file.display()),
            "pass the output of `gcloud container clusters describe` or `list`, not that for a pool",
        )
    );
    Ok(clusters)
}
