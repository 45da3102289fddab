//! The one cluster that a trial makes, and what the user is told of it beforehand.

use gkeform_emulator::parse_duration;
use gkeform_model::{ClusterName, is_zone};
use gkeform_rules::locations;
use serde_json::{Value as Json, json};
use std::{env, path::PathBuf, time::Duration};

pub const POOL: &str = "trial";
const MACHINE: &str = "e2-medium";

/// The flags that go with `--create`.
#[derive(clap::Args)]
#[command(next_help_heading = "With --create")]
pub struct Flags {
    /// The zone or region of the cluster. A zone is quicker
    #[arg(long, requires = "create", value_parser = parse_location)]
    location: Option<String>,
    /// The cluster's network, by name or link [default: default]
    #[arg(long, requires = "create")]
    pub network: Option<String>,
    /// The cluster's subnetwork, by name or link [default: the one that GKE picks]
    #[arg(long, requires = "create")]
    pub subnetwork: Option<String>,
    /// A secondary range for its pods, which Shared VPC needs [default: a new /21]
    #[arg(long, value_name = "NAME", requires = "subnetwork")]
    pub pod_range: Option<String>,
    /// The service account of its nodes [default: Compute Engine's default account]
    #[arg(long, value_name = "EMAIL", requires = "create")]
    pub service_account: Option<String>,
    /// Give its nodes no external address
    #[arg(long, requires = "create")]
    private_nodes: bool,
    /// Where to save the requests and answers, with names and secrets removed [default: CLUSTER.json]
    #[arg(long, value_name = "FILE", requires = "create")]
    recording: Option<PathBuf>,
    /// Stop trying and clean up after this long
    #[arg(long, value_name = "TIME", default_value = "2h", value_parser = parse_duration, requires = "create")]
    pub timeout: Duration,
    /// Create the cluster without asking first
    #[arg(long, requires = "create")]
    pub yes: bool,
}

fn parse_location(text: &str) -> Result<String, &'static str> {
    if locations::is_well_formed(text) {
        Ok(text.into())
    } else {
        Err("give a zone such as us-central1-a, or a region such as us-central1")
    }
}

pub struct Design<'a> {
    pub flags: &'a Flags,
    pub name: ClusterName,
    /// The cluster's description. It never changes, and no other cluster has it.
    pub mark: String,
}

impl<'a> Design<'a> {
    pub fn new(project: &str, flags: &'a Flags) -> Self {
        let location = flags.location.as_deref().unwrap_or_default();
        let cluster = format!("gkeform-verify-{:08x}", fastrand::u32(..));
        let mark = format!("Made by gkeform verify, run {:016x}.", fastrand::u64(..));
        Self { flags, name: ClusterName::new(project, location, &cluster), mark }
    }

    /// The arguments of the cluster, which starts with a default pool of no nodes and removes it.
    pub fn cluster(&self) -> Json {
        let Flags { network, subnetwork, pod_range, private_nodes, .. } = self.flags;
        let ranges = match pod_range {
            Some(name) => json!({"cluster_secondary_range_name": name}),
            None => json!({"cluster_ipv4_cidr_block": "/21"}),
        };
        json!({
            "name": self.name.cluster,
            "location": self.name.location,
            "description": self.mark,
            "deletion_protection": false,
            "remove_default_node_pool": true,
            "resource_labels": {"made-by": "gkeform-verify"},
            "network": network,
            "subnetwork": subnetwork,
            "ip_allocation_policy": ranges,
            // With no range listed, nobody outside Google can reach the control plane.
            "master_authorized_networks_config": {},
            "private_cluster_config": private_nodes.then(|| json!({"enable_private_nodes": true})),
            "node_config": self.node_config(),
        })
    }

    /// The arguments of the pool, which has one node even in a regional cluster.
    pub fn pool(&self, zone: &str) -> Json {
        json!({
            "name": POOL,
            "cluster": self.name.to_string(),
            "node_locations": [zone],
            "node_count": 1,
            "node_config": self.node_config(),
        })
    }

    fn node_config(&self) -> Json {
        json!({
            "machine_type": MACHINE,
            "disk_size_gb": 30,
            "service_account": self.flags.service_account,
        })
    }

    pub fn recording_path(&self) -> PathBuf {
        self.flags.recording.clone().unwrap_or(format!("{}.json", self.name.cluster).into())
    }

    pub fn delete_command(&self) -> String {
        let ClusterName { project, location, cluster } = &self.name;
        format!(
            "gcloud container clusters delete {cluster} --location {location} --project {project}"
        )
    }

    pub fn announcement(&self) -> String {
        let ClusterName { project, location, cluster } = &self.name;
        let flags = self.flags;
        let network = flags.network.as_deref().unwrap_or("default");
        let subnetwork = flags.subnetwork.as_deref().unwrap_or("the one that GKE picks");
        let range = flags.pod_range.as_deref().unwrap_or("a new /21 on the subnetwork");
        let account = flags.service_account.as_deref().unwrap_or("Compute Engine's default");
        let addresses =
            if flags.private_nodes { "no external address" } else { "external addresses" };
        let mut text = format!(
            "This makes one cluster in project {project}, and deletes it again:

  Cluster     {cluster} in {location}
  Network     {network}, where GKE adds the cluster's own firewall rules
  Subnetwork  {subnetwork}
  Pod range   {range}
  Nodes       one {MACHINE}, and two for a few minutes at a time, with {addresses}
  Account     {account}

It changes that cluster's pool about ten times, which recreates the node three times, and sends
three requests that GKE should refuse. Expect about an hour, for which you pay the cluster's fee
and its nodes. Your other clusters are only read.
"
        );
        if !is_zone(location) {
            text += "If GKE refuses a first pool of no nodes, one node boots in each zone for a while.\n";
        }
        if flags.private_nodes {
            text +=
                "GKE may switch Private Google Access on for the subnetwork, and leave it on.\n";
        }
        if env::var_os("GOOGLE_OAUTH_ACCESS_TOKEN").is_some_and(|token| !token.is_empty()) {
            text += "\nwarning: GOOGLE_OAUTH_ACCESS_TOKEN is set. If that token expires first, the \
                     cluster cannot be\ndeleted. Prefer `gcloud auth application-default login`.\n";
        }
        let command = self.delete_command();
        text + &format!("\nIf this command is killed, delete the cluster with:\n\n  {command}\n")
    }
}
