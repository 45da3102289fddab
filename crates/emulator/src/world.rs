//! Everything that the emulator knows, and the life of one request in it.

use crate::{
    Error, MergedPoolUpdates, Options, Speed,
    clock::Clock,
    control::{Faults, Subject, Traffic},
    gke::{self, Cluster, Pool, UpgradeChecks},
    ids,
    operations::Operations,
    reply::{Failure, Reply, Request, Result},
    services::{self, Resources},
    store::{Store, Write},
};
use gkeform_model::{ClusterName, Code};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Names a record that has changed since the last commit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Clock,
    Cluster(ClusterName),
    Pool(ClusterName, String),
    Operation(u64),
    Resource(String),
}

pub struct World {
    pub clock: Clock,
    /// The instant being served. It stands still during a request.
    pub now: Timestamp,
    pub clusters: BTreeMap<ClusterName, Cluster>,
    pub operations: Operations,
    pub resources: Resources,
    pub upgrade_checks: UpgradeChecks,
    pub faults: Faults,
    pub traffic: Traffic,
    pub merged_pool_updates: MergedPoolUpdates,
    /// Where each cluster's Kubernetes API server is reached, if there are any.
    pub kubernetes_ports: BTreeMap<ClusterName, u16>,
    unsaved: BTreeSet<Record>,
    store: Option<Store>,
}

impl World {
    pub fn open(options: &Options) -> Result<Self, Error> {
        let clock = Clock::new(options.speed, options.start_time);
        let mut world = Self {
            now: clock.now(),
            clock,
            clusters: BTreeMap::new(),
            operations: Operations::default(),
            resources: Resources::default(),
            upgrade_checks: UpgradeChecks::default(),
            faults: Faults::default(),
            traffic: Traffic::default(),
            merged_pool_updates: options.merged_pool_updates,
            kubernetes_ports: BTreeMap::new(),
            unsaved: BTreeSet::from([Record::Clock]),
            store: None,
        };
        if let Some(folder) = &options.data {
            let store = Store::open(folder)?;
            world.restore(&store, options.speed).map_err(|source| Error::data(folder, source))?;
            world.store = Some(store);
        }
        Ok(world)
    }

    fn restore(
        &mut self,
        store: &Store,
        speed: Speed,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        if let Some((_, clock)) = store.read::<Clock>("clock")?.pop() {
            self.clock = clock.resume(speed);
            self.now = self.clock.now();
        }
        for (_, cluster) in store.read::<Cluster>("cluster")? {
            self.upgrade_checks.add(self.now, cluster.name.clone());
            self.clusters.insert(cluster.name.clone(), cluster);
        }
        let mut pools = store.read::<(ClusterName, Pool)>("pool")?;
        pools.sort_by_key(|(_, (_, pool))| pool.rank);
        for (_, (name, pool)) in pools {
            self.clusters.get_mut(&name).ok_or("a pool has no cluster")?.pools.push(pool);
        }
        for (key, operation) in store.read("operation")? {
            self.operations.insert(key.parse()?, operation);
        }
        for (path, resource) in store.read("resource")? {
            self.resources.insert(path, resource);
        }
        Ok(())
    }

    /// Serves one call. `None` means that the connection drops without an answer.
    pub fn serve(&mut self, request: Request) -> Option<Reply> {
        let (verb, path) = (request.verb, request.path);
        let route = gke::route(verb, path);
        let method = match &route {
            Some(route) => route.method().into(),
            None => services::method_name(verb, path),
        };
        let subject = Subject { verb, path, method: &method };
        let mut lost = false;
        let result = self.faults.strike_request(&subject).and_then(|lose| {
            lost = lose;
            match route {
                Some(route) => self.serve_gke(&route, request, &subject),
                None => self.serve_other(&request, &subject),
            }
        });
        self.traffic.count(&subject, result.as_ref().err());
        let reply = Reply::from(self.settle(result));
        (!lost).then_some(reply)
    }

    /// Finishes what is due and saves it all, before `result` may be acknowledged.
    pub fn settle(&mut self, result: Result<Value>) -> Result<Value> {
        self.catch_up();
        self.commit().map_err(|error| {
            Failure::new(Code::Internal, format!("The emulator cannot save its data: {error}"))
        })?;
        result
    }

    /// Brings the world to the clock's time.
    pub fn catch_up(&mut self) {
        // At other speeds a cluster that was merely left alone must stay as it is.
        let upgrading = matches!(self.clock.speed(), Speed::Factor(_));
        self.run_until(self.clock.now(), upgrading);
    }

    /// Lets events happen in their order, up to `time`.
    pub fn run_until(&mut self, time: Timestamp, upgrading: bool) {
        loop {
            let due = |at: &Timestamp| *at <= time;
            let end = self.operations.next_end().filter(due);
            let check = self.upgrade_checks.next().filter(|at| upgrading && due(at));
            let Some(at) = end.into_iter().chain(check).min() else { break };
            self.now = self.now.max(at);
            if end == Some(at) {
                self.finish_next_operation();
            } else {
                self.check_next_upgrade();
            }
        }
        self.now = self.now.max(time);
    }

    pub fn touch(&mut self, record: Record) {
        self.unsaved.insert(record);
    }

    pub fn save_resource(&mut self, path: String, resource: Value) {
        self.resources.insert(path.clone(), resource);
        self.touch(Record::Resource(path));
    }

    /// The id of the project that a path names by id or by number.
    pub fn project_id(&self, given: &str) -> String {
        let known = self.resources.get(&format!("projectNumbers/{given}"));
        known.and_then(Value::as_str).unwrap_or(given).into()
    }

    /// Notes a project's number, which links and other services use in place of its id.
    pub fn remember_project(&mut self, project: &str) {
        let key = format!("projectNumbers/{}", ids::project_number(project));
        if self.resources.get(&key).is_none() {
            self.save_resource(key, project.into());
        }
    }

    fn commit(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        if self.store.is_some() && !self.unsaved.is_empty() {
            self.clock.skip_to(self.now);
            self.touch(Record::Clock);
            let writes = self.unsaved.iter().map(|record| self.write_for(record));
            let writes = writes.collect::<Result<_, _>>()?;
            if let Some(store) = &mut self.store {
                store.write(writes)?;
            }
        }
        self.unsaved.clear();
        Ok(())
    }

    fn write_for(&self, record: &Record) -> serde_json::Result<Write> {
        fn write(
            kind: &'static str,
            key: String,
            value: Option<impl Serialize>,
        ) -> serde_json::Result<Write> {
            Ok((kind, key, value.map(|value| serde_json::to_string(&value)).transpose()?))
        }
        match record {
            Record::Clock => write("clock", String::new(), Some(&self.clock)),
            Record::Cluster(name) => write("cluster", name.to_string(), self.clusters.get(name)),
            Record::Pool(name, pool) => {
                let found = self.clusters.get(name).and_then(|cluster| cluster.pool(pool).ok());
                write("pool", name.pool(pool).to_string(), found.map(|pool| (name, pool)))
            }
            Record::Operation(serial) => {
                write("operation", serial.to_string(), self.operations.get(*serial))
            }
            Record::Resource(path) => write("resource", path.clone(), self.resources.get(path)),
        }
    }
}
