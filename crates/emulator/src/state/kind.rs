//! The types of operation.

use heck::ToShoutySnakeCase;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OperationKind {
    CreateCluster,
    DeleteCluster,
    UpdateCluster,
    UpgradeMaster,
    RepairCluster,
    CreateNodePool,
    DeleteNodePool,
    UpgradeNodes,
    SetNodePoolSize,
    SetNodePoolManagement,
}

impl OperationKind {
    pub fn name(self) -> String {
        format!("{self:?}").to_shouty_snake_case()
    }

    pub fn creates(self) -> bool {
        matches!(self, Self::CreateCluster | Self::CreateNodePool)
    }

    pub fn creates_or_deletes(self) -> bool {
        self.creates() || matches!(self, Self::DeleteCluster | Self::DeleteNodePool)
    }

    /// Whether the two can run on one target at once. Only a change of a pool's management can, and
    /// only beside another kind of update.
    pub fn overlaps(self, other: Self) -> bool {
        let management = [self, other].contains(&Self::SetNodePoolManagement);
        management && self != other && !self.creates_or_deletes() && !other.creates_or_deletes()
    }

    /// The status of its target while it runs.
    pub fn status(self) -> &'static str {
        match self {
            Self::CreateCluster | Self::CreateNodePool => "PROVISIONING",
            Self::DeleteCluster | Self::DeleteNodePool => "STOPPING",
            _ => "RECONCILING",
        }
    }
}
