//! Which of Terraform and OpenTofu the sandbox runs.

use crate::site::{Site, assert_says};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider, Run, Workspace, binary, tools};
use std::env;

const BUILT_IN_ONLY: &str = "resource \"terraform_data\" \"this\" {}\n";

/// What the sandbox prints for `words` when only `installed` are on `PATH`.
fn sandbox(workspace: &Workspace, installed: &[Engine], words: &str) -> Result<String> {
    let mut folders = Vec::new();
    for engine in installed {
        folders.push(engine.path()?.with_file_name(""));
    }
    let mut command = workspace.program(binary("gkeform")?);
    command.env("PATH", env::join_paths(folders)?).arg("sandbox").args(words.split(' '));
    Ok(command.succeed()?.text())
}

fn assert_runs(said: &str, engine: Engine, reason: &str) -> Result<()> {
    let product = if engine == Engine::Tofu { "OpenTofu" } else { "Terraform" };
    let using = format!("Using {}, because {reason}", engine.path()?.display());
    assert_says(said, &[&using, &format!("{product} will perform")]);
    Ok(())
}

#[test]
fn the_lock_file_decides_unless_the_user_or_the_path_does() -> Result<()> {
    for (engine, other) in [(Engine::Tofu, Engine::Terraform), (Engine::Terraform, Engine::Tofu)] {
        let workspace = Site::on(engine, Provider::Ours)?.workspace;
        workspace.configure("resource \"random_pet\" \"this\" {}")?;
        workspace.init()?;
        let said = sandbox(&workspace, &Engine::BOTH, "plan")?;
        assert_runs(&said, engine, "")?;
        assert_says(&said, &["wrote .terraform.lock.hcl."]);

        let named = format!("--engine {} plan", other.to_string().to_uppercase());
        assert_runs(&sandbox(&workspace, &Engine::BOTH, &named)?, other, "--engine")?;
        let said = sandbox(&workspace, &[other], "plan")?;
        assert_runs(&said, other, &format!("{engine} is not on PATH, although"))?;
    }
    Ok(())
}

#[test]
fn required_version_rules_a_program_out() -> Result<()> {
    for (engine, other) in [(Engine::Tofu, Engine::Terraform), (Engine::Terraform, Engine::Tofu)] {
        let workspace = Site::on(other, Provider::Ours)?.workspace;
        let required = format!("terraform {{ required_version = \"~> {}\" }}", engine.version());
        workspace.write("main.tf", &format!("{BUILT_IN_ONLY}{required}"))?;
        let said = sandbox(&workspace, &Engine::BOTH, "plan")?;
        assert_runs(&said, engine, &format!("{other} does not meet required_version"))?;
    }
    Ok(())
}

#[test]
fn the_sandboxs_state_follows_a_change_of_program() -> Result<()> {
    let mut workspace = Site::new()?.workspace;
    workspace.configure("resource \"random_pet\" \"this\" {}")?;
    workspace.forget_providers()?;
    sandbox(&workspace, &Engine::BOTH, "apply -auto-approve")?;

    // Terraform must not need anything from OpenTofu's registry.
    let (mirror, own) = (tools::provider_mirror()?, Engine::Terraform.source("*/*"));
    let method = format!("filesystem_mirror {{\npath = {mirror:?}\ninclude = [{own:?}]\n}}");
    workspace.write("only.tfrc", &format!("provider_installation {{\n{method}\n}}\n"))?;
    workspace.set_env("TF_CLI_CONFIG_FILE", workspace.dir().join("only.tfrc"));
    std::os::unix::fs::symlink(Engine::Terraform.path()?, workspace.dir().join("tf"))?;
    let said = sandbox(&workspace, &Engine::BOTH, "--engine ./tf apply -auto-approve")?;
    assert_says(&said, &["No changes."]);

    workspace.remove_env("TF_CLI_CONFIG_FILE");
    assert_says(&sandbox(&workspace, &Engine::BOTH, "plan")?, &["No changes."]);
    Ok(())
}
