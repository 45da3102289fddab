//! Where the engine keeps the state, as its `init` has noted it.

use super::line::Line;
use crate::{engine::workspace_in, problem::problem};
use anyhow::{Result, ensure};
use serde_json::Value as Json;
use std::{env, fs, path::PathBuf};

const STATE_FILE: &str = "terraform.tfstate";

/// The commands that HCP Terraform and its like carry out on machines of their own.
const SENT_AWAY: [&str; 4] = ["apply", "destroy", "plan", "refresh"];

pub struct Backend {
    /// It is `None` if the note cannot be read.
    kind: Option<String>,
    settings: Json,
}

impl Backend {
    pub fn of(line: &Line) -> Self {
        let Ok(bytes) = fs::read(line.data().join(STATE_FILE)) else {
            return Self { kind: Some("local".into()), settings: Json::Null };
        };
        let mut note: Json = serde_json::from_slice(&bytes).unwrap_or_default();
        if !note.is_object() || !note["state_store"].is_null() {
            return Self { kind: None, settings: Json::Null };
        }
        let kind = note["backend"]["type"].as_str().unwrap_or("local").into();
        let settings = note.pointer_mut("/backend/config").map(Json::take).unwrap_or_default();
        Self { kind: Some(kind), settings }
    }

    /// Fails if the command would run on another machine, where the official provider would serve.
    pub fn refuse_remote_run(&self, line: &Line) -> Result<()> {
        ensure!(
            !line.has_flag(&["cloud-run"]),
            problem(
                "gkeform's provider cannot be used in a test that runs remotely",
                "leave out -cloud-run"
            )
        );
        let may_be_remote = matches!(self.kind.as_deref(), Some("cloud" | "remote"))
            && SENT_AWAY.contains(&line.command.as_str())
            && env::var_os("TF_FORCE_LOCAL_BACKEND").is_none_or(|value| value.is_empty());
        ensure!(
            !may_be_remote,
            problem(
                "this backend may send the run to another machine, where gkeform's provider \
                 cannot be used",
                "set TF_FORCE_LOCAL_BACKEND=1 to run here and keep only the state there"
            )
        );
        Ok(())
    }

    /// The files that may hold the state, or `None` if it is not on this machine.
    pub fn state_files(&self, line: &Line) -> Option<Vec<PathBuf>> {
        if self.kind.as_deref() != Some("local") {
            return None;
        }
        let setting = |name: &str| self.settings[name].as_str().filter(|text| !text.is_empty());
        let own = match workspace_in(&line.data(), std::env::var("TF_WORKSPACE").ok()).as_str() {
            "default" => PathBuf::from(setting("path").unwrap_or(STATE_FILE)),
            name => [setting("workspace_dir").unwrap_or("terraform.tfstate.d"), name, STATE_FILE]
                .iter()
                .collect(),
        };
        let named = ["state", "state-out"].into_iter().filter_map(|flag| line.value(flag));
        Some(named.map(PathBuf::from).chain([own]).collect())
    }
}
