//! A workspace with an emulator of its own, and the configurations that most tests start from.

use anyhow::Result;
use gkeform_emulator::{Command, Emulator, Fault, Options};
use gkeform_model::json::JsonPath;
use gkeform_testkit::{Engine, Plan, Provider, Workspace};
use serde_json::Value;

pub const CLUSTER: &str = "google_container_cluster.this";
pub const CLUSTER_ID: &str = "projects/test-project/locations/us-central1/clusters/prod";
pub const NO_DEFAULT_POOL: &str = "remove_default_node_pool = true\n";

/// An unprotected regional cluster called `prod`.
pub fn cluster(arguments: &str) -> String {
    protected_cluster(&format!("deletion_protection = false\n{arguments}"))
}

/// The same cluster with the protection that is the default.
pub fn protected_cluster(arguments: &str) -> String {
    format!(
        "resource \"google_container_cluster\" \"this\" {{\n\
         name = \"prod\"\nlocation = \"us-central1\"\n{arguments}\n}}\n"
    )
}

/// A pool resource in that cluster.
pub fn pool(name: &str, arguments: &str) -> String {
    format!(
        "resource \"google_container_node_pool\" \"{name}\" {{\n\
         name = \"{name}\"\ncluster = {CLUSTER}.id\n{arguments}\n}}\n"
    )
}

/// A cluster whose only pool is `web`.
pub fn with_web(arguments: &str) -> String {
    cluster(NO_DEFAULT_POOL) + &pool("web", arguments)
}

/// A workspace with an emulator of its own.
pub struct Site {
    pub emulator: Emulator,
    pub workspace: Workspace,
}

impl Site {
    pub fn new() -> Result<Self> {
        Self::on(Engine::Tofu, Provider::Ours)
    }

    pub fn on(engine: Engine, provider: Provider) -> Result<Self> {
        Self::around(Emulator::start(Options::default())?, engine, provider)
    }

    pub fn around(emulator: Emulator, engine: Engine, provider: Provider) -> Result<Self> {
        Ok(Self { workspace: Workspace::new(engine, provider, &emulator)?, emulator })
    }

    /// Applies `text`, and checks that the next plan is empty. The journal holds only this apply.
    pub fn apply(&self, text: &str) -> Result<Plan> {
        self.workspace.configure(text)?;
        self.control(Command::ClearJournal)?;
        let plan = self.workspace.apply()?;
        self.workspace.assert_empty_plan()?;
        Ok(plan)
    }

    pub fn plan(&self, text: &str) -> Result<Plan> {
        self.workspace.configure(text)?;
        self.workspace.plan()
    }

    /// What the engine prints when `command` fails on `text`.
    pub fn failure(&self, text: &str, command: &[&str]) -> Result<String> {
        self.workspace.configure(text)?;
        self.workspace.run(command)?.failure()
    }

    pub fn failed_apply(&self, text: &str) -> Result<String> {
        self.failure(text, &["apply", "-auto-approve"])
    }

    pub fn control(&self, command: Command) -> Result<()> {
        self.emulator.control(command)?;
        Ok(())
    }

    pub fn fault(&self, fault: Fault) -> Result<()> {
        self.control(Command::Fault(fault))
    }

    pub fn edit(&self, target: &str, patch: Value) -> Result<()> {
        self.control(Command::Edit { target: target.into(), patch })
    }

    /// The only cluster, or null.
    pub fn cluster(&self) -> Value {
        self.emulator.clusters().pop().unwrap_or_default()
    }

    pub fn pool(&self, name: &str) -> Value {
        let pools = self.cluster().list_at("nodePools").to_vec();
        pools.into_iter().find(|pool| pool["name"] == name).unwrap_or_default()
    }

    pub fn pool_names(&self) -> Vec<String> {
        self.cluster().list_at("nodePools").iter().map(|pool| pool.str_at("name").into()).collect()
    }

    /// The methods that have started an operation.
    pub fn calls(&self) -> Vec<String> {
        self.emulator
            .journal()
            .operations
            .into_iter()
            .filter_map(|operation| operation.method)
            .collect()
    }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in: {text}");
    }
}
