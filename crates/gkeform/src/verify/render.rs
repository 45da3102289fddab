//! The report, for people and for programs.

use super::report::{
    BrokenRule, Cleanup, ENDPOINT_VARIABLE, Loss, LostValue, Outcome, Report, Resource,
    TrialReport, Verdict,
};
use crate::terminal::{BAD, GOOD, MIND};
use serde_json::json;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn render(report: &Report, format: Format) -> String {
    if format == Format::Json {
        let mut json = json!(report);
        json["format_version"] = 1.into();
        json["result"] = json!(report.outcome());
        json["findings"] = report.findings().into();
        return format!("{json:#}\n");
    }
    let pools = report.resources.iter().filter(|resource| resource.pool.is_some()).count();
    let mut text = format!(
        "gkeform {} read {} and {} through API {}.\n",
        report.gkeform_version,
        count(report.resources.len() - pools, "cluster"),
        count(pools, "pool"),
        report.api_version,
    );
    if report.custom_endpoint {
        text += &format!(
            "{MIND}{ENDPOINT_VARIABLE} is set. If it names an emulator, this report says nothing about GKE.{MIND:#}\n"
        );
    }
    let mut add_section = |title: String, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("\n{title}:\n  {}\n", lines.join("\n  "));
        }
    };
    let missing = "Locations that did not answer, and may hold more clusters";
    add_section(missing.into(), report.missing_locations.clone());
    for resource in &report.resources {
        let Resource { location, cluster, pool, .. } = resource;
        let title = match pool {
            Some(pool) => format!("Pool {pool} of cluster {cluster} in {location}"),
            None => format!("Cluster {cluster} in {location}"),
        };
        add_section(title, findings(resource));
    }
    if let Some(trial) = &report.trial {
        let title = format!("Assumptions, tried on {} in {}", trial.cluster, trial.location);
        add_section(title, assumptions(trial));
        add_section("Why the trial ended early".into(), Vec::from_iter(trial.ended_early.clone()));
        text += &format!("\n{}\n", cleanup(trial.cleanup));
    }
    let style = match report.outcome() {
        Outcome::Clean => GOOD,
        Outcome::Findings | Outcome::Incomplete => MIND,
        Outcome::ClusterLeft => BAD,
    };
    format!("{text}\n{style}{}{style:#}\n", conclusion(report))
}

fn findings(resource: &Resource) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(resource.not_checked.map(|why| format!("not fully checked: {why}")));
    lines.extend(resource.unknown_fields.iter().map(|path| format!("unknown to gkeform: {path}")));
    lines.extend(resource.lost_values.iter().map(lost_value));
    lines.extend(resource.refusing_rules.iter().map(|rule| broken_rule("would refuse", rule)));
    lines.extend(resource.warning_rules.iter().map(|rule| broken_rule("would warn of", rule)));
    lines
}

fn lost_value(LostValue { argument, how }: &LostValue) -> String {
    let how = match how {
        Loss::PlanFails => "a plan after an import fails at",
        Loss::PlanReplaces => "a plan after an import replaces it because of",
        Loss::PlanChanges => "a plan after an import changes",
        Loss::NotWrittenBack => "state does not reproduce GKE's value of",
    };
    format!("{how}: {}", if argument.is_empty() { "the whole resource" } else { argument })
}

fn broken_rule(verb: &str, BrokenRule { rule, field, summary }: &BrokenRule) -> String {
    let field = if field.is_empty() { "it" } else { field };
    format!("rule {rule} {verb} {field}: {summary}")
}

fn assumptions(trial: &TrialReport) -> Vec<String> {
    let mut lines = Vec::new();
    for assumption in &trial.assumptions {
        let (verdict, style) = match assumption.verdict {
            Verdict::Holds => ("holds", GOOD),
            Verdict::DoesNotHold => ("does not hold", BAD),
            Verdict::CouldNotTell => ("could not tell", MIND),
        };
        lines.push(format!("{style}{verdict:<16}{style:#}{}: {}", assumption.id, assumption.claim));
        if assumption.verdict != Verdict::Holds && !assumption.note.is_empty() {
            lines.push(format!("{:<16}{}", "", assumption.note));
        }
    }
    lines
}

fn cleanup(cleanup: Cleanup) -> &'static str {
    match cleanup {
        Cleanup::Deleted => "The cluster is deleted, and GKE has confirmed that it is gone.",
        Cleanup::NeverCreated => "No cluster was created.",
        Cleanup::NotOurs => {
            "A cluster of that name exists, but this run did not create it, so it was left alone."
        }
        Cleanup::Unconfirmed => "gkeform could not confirm that the cluster is gone.",
    }
}

fn conclusion(report: &Report) -> String {
    let findings = count(report.findings(), "finding");
    match report.outcome() {
        Outcome::Clean if report.resources.is_empty() => {
            "The project has no cluster, so there was nothing to check.".into()
        }
        Outcome::Clean => {
            "Clean: gkeform found no difference between GKE and what it expects.".into()
        }
        Outcome::Findings => format!(
            "{findings}. A finding is a fault in gkeform and not in your clusters, so please \
             report it."
        ),
        Outcome::Incomplete => format!("Incomplete, with {findings} in what could be checked."),
        Outcome::ClusterLeft => format!("The cluster may still be running. {findings}."),
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
