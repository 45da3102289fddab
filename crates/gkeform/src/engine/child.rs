//! A child process that hears the user's signals.

use crate::problem::{Problem, problem, without_value};
use anyhow::{Context, Result};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    fs::File,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Command, ExitCode, ExitStatus},
};
use tokio::signal::unix::{SignalKind, signal};

/// Runs `command` to its end, and tells `started` its process id. Signals go on to the child, and
/// leave this process running. `interrupted` hears of each Ctrl-C.
pub fn run(
    command: &mut Command,
    started: impl FnOnce(u32) -> Result<()>,
    mut interrupted: impl FnMut(),
) -> Result<ExitStatus> {
    // A terminal sends Ctrl-C to the child as well as to us. We must not forward it then,
    // because a second interrupt aborts the engine.
    let has_terminal = File::open("/dev/tty").is_ok();
    if !has_terminal {
        command.process_group(0);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    runtime.block_on(async {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let mut ended = signal(SignalKind::child())?;
        let mut child = command.spawn().with_context(|| cannot_run(command))?;
        started(child.id()).inspect_err(|_| _ = child.kill())?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            let forward = tokio::select! {
                biased;
                _ = interrupt.recv() => {
                    interrupted();
                    (!has_terminal).then_some(Signal::SIGINT)
                }
                _ = ended.recv() => None,
                _ = terminate.recv() => Some(Signal::SIGTERM),
            };
            if let Some(signal) = forward {
                _ = kill(Pid::from_raw(child.id().cast_signed()), signal);
            }
        }
    })
}

pub fn cannot_run(command: &Command) -> Problem {
    let program = without_value(&command.get_program().to_string_lossy());
    problem(format!("cannot run `{program}`"), "install it, or put its folder on PATH")
}

/// The code that a shell would give for `status`.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
