//! Colour and progress, which only a terminal gets.

use super::*;
use crate::site::{Site, cluster, with_web};
use gkeform_testkit::wait_until;
use nix::{
    pty::{Winsize, openpty},
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use std::{
    fs::File,
    io::Read,
    os::unix::process::CommandExt,
    process::{Child, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

/// A command whose two output streams go to a terminal.
struct Terminal {
    child: Child,
    shown: Arc<Mutex<String>>,
    reader: JoinHandle<()>,
}

impl Terminal {
    fn start(mut command: Command) -> Result<Self> {
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let terminal = openpty(&size, None)?;
        command.env("TERM", "xterm").stdin(Stdio::piped());
        let child = command.stdout(terminal.slave.try_clone()?).stderr(terminal.slave).spawn()?;
        let shown = Arc::new(Mutex::new(String::new()));
        let (mut screen, text) = (File::from(terminal.master), shown.clone());
        let reader = thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                text.lock().unwrap().push_str(&String::from_utf8_lossy(&bytes[..count]));
            }
        });
        Ok(Self { child, shown, reader })
    }

    /// Ends the command's input, and gives all that it has shown.
    fn finish(mut self) -> Result<String> {
        self.child.wait()?;
        self.reader.join().unwrap();
        Ok(self.shown.lock().unwrap().clone())
    }
}

#[test]
fn an_error_and_a_calendar_have_colour_unless_no_color_is_set() -> Result<()> {
    let cluster = tempfile::NamedTempFile::new()?;
    std::fs::write(&cluster, r#"{"name": "prod", "maintenancePolicy": {}}"#)?;
    let calendar = format!("calendar {}", cluster.path().display());
    for (words, coloured) in [("calendar missing", "\x1b[31merror:"), (&calendar, "\x1b[32m#")] {
        let shown = Terminal::start(gkeform(words)?)?.finish()?;
        assert!(shown.contains(coloured), "{shown:?}");

        let mut command = gkeform(words)?;
        command.env("NO_COLOR", "1");
        let shown = Terminal::start(command)?.finish()?;
        assert!(!shown.is_empty() && !shown.contains('\x1b'), "{shown:?}");

        let piped = gkeform(words)?.capture()?;
        assert!(!(piped.stdout + &piped.stderr).contains('\x1b'));
    }
    Ok(())
}

#[test]
fn slow_work_shows_a_line_that_is_erased_before_the_result() -> Result<()> {
    // The review waits for its plan for as long as its input stays open.
    let terminal = Terminal::start(gkeform("review -")?)?;
    let has_progress = || Ok(terminal.shown.lock().unwrap().contains("Reviewing the plan... 0:"));
    wait_until("the progress shows", has_progress)?;
    let shown = terminal.finish()?;
    let (_, after) = shown.rsplit_once("Reviewing the plan").unwrap();
    let (between, _) = after.split_once("error:").unwrap();
    assert!(between.contains("\x1b[2K"), "{shown:?}");
    Ok(())
}

#[test]
fn no_color_reaches_the_program_that_the_sandbox_runs() -> Result<()> {
    let mut workspace = Site::new()?.workspace;
    workspace.configure(&cluster("initial_node_count = 1"))?;
    workspace.remove_env("TF_CLI_ARGS");
    workspace.remove_env("NO_COLOR");
    assert!(workspace.sandbox(&["plan"])?.succeed()?.stdout.contains('\x1b'));
    workspace.set_env("NO_COLOR", "1");
    assert!(!workspace.sandbox(&["plan"])?.succeed()?.stdout.contains('\x1b'));
    Ok(())
}

#[test]
fn an_interrupted_rehearsal_says_so_and_gives_no_report() -> Result<()> {
    let site = Site::new()?;
    site.apply(&with_web("node_count = 1"))?;
    site.workspace.configure(&with_web("node_count = 2"))?;
    let mut command = site.workspace.rehearse(&["--speed", "stepped"])?;
    command.process_group(0);
    let terminal = Terminal::start(command)?;
    wait_until("the apply runs", || Ok(terminal.shown.lock().unwrap().contains("Applying")))?;
    // As a terminal does, this tells the whole group.
    killpg(Pid::from_raw(terminal.child.id().try_into()?), Signal::SIGINT)?;
    let shown = terminal.finish()?;
    assert!(shown.contains("Stopping.") && shown.contains("was interrupted"), "{shown}");
    assert!(!shown.contains("rehearsal failed"), "{shown}");
    Ok(())
}
