//! The subcommands that drive a running emulator through its control API.

use super::{
    address::{DEFAULT_ADDRESS, parse_address},
    environment,
};
use crate::{
    problem::problem,
    terminal::{Progress, print, say},
};
use anyhow::{Context, Result, anyhow, bail};
use gkeform_emulator::{Command, Fault, FaultKind, Journal, Speed, parse_duration};
use gkeform_model::emulator::ADDRESS_VARIABLE;
use serde_json::Value;
use std::{
    net::{Ipv4Addr, SocketAddr, TcpStream},
    time::Duration,
};

#[derive(clap::Args)]
pub struct Target {
    /// Where the emulator listens
    #[arg(long, value_name = "ADDR", env = ADDRESS_VARIABLE, default_value = DEFAULT_ADDRESS, value_parser = parse_address)]
    at: SocketAddr,
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// Print shell commands that send every request of Terraform, OpenTofu and gcloud to the emulator, or to a refusal
    #[command(after_help = format!("Example:\n  eval \"$(gkeform emulator env)\"\n\n{}", environment::ADVICE))]
    Env {
        /// Where the emulator listens
        #[arg(long, value_name = "ADDR", env = ADDRESS_VARIABLE, default_value = DEFAULT_ADDRESS)]
        at: String,
    },
    /// Move the emulator's clock forward, so that operations end and automatic upgrades happen
    #[command(after_help = "Example:\n  gkeform emulator advance 90d")]
    Advance {
        /// How far, such as 10m or 90d [default: until no operation is running]
        #[arg(value_parser = parse_duration)]
        time: Option<Duration>,
        #[command(flatten)]
        target: Target,
    },
    /// Change how fast operations run
    #[command(after_help = "Example:\n  gkeform emulator speed 60")]
    Speed {
        /// `instant`; 60 for sixty times as fast as GKE; 2s for two seconds each; or `stepped` to wait for `advance`
        speed: Speed,
        #[command(flatten)]
        target: Target,
    },
    /// Make the next request or operation fail
    #[command(
        after_help = "Example:\n  gkeform emulator fault stock-out --matching nodePools.create"
    )]
    Fault {
        /// One of 429, 503, api-disabled, denied, lost-response, stock-out, quota, operation-fails, unhealthy, overridden, operation-not-found, lost-operation, no-groups. `none` clears all faults
        #[arg(value_parser = parse_fault)]
        kind: std::option::Option<FaultKind>,
        /// Fail only requests with this method (such as nodePools.create) or HTTP verb, or with this text in their path
        #[arg(long, value_name = "PATTERN", default_value = "", hide_default_value = true)]
        matching: String,
        /// Let this many matching requests succeed first
        #[arg(long, value_name = "N", default_value_t = 0)]
        after: u32,
        /// Fail this many times
        #[arg(long, value_name = "N", default_value_t = 1)]
        times: u32,
        /// For `overridden`: a JSON merge patch of API fields, such as '{"config":{"diskSizeGb":50}}'
        #[arg(long, value_name = "JSON", value_parser = str::parse::<Value>, required_if_eq("kind", "overridden"))]
        patch: Option<Value>,
        #[command(flatten)]
        target: Target,
    },
    /// Change a cluster or a node pool outside Terraform, to cause drift
    #[command(
        after_help = "Example:\n  gkeform emulator edit prod '{\"description\":\"Edited by hand\"}'"
    )]
    Edit {
        /// The cluster's name, or CLUSTER/POOL for a node pool
        name: String,
        /// A JSON merge patch of API fields, such as '{"resourceLabels":{"team":"web"}}'
        #[arg(value_parser = str::parse::<Value>)]
        patch: Value,
        #[command(flatten)]
        target: Target,
    },
    /// Resize a node pool, as the cluster autoscaler would
    #[command(after_help = "Example:\n  gkeform emulator autoscale prod/web 6")]
    Autoscale {
        /// The node pool, as CLUSTER/POOL
        pool: String,
        /// The new number of nodes, in all of its zones together
        nodes: u32,
        #[command(flatten)]
        target: Target,
    },
    /// Upgrade a cluster and its node pools to the next version, as GKE does automatically
    #[command(after_help = "Example:\n  gkeform emulator upgrade prod")]
    Upgrade {
        /// The cluster's name
        cluster: String,
        #[command(flatten)]
        target: Target,
    },
    /// Start an automatic repair, during which the cluster refuses changes
    #[command(after_help = "Example:\n  gkeform emulator repair prod 10m")]
    Repair {
        /// The cluster's name
        cluster: String,
        /// How long it lasts
        #[arg(value_parser = parse_duration)]
        time: Duration,
        #[command(flatten)]
        target: Target,
    },
    /// Disable an API, as it is in a new project
    #[command(
        after_help = "Example:\n  gkeform emulator disable-api container.googleapis.com --project my-project"
    )]
    DisableApi {
        /// The API's name
        #[arg(default_value = "container.googleapis.com")]
        service: String,
        /// The project in which to disable it [default: every project]
        #[arg(long)]
        project: Option<String>,
        /// How long it still refuses requests after it is enabled again
        #[arg(long, value_name = "TIME", default_value = "0s", value_parser = parse_duration)]
        delay: Duration,
        #[command(flatten)]
        target: Target,
    },
    /// List the operations so far, and what each did to nodes
    #[command(after_help = "Example:\n  gkeform emulator journal --clear")]
    Journal {
        /// Print JSON, with request counts and refusals
        #[arg(long)]
        json: bool,
        /// Empty the journal after printing it
        #[arg(long)]
        clear: bool,
        #[command(flatten)]
        target: Target,
    },
}

