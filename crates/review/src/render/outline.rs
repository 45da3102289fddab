//! A report as headings and items, which the text and the Markdown both print.

use crate::{
    checks::{self, Section},
    headline::Verdict,
    report::{Finding, Operation, Peak, Rehearsal, Report},
    words::{self, count, minutes, one_line},
};
use gkeform_gke::Count;
use gkeform_model::ClusterName;
use std::collections::HashMap;

/// Every text in it is one line, in which backticks mark names and values.
pub struct Outline {
    pub verdict: Verdict,
    pub headline: String,
    /// What follows the headline, before any heading.
    pub lead: Option<String>,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub title: &'static str,
    /// `None` for a plain list.
    pub section: Option<Section>,
    pub items: Vec<Item>,
}

#[derive(Default)]
pub struct Item {
    pub line: String,
    /// The addresses that it is about, each with its file and line.
    pub places: Vec<String>,
    pub details: Vec<String>,
}

impl Outline {
    pub fn of(report: &Report) -> Self {
        let mut parts = Vec::new();
        let rehearsal = report.rehearsal.as_ref();
        if let Some(rehearsal) = rehearsal {
            parts.extend([
                plain("Errors", rehearsal.errors.iter().cloned()),
                plain("GKE would refuse", rehearsal.refused_by_gke.iter().cloned()),
                plain(
                    "Needed by the change, but not emulated",
                    rehearsal.refused_hosts.iter().map(quoted),
                ),
            ]);
        }
        for (section, title) in [
            (Section::Lost, "Lost"),
            (Section::Fails, "Will fail"),
            (Section::Disturbed, "Disturbed"),
            (Section::Peak, "Needed at the peak"),
            (Section::Avoidable, "Avoidable"),
            (Section::Doubtful, "Warnings"),
            (Section::Unjudged, "Could not be judged"),
        ] {
            let mut items = grouped(report.findings.iter().filter(|it| it.section == section));
            if section == Section::Peak && report.peaks.len() > 1 {
                items.insert(0, Item { line: total_peak(report), ..Item::default() });
            }
            parts.push(Part { title, section: Some(section), items });
            if section == Section::Disturbed {
                parts.push(plain("Modelled duration, not measured on GKE", duration(report)));
            }
        }
        parts.push(plain("Changes", changes(report)));
        if let Some(rehearsal) = rehearsal {
            parts.extend([
                plain(
                    "Operations, in order",
                    rehearsal
                        .operations
                        .iter()
                        .zip(1..)
                        .map(|(it, n)| format!("{n}. {}", operation(it))),
                ),
                plain("The next plan would still", rehearsal.next_plan.iter().flatten().cloned()),
                plain(
                    "Data sources that clusters use, taken from the state and not read again",
                    rehearsal.read_from_state.iter().map(quoted),
                ),
                plain(
                    "Types whose answers the sandbox made up",
                    rehearsal.stood_in.iter().map(quoted),
                ),
                plain("Provisioners skipped", rehearsal.skipped_provisioners.iter().map(quoted)),
            ]);
        }
        if report.switched_off > 0 {
            parts.push(plain(
                "Switched off",
                [format!("{}, by `disabled_rules`", count(report.switched_off, "finding"))],
            ));
        }
        parts.retain(|part| !part.items.is_empty());
        Self {
            verdict: report.verdict(),
            headline: report.headline(),
            lead: rehearsal.and_then(lead),
            parts,
        }
    }
}

fn quoted(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

fn plain(title: &'static str, lines: impl IntoIterator<Item = String>) -> Part {
    let items = lines.into_iter().map(|line| Item { line: one_line(&line), ..Item::default() });
    Part { title, section: None, items: items.collect() }
}

/// The instances of one resource often share a mistake, which is then said once.
fn grouped<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Item> {
    let (mut items, mut places) = (Vec::<Item>::new(), HashMap::new());
    for finding in findings {
        let place = *places
            .entry((&finding.rule, &finding.message, &finding.details))
            .or_insert_with(|| {
                let mut line = one_line(&finding.message);
                if matches!(
                    finding.section,
                    Section::Fails | Section::Avoidable | Section::Doubtful
                ) {
                    line += &format!(" (rule `{}`)", finding.rule);
                } else if finding.is(&checks::CANNOT_TELL) {
                    line += " (fails every gate)";
                }
                let details = finding.details.iter().map(|detail| one_line(detail)).collect();
                items.push(Item { line, places: Vec::new(), details });
                items.len() - 1
            });
        let Some(address) = &finding.address else { continue };
        items[place].places.push(one_line(&match (&finding.file, finding.line) {
            (Some(file), Some(line)) => format!("`{address}` at `{file}:{line}`"),
            _ => format!("`{address}`"),
        }));
    }
    items
}

fn lead(rehearsal: &Rehearsal) -> Option<String> {
    let next = if rehearsal.next_plan.as_ref()?.is_empty() { "empty" } else { "not empty" };
    Some(format!(
        "The change applies in {}, and the next plan is {next}.",
        count(rehearsal.operations.len(), "operation")
    ))
}

fn total_peak(report: &Report) -> String {
    let sum = |part: fn(&Peak) -> Count| report.peaks.iter().map(part).sum::<Count>();
    let mut line = format!(
        "if all of these run at once: {}, with {}",
        words::amount(sum(|peak| peak.nodes), "extra node"),
        words::amount(sum(|peak| peak.vcpus), "vCPU")
    );
    // A pool whose machine is unknown has no bound on its GPUs, which is no sign that it has any.
    if report.peaks.iter().any(|peak| peak.gpus.most.unwrap_or(peak.gpus.least) > 0) {
        line += &format!(" and {}", words::amount(sum(|peak| peak.gpus), "GPU"));
    }
    line
}

fn duration(report: &Report) -> Option<String> {
    let mut line =
        format!("{} if the operations run one after another", minutes(report.modelled_seconds));
    if report.pools.iter().any(|pool| pool.counts()[0].most.is_none()) {
        line += ", and longer for each node that could not be counted";
    }
    (report.modelled_seconds > 0).then_some(line)
}

/// A rehearsal applies resources of every type, so it lists them all.
fn changes(report: &Report) -> Vec<String> {
    let (listed, others): (Vec<_>, Vec<_>) =
        report.changes.iter().partition(|it| it.is_gke || report.rehearsal.is_some());
    let mut lines = Vec::new();
    for change in listed {
        let mut line = format!("{} `{}`", change.action, change.address);
        if !change.forced_by.is_empty() {
            line += &format!(", because of {}", words::list(&change.forced_by));
        } else if change.action == "forget" {
            line += ", which removes it from the state and leaves it running";
        }
        lines.push(line);
    }
    for change in &report.state_changes {
        lines.push(match &change.from {
            Some(from) => format!("{} `{from}` to `{}`", change.action, change.address),
            None => format!("{} `{}`", change.action, change.address),
        });
    }
    if !others.is_empty() {
        lines.push(format!(
            "not reviewed: {} to resources of other types",
            count(others.len(), "change")
        ));
    }
    lines
}

fn operation(operation: &Operation) -> String {
    let pool = operation.pool.as_ref().map(|pool| format!("pool `{pool}` of ")).unwrap_or_default();
    let cluster = ClusterName::parse(&operation.cluster)
        .map_or(quoted(&operation.cluster), |name| words::cluster(&name));
    let mut details = operation.changed.clone();
    details.extend(operation.versions.iter().map(|(from, to)| format!("{from} to {to}")));
    details.push(minutes(operation.modelled_seconds));
    format!("`{}` on {pool}{cluster} ({})", operation.kind, details.join(", "))
}
