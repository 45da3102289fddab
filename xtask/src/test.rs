//! `cargo xtask test`: every lint and every test. Each fetches the tools that it needs.

use anyhow::{Result, ensure};
use gkeform_testkit::{Engine, Run, cargo, checkout, tools};
use std::{path::PathBuf, process::Command, time::Instant};

type Step = fn() -> Result<()>;

const STEPS: [(&str, Step); 9] = [
    ("rustfmt", || cargo().args(["fmt", "--all", "--check"]).show()),
    ("engine fmt", engine_fmt),
    ("tflint", tflint),
    ("shellcheck", || {
        let scripts = [".ci/run", crate::fuzz::WRAPPER].map(|name| checkout().join(name));
        Command::new(tools::shellcheck()?).args(scripts).show()
    }),
    ("page script", page_script),
    ("CI files", crate::ci_files::lint),
    ("generated files", || {
        Command::new(std::env::current_exe()?).args(["generate", "--check"]).show()
    }),
    ("clippy", || {
        let flags = ["clippy", "--workspace", "--all-targets", "--features=gkeform-fuzz/entry"];
        cargo().args(flags).args(["--", "--deny=warnings"]).show()
    }),
    ("tests", tests),
];

pub fn run() -> Result<()> {
    let mut failed = Vec::new();
    for (name, step) in STEPS {
        eprintln!("== {name}");
        let start = Instant::now();
        if let Err(error) = step() {
            gkeform::problem::report(&error);
            failed.push(name);
        }
        eprintln!("== {name} took {:.0} s", start.elapsed().as_secs_f64());
    }
    ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
    Ok(())
}

fn tests() -> Result<()> {
    // Many tests wait for a provider's own pauses, so two for each core keep the machine busy.
    let threads = 2 * std::thread::available_parallelism()?.get();
    let flags =
        ["test", "--workspace", "--no-fail-fast", "--", &format!("--test-threads={threads}")];
    cargo().args(flags).show()
}

/// Checks the format, the lints and the types of the workspace's one piece of JavaScript.
fn page_script() -> Result<()> {
    let script = checkout().join("crates/emulator/src/page/refresh.js");
    for check in [&["fmt", "--check"][..], &["lint"], &["check"]] {
        let mut deno = Command::new(tools::deno()?);
        deno.env("DENO_NO_UPDATE_CHECK", "1").args(check).arg(&script).show()?;
    }
    Ok(())
}

fn hcl_folders() -> impl Iterator<Item = PathBuf> {
    ["examples", "modules"].map(|name| checkout().join(name)).into_iter().filter(|it| it.is_dir())
}

fn engine_fmt() -> Result<()> {
    Command::new(Engine::Tofu.path()?)
        .args(["fmt", "-check", "-recursive"])
        .args(hcl_folders())
        .show()
}

fn tflint() -> Result<()> {
    let tflint = tools::tflint()?;
    hcl_folders().try_for_each(|it| Command::new(&tflint).arg("--recursive").current_dir(it).show())
}
