//! The loopback port of each cluster's Kubernetes API.

use super::{relay::accept_connections, setup::PlaneSetup, tls};
use crate::{
    error::{AnyError, Error},
    ids,
    options::Kubernetes,
    shared_world::SharedWorld,
    state::World,
};
use gkeform_model::{ClusterName, json::JsonPath};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    fs, io,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};
use tokio::{runtime::Handle, task::AbortHandle};

/// The loopback ports at which the clusters' control planes are reached.
pub struct Endpoints {
    settings: Kubernetes,
    folder: PathBuf,
    runtime: Handle,
    open: Mutex<HashMap<ClusterName, Endpoint>>,
    /// Holds `folder` when the emulator has no data folder.
    _scratch: Option<tempfile::TempDir>,
}

struct Endpoint {
    setup: Arc<PlaneSetup>,
    task: AbortHandle,
}

impl Endpoints {
    pub fn new(settings: Kubernetes, data: Option<&Path>, runtime: Handle) -> Result<Self, Error> {
        let (folder, scratch) = match data {
            Some(data) => (std::path::absolute(data.join("kubernetes"))?, None),
            None => {
                let scratch = tempfile::tempdir()?;
                (scratch.path().join("kubernetes"), Some(scratch))
            }
        };
        Ok(Self { settings, folder, runtime, open: Mutex::default(), _scratch: scratch })
    }

    /// Opens a port for each new cluster, and closes those of clusters that are gone.
    pub fn follow_clusters(
        &self,
        shared: &Arc<SharedWorld>,
        world: &mut World,
    ) -> Result<(), AnyError> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|name, endpoint| {
            let cluster = world.clusters.get(name);
            let current =
                cluster.is_some_and(|cluster| cluster.authority == endpoint.setup.authority);
            if !current {
                endpoint.task.abort();
                world.kubernetes_ports.remove(name);
            }
            if cluster.is_none() {
                // A folder that stays does no harm, since a new cluster gets one of its own.
                let _ = fs::remove_dir_all(&endpoint.setup.folder);
            }
            current
        });
        let new: Vec<_> =
            world.clusters.keys().filter(|name| !open.contains_key(name)).cloned().collect();
        for name in new {
            let listener = bind(world, &name)?;
            let cluster = &world.clusters[&name];
            let setup = Arc::new(PlaneSetup {
                name: name.clone(),
                authority: cluster.authority.clone(),
                settings: self.settings.clone(),
                folder: self
                    .folder
                    .join(ids::fingerprint(&format!("{name}/{}", cluster.body.str_at("id")))),
                shared: Arc::downgrade(shared),
            });
            let acceptor = tls::acceptor(&setup.authority)?;
            let task = self
                .runtime
                .spawn(accept_connections(setup.clone(), listener, acceptor))
                .abort_handle();
            open.insert(name, Endpoint { setup, task });
        }
        Ok(())
    }

    /// A kubeconfig with a context for each cluster, named as gcloud names it.
    pub fn kubeconfig(&self, world: &World) -> Value {
        let (mut clusters, mut contexts) = (Vec::new(), Vec::new());
        for cluster in world.clusters.values() {
            let Some(port) = world.kubernetes_ports.get(&cluster.name) else { continue };
            let ClusterName { project, location, cluster: own } = &cluster.name;
            let name = format!("gke_{project}_{location}_{own}");
            let server = json!({
                "server": format!("https://127.0.0.1:{port}"),
                "certificate-authority-data": cluster.authority.encoded(),
            });
            clusters.push(json!({"name": name, "cluster": server}));
            contexts.push(json!({"name": name, "context": {"cluster": name, "user": "gkeform"}}));
        }
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": contexts.first().map_or("", |context| context.str_at("name")),
            "clusters": clusters,
            "contexts": contexts,
            "users": [{"name": "gkeform", "user": {"token": self.settings.token}}],
        })
    }
}

/// Takes the port of the last run if it is free, since saved plans and state hold the endpoint.
fn bind(world: &mut World, name: &ClusterName) -> io::Result<TcpListener> {
    let key = format!("ports/{name}");
    let last =
        world.resources.get(&key).and_then(Value::as_u64).and_then(|port| port.try_into().ok());
    let on = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = on(last.unwrap_or(0)).or_else(|_| on(0))?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    world.save_resource(key, port.into());
    world.kubernetes_ports.insert(name.clone(), port);
    Ok(listener)
}
