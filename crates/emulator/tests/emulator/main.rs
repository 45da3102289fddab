//! The emulator through its API. Expected values come from recordings and Google's documents.

mod clusters;
mod disruptions;
mod dns_endpoint;
mod edge;
mod faults;
mod later_life;
mod loading;
mod operations;
mod page;
mod pools;
mod random;
mod services;
mod storage;

use gkeform_emulator::{Command, Emulator, OperationRecord, Options, Reply, Speed};
use gkeform_model::json::JsonPath;
use serde_json::{Value, json};
use std::{ops::Deref, time::Duration};

const PARENT: &str = "/v1beta1/projects/p/locations/us-central1";
const CLUSTERS: &str = "/v1beta1/projects/p/locations/us-central1/clusters";
const CLUSTER: &str = "/v1beta1/projects/p/locations/us-central1/clusters/c";
const POOLS: &str = "/v1beta1/projects/p/locations/us-central1/clusters/c/nodePools";
const POOL: &str = "/v1beta1/projects/p/locations/us-central1/clusters/c/nodePools/default-pool";

/// An emulator, with shorthands for the regional cluster `c`.
struct Gke(Emulator);

impl Deref for Gke {
    type Target = Emulator;

    fn deref(&self) -> &Emulator {
        &self.0
    }
}

impl Gke {
    fn start(options: Options) -> Self {
        Self(Emulator::start(options).unwrap())
    }

    fn new() -> Self {
        Self::start(Options::default())
    }

    /// With `c`, which has one node in each zone unless `settings` says otherwise.
    fn with(settings: Value) -> Self {
        let gke = Self::new();
        gke.create(settings).ok();
        gke
    }

    /// With `c` running, and the clock standing still.
    fn stepped(settings: Value) -> Self {
        let start_time = Some("2026-11-02T12:00:00Z".parse().unwrap());
        let gke = Self::start(Options { speed: Speed::Stepped, start_time, ..Options::default() });
        gke.create(settings).ok();
        gke.run(Command::FinishOperations);
        gke
    }

    fn create(&self, mut cluster: Value) -> Reply {
        cluster["name"] = cluster.get("name").cloned().unwrap_or("c".into());
        if !cluster.has("nodePools")
            && !cluster.has("autopilot")
            && !cluster.has("initialNodeCount")
        {
            cluster["initialNodeCount"] = 1.into();
        }
        self.call("POST", CLUSTERS, json!({"cluster": cluster}))
    }

    fn update(&self, update: Value) -> Reply {
        self.call("PUT", CLUSTER, json!({"update": update}))
    }

    fn add_pool(&self, pool: Value) -> Reply {
        self.call("POST", POOLS, json!({"nodePool": pool}))
    }

    /// Calls a custom method of `target`.
    fn invoke(&self, target: &str, method: &str, body: Value) -> Reply {
        self.call("POST", &format!("{target}:{method}"), body)
    }

    fn cluster(&self) -> Value {
        self.get(CLUSTER).ok()
    }

    fn pool(&self) -> Value {
        self.get(POOL).ok()
    }

    /// The nodes in each zone of the default pool, as Compute Engine tells them.
    fn group_sizes(&self) -> Vec<i64> {
        let size = |url: &str| self.group(url).ok().int_at("targetSize");
        self.pool().strs_at("instanceGroupUrls").into_iter().filter_map(size).collect()
    }

    fn group(&self, url: &str) -> Reply {
        self.get(url.trim_start_matches("https://www.googleapis.com"))
    }

    fn poll(&self, operation: &Value) -> Value {
        self.get(&format!("{PARENT}/operations/{}", operation.str_at("name"))).ok()
    }

    fn last_operation(&self) -> OperationRecord {
        self.journal().operations.pop().unwrap()
    }

    #[track_caller]
    fn run(&self, command: Command) {
        self.control(command).unwrap();
    }

    fn advance(&self, seconds: u64) {
        self.run(Command::Advance(Duration::from_secs(seconds)));
    }
}

trait Expect {
    /// The body of a success.
    fn ok(self) -> Value;
    /// The body of an error with this status, whose message holds `text`.
    fn refused(self, status: &str, text: &str) -> Value;
}

impl Expect for Reply {
    #[track_caller]
    fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    #[track_caller]
    fn refused(self, status: &str, text: &str) -> Value {
        let error = &self.body["error"];
        assert!(
            error["status"] == status && error.str_at("message").contains(text),
            "{}",
            self.body
        );
        error.clone()
    }
}

/// A method's v1beta1 path, with `values` for its variable parts.
fn path_of<'a>(
    method: &gkeform_model::Method,
    values: &mut impl Iterator<Item = &'a str>,
) -> String {
    let fill = |segment: &str| match segment.split_once('}') {
        Some((_, custom_verb)) => format!("/{}{custom_verb}", values.next().unwrap()),
        None => format!("/{segment}"),
    };
    format!("/v1beta1{}", method.path.split('/').map(fill).collect::<String>())
}
