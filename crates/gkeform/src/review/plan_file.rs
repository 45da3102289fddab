//! Reads the plan that a user hands to a review.

use super::{mistakes, saved};
use crate::{
    config::Hierarchy,
    input,
    problem::{Problem, problem},
    run,
};
use anyhow::{Result, bail, ensure};
use gkeform_review::TYPES;
use gkeform_value::{ReadError, plan::Plan, state::State};
use std::path::Path;

const SIZE_LIMIT: u64 = 2 << 30;

/// Where `gkeform sandbox plan -out` puts a plan.
const SANDBOX_PLANS: &str = ".gkeform/out";

/// A plan, and what only a saved one has.
pub struct PlanFile {
    /// What `show -json` tells of it.
    pub plan: Plan,
    /// The state that it starts from, with the providers' notes.
    pub state: Option<State>,
    /// Its copy of the configuration.
    pub snapshot: Option<Hierarchy>,
    /// Whether it has the seal of `gkeform run`.
    pub is_sealed: bool,
}

/// Reads a saved plan or its JSON from `path`, or from standard input for `-`.
///
/// # Errors
/// It cannot be read, is over 2 GiB, or is anything else.
pub fn read(path: &Path) -> Result<PlanFile> {
    ensure!(path == "-" || !path.is_dir(), refusal(path, "is a folder", mistakes::HOW_TO_PLAN));
    let in_sandbox = Path::new(SANDBOX_PLANS).join(path.file_name().unwrap_or_default());
    if path != "-" && !path.exists() && in_sandbox.is_file() {
        let hint =
            format!("to review the plan that the sandbox saved, pass {}", in_sandbox.display());
        bail!(refusal(path, "does not exist", &hint));
    }
    parse(&input::read_bytes(path, SIZE_LIMIT)?, path)
}

/// The plan in the `bytes` of `path`.
///
/// # Errors
/// They are neither a saved plan nor its JSON.
pub fn parse(bytes: &[u8], path: &Path) -> Result<PlanFile> {
    let refuse = |what: &str, hint: &str| refusal(path, what, hint);
    if saved::is_archive(bytes) {
        let (plan, state, snapshot) = saved::read(bytes)
            .map_err(|cause: saved::Refusal| refuse(&cause.to_string(), cause.hint()))?;
        let is_sealed = run::is_sealed(bytes);
        return Ok(PlanFile { plan, state: Some(state), snapshot: Some(snapshot), is_sealed });
    }

    let (text, is_malformed) = input::decode_lossily(run::without_seal_in_front(bytes));
    let read = Plan::parse_types(&text, &TYPES);
    let (what, hint) = match read {
        Ok(_) if is_malformed => mistakes::wrong_encoding(),
        Ok(plan) if plan.format_version.as_deref().is_some_and(mistakes::is_known_version) => {
            return Ok(PlanFile { plan, state: None, snapshot: None, is_sealed: false });
        }
        read => mistakes::explain(&text, read.err()),
    };
    bail!(refuse(&what, hint))
}

/// For a plan that has been read, and whose values then turn out to be unusable.
pub fn unusable(path: &Path, error: &ReadError) -> Problem {
    let (what, hint) = mistakes::unreadable(error);
    refusal(path, &what, hint)
}

fn refusal(path: &Path, what: &str, hint: &str) -> Problem {
    problem(format!("{} {what}", input::name_of(path)), hint)
}
