//! A reader of the manual, with a configuration of their own and the programs that the manual names.

use crate::site::Site;
use anyhow::{Context, Result, ensure};
use gkeform_testkit::{Engine, Provider, Run, binary, checkout, tools};
use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::symlink,
};

/// The reader's configuration, with the names that the manual's commands use.
const CONFIGURATION: &str = include_str!("main.tf");

/// Two kinds of command cannot simply run to their end in a test.
const SHELL_FUNCTIONS: &str = r#"
set -o pipefail
# CI and `cargo xtask install-check` run these, and a test cannot build inside a build.
cargo() { [[ $1 == xtask || $* == "install --locked --path crates/gkeform" ]]; }
# An emulator serves until it is stopped. Later commands go to the reader's own.
gkeform() {
  if [[ $1 == emulator && ${2:--} == -* ]]; then
    exec 3< <(exec gkeform "$@" --listen 0)
    read -r <&3 && kill $!
  else
    command gkeform "$@"
  fi
}
"#;

pub struct Reader {
    pub site: Site,
}

impl Reader {
    /// In an empty folder.
    pub fn new(provider: Provider) -> Result<Self> {
        let mut site = Site::on(Engine::Terraform, provider)?;
        let workspace = &mut site.workspace;
        let mut folders = vec![tools::gcloud_bin()?];
        for program in [binary("gkeform")?, Engine::Terraform.path()?, Engine::Tofu.path()?] {
            folders.push(program.with_file_name(""));
        }
        folders.push(tools::terragrunt()?.with_file_name(""));
        workspace.set_env("PATH", tools::path_with(folders)?);
        for name in ["GOOGLE_PROJECT", "CLOUDSDK_CORE_PROJECT"] {
            workspace.set_env(name, "my-project");
        }
        workspace.set_env("XDG_CACHE_HOME", binary("gkeform")?.with_file_name("cache"));
        workspace.remove_env("TF_INPUT");
        // The workspace's settings name their own mirrors, in place of the one in the home folder.
        let plugins = workspace.own_mirror().with_file_name("home/.terraform.d");
        fs::create_dir_all(&plugins)?;
        symlink(workspace.own_mirror(), plugins.join("plugins"))?;
        Ok(Self { site })
    }

    /// In the folder of a cluster that the official provider has made, with a plan saved as `tfplan`.
    pub fn with_a_cluster() -> Result<Self> {
        let reader = Self::new(Provider::Official)?;
        reader.site.workspace.write("main.tf", CONFIGURATION)?;
        reader.run("terraform apply -auto-approve")?;
        reader.edit(&[("team = \"shop\"", "team = \"store\"")])?;
        reader.run("terraform plan -out=tfplan")?;
        Ok(reader)
    }

    /// In a copy of one of the examples.
    pub fn in_example(name: &str) -> Result<Self> {
        let reader = Self::new(Provider::Ours)?;
        reader.site.workspace.copy_from(format!("examples/{name}"))?;
        Ok(reader)
    }

    /// Puts the checkout's examples and modules into the reader's folder.
    pub fn add_checkout(&self) -> Result<()> {
        let copy = "tar -C \"$1\" --exclude='.*form*' -cf - examples modules | tar -xf -";
        let mut bash = self.site.workspace.program("bash");
        bash.args(["-c", copy, "bash"]).arg(checkout()).succeed().map(drop)
    }

    /// Replaces texts in `main.tf`.
    pub fn edit(&self, replacements: &[(&str, &str)]) -> Result<()> {
        let mut text = fs::read_to_string(self.site.workspace.dir().join("main.tf"))?;
        for (old, new) in replacements {
            ensure!(text.contains(old), "main.tf has no `{old}`");
            text = text.replace(old, new);
        }
        self.site.workspace.write("main.tf", &text)
    }

    /// Types `commands` at a terminal, and answers each question with yes. Fails if one of them
    /// does, and otherwise gives their standard output.
    pub fn run(&self, commands: &str) -> Result<String> {
        let terminal = nix::pty::openpty(None, None)?;
        let mut keyboard = File::from(terminal.master);
        keyboard.write_all("yes\n".repeat(5).as_bytes())?;
        let mut bash = self.site.workspace.program("bash");
        bash.args(["-e", "-c", &format!("{SHELL_FUNCTIONS}{commands}")]).stdin(terminal.slave);
        let output = bash.output().context("cannot run bash")?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
        let (stdout, stderr) = (stdout?, stderr?);
        ensure!(output.status.success(), "this failed:\n{commands}\n{stdout}\n{stderr}");
        Ok(stdout)
    }
}
