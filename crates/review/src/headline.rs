//! The one line that a report leads with.

use crate::{
    checks::{self, Check, Section},
    report::{Finding, Report},
    words::{count, joined, one_line},
};
use gkeform_gke::Count;
use serde::Serialize;

/// The worst that can be said of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Destructive,
    WillFail,
    Disruptive,
    CannotTell,
    NoDisruption,
    NoChange,
}

impl Report {
    fn all_in(&self, section: Section) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.section == section)
    }

    fn number_of(&self, check: &Check) -> usize {
        self.findings.iter().filter(|finding| finding.is(check)).count()
    }

    /// How many errors it has: of the rules, and of the checks on what will fail.
    pub fn errors(&self) -> usize {
        self.all_in(Section::Fails).count()
    }

    fn has_failed_rehearsal(&self) -> bool {
        self.rehearsal.as_ref().is_some_and(|rehearsal| !rehearsal.succeeded)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        if self.all_in(Section::Lost).next().is_some() {
            Verdict::Destructive
        } else if self.errors() > 0 || self.has_failed_rehearsal() {
            Verdict::WillFail
        } else if self.all_in(Section::Disturbed).next().is_some() {
            Verdict::Disruptive
        } else if self.number_of(&checks::CANNOT_TELL) > 0 {
            Verdict::CannotTell
        } else if self.changes.iter().any(|change| change.is_gke && change.action != "forget") {
            Verdict::NoDisruption
        } else {
            Verdict::NoChange
        }
    }

    /// A label in capitals, and then all that the plan costs.
    pub(crate) fn headline(&self) -> String {
        let is_certain = |section| self.all_in(section).any(|finding| finding.is_certain);
        let label = match self.verdict() {
            Verdict::Destructive if self.errors() > 0 => "DESTRUCTIVE, AND WILL FAIL",
            Verdict::Destructive if is_certain(Section::Lost) => "DESTRUCTIVE",
            Verdict::Destructive => "MAY BE DESTRUCTIVE",
            Verdict::WillFail => "WILL FAIL",
            Verdict::Disruptive if is_certain(Section::Disturbed) => "DISRUPTIVE",
            Verdict::Disruptive => "MAY BE DISRUPTIVE",
            Verdict::CannotTell => "CANNOT TELL",
            Verdict::NoDisruption => "NO DISRUPTION",
            Verdict::NoChange => "NO GKE CHANGE",
        };
        let costs = self.costs();
        let costs_nothing = costs.is_empty();
        let mut line = match self.verdict() {
            _ if !costs.is_empty() => format!("{label}: this plan {}.", joined(costs)),
            Verdict::NoChange if self.gke_resources == 0 => {
                format!("{label}: this plan has no cluster and no node pool.")
            }
            Verdict::NoChange => format!("{label}: this plan changes no cluster and no node pool."),
            Verdict::NoDisruption => {
                format!("{label}: this plan deletes, drains and recreates no running node.")
            }
            _ => format!("{label}:"),
        };
        let incomplete = self.rehearsal.as_ref().map_or(&[][..], |it| &it.incomplete);
        if let [first, others @ ..] = incomplete {
            let start =
                if line.ends_with(':') && !self.has_failed_rehearsal() { "the" } else { "The" };
            line += &format!(" {start} rehearsal is incomplete, because {}", one_line(first));
            if !others.is_empty() {
                line += &format!(", and for {}", count(others.len(), "more reason"));
            }
            line += ".";
        }
        if self.number_of(&checks::CANNOT_TELL) > incomplete.len() {
            line += " Part of the plan could not be judged, and may delete or recreate nodes.";
        }
        if self.number_of(&checks::POD_RANGE_FULL) > 0 {
            line += " It may run out of pod addresses.";
        }
        if self.has_failed_rehearsal() {
            // With no cost to tell, the label would only say the same again.
            let rest = line.strip_prefix(&format!("{label}:")).filter(|_| costs_nothing);
            return format!("The rehearsal failed. {}", rest.unwrap_or(&line).trim()).trim().into();
        }
        line
    }

    fn costs(&self) -> Vec<String> {
        let mut costs = Vec::new();
        for (check, verb, noun) in [
            (&checks::CLUSTER_DELETED, "deletes", "cluster"),
            (&checks::CLUSTER_REPLACED, "replaces", "cluster"),
            (&checks::POOL_DELETED, "deletes", "node pool"),
            (&checks::POOL_REPLACED, "replaces", "node pool"),
            (&checks::POOL_AT_RISK, "may delete", "node pool"),
        ] {
            let number = self.number_of(check);
            costs.extend((number > 0).then(|| format!("{verb} {}", count(number, noun))));
        }
        let total = |kind: usize| self.pools.iter().map(|pool| pool.counts()[kind]).sum::<Count>();
        let [now, later, deleted] = [0, 1, 2].map(total);
        costs.extend((!deleted.is_zero()).then(|| format!("deletes {deleted}")));
        if !now.is_zero() {
            let is_repeated = self.pools.iter().any(|pool| pool.rounds > 1);
            costs.push(format!(
                "recreates {now}{}",
                if is_repeated { " (some more than once)" } else { "" }
            ));
        }
        costs.extend(
            (!later.is_zero()).then(|| format!("recreates {later} in a maintenance window")),
        );
        let restarts: Vec<_> =
            self.findings.iter().filter(|it| it.is(&checks::CONTROL_PLANE_RESTARTS)).collect();
        if !restarts.is_empty() {
            let verb =
                if restarts.iter().all(|it| it.is_certain) { "restarts" } else { "may restart" };
            costs.push(format!("{verb} {}", count(restarts.len(), "control plane")));
        }
        if self.number_of(&checks::DEPENDENCY_DELETED) > 0 {
            costs.push("deletes something that a cluster depends on".into());
        }
        if self.number_of(&checks::WORKLOADS_DISTURBED) > 0 {
            costs.push("may disturb workloads".into());
        }
        costs.extend((self.errors() > 0).then(|| format!("has {}", count(self.errors(), "error"))));
        costs
    }
}
