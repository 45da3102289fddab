//! The clusters and pools that this process has read, planned and applied.

use super::claims::Claims;
use gkeform_gke::{
    Count, Notes,
    common::{is_unfinished, protection},
};
use gkeform_mapping::Site;
use gkeform_model::{ClusterName, PoolName, Target};
use gkeform_value::Value;
use serde_json::Value as Json;
use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

/// How long a cluster that has been loaded may take to be planned, while it is being refreshed.
const PLAN_WAIT: Duration = Duration::from_secs(5);

/// A cluster as it is to be.
#[derive(Clone)]
pub struct PlannedCluster {
    pub site: Site,
    pub api: Arc<Json>,
}

/// A resource that is in state, and that no plan has claimed as its prior state yet.
#[derive(Clone, Copy)]
pub struct Unplanned {
    /// The attribute that forbids deleting it.
    pub protected_by: Option<&'static str>,
    /// Its create did not finish, and GKE reports nothing wrong with it now.
    pub is_repaired: bool,
    pub protection_lifted: bool,
}

/// A pool that has been deleted, so that its successor can be created.
pub struct Vacancy {
    pub cluster: ClusterName,
    /// The successor's name or prefix, if the plan knew it.
    pub name_or_prefix: Option<String>,
    pub nodes: Count,
}

/// All that this process knows of its run.
#[derive(Default)]
pub struct Run {
    pub claims: Claims,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    unplanned: HashMap<Target, Unplanned>,
    destroy_plans: HashSet<Target>,
    planned_clusters: HashMap<String, Vec<PlannedCluster>>,
    with_new_zones: HashSet<ClusterName>,
    /// The pools that this process has created, each with whether its size is fixed.
    created: HashMap<ClusterName, HashMap<String, bool>>,
    vacancies: Vec<Vacancy>,
}

impl Run {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the engine has a resource in state. `notes` are as the refresh left them.
    pub fn note_stored(&self, target: &Target, state: &Value, notes: &Notes) {
        // Only a refresh tells whether an unfinished create is broken, and its notes have an origin.
        let is_refreshed = *notes != Notes::default();
        let stored = Unplanned {
            protected_by: protection(state),
            is_repaired: is_unfinished(state)
                && is_refreshed
                && notes.failure.is_none()
                && !notes.is_being_deleted,
            protection_lifted: notes.protection_lifted || (is_unfinished(state) && !is_refreshed),
        };
        self.seen().unplanned.insert(target.clone(), stored);
    }

    /// Notes that a resource no longer exists.
    pub fn note_gone(&self, target: &Target) {
        self.seen().unplanned.remove(target);
    }

    /// Notes that a plan has this resource as its prior state, so it is not tainted.
    pub fn note_planned(&self, target: &Target) {
        self.seen().unplanned.remove(target);
    }

    /// The resource in state that a create of `target` would replace.
    pub fn unplanned(&self, target: &Target) -> Option<Unplanned> {
        self.seen().unplanned.get(target).copied()
    }

    /// What protects a cluster that is in state, but that this run does not plan from its state.
    pub async fn protection_of_unplanned(&self, cluster: &ClusterName) -> Option<&'static str> {
        let target = Target::Cluster(cluster.clone());
        // A pool that moves to another cluster may be planned while the old one is still being read.
        let deadline = tokio::time::Instant::now() + PLAN_WAIT;
        loop {
            let attribute = self.unplanned(&target)?.protected_by?;
            if tokio::time::Instant::now() >= deadline {
                return Some(attribute);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    pub fn note_destroy_plan(&self, target: &Target) {
        self.seen().destroy_plans.insert(target.clone());
    }

    pub fn was_destroy_planned(&self, target: &Target) -> bool {
        self.seen().destroy_plans.contains(target)
    }

    /// Notes a cluster's plan, in place of any earlier one.
    pub fn note_planned_cluster(&self, name: &str, cluster: PlannedCluster) {
        let mut seen = self.seen();
        let namesakes = seen.planned_clusters.entry(name.into()).or_default();
        namesakes.retain(|other| other.site != cluster.site);
        namesakes.push(cluster);
    }

    /// The planned clusters that have this name and may be in this project.
    pub fn planned_clusters(&self, project: &str, name: &str) -> Vec<PlannedCluster> {
        let mut found = self.seen().planned_clusters.get(name).cloned().unwrap_or_default();
        found.retain(|cluster| cluster.site.project.as_ref().is_none_or(|other| other == project));
        found
    }

    /// Drops a cluster's plan once it is being applied. From then on GKE knows better.
    pub fn note_applied(&self, name: &ClusterName) {
        let site =
            Site { project: Some(name.project.clone()), location: Some(name.location.clone()) };
        if let Some(namesakes) = self.seen().planned_clusters.get_mut(&name.cluster) {
            namesakes.retain(|other| other.site != site);
        }
    }

    /// Notes that a cluster's zones change, which moves all its pools.
    pub fn note_new_zones(&self, name: ClusterName) {
        self.seen().with_new_zones.insert(name);
    }

    /// Whether this run changes, or has changed, the cluster's zones.
    pub fn changes_zones(&self, name: &ClusterName) -> bool {
        self.seen().with_new_zones.contains(name)
    }

    pub fn note_created(&self, name: &PoolName, has_fixed_size: bool) {
        self.seen()
            .created
            .entry(name.cluster.clone())
            .or_default()
            .insert(name.pool.clone(), has_fixed_size);
    }

    /// The pools that this process has created in a cluster, each with whether its size is fixed.
    pub fn created_in(&self, cluster: &ClusterName) -> HashMap<String, bool> {
        self.seen().created.get(cluster).cloned().unwrap_or_default()
    }

    pub fn note_vacancy(&self, vacancy: Vacancy) {
        self.seen().vacancies.push(vacancy);
    }

    /// The nodes of the pool that was deleted to make way for a new one of this name or prefix.
    pub fn take_vacancy(
        &self,
        cluster: &ClusterName,
        name_or_prefix: Option<&str>,
    ) -> Option<Count> {
        let vacancies = &mut self.seen().vacancies;
        let find = |wanted: Option<&str>| {
            vacancies
                .iter()
                .position(|it| it.cluster == *cluster && it.name_or_prefix.as_deref() == wanted)
        };
        let index = find(name_or_prefix).or(find(None))?;
        Some(vacancies.remove(index).nodes)
    }
}
