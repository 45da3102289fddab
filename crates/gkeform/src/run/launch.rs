//! Starting the fronts, and telling the engine where they are.

use super::{
    attached,
    front::{Assignment, Saving},
    line::Line,
    officials::Checked,
    uses::Origin,
};
use crate::{engine::log, loopback::Environment, problem::problem, review};
use anyhow::{Context, Result};
use gkeform_plugin::{Protocol, Relay};
use gkeform_provider::IS_DESTROYING_VARIABLE;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Map;
use std::{
    env, fs,
    os::{
        fd::OwnedFd,
        unix::{net::UnixListener, process::CommandExt},
    },
    path::Path,
    process::{Child, Command, Stdio},
};

/// A socket for each official provider. The engine can connect before their fronts have started.
pub struct Fronts {
    relays: Vec<Relay>,
    waiting: Vec<(Checked, UnixListener)>,
    running: Vec<Child>,
    disabled_rules: Vec<String>,
}

impl Fronts {
    /// `officials` is not empty.
    pub fn bind(officials: Vec<Checked>, line: &Line) -> Result<Self> {
        let switches = review::switches_in(&line.folder)?;
        let disabled_rules = switches.rules_off_everywhere().into_iter().map(Into::into).collect();
        let (mut relays, mut waiting) = (Vec::new(), Vec::new());
        for official in officials {
            let (relay, listener) = Relay::bind(Protocol::Five).context(problem(
                "cannot open a socket for Terraform or OpenTofu to connect to",
                "set TMPDIR to a folder that you can write to",
            ))?;
            relays.push(relay);
            waiting.push((official, listener));
        }
        Ok(Self { relays, waiting, running: Vec::new(), disabled_rules })
    }

    /// A folder that only this user can enter, and that goes when the command ends.
    pub fn scratch(&self) -> &Path {
        self.relays[0].folder()
    }

    /// The engine, told where the fronts are.
    pub fn engine(&self, line: &Line) -> Result<Command> {
        let mut addresses = Map::new();
        for ((official, _), relay) in self.waiting.iter().zip(&self.relays) {
            addresses.insert(official.installed.source.clone(), relay.address());
        }
        let mut engine = line.engine();
        attached::attach(&mut engine, addresses)?;
        Ok(engine)
    }

    /// Starts them. `saving` is given where the engine saves a plan, and so is this process's child.
    pub fn start(&mut self, line: &Line, origin: &Origin, saving: Option<Saving>) -> Result<()> {
        let environment: Environment = env::vars_os().collect();
        for ((official, listener), relay) in self.waiting.drain(..).zip(&self.relays) {
            let assignment = Assignment {
                official,
                origin: origin.clone(),
                data: std::path::absolute(line.data())?,
                disabled_rules: self.disabled_rules.clone(),
                scratch: std::path::absolute(relay.folder())?,
                parent: std::process::id(),
                saving: saving.clone(),
            };
            // Others can read a command line, and the words of a saved plan may be secret.
            let file = assignment.scratch.join("assignment");
            fs::write(&file, serde_json::to_vec(&assignment)?)?;
            // The engine only complains of a log that it cannot open.
            let log = log::for_providers(&environment).ok().flatten();
            let mut command = Command::new(env::current_exe()?);
            attached::detach(&mut command);
            let front = command
                .arg("run-front")
                .arg(file)
                .current_dir(&line.folder)
                .env(IS_DESTROYING_VARIABLE, line.is_destroy().to_string())
                .stdin(OwnedFd::from(listener))
                .stdout(Stdio::null())
                .stderr(log.map_or(Stdio::null(), Into::into))
                // An interrupted engine needs its providers to record what they have made.
                .process_group(0)
                .spawn();
            self.running.push(front.context("cannot start gkeform's provider")?);
        }
        Ok(())
    }
}

impl Drop for Fronts {
    fn drop(&mut self) {
        for front in &mut self.running {
            _ = kill(Pid::from_raw(front.id().cast_signed()), Signal::SIGTERM);
            _ = front.wait();
        }
    }
}
