//! The engine's part of a plan and an apply, for one cluster and its pools.

use gkeform_emulator::{Emulator, Options};
use gkeform_plugin::{ApplyRequest, Kind, PlanRequest, Provider, Stored};
use gkeform_provider::GkeProvider;
use gkeform_value::{Block, Diagnostic, Nesting, Type, Value, has_errors};
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, task::Poll};
use tokio_util::sync::CancellationToken;

/// The cluster's address. Any other is a pool's.
pub const CLUSTER: &str = "cluster";
pub const PROJECT: &str = "test-project";

/// Arguments by address. A block that appears once may be written as a plain object.
pub type Config = BTreeMap<String, Json>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Replace,
    Delete,
}

#[derive(Default)]
pub struct Run {
    /// Each resource that is to change, with its planned state.
    pub changes: BTreeMap<String, (Action, Value)>,
    pub diagnostics: Vec<(String, Diagnostic)>,
    /// Where a result, or a plan made at apply, differed from the plan.
    pub broken_promises: Vec<String>,
}

impl Run {
    pub fn errors(&self) -> Vec<String> {
        let errors = self.diagnostics.iter().filter(|(_, said)| said.is_error());
        errors
            .map(|(address, said)| {
                format!("{address}: {}: {}", said.summary, said.detail.replace('\n', " "))
            })
            .collect()
    }

    fn hear(&mut self, address: &str, diagnostics: Vec<Diagnostic>) -> bool {
        let failed = has_errors(&diagnostics);
        self.diagnostics.extend(diagnostics.into_iter().map(|said| (address.into(), said)));
        failed
    }
}

/// How an apply is cut short, once the emulator has seen this many more requests.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    Interrupt(u64),
    Kill(u64),
}

pub struct Engine {
    pub emulator: Emulator,
    pub state: BTreeMap<String, Stored>,
    pub tainted: Vec<String>,
}

pub fn type_of(address: &str) -> &'static str {
    if address == CLUSTER { "google_container_cluster" } else { "google_container_node_pool" }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// The failures among `cases`. Retries are mostly asleep, so more threads than cores pay.
