//! With `--create`: however a trial ends, its cluster goes, and no other.

use super::*;
use gkeform_emulator::FaultKind;
use gkeform_testkit::{Speed, wait_until};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    fs::{self, File},
    io::Write,
    process::{Child, Stdio},
};

const COMMAND: &str = "gcloud container clusters delete gkeform-verify-";

/// A trial whose create is under way, on a clock that stands still.
struct Running {
    project: Project,
    child: Child,
}

impl Running {
    fn start(flags: &[&str]) -> Result<Self> {
        Self::start_in(Project::new()?, flags)
    }

    fn start_in(project: Project, flags: &[&str]) -> Result<Self> {
        project.emulator.control(Control::Speed(Speed::Stepped))?;
        let log = File::create(project.workspace.dir().join("log"))?;
        let mut command = project.command(&CREATE)?;
        let child = command.args(flags).stderr(log.try_clone()?).stdout(log).spawn()?;
        let running = Self { project, child };
        wait_until("the create begins", || Ok(running.project.cluster_names().len() == 1))?;
        Ok(running)
    }

    fn send(&self, signal: Signal) -> Result<()> {
        Ok(kill(Pid::from_raw(self.child.id().cast_signed()), signal)?)
    }

    fn log(&self) -> Result<String> {
        Ok(fs::read_to_string(self.project.workspace.dir().join("log"))?)
    }

    fn await_cleanup(&self) -> Result<()> {
        wait_until("the clean-up begins", || Ok(self.log()?.contains("Deleting the cluster")))
    }

