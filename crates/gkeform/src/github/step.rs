//! The action's work in order: review, files and outputs, the comment, and only then the verdict.

use super::{
    comment,
    event::{PullRequest, pull_request},
    inputs::Inputs,
    outcome::Outcome,
    runner::{add_summary, annotate, run_url, set_output, variable},
};
use crate::terminal;
use crate::{
    problem::{self, problem},
    report::STOPPED,
    review::name_of,
};
use anyhow::{Context, Error, Result, ensure};
use gkeform_review::{Format, markdown_text, render};
use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Runs the step. It exits as the review does, and with 1 if that passed but could not be published.
pub fn run(inputs: &Inputs) -> ExitCode {
    run_step(inputs).unwrap_or_else(|error| fail(&error)).into()
}

/// Shows an error, and gives the exit code for it.
fn fail(error: &Error) -> u8 {
    annotate("error", &problem::render(error));
    1
}

fn run_step(inputs: &Inputs) -> Result<u8> {
    let pull = pull_request(&inputs.pull_request)?;
    let folder = Path::new(&variable("RUNNER_TEMP")?).join(format!("gkeform-{}", inputs.key_id()));
    claim(&folder, inputs)?;

    let outcome = Outcome::of_review(inputs).unwrap_or_else(|error| {
        fail(&error);
        Outcome::not_reviewed()
    });
    let markdown = markdown(inputs, &outcome, pull.as_ref())?;
    // Neither of these may keep the other from happening.
    let published = [
        tell_runner(inputs, &outcome, &markdown, &folder),
        tell_pull_request(inputs, pull.as_ref(), &markdown),
    ];
    if outcome.code == STOPPED {
        annotate("error", &outcome.headline);
    }
    let failures = published.iter().filter_map(|result| result.as_ref().err());
    Ok(failures.map(fail).fold(outcome.code, u8::max))
}

/// Makes the folder for this key's files. A second plan under one key would take the first one's
/// comment, and could so hide a bad verdict behind a good one.
fn claim(folder: &Path, inputs: &Inputs) -> Result<()> {
    let (note, plan) = (folder.join("plan-path"), inputs.path(&inputs.plan).display().to_string());
    if let Ok(earlier) = fs::read_to_string(&note) {
        let message = format!("{plan} has the same key as {earlier}, which this job has reviewed");
        ensure!(earlier == plan, problem(message, "give each plan a `key` of its own"));
    }
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(note, plan))
        .with_context(|| format!("cannot write to {}", folder.display()))
}

/// The text of the comment and of the job's summary.
fn markdown(inputs: &Inputs, outcome: &Outcome, pull: Option<&PullRequest>) -> Result<String> {
    let mut text = String::new();
    if !inputs.key().is_empty() {
        text += &format!("{}\n\n", markdown_text(&format!("Plan `{}`", inputs.key())));
    }
    text += &match &outcome.report {
        Some((report, _)) => render(report, Format::Markdown)?,
        // The error stays in the log, where the runner masks the workflow's secrets.
        None => format!(
            "### {}\n\nThe plan is missing or could not be reviewed. The run's log has the reason.\n",
            outcome.headline
        ),
    };
    text += "\n---\ngkeform review";
    if let Some(commit) = pull.and_then(|pull| pull.commit.as_ref()) {
        text += &format!(" of {}", markdown_text(commit));
    }
    if outcome.code == STOPPED {
        text += " · **This check fails.**";
    }
    Ok(format!("{text} · [Log]({})\n", run_url()?))
}

/// Writes the log, the summary, the files and the outputs.
fn tell_runner(inputs: &Inputs, outcome: &Outcome, markdown: &str, folder: &Path) -> Result<()> {
    for (name, value) in [
        ("verdict", outcome.verdict.clone()),
        ("headline", outcome.headline.clone()),
        ("exit-code", outcome.code.to_string()),
        ("replacement", outcome.gates.replacement.to_string()),
        ("recreation", outcome.gates.recreation.to_string()),
        ("node-loss", outcome.gates.node_loss.to_string()),
    ] {
        set_output(name, &value)?;
    }
    add_summary(markdown)?;
    save("markdown-file", folder.join("review.md"), markdown.as_bytes())?;
    // With no report there is no SARIF file, since one without results would close every alert.
    let Some((report, json)) = &outcome.report else { return Ok(()) };
    terminal::print_coloured(&render(report, Format::Text)?)?;
    save("json-file", folder.join("review.json"), json)?;
    let category = format!("gkeform/{}", inputs.key());
    let sarif = Format::Sarif {
        plan_file: &name_of(&inputs.path(&inputs.plan)),
        category: Some(category.trim_end_matches('/')),
    };
    save("sarif-file", folder.join("review.sarif"), render(report, sarif)?.as_bytes())
}

/// Writes a file, and makes its path an output.
fn save(output: &str, path: PathBuf, content: &[u8]) -> Result<()> {
    fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
    set_output(output, &path.to_string_lossy())
}

fn tell_pull_request(inputs: &Inputs, pull: Option<&PullRequest>, markdown: &str) -> Result<()> {
    if !inputs.comment {
        return Ok(());
    }
    let Some(pull) = pull else {
        return terminal::print(
            "\nThis run has no pull request to comment on. The job's summary has the review.\n",
        );
    };
    match comment::keep(pull, &inputs.key_id(), markdown)? {
        Some(url) => set_output("comment-url", &url),
        None => Ok(()),
    }
}
