//! A report for people, for pull requests and for programs.

use super::report::{Operation, PoolLoss, Report, ResourceAction};
use anyhow::Result;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

pub fn render(report: &Report, format: Format) -> Result<String> {
    if format == Format::Json {
        let mut json = serde_json::to_value(report)?;
        json["format_version"] = 1.into();
        return Ok(format!("{json:#}\n"));
    }
    let is_markdown = format == Format::Markdown;
    let mut out = format!("{}{}\n", if is_markdown { "### " } else { "" }, headline(report));
    for (title, lines) in sections(report).into_iter().filter(|(_, lines)| !lines.is_empty()) {
        out += &if is_markdown { format!("\n**{title}**\n\n") } else { format!("\n{title}:\n") };
        for line in lines {
            // No line of the user's can start a block of its own, or drive a terminal.
            let words =
                line.split(|c: char| c.is_control() || c == ' ').filter(|it| !it.is_empty());
            let line = words.collect::<Vec<_>>().join(" ");
            out +=
                &if is_markdown { format!("- {}\n", escape(&line)) } else { format!("  {line}\n") };
        }
    }
    Ok(out)
}

fn headline(report: &Report) -> String {
    match &report.next_plan {
        None => "The rehearsal failed.".into(),
        Some(next) => format!(
            "The change applies in {}, and the next plan is {}.",
            count(report.operations.len() as u64, "operation"),
            if next.is_empty() { "empty" } else { "not empty" }
        ),
    }
}

fn sections(report: &Report) -> [(&'static str, Vec<String>); 10] {
    let numbered =
        report.operations.iter().zip(1..).map(|(it, n)| format!("{n}. {}", operation(it)));
    let duration = (!report.operations.is_empty()).then(|| {
        format!("{} if the operations run one after another", minutes(report.modelled_seconds))
    });
    [
        ("Errors", report.errors.clone()),
        (
            "Imports left out, because the state lacks what one names. These count as new here",
            report.imports_left_out.clone(),
        ),
        ("GKE would refuse", report.refused_by_gke.clone()),
        ("Needed by the change, but not emulated", report.refused_hosts.clone()),
        ("Nodes lost", report.pools.iter().map(loss).collect()),
        ("Changes", report.changes.iter().map(change).collect()),
        ("Operations, in order", numbered.collect()),
        ("Modelled duration, not measured on GKE", duration.into_iter().collect()),
        ("The next plan would still", report.next_plan.clone().unwrap_or_default()),
        ("Left out, and taken to stay as the state has them", report.left_out.clone()),
    ]
}

fn change(change: &ResourceAction) -> String {
    let ResourceAction { action, address, forced_by, .. } = change;
    let cause = if forced_by.is_empty() { "" } else { ", because of " };
    format!("{action} {address}{cause}{}", forced_by.join(", "))
}

fn operation(operation: &Operation) -> String {
    let pool = operation.pool.as_ref().map(|pool| format!("pool {pool} of ")).unwrap_or_default();
    let mut details = operation.changed.clone();
    details.extend(operation.versions.iter().map(|(from, to)| format!("{from} to {to}")));
    details.push(minutes(operation.modelled_seconds));
    format!("{} on {pool}{} ({})", operation.kind, short(&operation.cluster), details.join(", "))
}

fn loss(loss: &PoolLoss) -> String {
    let fates = ["recreated", "recreated in a later maintenance window", "deleted"];
    let mut parts = Vec::new();
    for (nodes, fate) in loss.counts().into_iter().zip(fates).filter(|(nodes, _)| !nodes.is_zero())
    {
        parts.push(format!("{nodes} {fate}"));
    }
    let pool =
        if loss.pool.is_empty() { "all pools".into() } else { format!("pool {}", loss.pool) };
    format!("{pool}: {} ({})", parts.join(", "), short(&loss.cluster))
}

/// `cluster NAME in LOCATION`, for a cluster's full name.
fn short(cluster: &str) -> String {
    match gkeform_model::ClusterName::parse(cluster) {
        Some(name) => format!("cluster {} in {}", name.cluster, name.location),
        None => cluster.to_owned(),
    }
}

fn minutes(seconds: u64) -> String {
    if seconds < 60 { "under 1 min".into() } else { format!("about {} min", (seconds + 30) / 60) }
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn escape(text: &str) -> String {
    let is_markup = |c: char| "\\`*_[]<>#|~&!$".contains(c);
    text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let errors = vec!["<img src=x>\n\n# [a](b)\x1b[2J".into()];
        assert_eq!(
            render(&Report { errors, ..Report::default() }, Format::Markdown).unwrap(),
            "### The rehearsal failed.\n\n**Errors**\n\n- \\<img src=x\\> \\# \\[a\\](b) \\[2J\n"
        );
    }
}
