//! `cargo xtask demo`: from a checkout to a cluster, with no cloud account.

use anyhow::Result;
use gkeform_testkit::{Engine, Run, binary, build, checkout};
use std::process::Command;

const EXAMPLE: &str = "examples/regional";

pub fn run() -> Result<()> {
    build()?;
    let on_path = which::which("tofu").or_else(|_| which::which("terraform"));
    let engine = on_path.or_else(|_| Engine::Tofu.path())?;
    let gkeform = binary("gkeform")?;
    Command::new(&gkeform)
        .args(["sandbox", "apply", "-auto-approve"])
        .env("GKEFORM_ENGINE", &engine)
        .current_dir(checkout().join(EXAMPLE))
        .show()?;
    eprintln!(
        "\nThat cluster lives in the emulator of {EXAMPLE}/.gkeform. To change it:\n\n  \
         cd {EXAMPLE}\n  export GKEFORM_ENGINE={}\n  {} sandbox plan -var nodes_per_zone=2",
        engine.display(),
        gkeform.display()
    );
    Ok(())
}
