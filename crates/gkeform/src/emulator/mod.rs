//! `gkeform emulator`: serves the emulated APIs, or drives an emulator that is running.

mod address;
mod control;
mod environment;

use crate::{
    clusters::clusters_in,
    loopback,
    problem::problem,
    terminal::{Progress, print, say},
};
use address::{DEFAULT_ADDRESS, parse_address};
use anyhow::{Context, Result};
use clap::builder::FalseyValueParser;
use gkeform_emulator::{Emulator, Kubernetes, MergedPoolUpdates, Options, Speed, parse_duration};
use std::{
    env,
    io::ErrorKind,
    net::{SocketAddr, TcpListener},
    path::PathBuf,
    time::Duration,
};

const EXAMPLES: &str = "\
Examples:
  gkeform emulator --speed 60 --data emulator-data
  eval \"$(gkeform emulator env)\"
  gkeform emulator journal

The first command serves until you stop it. Run the others in a second shell.";

/// The arguments of `gkeform emulator`.
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The address or port to serve on. Port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS, value_parser = parse_address)]
    listen: SocketAddr,
    /// Keep the emulated clusters in this folder, so that they outlast a restart [default: in memory]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Start with copies of real clusters, from `gcloud container clusters describe` or `list`, or from `terraform state pull`
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
    #[command(flatten)]
    behaviour: Behaviour,
    #[command(subcommand)]
    action: Option<control::Action>,
}

/// The flags that an emulator takes wherever it is started.
#[derive(clap::Args)]
pub struct Behaviour {
    /// How fast operations run: `instant`; 60 for sixty times as fast as GKE; 2s for two seconds each; or `stepped` to wait for `gkeform emulator advance`
    #[arg(long, default_value = "instant")]
    speed: Speed,
    /// Wait this long before each answer, such as 150ms
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    latency: Option<Duration>,
    /// How the emulator treats one request that updates several settings of a node pool: `accepted`, `refused`, `refused:CODE`, `partial`, `ignored`, `fails`, `fails-halfway`, `lost-response` or `dropped`
    #[arg(long, value_name = "HOW", default_value = "accepted")]
    merged_pool_updates: MergedPoolUpdates,
    /// Have the emulator accept requests that break these rules
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = parse_rule)]
    disabled_rules: Vec<String>,
    /// Put a real Kubernetes API server behind each cluster
    #[arg(long, env = "GKEFORM_KUBERNETES", value_parser = FalseyValueParser::new())]
    kubernetes: bool,
    /// The folder with kube-apiserver and etcd [default: search PATH]
    #[arg(long, value_name = "DIR", env = "GKEFORM_KUBERNETES_BIN")]
    kubernetes_bin: Option<PathBuf>,
}

impl Behaviour {
    /// The options that these flags stand for.
    ///
    /// # Errors
    /// A program that a flag needs is missing.
    pub fn options(&self) -> Result<Options> {
        Ok(Options {
            speed: self.speed,
            latency: self.latency.unwrap_or_default(),
            merged_pool_updates: self.merged_pool_updates,
            disabled_rules: self.disabled_rules.clone(),
            kubernetes: self.kubernetes.then(|| self.find_kubernetes()).transpose()?,
            ..Options::default()
        })
    }

    fn find_kubernetes(&self) -> Result<Kubernetes> {
        let folders = self.kubernetes_bin.clone().map(Into::into).or_else(|| env::var_os("PATH"));
        let find = |program: &str| -> Result<PathBuf> {
            let hint = "install both with `conda install -c conda-forge kubernetes-server etcd`, \
                        or name their folder with `--kubernetes-bin`";
            let found = which::which_in(program, folders.as_ref(), ".").ok();
            let missing = || {
                problem(
                    format!("--kubernetes needs kube-apiserver and etcd, and {program} is missing"),
                    hint,
                )
            };
            Ok(std::path::absolute(found.with_context(missing)?)?)
        };
        Ok(Kubernetes {
            apiserver: find("kube-apiserver")?,
            etcd: find("etcd")?,
            token: loopback::TOKEN.into(),
        })
    }
}

fn parse_rule(id: &str) -> Result<String, &'static str> {
    match gkeform_rules::rule(id.trim()) {
        Some(_) => Ok(id.trim().into()),
        None => Err("no rule has this id; the manual's page on rules lists them"),
    }
}

/// Serves until interrupted, or carries out one control command.
///
/// # Errors
/// The port is taken, a file cannot be loaded, or the running emulator refuses the command.
pub fn run(args: &Args) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    if let Some(action) = &args.action {
        return runtime.block_on(control::run(action));
    }
    let progress = Progress::show("Starting the emulator");
    let mut options = Options { data: args.data.clone(), ..args.behaviour.options()? };
    for file in &args.load {
        options.clusters.extend(clusters_in(file)?);
    }
    let emulator = Emulator::serve(bind(args.listen)?, options)?;
    drop(progress);
    print(&format!("{}\n", emulator.url()))?;
    greet(emulator.address())?;
    if !args.listen.ip().is_loopback() {
        say(format_args!(
            "warning: the emulator checks no credentials, and {} is open to other machines",
            args.listen
        ));
    }
    Ok(runtime.block_on(tokio::signal::ctrl_c())?)
}

fn greet(address: SocketAddr) -> Result<()> {
    let (exports, advice) = (environment::exports(address)?, environment::ADVICE);
    let address = environment::reachable(address);
    say(format_args!(
        "\n{exports}\n\
         To point Terraform, OpenTofu or gcloud at the emulator, paste those lines into another shell, or run:\n\n  \
         eval \"$(gkeform emulator env --at {address})\"\n\n\
         {advice}\n\n\
         The emulator is ready. Open http://{address} in a browser to see it, and stop it with Ctrl-C."
    ));
    Ok(())
}

fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        let hint = match error.kind() {
            ErrorKind::AddrInUse => {
                "stop what is using the port, or pass `--listen 0` for a free one"
            }
            _ => "pass `--listen` an address of this machine, with a port above 1023",
        };
        anyhow::Error::new(error).context(problem(format!("cannot listen on {address}"), hint))
    })
}
