//! The official provider and ours, on the same configurations: the same cluster, the same state,
//! and state that moves each way with an empty plan.

mod compare;
mod intended;
mod official;
mod snapshot;

use super::cases::corpus::{Case, Selection, Step, Verdict};
use super::{cases::rig::Rig, surface};
use anyhow::{Result, ensure};
use clap::Parser;
use compare::Comparison;
use gkeform::providers::{BETA_SOURCE, SOURCE};
use gkeform_testkit::{Engine, Options, Provider, checkout};
use intended::{is_intended, parts_ways};
use official::{Cache, Recording};
use serde_json::Value;
use snapshot::{Snapshot, applied_steps};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Compare the official provider's results with ours
#[derive(Parser)]
#[command(name = "differential", no_binary_name = true)]
struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Where the official provider's runs are kept [default: target/official]
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Reuse those runs even if the emulator has changed since
    #[arg(long)]
    stale_ok: bool,
    /// Leave out the move back, which is the one part that cannot be kept on disk
    #[arg(long)]
    one_way: bool,
    /// Only run the official provider, to keep its results for later
    #[arg(long)]
    record_only: bool,
}

struct Differential {
    args: Args,
    engine: Engine,
    cache: Cache,
    /// The attributes that are maps, whose keys are the user's and not the schema's.
    maps: BTreeSet<String>,
}

pub fn run(shared: &Path, words: &[String]) -> Result<()> {
    let args = Args::try_parse_from(words)?;
    let folder = args.cache.clone().unwrap_or_else(|| checkout().join("target/official"));
    let rows = surface::rows(shared)?;
    let maps = rows.iter().filter(|row| row.get("type").starts_with("map"));
    let check = Differential {
        engine: args.selection.engine(),
        cache: Cache::new(folder, args.stale_ok)?,
        maps: maps.map(|row| row.get("path").into()).collect(),
        args,
    };
    let tally = check.args.selection.judge(|case| check.judge(case))?;
    ensure!(tally.passed == tally.ran, "{} cases differ", tally.ran - tally.passed);
    Ok(())
}

impl Differential {
    fn judge(&self, case: &Case) -> Result<Verdict> {
        let Some(last) = applied_steps(case).last() else {
            return Ok(Verdict::SetAside("has no step that applies".into()));
        };
        let official = self.cache.recording(case, self.engine)?;
        let snapshots = match &official.steps {
            Ok(_) if self.args.record_only => return Ok(Verdict::SetAside("is recorded".into())),
            Ok(snapshots) => snapshots,
            Err(why) => {
                return Ok(Verdict::SetAside(format!("fails on the official provider: {why}")));
            }
        };
        let rig = Rig::new(case, self.engine, Provider::Ours, Options::default())?;
        rig.provide_assumed()?;
        let (mut problems, mut seen) = (Vec::new(), BTreeSet::new());
        let shared_steps =
            || applied_steps(case).take_while(|step| !parts_ways(&case.name, &step.file));
        for (step, theirs) in shared_steps().zip(snapshots) {
            for (what, mut lines) in self.differences(theirs, &Snapshot::after(&rig, step)?) {
                lines.retain(|line| seen.insert(format!("{what} {line}")));
                let step = step.file.trim_end_matches(".tf");
                problems.extend(
                    (!lines.is_empty()).then(|| format!("{step} {what}: {}", lines.join("; "))),
                );
            }
        }
        let mut moves = vec![("move to us", self.resume(case, last, &official, Provider::Ours))];
        if !self.args.one_way {
            let back = self.move_back(rig, shared_steps().last().unwrap_or(last));
            let official_differs_too =
                back.is_err() && self.resume(case, last, &official, Provider::Official).is_err();
            moves.push((
                if official_differs_too {
                    "move back (its own state plans changes too)"
                } else {
                    "move back"
                },
                back,
            ));
        }
        let failed = moves.into_iter().filter_map(|(way, moved)| Some((way, moved.err()?)));
        problems.extend(failed.map(|(way, error)| format!("{way}: {error:#}").replace('\n', "; ")));
        Ok(Verdict::Ran(problems))
    }

    /// The differences in each cluster and in each GKE resource's state, as `official -> ours`.
    fn differences(&self, official: &Snapshot, ours: &Snapshot) -> Vec<(String, Vec<String>)> {
        let mut found = Vec::new();
        if official.clusters.len() != ours.clusters.len() {
            found.push(("API".into(), vec!["the number of clusters differs".into()]));
        }
        for (theirs, mine) in official.clusters.iter().zip(&ours.clusters) {
            let comparison = Comparison { skip: &is_intended, zero_is_absent: false };
            found.push(("API".into(), comparison.differences(theirs, mine)));
        }
        for (address, theirs) in
            official.resources.iter().filter(|(it, _)| it.starts_with("google_container_"))
        {
            let state = ours.resources.get(address).unwrap_or(&Value::Null);
            let skip = |path: &str, official: Option<&Value>, mine: Option<&Value>| {
                let in_map = self
                    .maps
                    .iter()
                    .any(|map| path.strip_prefix(map).is_some_and(|key| key.starts_with('.')));
                let newer_than_official = official.is_none() && !in_map;
                newer_than_official || is_intended(path, official, mine)
            };
            found.push((
                address.clone(),
                Comparison { skip: &skip, zero_is_absent: true }.differences(theirs, state),
            ));
        }
        found
    }

    /// Plans with `provider` from where the official provider left off.
    fn resume(
        &self,
        case: &Case,
        step: &Step,
        official: &Recording,
        provider: Provider,
    ) -> Result<()> {
        let data = tempfile::tempdir()?;
        for entry in fs::read_dir(self.cache.emulator_data(case, self.engine))? {
            let entry = entry?;
            fs::copy(entry.path(), data.path().join(entry.file_name()))?;
        }
        let options = Options { data: Some(data.path().into()), ..Options::default() };
        let rig = Rig::new(case, self.engine, provider, options)?;
        let moves = |kind: &str| {
            provider == Provider::Ours && (!rig.is_mixed() || kind.starts_with("google_container_"))
        };
        plan_with_state(
            &rig,
            step,
            official.state.clone(),
            moves,
            [SOURCE, BETA_SOURCE].map(Into::into),
        )
    }

    fn move_back(&self, rig: Rig<'_>, step: &Step) -> Result<()> {
        let state = rig.workspace.state()?;
        let sources =
            ["hashicorp/google", "hashicorp/google-beta"].map(|name| self.engine.source(name));
        let rig = rig.handed_to_official(self.engine)?;
        plan_with_state(&rig, step, state, |_| true, sources)
    }
}

/// Gives the resources whose type `moves` to another provider, as `state replace-provider` does,
/// and fails unless the plan is then empty.
fn plan_with_state(
    rig: &Rig<'_>,
    step: &Step,
    mut state: Value,
    moves: impl Fn(&str) -> bool,
    [source, beta_source]: [String; 2],
) -> Result<()> {
    for resource in state["resources"].as_array_mut().into_iter().flatten() {
        let address = resource["provider"].as_str().unwrap_or_default();
        let (old, alias) = address.split_once(']').unwrap_or_default();
        let new = if old.contains("-beta") && !rig.is_mixed() { &beta_source } else { &source };
        if moves(resource["type"].as_str().unwrap_or_default()) {
            resource["provider"] = format!("provider[{new:?}]{alias}").into();
        }
    }
    rig.workspace.write("terraform.tfstate", &state.to_string())?;
    rig.configure(step)?;
    rig.workspace.assert_empty_plan()
}