    /// Lets GKE's operations end. The trial must then clean up, and go no further.
    fn assert_cleans_up(mut self) -> Result<()> {
        wait_until("the command ends", || {
            self.project.emulator.control(Control::FinishOperations)?;
            Ok(self.child.try_wait()?.is_some())
        })?;
        let log = self.log()?;
        assert_eq!(self.child.wait()?.code(), Some(1), "{log}");
        assert!(
            log.contains("GKE has confirmed that it is gone") && log.contains("It was stopped"),
            "{log}"
        );
        assert!(log.contains("The redacted recording is in"), "{log}");
        assert_eq!(self.project.cluster_names(), [""; 0]);
        assert_eq!(self.project.emulator.journal().operations.len(), 2);
        Ok(())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn after_a_signal() -> Result<()> {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        let running = Running::start(&[])?;
        running.send(signal)?;
        running.await_cleanup()?;
        running.send(Signal::SIGTERM)?;
        running.assert_cleans_up()?;
    }
    Ok(())
}

#[test]
fn when_reads_do_not_show_the_new_cluster_yet() -> Result<()> {
    let project = Project::answering(|request, emulator| {
        let reply = request.pass_to(emulator);
        if reply.body["status"] == "PROVISIONING" {
            return refusal(404, "NOT_FOUND", "Not found.");
        }
        reply
    })?;
    let mut running = Running::start_in(project, &[])?;
    running.send(Signal::SIGTERM)?;
    running.await_cleanup()?;
    let requests = running.project.requests.clone();
    let so_far = requests.lock().unwrap().len();
    wait_until("the clean-up has looked for the cluster", || {
        Ok(requests.lock().unwrap().len() > so_far + 1 || running.child.try_wait()?.is_some())
    })?;
    running.assert_cleans_up()
}

#[test]
fn after_the_time_limit() -> Result<()> {
    let running = Running::start(&["--timeout", "3s"])?;
    running.await_cleanup()?;
    running.assert_cleans_up()
}

#[test]
fn a_second_interrupt_gives_up_and_says_how_to_finish() -> Result<()> {
    let mut running = Running::start(&[])?;
    running.send(Signal::SIGINT)?;
    running.await_cleanup()?;
    running.send(Signal::SIGINT)?;
    assert_eq!(running.child.wait()?.code(), Some(4));
    assert!(running.log()?.contains(&format!("hint: run `{COMMAND}")));
    Ok(())
}

#[test]
fn after_a_failure_a_lost_reply_or_a_delete_that_fails_once() -> Result<()> {
    for (kind, method, expected) in [
        (FaultKind::OperationFails, "clusters.create", 1),
        (FaultKind::StockOut, "nodePools.create", 1),
        (FaultKind::LostResponse, "clusters.create", 0),
        (FaultKind::OperationFails, "clusters.delete", 0),
        (FaultKind::LostResponse, "clusters.delete", 0),
    ] {
        let project = Project::new()?;
        project.add_fault(Fault::new(kind).matching(method))?;
        let (code, report) = project.verify(&CREATE)?;
        assert_eq!(code, Some(expected), "{kind:?} on {method}: {report:#}");
        assert_eq!(report.str_at("trial.cleanup"), "deleted");
        assert_eq!(project.cluster_names(), [""; 0]);
    }
    Ok(())
}

#[test]
fn lost_access_or_a_delete_that_keeps_failing_gives_the_command_again() -> Result<()> {
    let refusing = Project::answering(|request, emulator| {
        if !emulator.clusters().is_empty() {
            return refusal(403, "PERMISSION_DENIED", "The caller does not have permission");
        }
        request.pass_to(emulator)
    })?;
    let failing = Project::new()?;
    failing
        .add_fault(Fault::new(FaultKind::OperationFails).matching("clusters.delete").times(9))?;
    for project in [refusing, failing] {
        let output = project.command(&CREATE)?.capture()?;
        assert_eq!(output.code, Some(4), "{}", output.text());
        let name = &project.cluster_names()[0];
        let command = format!(
            "gcloud container clusters delete {name} --location us-central1-a --project {PROJECT}"
        );
        let (announcement, rest) = output.stderr.split_once("Creating the cluster").unwrap();
        assert!(announcement.contains(&command) && rest.ends_with(&format!("run `{command}`\n")));
    }
    Ok(())
}

#[test]
fn after_a_proxy_has_passed_the_create_on_and_refused_it() -> Result<()> {
    for (status, code) in [(499, "CANCELLED"), (409, "ALREADY_EXISTS"), (403, "PERMISSION_DENIED")]
    {
        let project = Project::answering(move |request, emulator| {
            let reply = request.pass_to(emulator);
            if request.creates_a_cluster() { refusal(status, code, "No.") } else { reply }
        })?;
        let (_, report) = project.verify(&CREATE)?;
        assert_eq!(report.str_at("trial.cleanup"), "deleted", "{status}: {report:#}");
        assert_eq!(project.cluster_names(), [""; 0]);
    }
    Ok(())
}

#[test]
fn a_create_that_was_given_up_on_may_still_arrive() -> Result<()> {
    for status in [408, 499] {
        let project = Project::answering(move |request, emulator| {
            if request.creates_a_cluster() {
                return refusal(status, "CANCELLED", "The operation was cancelled.");
            }
            request.pass_to(emulator)
        })?;
        let (code, report) = project.verify(&[&CREATE[..], &["--timeout", "5s"]].concat())?;
        assert_eq!((code, report.str_at("trial.cleanup")), (Some(4), "unconfirmed"), "{status}");
    }
    Ok(())
}

#[test]
fn a_namesake_of_somebody_else_is_left_alone() -> Result<()> {
    // The other cluster comes first. Our create is refused, and may never hear of that.
    for is_answered in [true, false] {
        let project = Project::answering(move |request, emulator| {
            if request.creates_a_cluster() && emulator.clusters().is_empty() {
                let theirs =
                    json!({"name": request.body.at("cluster.name"), "initialNodeCount": 1});
                emulator.call("POST", CLUSTERS, json!({"cluster": theirs}));
                if !is_answered {
                    return refusal(503, "UNAVAILABLE", "Try again.");
                }
            }
            request.pass_to(emulator)
        })?;
        let (code, report) = project.verify(&CREATE)?;
        assert_eq!((code, report.str_at("trial.cleanup")), (Some(1), "not_ours"), "{report:#}");
        assert_eq!(project.cluster_names().len(), 1);
        assert!(project.writes().iter().all(|write| write.ends_with("/clusters")));
    }
    Ok(())
}

#[test]
fn a_cluster_that_has_lost_its_mark_is_left_to_the_user() -> Result<()> {
    let project = Project::new()?;
    let unmarked = Fault::overridden(json!({"description": "Another."}));
    project.add_fault(unmarked.matching("clusters.create"))?;
    let (code, report) = project.verify(&CREATE)?;
    assert_eq!((code, report.str_at("trial.cleanup")), (Some(4), "unconfirmed"));
    assert_eq!(project.cluster_names(), [report.str_at("trial.cluster")]);
    Ok(())
}

#[test]
fn on_a_terminal_only_yes_goes_ahead() -> Result<()> {
    for (answer, expected) in [("yes\n", 0), ("\n", 1), ("no\n", 1)] {
        let project = Project::new()?;
        let terminal = nix::pty::openpty(None, None)?;
        let mut keyboard = File::from(terminal.master);
        keyboard.write_all(answer.as_bytes())?;
        let mut command = project.command(&["--create", "--location", "us-central1-a"])?;
        let output = command.stdin(Stdio::from(terminal.slave)).output()?;
        let asked = String::from_utf8(output.stderr)?;
        assert!(asked.contains(COMMAND) && asked.contains("Type `yes`"), "{asked}");
        assert_eq!(output.status.code(), Some(expected), "{asked}");
        assert_eq!(project.writes().is_empty(), expected == 1);
    }
    Ok(())
}
