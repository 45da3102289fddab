//! A user who reads each plan, applies it, and takes any step that a message prints.

use super::{
    contract::{Contract, Sizes},
    design::{CLUSTER_NAME, DEFAULT_POOL, Design, Layout},
    mishap::Mishap,
    notice::Notice,
    tally::Tally,
};
use crate::{
    engine::{Action, CLUSTER, Config, Cut, Engine, Run, State, is_deposed},
    every_argument::differences,
};
use gkeform_emulator::{Command, FaultKind, OperationRecord};
use gkeform_model::{ClusterName, PoolName, json::JsonPath, last_segment};
use gkeform_value::Diagnostic;
use serde_json::{Value as Json, json};

/// The most times that the user takes a printed step and tries again, for one configuration.
const PATIENCE: usize = 8;

pub struct User<'a> {
    pub engine: Engine,
    /// What was last applied to its end.
    pub earlier: Design,
    pub design: Design,
    /// The nodes that each pool has, by the journal.
    pub sizes: Sizes,
    /// The official provider's state has stood in for ours, so nothing may record a pool's old size.
    pub has_migrated: bool,
    pub tally: &'a Tally,
    /// What has happened, to print if the seed fails.
    pub log: Vec<String>,
}

impl User<'_> {
    /// Applies the design until GKE holds it. The first try uses `config`, which may hold unknown
    /// values, and each mishap strikes one try. Returns how many operations that took.
    pub async fn converge(
        &mut self,
        mut config: Config,
        mut mishaps: Vec<Mishap>,
    ) -> Result<usize, String> {
        let (mut operations, mut has_waited) = (0, false);
        for _ in 0..PATIENCE {
            let mut run = self.plan(&config).await;
            if self.take_steps(&run).await? || self.abandon_pools(&run, &mut config) {
                continue;
            }
            if !run.errors().is_empty() {
                return Err(format!("the plan fails: {:?}", run.errors()));
            }
            let says =
                |run: &Run, words| run.diagnostics.iter().any(|it| it.1.summary.contains(words));

            let (notice, mishap) = (Notice::of(&run), mishaps.pop());
            let is_unlucky = mishap.is_some();
            operations += self.apply(&config, &mut run, notice, mishap).await?;
            let must_wait = says(&run, "wait for the next apply") && !has_waited;
            let has_failed = !run.errors().is_empty();
            let has_taken_a_step = self.take_steps(&run).await?;
            // An apply that is cut short may not have got to what the unknown values depend on.
            if !run.was_cut || has_taken_a_step {
                config = self.design.config();
            }
            if has_failed && !is_unlucky && !has_taken_a_step {
                return Err(format!("the apply fails: {:?}", run.errors()));
            }
            if !(has_failed || run.was_cut || must_wait || says(&run, "is still there")) {
                self.check_result(&config).await?;
                self.earlier = self.design.clone();
                return Ok(operations);
            }
            has_waited |= must_wait && !has_failed && !run.was_cut;
            self.tally.count_if(must_wait, "block postponed");
        }
        Err("the printed steps lead nowhere".into())
    }

    pub async fn plan(&mut self, config: &Config) -> Run {
        let run = self.engine.preview(config).await;
        let actions: Vec<_> = run.changes.iter().map(|(key, (action, _))| (key, action)).collect();
        self.log.push(format!("  plan: {actions:?}"));
        self.log_messages(&run);
        let replaces = |key: &str| run.action(key) == Some(Action::Replace);
        let tainted = run.refreshed.iter().filter(|(key, it)| it.is_tainted && replaces(key));
        self.tally.count_if(tainted.count() > 0, "tainted resource replaced");
        let has_deposed = run.changes.keys().any(|key| is_deposed(key));
        self.tally.count_if(has_deposed, "deposed object in a later plan");
        run
    }

    fn log_messages(&mut self, run: &Run) {
        for (key, said) in &run.diagnostics {
            let Diagnostic { severity, summary, detail, .. } = said;
            self.log.push(format!("    {severity:?} {key}: {summary}: {detail:?}"));
        }
    }

    /// Applies a plan, and holds each operation to the contract. Returns how many there were.
    /// Afterwards `run` has only the apply's messages, and the state that they are about.
    async fn apply(
        &mut self,
        config: &Config,
        run: &mut Run,
        notice: Notice,
        mishap: Option<Mishap>,
    ) -> Result<usize, String> {
        self.log.push(format!("  apply, with {mishap:?}"));
        self.control(Command::ClearJournal);
        let mut cut = None;
        match &mishap {
            Some(Mishap::Cut(how)) => cut = Some(*how),
            Some(Mishap::Fault(fault)) => self.control(Command::Fault(fault.clone())),
            None => {}
        }
        run.diagnostics.clear();
        self.engine.apply_plan(config, run, cut).await;
        self.control(Command::ClearFaults);
        run.refreshed = self.engine.state.clone();

        let operations = self.engine.emulator.journal().operations;
        let describe = |operation: &OperationRecord| {
            format!("{} {}: {}", operation.operation_type, operation.target(), operation.summary())
        };
        self.log.extend(operations.iter().map(|operation| format!("    {}", describe(operation))));
        self.log_messages(run);
        self.count_mishap(mishap, run, &operations);
        let designs = [&self.earlier, &self.design];
        let mut contract = Contract::new(notice, designs, &mut self.sizes, self.tally);
        for operation in &operations {
            let cluster = run.before_deletions.get(&operation.name).unwrap_or(&Json::Null);
            let verdict = contract.check(operation, cluster);
            verdict.map_err(|breach| format!("{breach}: {}", describe(operation)))?;
        }
        if !run.broken_promises.is_empty() {
            return Err(run.broken_promises.join("\n"));
        }
        Ok(operations.len())
    }

    /// Counts a mishap only if it has struck.
    fn count_mishap(&self, mishap: Option<Mishap>, run: &Run, operations: &[OperationRecord]) {
        let has_failed_create = operations.iter().any(|operation| {
            operation.operation_type.starts_with("CREATE") && operation.error.is_some()
        });
        let (thing, has_struck) = match mishap {
            Some(Mishap::Cut(Cut::Interrupt(_))) => ("interrupt", run.was_cut),
            Some(Mishap::Cut(Cut::KillProvider(_))) => ("provider killed", run.was_cut),
            Some(Mishap::Cut(Cut::KillEngine(_))) => ("engine killed", run.was_cut),
            Some(Mishap::Fault(fault)) if fault.kind == FaultKind::Unhealthy => {
                ("unhealthy create", run.errors().concat().contains("not healthy"))
            }
            _ if has_failed_create => ("failed create", true),
            _ => ("failed update or delete", operations.iter().any(|it| it.error.is_some())),
        };
        self.tally.count_if(has_struck, thing);
    }

    pub fn control(&self, command: Command) {
        self.engine.emulator.control(command).unwrap();
    }

    /// The cluster as GKE holds it, or null.
    pub fn cluster(&self) -> Json {
        self.engine.emulator.clusters().pop().unwrap_or_default()
    }

    /// Takes the steps that the messages print, where their conditions hold. Returns whether there
    /// was any.
    async fn take_steps(&mut self, run: &Run) -> Result<bool, String> {
        let mut has_taken_any = false;
        for (address, said) in &run.diagnostics {
            let Some(step) = self.take_step(run, address, said).await? else { continue };
            self.log.push(format!("  {step}: {address}"));
            self.tally.count(step);
            has_taken_any = true;
        }
        Ok(has_taken_any)
    }

    async fn take_step(
        &mut self,
        run: &Run,
        address: &str,
        said: &Diagnostic,
    ) -> Result<Option<&'static str>, String> {
        let command = |words| Some(said.detail.split_once(words)?.1.lines().next().unwrap_or(""));
        if command("terraform untaint ADDRESS").is_some() {
            if self.cluster()["status"] == "DEGRADED" {
                self.repair();
            }
            self.engine.state.get_mut(address).unwrap().is_tainted = false;
            return Ok(Some("step: untaint"));
        }
        // These steps are for what "an apply that was cut short created", which is in no state.
        if let Some(id) = command("terraform import ADDRESS ")
            && self.is_stray(id)
            && !run.refreshed.contains_key(address)
        {
            self.engine.import(address, id).await;
            return Ok(Some("step: import"));
        }
        if let Some(words) = command("gcloud container node-pools delete ") {
            let [pool, _, cluster, _, location, _, project] =
                words.split(' ').collect::<Vec<_>>()[..]
            else {
                return Err(format!("cannot read this step: {words}"));
            };
            let id = ClusterName::new(project, location, cluster).pool(pool).to_string();
            if self.is_stray(&id) && !holds(&run.refreshed, &id) {
                self.delete_by_hand(&id);
                return Ok(Some("step: delete a stray pool"));
            }
        }
        if said.detail.contains("or use `name_prefix`") {
            let id = command("terraform import ADDRESS ").unwrap();
            if self.engine.emulator.get(&format!("/v1/{id}")).body["status"] != "RUNNING" {
                self.delete_by_hand(id);
                return Ok(Some("step: delete a broken successor"));
            }
            self.design.use_prefix(address);
            return Ok(Some("step: use a prefix"));
        }
        if command("terraform destroy -target=ADDRESS").is_some() {
            let mut run = self.engine.plan_destroy(address).await;
            if run.errors().is_empty() {
                let notice = Notice { is_by_hand: true, ..Notice::of(&run) };
                self.apply(&Config::new(), &mut run, notice, None).await?;
            }
            // A deposed pool stays while its successor is broken, and goes after the next apply.
            if run
                .errors()
                .iter()
                .any(|error| !error.contains("the pool that replaces it is healthy"))
            {
                return Err(format!("the destroy fails: {:?}", run.errors()));
            }
            return Ok(Some("step: destroy"));
        }
        Ok(None)
    }

    /// State that we did not write does not tell which pools had blocks. So the cluster may take a
    /// resource's pool for its own, and then the plan refuses and prints this step.
    fn abandon_pools(&mut self, plan: &Run, config: &mut Config) -> bool {
        if self.are_blocks_recorded() {
            return false;
        }
        let earlier = self.design.abandoned.len();
        for (_, said) in &plan.diagnostics {
            if let Some((_, rest)) = said.detail.split_once(" add \"") {
                self.design.abandoned.push(rest.split('"').next().unwrap().into());
            }
        }
        if self.design.abandoned.len() == earlier {
            return false;
        }
        self.tally.count("step: abandon a pool");
        let cluster = config.get_mut(CLUSTER).unwrap();
        cluster.set_at("abandoned_node_pools", self.design.abandoned.clone());
        true
    }

    fn delete_by_hand(&mut self, pool_id: &str) {
        self.engine.emulator.call("DELETE", &format!("/v1/{pool_id}"), Json::Null);
        self.sizes.remove(last_segment(pool_id));
    }

    /// Whether state tells which of the cluster's pools have had blocks.
    pub fn are_blocks_recorded(&self) -> bool {
        let cluster = self.engine.state.get(CLUSTER);
        cluster.is_none_or(|cluster| !cluster.state.get("declared_node_pools").is_null())
    }

    /// Whether the cluster or pool with this id exists, and is in no state.
    fn is_stray(&self, id: &str) -> bool {
        let (cluster, name) = (self.cluster(), last_segment(id));
        let exists = cluster["name"] == name
            || cluster.list_at("nodePools").iter().any(|pool| pool["name"] == name);
        exists && !holds(&self.engine.state, id)
    }

    /// The nodes of a degraded cluster register at last.
    fn repair(&mut self) {
        let patch = json!({"status": "RUNNING", "statusMessage": null, "conditions": null});
        self.control(Command::Edit { target: CLUSTER_NAME.into(), patch: patch.clone() });
        for pool in self.cluster().list_at("nodePools") {
            let name = PoolName::parse(pool.str_at("selfLink")).unwrap();
            self.control(Command::Edit { target: name.to_string(), patch: patch.clone() });
            let per_zone = pool["initialNodeCount"].as_u64().unwrap_or(0);
            let size = json!({"nodeCount": per_zone});
            self.engine.emulator.call("POST", &format!("/v1/{name}:setSize"), size);
            self.sizes.insert(name.pool, per_zone * pool.list_at("locations").len() as u64);
        }
    }

    /// The next plan is empty, and GKE holds just the configured pools, all healthy.
    async fn check_result(&mut self, config: &Config) -> Result<(), String> {
        let mut faults = differences(&mut self.engine, config).await;
        let cluster = self.cluster();
        if cluster["status"] != "RUNNING" || !self.engine.state.contains_key(CLUSTER) {
            faults.push(format!("the cluster is {}", cluster["status"]));
        }
        let mut pools: Vec<&Json> = cluster.list_at("nodePools").iter().collect();
        for pool in pools.iter().filter(|pool| pool["status"] != "RUNNING") {
            faults.push(format!("pool {} is {}", pool["name"], pool["status"]));
        }
        if self.design.layout == Layout::Autopilot {
            pools.clear();
        } else if self.design.layout == Layout::KeepsDefaultPool
            && pools.extract_if(.., |pool| pool["name"] == DEFAULT_POOL).count() == 0
        {
            faults.push("the default pool is missing".into());
        }
        for wanted in &self.design.pools {
            let Some(index) = pools.iter().position(|it| wanted.may_hold(it.str_at("name"))) else {
                faults.push(format!("no pool has the {:?}", wanted.naming));
                continue;
            };
            let pool = pools.remove(index);
            let (name, zones) = (pool.str_at("name"), pool.list_at("locations").len() as u64);
            let nodes = *self.sizes.get(name).unwrap_or(&0);
            // A migration must plan nothing for an uneven pool whose average is the configured count.
            let counted = if self.has_migrated { nodes - nodes % zones } else { nodes };
            if wanted.fixed_size().is_some_and(|per_zone| per_zone * zones != counted) {
                faults.push(format!("pool {name} has {nodes} nodes"));
            }
            let arguments = wanted.arguments();
            let machine = arguments.at("node_config.machine_type");
            if pool.is_true("config.spot") != arguments.is_true("node_config.spot")
                || (!machine.is_null() && machine != pool.at("config.machineType"))
            {
                faults.push(format!("pool {name} has the wrong machines"));
            }
        }
        faults.extend(pools.iter().map(|pool| format!("pool {} is left over", pool["name"])));
        // The contract's sizes come from the journal alone, so they have to add up to GKE's.
        let counted = self.sizes.values().sum::<u64>() as i64;
        if self.design.layout != Layout::Autopilot
            && counted != cluster.int_at("currentNodeCount").unwrap_or(0)
        {
            faults.push(format!("the journal adds up to {:?}", self.sizes));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }
}

/// Whether a resource in this state stands for the cluster or the pool with this id.
fn holds(state: &State, id: &str) -> bool {
    state.values().any(|object| object.state.get("id").as_str() == Some(id))
}