/// `None` clears the faults.
fn parse_fault(text: &str) -> Result<Option<FaultKind>, String> {
    match text.to_ascii_lowercase().as_str() {
        "none" => Ok(None),
        "429" => Ok(Some(FaultKind::TooManyRequests)),
        "503" => Ok(Some(FaultKind::Unavailable)),
        name => serde_json::from_value(name.into()).map_err(|error| error.to_string()),
    }
}

pub async fn run(action: &Action) -> Result<()> {
    let (command, target) = match action {
        Action::Env { at } => return print_environment(at),
        Action::Advance { time, target } => {
            (time.map_or(Command::FinishOperations, Command::Advance), target)
        }
        Action::Speed { speed, target } => (Command::Speed(*speed), target),
        Action::Fault { kind: None, target, .. } => (Command::ClearFaults, target),
        &Action::Fault { kind: Some(kind), ref matching, after, times, ref patch, ref target } => {
            let (matching, patch) = (matching.clone(), patch.clone().unwrap_or_default());
            (Command::Fault(Fault { kind, matching, after, times, patch }), target)
        }
        Action::Edit { name, patch, target } => {
            (Command::Edit { target: name.clone(), patch: patch.clone() }, target)
        }
        Action::Autoscale { pool, nodes, target } => {
            (Command::Autoscale { pool: pool.clone(), nodes: *nodes }, target)
        }
        Action::Upgrade { cluster, target } => {
            (Command::AutoUpgrade { cluster: cluster.clone() }, target)
        }
        Action::Repair { cluster, time, target } => {
            (Command::Repair { cluster: cluster.clone(), lasting: *time }, target)
        }
        Action::DisableApi { service, project, delay, target } => (
            Command::DisableApi {
                project: project.clone(),
                service: service.clone(),
                delay: *delay,
            },
            target,
        ),
        Action::Journal { json, clear, target } => {
            print_journal(target.ask("journal", None).await?, *json)?;
            if !clear {
                return Ok(());
            }
            (Command::ClearJournal, target)
        }
    };
    let reply = target.ask("control", Some(&command)).await?;
    if let Action::Advance { .. } = action {
        print(&format!("{}\n", reply["now"].as_str().unwrap_or_default()))?;
    }
    Ok(())
}

impl Target {
    async fn ask(&self, path: &str, command: Option<&Command>) -> Result<Value> {
        let _progress = Progress::show("Waiting for the emulator");
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        let url = format!("http://{}/emulator/{path}", self.at);
        let request = match command {
            Some(command) => client.post(url).json(command),
            None => client.get(url),
        };
        let absent = || {
            let hint = format!(
                "start `gkeform emulator`, or give its address with `--at` or {ADDRESS_VARIABLE}"
            );
            problem(format!("no emulator answers at {}", self.at), hint)
        };
        let reply: Value =
            request.send().await.ok().with_context(absent)?.json().await.with_context(absent)?;
        match reply["error"]["message"].as_str() {
            Some(message) => Err(anyhow!("{message}")),
            None => Ok(reply),
        }
    }
}

/// It prints even if the address is wrong or no emulator is running. Otherwise `eval` would leave
/// the shell as it was, and the user's next apply would go to Google.
fn print_environment(at: &str) -> Result<()> {
    let parsed = parse_address(at);
    // Nothing can listen on port 0.
    let address = parsed.clone().unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
    print(&environment::exports(address)?)?;
    if let Err(hint) = parsed {
        let message = format!("`{at}` is not an address, so these lines make every request fail");
        bail!(problem(message, hint));
    }
    let address = environment::reachable(address);
    if TcpStream::connect_timeout(&address, Duration::from_secs(1)).is_err() {
        say(format_args!(
            "warning: no emulator answers at {address}, so every request will fail until one does\n\
             hint: run `gkeform emulator --listen {address}` in another shell"
        ));
    }
    Ok(())
}

fn print_journal(reply: Value, json: bool) -> Result<()> {
    if json {
        return print(&format!("{reply:#}\n"));
    }
    let mut lines = String::new();
    for operation in serde_json::from_value::<Journal>(reply)?.operations {
        let start = operation.start.strftime("%Y-%m-%d %H:%M:%S");
        lines += &format!(
            "{start}  {:<24}  {}  {}\n",
            operation.operation_type,
            operation.target(),
            operation.summary()
        );
    }
    print(&lines)
}
