//! Snapshots of what commands print, failures included.

use crate::site::{Site, with_web};
use anyhow::Result;
use gkeform_emulator::{Emulator, Options};
use gkeform_testkit::{Engine, Run};
use regex_lite::Regex;
use std::{io, process::Stdio};

/// Each line with its exit code and both of its streams, less what differs between runs.
fn transcript(site: &Site, lines: &[&str]) -> Result<String> {
    let mut text = String::new();
    for line in lines {
        let output = site.workspace.bash(line)?.capture()?;
        text += &format!("$ {line}\nexit code: {}\n", output.code.unwrap_or(-1));
        for (name, printed) in [("stdout", output.stdout), ("stderr", output.stderr)] {
            if !printed.is_empty() {
                text += &format!("----- {name}\n{printed}");
            }
        }
        text += "\n";
    }
    let root = site.workspace.own_mirror().with_file_name("");
    let text = text
        .replace(&root.canonicalize()?.display().to_string(), "[TEMP]")
        .replace(&root.display().to_string(), "[TEMP]/")
        .replace(&Engine::Tofu.path()?.display().to_string(), "[TOFU]")
        .replace(&site.emulator.address().to_string(), "[EMULATOR]")
        .replace(gkeform::providers::VERSION, "[VERSION]");
    Ok(Regex::new(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:[\d.]+Z?")?.replace_all(&text, "[TIME]").into())
}

fn site_with_a_cluster() -> Result<Site> {
    let mut site = Site::new()?;
    site.apply(&with_web("node_count = 1"))?;
    site.workspace.set_env("GKEFORM_ENGINE", "tofu");
    Ok(site)
}

#[test]
fn the_reports() -> Result<()> {
    let site = site_with_a_cluster()?;
    site.workspace.configure(&with_web("node_count = 1\nnode_config { disk_size_gb = 200 }"))?;
    let lines = [
        "tofu plan -out=tfplan > /dev/null",
        "gkeform review tfplan --fail-on recreation",
        "gkeform rehearse --state terraform.tfstate",
        "gkeform calendar tfplan --from 2027-03-01 --days 2 --time-zone UTC",
        "gkeform verify --project test-project",
    ];
    insta::assert_snapshot!(transcript(&site, &lines)?);
    Ok(())
}

#[test]
fn the_sandbox_the_emulator_and_install() -> Result<()> {
    let lines = [
        "gkeform --version",
        "gkeform install",
        "gkeform sandbox reset",
        "gkeform sandbox apply -auto-approve > /dev/null",
        "gkeform sandbox state list",
        "gkeform sandbox plan -out=tfplan > /dev/null",
        "gkeform review tfplan",
        "gkeform sandbox reset",
        "KUBE_CONFIG_PATH=tunnel gkeform emulator env",
        "gkeform emulator repair prod 10m",
        "gkeform emulator advance",
        "gkeform emulator journal",
    ];
    insta::assert_snapshot!(transcript(&site_with_a_cluster()?, &lines)?);
    Ok(())
}

#[test]
fn mistakes() -> Result<()> {
    let site = Site::new()?;
    site.workspace.configure(&with_web(""))?;
    let lines = [
        "gkeform reveiw tfplan",
        "gkeform review",
        "gkeform review missing.tfplan",
        "gkeform review main.tf",
        "gkeform calendar main.tf",
        "gkeform rehearse --state main.tf",
        "echo '{\"version\": 4, \"resources\": []}' | gkeform rehearse --state - -var a=b --fail-on replacement",
        "gkeform rehearse --state - < /dev/null",
        "gkeform sandbox aply",
        "gkeform sandbox terraform plan",
        "gkeform sandbox plan --engine tofu",
        "gkeform sandbox --engine pulumi plan",
        "gkeform sandbox apply -state=other.tfstate",
        "gkeform run plan",
        "gkeform emulator upgrade staging",
        "gkeform verify --project 'My Project'",
        "gkeform completions csh",
    ];
    insta::assert_snapshot!(transcript(&site, &lines)?);
    Ok(())
}

#[test]
fn no_command_minds_a_reader_that_has_gone() -> Result<()> {
    let site = site_with_a_cluster()?;
    site.workspace.run(&["plan", "-out=tfplan"])?.success()?;
    for words in [
        "emulator journal",
        "emulator journal --json",
        "emulator advance",
        "emulator env",
        "completions zsh",
        "install",
        "review tfplan",
        "calendar tfplan",
        "verify --project test-project",
        "sandbox reset",
        "--help",
    ] {
        let closed = Stdio::from(io::pipe()?.1);
        let mut command = site.workspace.bash(&format!("gkeform {words} 2>&1"))?;
        assert_eq!(command.stdout(closed).status()?.code(), Some(0), "{words}");
    }
    Ok(())
}

#[test]
fn the_environment_is_printed_even_if_no_emulator_runs() -> Result<()> {
    // An `eval` of nothing would leave the user's shell pointing at Google.
    let stopped = Emulator::start(Options::default())?.address();
    let output = super::gkeform(&format!("emulator env --at {stopped}"))?.succeed()?;
    assert!(output.stdout.contains(&format!("export HTTPS_PROXY=http://{stopped}\n")));
    assert!(output.stderr.starts_with("warning: no emulator answers"), "{}", output.stderr);

    let output = super::gkeform("emulator env --at nowhere")?.capture()?;
    assert!(output.stdout.contains("export HTTPS_PROXY=http://127.0.0.1:0\n"));
    assert!(output.failure()?.contains("`nowhere` is not an address"));
    Ok(())
}
