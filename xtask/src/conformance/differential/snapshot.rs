//! The steps of a case that are compared, and what is kept of each.

use crate::conformance::cases::{
    corpus::{Case, Step},
    rig::Rig,
};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What a provider left behind after one step.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub clusters: Vec<Value>,
    pub resources: BTreeMap<String, Value>,
}

impl Snapshot {
    pub fn after(rig: &Rig<'_>, step: &Step) -> Result<Self> {
        rig.configure(step)?;
        rig.apply()?.succeeded().with_context(|| step.file.clone())?;
        Ok(Self { clusters: rig.emulator.clusters(), resources: rig.workspace.resources()? })
    }
}

pub fn applied_steps(case: &Case) -> impl Iterator<Item = &Step> {
    case.steps.iter().filter(|step| !(step.expect_error || step.plan_only || step.destroy))
}
