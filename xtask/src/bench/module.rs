//! A no-change plan of our module, beside its first release and beside the upstream module.

use super::{
    context::Bench,
    figure::{Figure, Table, Target, Unit, median_of},
    fleet::Server,
    timing::{APPLY, EMPTY_PLAN, seconds},
};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider, Run, Workspace, checkout};
use std::{env, path::Path, process::Command};

const POOLS: usize = 100;
const FIRST_RELEASE: &str = "61236a5";

/// Names a checkout of the upstream module. Without it, that row is left out.
const UPSTREAM: &str = "GKEFORM_UPSTREAM_MODULE";

pub fn all(bench: &Bench) -> Result<Vec<Figure>> {
    let (current, released) = (checkout().join("modules/gke"), tempfile::tempdir()?);
    let archive = released.path().join("module.tar");
    let mut git = Command::new("git");
    git.args(["archive", &format!("{FIRST_RELEASE}:modules/gke"), "-o"]).arg(&archive);
    git.current_dir(checkout()).succeed()?;
    Command::new("tar").arg("xf").arg(&archive).current_dir(released.path()).succeed()?;

    let mut figures = Vec::new();
    for &engine in &bench.engines {
        let server = Server::start(&[])?;
        let applied = |provider, text: String| applied(&server, engine, provider, &text);
        let ours = applied(Provider::Ours, our_call(&current, "now", POOLS))?;
        let mut others = vec![
            (
                Table::ModuleGrowth,
                format!("Compared with {POOLS} pools in the module of release 0.1.0"),
                applied(Provider::Ours, our_call(released.path(), "first", POOLS))?,
                Target::Times(2.5),
            ),
            (
                Table::ModuleGrowth,
                format!("Compared with {} pools, where linear growth would give 4x", 4 * POOLS),
                applied(Provider::Ours, our_call(&current, "large", 4 * POOLS))?,
                Target::None,
            ),
        ];
        if let Some(folder) = env::var_os(UPSTREAM) {
            others.push((
                Table::Module,
                format!("No-change plan, 1 cluster and {POOLS} pools"),
                applied(Provider::Official, upstream_call(&std::path::absolute(folder)?))?,
                Target::Times(2.0),
            ));
        }
        for (table, work, other, target) in others {
            let plan = |workspace: &Workspace| seconds(workspace.command(EMPTY_PLAN)?);
            let values = median_of(bench.runs.div_ceil(2), || Ok([plan(&ours)?, plan(&other)?]))?;
            figures.push(Figure { table, work, engine, unit: Unit::Seconds, values, target });
        }
    }
    Ok(figures)
}

fn applied(server: &Server, engine: Engine, provider: Provider, text: &str) -> Result<Workspace> {
    let workspace = server.workspace(engine, provider, text)?;
    workspace.init()?;
    workspace.run(APPLY)?.success()?;
    Ok(workspace)
}

fn our_call(source: &Path, name: &str, pools: usize) -> String {
    format!(
        r#"module "gke" {{
          source               = {source:?}
          project              = "bench-ours"
          name                 = "{name}"
          location             = "us-central1"
          network              = "default"
          subnetwork           = "default"
          node_service_account = "nodes@bench-ours.iam.gserviceaccount.com"
          node_pools           = {{ for n in range({pools}) : "pool-${{n}}" => {{ autoscaling = {{ min = 0, max = 3 }} }} }}
        }}"#
    )
}

fn upstream_call(source: &Path) -> String {
    format!(
        r#"provider "google" {{ poll_interval = "100ms" }}
        module "gke" {{
          source                   = {source:?}
          project_id               = "bench-official"
          name                     = "upstream"
          region                   = "us-central1"
          network                  = "default"
          subnetwork               = "default"
          ip_range_pods            = "pods"
          add_cluster_firewall_rules = false
          create_service_account   = false
          service_account          = "nodes@bench-official.iam.gserviceaccount.com"
          remove_default_node_pool = true
          node_pools = [
            for n in range({POOLS}) : {{ name = "pool-${{n}}", machine_type = "e2-standard-4", min_count = 0, max_count = 3 }}
          ]
        }}"#
    )
}
