//! What a run has found. It holds names of clusters, pools, fields and rules, and no value.

use gkeform_model::{ApiVersion, Target, api};
use serde::Serialize;
use std::{collections::BTreeSet, env, process::ExitCode};

pub const ENDPOINT_VARIABLE: &str = "GOOGLE_CONTAINER_CUSTOM_ENDPOINT";

#[derive(Serialize)]
pub struct Report {
    pub gkeform_version: &'static str,
    pub api_version: &'static str,
    /// The answers came from an address that the environment names, which may be an emulator's.
    pub custom_endpoint: bool,
    /// The revision of the discovery documents that the model was made from.
    pub model_revision: &'static str,
    pub missing_locations: Vec<String>,
    pub resources: Vec<Resource>,
    pub trial: Option<TrialReport>,
    /// The command itself went wrong, and has said how.
    #[serde(skip)]
    pub has_failed: bool,
}

/// How a run ended. The numbers are the exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Clean = 0,
    Incomplete = 1,
    Findings = 3,
    ClusterLeft = 4,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        (outcome as u8).into()
    }
}

impl Report {
    pub fn new(api_version: ApiVersion, missing_locations: Vec<String>) -> Self {
        Self {
            gkeform_version: env!("CARGO_PKG_VERSION"),
            api_version: api_version.as_str(),
            custom_endpoint: env::var_os(ENDPOINT_VARIABLE).is_some_and(|it| !it.is_empty()),
            model_revision: api::REVISION,
            missing_locations,
            resources: Vec::new(),
            trial: None,
            has_failed: false,
        }
    }

    fn with_verdict(&self, verdict: Verdict) -> usize {
        let assumptions = self.trial.iter().flat_map(|trial| &trial.assumptions);
        assumptions.filter(|assumption| assumption.verdict == verdict).count()
    }

    /// How many things gkeform has wrong.
    pub fn findings(&self) -> usize {
        let in_resources: usize = self.resources.iter().map(Resource::findings).sum();
        in_resources + self.with_verdict(Verdict::DoesNotHold)
    }

    pub fn outcome(&self) -> Outcome {
        let cleanup = self.trial.as_ref().map(|trial| trial.cleanup);
        let is_incomplete = self.has_failed
            || !self.missing_locations.is_empty()
            || self.resources.iter().any(|resource| resource.not_checked.is_some())
            || self.with_verdict(Verdict::CouldNotTell) > 0
            || self.trial.as_ref().is_some_and(|trial| trial.ended_early.is_some())
            || cleanup == Some(Cleanup::NotOurs);
        if cleanup == Some(Cleanup::Unconfirmed) {
            Outcome::ClusterLeft
        } else if is_incomplete {
            Outcome::Incomplete
        } else if self.findings() > 0 {
            Outcome::Findings
        } else {
            Outcome::Clean
        }
    }
}

/// The findings on one cluster or pool.
#[derive(Default, Serialize)]
pub struct Resource {
    pub location: String,
    pub cluster: String,
    pub pool: Option<String>,
    pub unknown_fields: BTreeSet<String>,
    pub lost_values: BTreeSet<LostValue>,
    pub refusing_rules: BTreeSet<BrokenRule>,
    /// These stop no plan, and so are no findings.
    pub warning_rules: BTreeSet<BrokenRule>,
    /// Why its values were not put through the mapping.
    pub not_checked: Option<&'static str>,
}

impl Resource {
    pub fn new(target: &Target) -> Self {
        Self {
            location: target.cluster().location.clone(),
            cluster: target.cluster().cluster.clone(),
            pool: target.pool().map(Into::into),
            ..Self::default()
        }
    }

    fn findings(&self) -> usize {
        self.unknown_fields.len() + self.lost_values.len() + self.refusing_rules.len()
    }
}

/// A value that does not survive the mapping.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LostValue {
    /// Empty if it is the resource as a whole.
    pub argument: String,
    pub how: Loss,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    PlanFails,
    PlanReplaces,
    PlanChanges,
    NotWrittenBack,
}

/// A rule that objects to what GKE holds.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct BrokenRule {
    pub rule: &'static str,
    pub field: String,
    pub summary: &'static str,
}

/// What came of `--create`.
#[derive(Serialize)]
pub struct TrialReport {
    pub cluster: String,
    pub location: String,
    pub assumptions: Vec<Assumption>,
    /// Why the trial did not get to its end, redacted as a note is.
    pub ended_early: Option<String>,
    pub cleanup: Cleanup,
}

#[derive(Serialize)]
pub struct Assumption {
    pub id: &'static str,
    pub claim: &'static str,
    pub verdict: Verdict,
    /// What was seen, or nothing if it was not tried. It may quote what GKE said of the trial's own
    /// cluster, redacted.
    pub note: String,
    /// How long it took to try.
    pub seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Holds,
    DoesNotHold,
    CouldNotTell,
}

/// What became of the trial's cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cleanup {
    /// A read has shown that it is gone.
    Deleted,
    /// No create was sent, or each was refused and a read then found no cluster.
    NeverCreated,
    /// A cluster has its name but lacks this run's mark, and was left alone.
    NotOurs,
    /// It may still exist.
    Unconfirmed,
}
