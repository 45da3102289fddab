//! The cluster methods other than create, update and delete.

use super::{call::Call, cluster_update::end_emulation, fill_in::assign_addresses};
use crate::{
    edit::JsonEdit,
    ids,
    operations::Proposal,
    reply::{Failure, Result},
    state::{Authority, OperationKind, World},
};
use gkeform_model::{ClusterName, json::JsonPath};
use serde_json::{Value, json};

impl World {
    /// A method that is another spelling of one field of `clusters.update`.
    pub(super) fn update_one(&self, call: &Call, field: &str, desired: &str) -> Result<Proposal> {
        let mut update = json!({});
        update.put(desired, call.body[field].clone());
        self.update_cluster(&call.name, &update)
    }

    fn replace(&self, name: &ClusterName, path: &str, value: Value) -> Result<Proposal> {
        self.change_cluster(name, OperationKind::UpdateCluster, |cluster| {
            cluster.put(path, value);
            Ok(())
        })
    }

    pub(super) fn set_labels(&self, call: &Call) -> Result<Proposal> {
        if call.body["labelFingerprint"] != self.cluster(&call.name)?.body["labelFingerprint"] {
            return Err(Failure::precondition(
                "Labels could not be set due to fingerprint mismatch.",
            ));
        }
        self.replace(&call.name, "resourceLabels", call.body["resourceLabels"].clone())
    }

    pub(super) fn set_maintenance_policy(&self, call: &Call) -> Result<Proposal> {
        const VERSION: &str = "maintenancePolicy.resourceVersion";
        if call.body.has(VERSION)
            && call.body.at(VERSION) != self.cluster(&call.name)?.body.at(VERSION)
        {
            let text =
                "The maintenance policy has changed since it was read: resource version mismatch.";
            return Err(Failure::precondition(text));
        }
        self.replace(&call.name, "maintenancePolicy", call.body["maintenancePolicy"].clone())
    }

    pub(super) fn set_legacy_abac(&self, call: &Call) -> Result<Proposal> {
        self.replace(&call.name, "legacyAbac.enabled", call.body["enabled"].clone())
    }

    pub(super) fn set_network_policy(&self, call: &Call) -> Result<Proposal> {
        self.replace(&call.name, "networkPolicy", call.body["networkPolicy"].clone())
    }

    pub(super) fn complete_control_plane_upgrade(&self, name: &ClusterName) -> Result<Proposal> {
        if !self.cluster(name)?.body.has("currentEmulatedVersion") {
            return Err(Failure::precondition("The cluster has no two-step upgrade to complete."));
        }
        self.change_cluster(name, OperationKind::UpgradeMaster, |cluster| {
            end_emulation(cluster, "")
        })
    }

    /// Restarts the control plane at new addresses. The nodes follow in a maintenance window, by
    /// Google's `concepts/managing-clusters`.
    pub(super) fn start_ip_rotation(&self, call: &Call) -> Result<Proposal> {
        let cluster = self.cluster(&call.name)?;
        if cluster.rotating {
            return Err(Failure::precondition("An IP rotation is already in progress."));
        }
        let authority = if call.body.is_true("rotateCredentials") {
            Some(Authority::generate()?)
        } else {
            None
        };
        let mut proposal =
            self.change_cluster(&call.name, OperationKind::UpdateCluster, |body| {
                assign_addresses(body, &ids::uuid());
                if let Some(authority) = &authority {
                    body.set_at("masterAuth.clusterCaCertificate", authority.encoded());
                }
                Ok(())
            })?;
        proposal.effect.restarts_control_plane = true;
        proposal.effect.recreated_later =
            cluster.pools.iter().map(|pool| pool.name().into()).collect();
        proposal.effect.authority = authority;
        proposal.effect.rotating = Some(true);
        Ok(proposal)
    }

    pub(super) fn complete_ip_rotation(&self, name: &ClusterName) -> Result<Proposal> {
        let mut proposal = self.change_cluster(name, OperationKind::UpdateCluster, |_| Ok(()))?;
        if !self.cluster(name)?.rotating {
            return Err(Failure::precondition("No IP rotation is in progress."));
        }
        proposal.effect.rotating = Some(false);
        proposal.effect.restarts_control_plane = true;
        Ok(proposal)
    }
}
