//! What it takes to start one cluster's control plane.

use crate::{options::Kubernetes, shared_world::SharedWorld, state::Authority};
use gkeform_model::ClusterName;
use std::{path::PathBuf, sync::Weak};

pub struct PlaneSetup {
    pub name: ClusterName,
    pub authority: Authority,
    pub settings: Kubernetes,
    pub folder: PathBuf,
    pub shared: Weak<SharedWorld>,
}