pub fn in_threads<T: Sync>(
    cases: &[T],
    failure: impl Fn(&T) -> Option<String> + Sync,
) -> Vec<String> {
    let share =
        |first| cases.iter().skip(first).step_by(4).filter_map(&failure).collect::<Vec<_>>();
    let mut failures: Vec<String> = std::thread::scope(|scope| {
        let threads = [0, 1, 2, 3].map(|first| scope.spawn(move || share(first)));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    failures.sort();
    failures
}

impl Engine {
    pub fn new(options: Options) -> Self {
        Self {
            emulator: Emulator::start(options).unwrap(),
            state: BTreeMap::new(),
            tainted: Vec::new(),
        }
    }

    pub fn provider(&self, stop: CancellationToken) -> GkeProvider {
        let (provider, url) = (GkeProvider::default(), self.emulator.url());
        let block = json!({
            "project": PROJECT,
            "access_token": "test",
            "container_custom_endpoint": format!("{url}/v1beta1/"),
            "compute_custom_endpoint": format!("{url}/compute/v1/"),
        });
        assert_eq!(provider.configure((&block).into(), stop), []);
        provider
    }

    /// Refreshes and plans.
    pub async fn plan(&mut self, config: &Config) -> Run {
        let (provider, mut run) = (self.provider(CancellationToken::new()), Run::default());
        for (address, stored) in self.state.clone() {
            let read = provider.read(type_of(&address), stored).await;
            if !run.hear(&address, read.diagnostics) {
                self.store(&provider, &address, read.state, read.private);
            }
        }
        for (address, stored) in
            self.state.iter().filter(|(address, _)| !config.contains_key(*address))
        {
            let request = PlanRequest {
                prior: stored.state.clone(),
                private: stored.private.clone(),
                ..Default::default()
            };
            run.hear(address, provider.plan(type_of(address), request).await.diagnostics);
            run.changes.insert(address.clone(), (Action::Delete, Value::Null));
        }
        for address in in_order(config) {
            let new_cluster =
                run.changes.get(CLUSTER).is_some_and(|(action, _)| *action != Action::Update);
            let config = self.config(&provider, config, address, new_cluster);
            run.hear(address, provider.validate(Kind::Resource, type_of(address), &config));
            let stored = self.state.get(address).filter(|_| !self.tainted.contains(address));
            let Stored { state: prior, private } = stored.cloned().unwrap_or_default();
            let mut plan = plan(&provider, address, &config, &prior, private).await;
            let mut action = if prior.is_null() { Action::Create } else { Action::Update };
            if run.hear(address, plan.diagnostics) {
                break;
            }
            if !plan.requires_replace.is_empty() {
                plan = self::plan(&provider, address, &config, &Value::Null, plan.private).await;
                run.hear(address, plan.diagnostics);
            }
            if !plan.state.get("id").is_wholly_known() && self.state.contains_key(address) {
                action = Action::Replace;
            }
            if plan.state != prior {
                run.changes.insert(address.clone(), (action, plan.state));
            }
        }
        run
    }

    /// Plans, and applies unless the plan fails.
    pub async fn apply(&mut self, config: &Config, cut: Option<Cut>) -> Run {
        let mut run = self.plan(config).await;
        if !run.errors().is_empty() {
            return run;
        }
        let stop = CancellationToken::new();
        let provider = self.provider(stop.clone());
        let start = self.emulator.journal().request_count();
        let changes = run.changes.clone();
        let going = changes
            .iter()
            .filter(|(_, (action, _))| matches!(action, Action::Delete | Action::Replace));
        let mut calls: Vec<(&String, bool)> = going.map(|(address, _)| (address, true)).collect();
        calls.sort_by_key(|(address, _)| *address == CLUSTER);
        calls.extend(
            in_order(config)
                .filter(|address| changes.contains_key(*address))
                .map(|address| (address, false)),
        );

        for (address, deletes) in calls {
            let Stored { state: prior, private } =
                self.state.get(address).cloned().unwrap_or_default();
            let mut request = ApplyRequest { prior, private, ..Default::default() };
            if !deletes {
                request.config = self.config(&provider, config, address, false);
                let plan =
                    plan(&provider, address, &request.config, &request.prior, request.private)
                        .await;
                if run.hear(address, plan.diagnostics) {
                    break;
                }
                compare(
                    &format!("final plan of {address}"),
                    &changes[address].1,
                    &plan.state,
                    &mut run.broken_promises,
                );
                (request.planned, request.private) = (plan.state, plan.private);
            }
            let (planned, creates) = (request.planned.clone(), request.prior.is_null());
            let mut call = provider.apply(type_of(address), request);
            let outcome = std::future::poll_fn(|waker| {
                let due = |after| self.emulator.journal().request_count() >= start + after;
                match cut {
                    Some(Cut::Kill(after)) if due(after) => return Poll::Ready(None),
                    Some(Cut::Interrupt(after)) if due(after) => stop.cancel(),
                    _ => {}
                }
                call.as_mut().poll(waker).map(Some)
            });
            let Some(mut outcome) = outcome.await else { break };
            outcome.state.drop_unknowns();
            let left_for_later =
                outcome.diagnostics.iter().any(|said| said.summary.contains("still there"));
            let failed = run.hear(address, outcome.diagnostics);
            self.tainted.retain(|tainted| tainted != address || failed && !creates);
            self.store(&provider, address, outcome.state, outcome.private);
            if failed && creates && self.state.contains_key(address) {
                self.tainted.push(address.clone());
            }
            if failed || stop.is_cancelled() {
                break;
            }
            if !deletes && !left_for_later {
                compare(address, &planned, &self.state[address].state, &mut run.broken_promises);
            }
        }
        run
    }

    /// Imports `id`, in place of anything at `address`.
    pub async fn import(&mut self, address: &str, id: &str) {
        let provider = self.provider(CancellationToken::new());
        let imported = provider.import(type_of(address), id).await;
        assert_eq!(imported.diagnostics, []);
        self.store(&provider, address, imported.state, imported.private);
    }

    fn store(&mut self, provider: &GkeProvider, address: &str, state: Value, private: Vec<u8>) {
        match as_decoded(schema(provider, address), state) {
            Value::Null => self.state.remove(address),
            state => self.state.insert(address.into(), Stored { state, private }),
        };
    }

    /// A resource's configuration. A pool refers to the cluster's id.
    fn config(
        &self,
        provider: &GkeProvider,
        config: &Config,
        address: &str,
        new_cluster: bool,
    ) -> Value {
        let mut value = Value::from(&config[address]);
        if address != CLUSTER {
            let id = self
                .state
                .get(CLUSTER)
                .filter(|_| !new_cluster)
                .map(|cluster| cluster.state.get("id").clone());
            value.set("cluster", id.unwrap_or(Value::Unknown));
        }
        as_decoded(schema(provider, address), value)
    }
}

fn in_order(config: &Config) -> impl Iterator<Item = &String> {
    let (cluster, pools): (Vec<_>, Vec<_>) = config.keys().partition(|address| *address == CLUSTER);
    cluster.into_iter().chain(pools)
}

pub fn schema<'a>(provider: &'a GkeProvider, address: &str) -> &'a Block {
    &provider.schema(Kind::Resource, type_of(address)).unwrap().block
}

