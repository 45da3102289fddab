//! The emulator, the proxy and the environment that stand in for Google Cloud.

use super::{folder::Folder, log};
use crate::{
    emulator::Behaviour,
    loopback::{self, Environment, Proxy},
    problem::problem,
    terminal::{Progress, say},
};
use anyhow::{Context, Result, anyhow};
use gkeform_emulator::{Emulator, Error, Options};
use std::{ffi::OsString, fs, path::PathBuf};

/// Variables of the user that the engine still gets. They say where to build, and give no access.
const PASSED_ON: [&str; 10] = [
    "CLOUDSDK_COMPUTE_REGION",
    "CLOUDSDK_COMPUTE_ZONE",
    "CLOUDSDK_CORE_PROJECT",
    "GCLOUD_PROJECT",
    "GCLOUD_REGION",
    "GCLOUD_ZONE",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_PROJECT",
    "GOOGLE_REGION",
    "GOOGLE_ZONE",
];

/// The official provider asks this host who it is on every run, and goes on without an answer.
const IDENTITY_HOST: &str = "openidconnect.googleapis.com";

#[derive(clap::Args)]
pub struct Settings {
    /// The program to run: terraform, tofu or a path [default: the one that the folder's lock file and required_version call for]
    #[arg(long, value_name = "PROGRAM", env = "GKEFORM_ENGINE", value_hint = clap::ValueHint::CommandName)]
    pub engine: Option<OsString>,
    /// Let a provider, a resource's provisioners or a terraform_remote_state read act for real
    #[arg(long, value_name = "NAME", env = "GKEFORM_ALLOW", value_delimiter = ',')]
    pub allow: Vec<String>,
    /// A YAML or JSON file with values to use where the sandbox would make them up
    #[arg(long, value_name = "FILE")]
    pub values: Vec<PathBuf>,
    /// Give a terraform_remote_state its outputs, from what `terraform output -json` or `state pull` printed
    #[arg(long, value_name = "ADDRESS=FILE")]
    pub remote_state: Vec<String>,
    /// Pass on an environment variable that the sandbox would drop
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep_env: Vec<String>,
    #[command(flatten)]
    pub behaviour: Behaviour,
}

/// All that a sandboxed program can reach. It lives in this process, so it cannot outlive it.
pub struct Cloud {
    pub emulator: Emulator,
    proxy: Proxy,
    pub environment: Environment,
}

impl Cloud {
    pub fn start(options: Options, folder: &Folder, settings: &Settings) -> Result<Self> {
        let _progress = Progress::show("Starting the emulator");
        let emulator = Emulator::start(options).map_err(|error| match error {
            Error::DamagedData { .. } => anyhow!(error).context(problem(
                "cannot open the sandbox's clusters",
                "run `gkeform sandbox reset` to start again from nothing",
            )),
            _ => anyhow!(error).context("cannot start the emulator"),
        })?;
        let proxy = Proxy::start().context("cannot start the proxy")?;
        let mut environment = loopback::inherited(|name| {
            PASSED_ON.contains(&name)
                || ["TF_VAR_", "TF_LOG"].iter().any(|prefix| name.starts_with(prefix))
                || settings.keep_env.iter().any(|kept| kept == name)
        });
        if let Some(workspace) = loopback::users_workspace() {
            environment.insert("TF_WORKSPACE".into(), workspace.into());
        }
        let kept_home = environment.remove_entry(std::ffi::OsStr::new("HOME"));
        environment.extend(loopback::environment(&emulator.url(), &proxy, &folder.home())?);
        environment.extend(kept_home);
        log::keep_out_of_users_files(&mut environment, folder);
        // Clients of a DNS endpoint name no authority, since Google's is a public one.
        if let Some(authority) = emulator.dns_authority() {
            let file = folder.home().join("authority.pem");
            fs::write(&file, authority)?;
            environment.entry("SSL_CERT_FILE".into()).or_insert(file.into());
        }
        Ok(Self { emulator, proxy, environment })
    }

    pub fn refused_hosts(&self) -> Vec<String> {
        self.proxy.refused().into_iter().filter(|host| host != IDENTITY_HOST).collect()
    }

    pub fn name_refused_hosts(&self) {
        let hosts = self.refused_hosts();
        if !hosts.is_empty() {
            say(format_args!("note: the sandbox refused requests to {}", hosts.join(", ")));
        }
    }
}
