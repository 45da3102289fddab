//! The sandbox in folders with odd names and files, and its reset.

use crate::site::{Site, assert_says, protected_cluster};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider, Run};
use std::fs;

#[test]
fn it_applies_whatever_the_files_and_folders_are_called() -> Result<()> {
    let name = "a ${b} %{c} \"d\" $${e}";
    let text = "variable \"v\" {}\n\
        resource \"terraform_data\" \"this\" { input = \"${var.v} ${file(\"old.tf/a.txt\")}\" }\n\
        output \"o\" { value = terraform_data.this.output }";
    for engine in Engine::BOTH {
        let workspace = Site::on(engine, Provider::Ours)?.workspace;
        workspace.write(&format!("{name}/main.tf"), text)?;
        workspace.write(&format!("{name}/remote.tfstate.auto.tfvars"), "v = \"one\"")?;
        workspace.write(&format!("{name}/old.tf/a.txt"), "two")?;
        workspace.write(&format!("{name}/old.tf/main.tf"), "not HCL")?;
        let chdir = format!("-chdir={name}");
        workspace.sandbox(&[&chdir, "apply", "-auto-approve"])?.succeed()?;
        assert_eq!(
            workspace.sandbox(&[&chdir, "output", "-raw", "o"])?.succeed()?.stdout,
            "one two"
        );
        let state = workspace.dir().join(name).join(".gkeform/state/terraform.tfstate");
        assert!(state.is_file());

        workspace.sandbox(&[&chdir, "reset"])?.succeed()?;
        assert!(!state.exists());
    }
    Ok(())
}

#[test]
fn a_reset_empties_the_sandbox_and_nothing_else() -> Result<()> {
    let site = Site::new()?;
    site.apply(&protected_cluster("initial_node_count = 1"))?;
    let (workspace, real_state) = (&site.workspace, site.workspace.state()?);
    let sandbox = |words: &str| -> Result<String> {
        Ok(workspace.sandbox(&Vec::from_iter(words.split(' ')))?.succeed()?.text())
    };
    sandbox("reset")?;
    assert!(!workspace.dir().join(".gkeform").exists());

    sandbox("workspace new other")?;
    sandbox("apply -auto-approve")?;
    sandbox("plan -out=old")?;
    workspace.write(".gkeform/out/generated.tf", "")?;
    assert!(!sandbox("reset")?.contains("warning"));
    assert!(workspace.dir().join(".gkeform/out/generated.tf").exists());
    assert!(workspace.sandbox(&["apply", "old"])?.capture()?.failure()?.contains("not a plan"));
    // A cluster that was left in the emulator would make this create fail.
    let said = sandbox("apply -auto-approve")?;
    assert_says(&said, &["1 added"]);
    assert!(!said.contains("Initialising"), "{said}");
    assert!(sandbox("workspace show")?.starts_with("default"));
    assert_eq!((workspace.state()?, site.emulator.clusters().len()), (real_state, 1));
    Ok(())
}

#[test]
fn a_reset_keeps_the_only_record_of_what_was_made_real() -> Result<()> {
    let workspace = Site::new()?.workspace;
    let real = workspace.dir().join("real.txt");
    workspace.configure(&format!(
        "resource \"local_file\" \"real\" {{\nfilename = {real:?}\ncontent = \"a\"\n}}"
    ))?;
    workspace.sandbox(&["--allow=hashicorp/local", "apply", "-auto-approve"])?.succeed()?;
    let said = workspace.sandbox(&["reset"])?.succeed()?.stderr;
    let (_, kept) = said.lines().find_map(|line| line.split_once("is kept in ")).unwrap();
    assert!(fs::read_to_string(format!("{kept}/terraform.tfstate"))?.contains("real.txt"));
    assert!(real.exists());
    assert!(!workspace.sandbox(&["reset"])?.succeed()?.stderr.contains("warning"));
    Ok(())
}
