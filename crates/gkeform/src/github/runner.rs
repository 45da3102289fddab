//! What a step reads from GitHub's runner, and how it talks back.

use crate::problem::problem;
use crate::terminal::print;
use anyhow::{Context, Result};
use std::{env, fs::OpenOptions, io::Write};

/// One of the variables that the runner sets for every step.
pub fn variable(name: &str) -> Result<String> {
    env::var(name).ok().filter(|value| !value.is_empty()).with_context(|| {
        problem(format!("{name} is not set"), "outside GitHub Actions, run `gkeform review`")
    })
}

/// The address of this run's page.
pub fn run_url() -> Result<String> {
    let (server, repository) = (variable("GITHUB_SERVER_URL")?, variable("GITHUB_REPOSITORY")?);
    Ok(format!("{server}/{repository}/actions/runs/{}", variable("GITHUB_RUN_ID")?))
}

/// Prints an `error`, a `warning` or a `notice`, which the run's page also shows. The text becomes
/// one line, so nothing in it can be a command of its own.
pub fn annotate(level: &str, text: &str) {
    let text = text.trim_end().replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    // With no log to write to, the step's outputs and its exit code still tell the result.
    _ = print(&format!("::{level} title=gkeform::{}\n", text.replace(char::is_control, " ")));
}

/// Sets an output of the step.
pub fn set_output(name: &str, value: &str) -> Result<()> {
    append("GITHUB_OUTPUT", &format!("{name}={}\n", value.replace(['\r', '\n'], " ")))
}

/// Adds Markdown to the job's summary.
pub fn add_summary(markdown: &str) -> Result<()> {
    append("GITHUB_STEP_SUMMARY", markdown)
}

fn append(file_variable: &str, text: &str) -> Result<()> {
    let path = variable(file_variable)?;
    let file = OpenOptions::new().append(true).create(true).open(&path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {path}"))
}
