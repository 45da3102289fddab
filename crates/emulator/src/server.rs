//! Takes a request or a command to the world, and saves the result before it is answered.

use crate::{
    control::Command,
    kubernetes::Endpoints,
    reply::{Failure, Reply, Request, Result},
    shared_world::SharedWorld,
    state::World,
    wire::check_shape,
};
use gkeform_model::Code;
use serde_json::Value;
use std::{sync::Arc, time::Duration};

/// What the [`crate::Emulator`] and the HTTP tasks have in common.
pub struct Server {
    pub world: Arc<SharedWorld>,
    pub latency: Duration,
    /// The clusters' Kubernetes endpoints, if the emulator runs Kubernetes.
    pub endpoints: Option<Endpoints>,
}

impl Server {
    /// Serves one call. `None` means that the connection drops without an answer.
    pub fn serve(&self, request: Request) -> Option<Reply> {
        if let Err(failure) = check_shape(&request.body) {
            return Some(failure.into());
        }
        let mut world = self.world.lock();
        let reply = world.serve(request);
        match self.finish_change(&mut world) {
            Ok(()) => reply,
            Err(failure) => Some(failure.into()),
        }
    }

    pub fn control(&self, command: Command) -> Result<Value> {
        let mut world = self.world.lock();
        let result = world.control(command);
        self.finish_change(&mut world)?;
        result
    }

    /// Ends the operations that are due, gives each cluster its Kubernetes endpoint, and saves
    /// everything. No change is acknowledged before this has succeeded.
    pub fn finish_change(&self, world: &mut World) -> Result<()> {
        world.catch_up();
        let listening = match &self.endpoints {
            Some(endpoints) => endpoints.follow_clusters(&self.world, world),
            None => Ok(()),
        };
        world.save().map_err(|error| {
            Failure::new(Code::Internal, format!("The emulator cannot save its data: {error}"))
        })?;
        listening.map_err(|error| {
            Failure::new(
                Code::Internal,
                format!("The emulator cannot listen for Kubernetes: {error}"),
            )
        })
    }
}
