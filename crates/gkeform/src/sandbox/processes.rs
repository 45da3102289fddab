//! Child processes that hear the user's signals, and that do not outlive the sandbox.
//!
//! A killed process can do nothing for its children. So a watchdog waits on a pipe, which closes
//! however the sandbox ends, and then kills every process that carries this run's mark.

use crate::{engine::child, terminal::say};
use anyhow::{Context, Result, ensure};
use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, ExitCode, ExitStatus, Stdio},
    thread,
    time::Duration,
};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// The variable that every process of one run inherits, providers and daemons included.
pub const MARK: &str = "GKEFORM_SANDBOX_RUN";

/// Starts programs, with a watchdog that ends them all when the sandbox ends.
pub struct Processes {
    mark: String,
    watchdog: Child,
}

impl Processes {
    /// The watchdog holds `lock` until the last process is gone and `scratch` is removed.
    pub fn watched(lock: File, scratch: &Path) -> Result<Self> {
        let mark = format!("{}-{:x}", std::process::id(), fastrand::u64(..));
        let watchdog = Command::new(env::current_exe()?)
            .args(["sandbox-watchdog", &mark])
            .arg(scratch)
            .stdin(Stdio::piped())
            .stdout(lock)
            .stderr(Stdio::null())
            // In a process group of its own, the watchdog survives a signal to the sandbox's group.
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox's watchdog")?;
        Ok(Self { mark, watchdog })
    }

    /// The variable that a process has to be started with for the watchdog to end it.
    pub fn mark(&self) -> (OsString, OsString) {
        (MARK.into(), self.mark.clone().into())
    }

    /// Runs `command` to its end. An interrupted engine needs the emulator while it winds down.
    pub fn run(&self, command: &mut Command) -> Result<ExitStatus> {
        child::run(command.envs([self.mark()]), |_| Ok(()), || ())
    }

    /// The same for a command whose output the user does not see. Ctrl-C is answered at once, and is
    /// an error here, so that nothing goes on as if the command had failed by itself.
    pub fn run_unseen(&self, command: &mut Command) -> Result<ExitStatus> {
        let mut was_interrupted = false;
        let answer = || {
            was_interrupted = true;
            say("Stopping. Press Ctrl-C again to stop at once.");
        };
        let status = child::run(command.envs([self.mark()]), |_| Ok(()), answer)?;
        ensure!(!was_interrupted, "the command was interrupted");
        Ok(status)
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        // `wait` first closes the watchdog's standard input, which is its cue to clean up.
        _ = self.watchdog.wait();
    }
}

/// The arguments of the watchdog.
#[derive(clap::Args)]
pub struct WatchdogArgs {
    mark: String,
    scratch: PathBuf,
}

/// Waits for the sandbox to end, then ends what it started and removes its scratch folder.
pub fn watch(args: &WatchdogArgs) -> ExitCode {
    _ = io::copy(&mut io::stdin(), &mut io::sink());
    let mark = OsString::from(format!("{MARK}={}", args.mark));
    // A process may start another just before it dies, so look until none is left.
    for _ in 0..500 {
        let Ok(mut system) = System::new() else { break };
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let marked = system.processes().values().filter(|found| found.environ().contains(&mark));
        if marked.filter(|process| process.kill()).count() == 0 {
            break;
        }
        thread::sleep(Duration::from_millis(10));
    }
    _ = fs::remove_dir_all(&args.scratch);
    ExitCode::SUCCESS
}