async fn plan(
    provider: &GkeProvider,
    address: &str,
    config: &Value,
    prior: &Value,
    private: Vec<u8>,
) -> gkeform_plugin::Plan {
    let request = PlanRequest {
        prior: prior.clone(),
        proposed: config.clone(),
        config: config.clone(),
        private,
    };
    let mut plan = provider.plan(type_of(address), request).await;
    plan.state = as_decoded(schema(provider, address), plan.state);
    plan
}

/// A value as it comes back from the engine: with no empty list of blocks, and with sorted sets.
pub fn as_decoded(block: &Block, value: Value) -> Value {
    let Value::Map(entries) = value else { return value };
    let sorted = |mut items: Vec<Value>| {
        items.sort_by_key(|item| format!("{item:?}").replace("Unknown", ""));
        Value::List(items)
    };
    Value::object(entries.into_iter().map(|(name, value)| {
        let value = match (block.blocks.get(&name), value) {
            (None, Value::List(items)) if matches!(block.attributes[&name].ty, Type::Set(_)) => {
                sorted(items)
            }
            (None, value) => {
                assert!(block.attributes.contains_key(&name), "the schema has no `{name}`");
                value
            }
            (Some(nested), value) if nested.nesting == Nesting::Single => value,
            (Some(_), Value::Unknown) => Value::Unknown,
            (Some(nested), value) => {
                let blocks = if let Value::List(blocks) = value { blocks } else { vec![value] };
                let blocks: Vec<_> =
                    blocks.into_iter().map(|inner| as_decoded(&nested.block, inner)).collect();
                match nested.nesting {
                    _ if blocks.is_empty() => Value::Null,
                    Nesting::Set => sorted(blocks),
                    _ => Value::List(blocks),
                }
            }
        };
        (name, value)
    }))
}

/// Lists where `result` lacks a value that `planned` knew.
pub fn compare(path: &str, planned: &Value, result: &Value, found: &mut Vec<String>) {
    match (planned, result) {
        (Value::Unknown, _) => {}
        (Value::Map(a), Value::Map(b)) => {
            for key in a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))) {
                compare(&format!("{path}.{key}"), planned.get(key), result.get(key), found);
            }
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            a.iter().zip(b).for_each(|(a, b)| compare(path, a, b, found));
        }
        _ if planned != result => {
            found.push(format!("{path}: {planned:?} -> {result:?}").chars().take(300).collect())
        }
        _ => {}
    }
}
