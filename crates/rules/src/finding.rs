//! What a broken rule reports.

use crate::{Outcome, Rule, reader::MARK};
use gkeform_model::{ApiError, Code};

/// Whether a finding stops a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The plan fails.
    Error,
    /// The plan goes on.
    Warning,
}

/// How GKE answers a request that it cannot carry out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The request itself gets this error.
    AtOnce(ApiError),
    /// The request is accepted, and its operation ends in this error.
    Late(ApiError),
}

/// One problem at one place.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule that is broken.
    pub rule: &'static Rule,
    /// The dotted API path from the checked value, such as `nodePools.0.config.machineType`. It
    /// may name a field that is absent, and may end in a map's key, which can itself hold dots.
    /// `location` stands for the resource's location.
    pub path: String,
    pub(crate) cause: String,
    pub(crate) fix: String,
    pub(crate) gke_wording: Option<String>,
}

impl Finding {
    /// Whether this stops a plan.
    pub fn severity(&self) -> Severity {
        match self.rule.outcome {
            Outcome::Doubtful => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// The cause. `name` spells each setting that the text mentions, given its API path. That
    /// path starts at the checked value, or with `cluster.` for the cluster of a lone pool.
    pub fn message(&self, name: impl Fn(&str) -> String) -> String {
        render(&self.cause, name)
    }

    /// What to do about it, with settings spelt as in [`Self::message`].
    pub fn fix(&self, name: impl Fn(&str) -> String) -> String {
        render(&self.fix, name)
    }

    /// The words in which this is refused without gkeform, where they are known.
    pub fn gke_wording(&self) -> Option<&str> {
        self.gke_wording.as_deref()
    }

    /// GKE's answer, in its own words where they are known. `None` if GKE may accept the value.
    pub fn refusal(&self) -> Option<Refusal> {
        let words = || self.gke_wording.clone().unwrap_or_else(|| self.message(str::to_owned));
        let error = || ApiError::new(Code::InvalidArgument, words());
        match self.rule.outcome {
            Outcome::Refused => Some(Refusal::AtOnce(error())),
            Outcome::FailsLate => Some(Refusal::Late(error())),
            Outcome::Mistake | Outcome::Doubtful => None,
        }
    }
}

fn render(text: &str, name: impl Fn(&str) -> String) -> String {
    let parts = text.split(MARK).enumerate();
    parts
        .map(|(n, part)| if n % 2 == 0 { part.into() } else { format!("`{}`", name(part)) })
        .collect()
}
