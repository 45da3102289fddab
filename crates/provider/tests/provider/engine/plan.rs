//! The plan walk: import, refresh and plan each object.

use super::{
    config::{
        CLUSTER, CREATE_BEFORE_DESTROY, Config, IMPORT, REMOVED, Walk, declares, evaluate, type_of,
    },
    process::Process,
    run::{Action, Failed, Run},
    state::{Object, State, address_of, is_deposed, store},
};
use fastrand::Rng;
use gkeform_model::json::JsonPath;
use gkeform_plugin::{Kind, Provider};
use gkeform_value::Value;

struct Planner<'a> {
    process: &'a Process,
    config: &'a Config,
    /// What a pool's reference to the cluster's id gives.
    cluster_id: Value,
    run: Run,
}

/// Plans the objects whose key `is_targeted` accepts.
pub async fn walk(
    process: &Process,
    config: &Config,
    state: &State,
    is_targeted: impl Fn(&str) -> bool,
    order: &mut Rng,
) -> Run {
    let run = Run { refreshed: state.clone(), ..Run::default() };
    let mut planner = Planner { process, config, cluster_id: Value::Unknown, run };
    let mut keys: Vec<&String> = state.keys().collect();
    keys.extend(config.keys().filter(|address| !state.contains_key(*address)));
    keys.retain(|key| is_targeted(key));
    // Pools wait for the cluster. What has left the configuration refers to nothing, and may come
    // at any time.
    order.shuffle(&mut keys);
    if let Some(cluster) = keys.iter().position(|key| *key == CLUSTER) {
        let first = keys.iter().position(|key| declares(config, key)).unwrap_or(cluster);
        keys.swap(first, cluster);
    }

    let mut has_cluster_failed = false;
    for key in keys {
        if config.get(address_of(key)).is_some_and(|resource| resource.is_true(REMOVED)) {
            planner.run.refreshed.remove(key);
        } else if is_deposed(key) || !declares(config, key) {
            _ = planner.plan_destroy(key).await;
        } else if !has_cluster_failed {
            has_cluster_failed = planner.plan(key).await.is_err() && key == CLUSTER;
        }
    }
    planner.run
}

/// `create_before_destroy` spreads from a pool to the cluster that it refers to.
pub fn creates_first(config: &Config, address: &str) -> bool {
    let mut reaching = config.iter().filter(|(other, _)| address == CLUSTER || *other == address);
    reaching.any(|(_, resource)| resource.is_true(CREATE_BEFORE_DESTROY))
}

impl Planner<'_> {
    /// The object as it is now. Its state is null if there is none.
    async fn refresh(&mut self, key: &str) -> Result<Object, Failed> {
        let address = address_of(key);
        let mut object = self.run.refreshed.get(key).cloned().unwrap_or_default();
        let import = self.config.get(key).and_then(|resource| resource[IMPORT].as_str());
        let outcome = if !object.state.is_null() {
            object = self.process.upgrade(address, object);
            self.process.read(address, object.state, object.private).await
        } else if let Some(id) = import {
            self.process.import(address, id).await
        } else {
            return Ok(object);
        };
        self.run.show(key, outcome.diagnostics)?;
        (object.state, object.private) = (outcome.state, outcome.private);
        if declares(self.config, key) {
            object.creates_first = creates_first(self.config, key);
        }
        store(&mut self.run.refreshed, key, object.clone());
        Ok(object)
    }

    async fn plan_destroy(&mut self, key: &str) -> Result<(), Failed> {
        let object = self.refresh(key).await?;
        if !object.state.is_null() {
            let plan = self.process.plan(address_of(key), &Value::Null, &object).await;
            self.run.show(key, plan.diagnostics)?;
            self.run.changes.insert(key.into(), (Action::Delete, Value::Null));
            self.run.private.insert(key.into(), plan.private);
        }
        Ok(())
    }

    async fn plan(&mut self, address: &str) -> Result<(), Failed> {
        let (process, provider) = (self.process, &self.process.provider);
        let object = self.refresh(address).await?;
        let config = evaluate(provider, self.config, address, &self.cluster_id, Walk::Plan);
        self.run.show(address, provider.validate(Kind::Resource, type_of(address), &config))?;

        // A tainted resource is planned as a plain create.
        let prior = if object.is_tainted { &Object::default() } else { &object };
        let mut plan = process.plan(address, &config, prior).await;
        self.run.show(address, std::mem::take(&mut plan.diagnostics))?;
        let is_forced = !plan.requires_replace.is_empty();
        if is_forced {
            let only_notes = Object { private: plan.private, ..Object::default() };
            plan = process.plan(address, &config, &only_notes).await;
            self.run.show_errors(address, plan.diagnostics)?;
        }
        if address == CLUSTER {
            self.cluster_id = plan.state.get("id").clone();
        }
        let action = if object.state.is_null() {
            Action::Create
        } else if is_forced || object.is_tainted {
            Action::Replace
        } else if plan.state != object.state {
            Action::Update
        } else {
            return Ok(());
        };
        self.run.changes.insert(address.into(), (action, plan.state));
        self.run.private.insert(address.into(), plan.private);
        Ok(())
    }
}
