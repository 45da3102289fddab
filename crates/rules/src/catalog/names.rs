//! Names, and references to other resources.

use crate::{
    Source,
    grammar::{self, Grammar, fits},
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_MANUAL, api, gcloud, official, report},
};
use gkeform_model::region_of;
use std::collections::HashSet;

const POOL_NAMES: Source = report!("pulumi/pulumi-gcp/issues/1510", "2024-01-05");

declare_rules! {
    /// A cluster's name is at most 40 lowercase letters, digits and hyphens, with a letter first
    /// and no hyphen last.
    cluster_name: Cluster, Refused, [api("`Cluster.name`")];
    /// A pool's name has at most 40 characters.
    pool_name_length: Pool, Refused, [
        POOL_NAMES,
        report!("GoogleCloudPlatform/magic-modules/pull/18477", "2026-07-30"),
    ];
    /// A pool's name is lowercase letters, digits and hyphens, with a letter first and no hyphen
    /// last.
    pool_name: Pool, Refused, [POOL_NAMES];
    /// No two pools of a cluster share a name.
    pool_name_unique: Cluster, Refused, [
        report!("rancher/gke-operator/issues/122", "2023-05-18"),
        report!(module "issues/367", "2019-12-05"),
    ];
    /// A node service account is `default` or an email address.
    service_account: Resource, Refused, [api("`NodeConfig.serviceAccount`")];
    /// An OAuth scope is a URL.
    oauth_scope: Node, Doubtful, [];
    /// Cloud KMS keys and key versions are given by their full resource names.
    kms_key: Resource, Refused, [
        api("`NodeConfig.bootDiskKmsKey`, `UserManagedKeysConfig`"),
        gcloud!("--database-encryption-key"),
    ];
    /// A subnet given by its path lies in the cluster's region.
    subnet_region: Resource, Refused, [
        official!("website/docs/r/compute_subnetwork.html.markdown"),
    ];
    /// Notifications go to a topic, given as `projects/P/topics/T`.
    notification_topic: Cluster, Refused, [api("`PubSub.topic`"), gcloud!("--notification-config")];
    /// The Google group for RBAC is called `gke-security-groups`.
    security_group: Cluster, Refused, [OFFICIAL_MANUAL];
    /// A workload pool has the form `PROJECT.svc.id.goog`.
    workload_pool: Cluster, Refused, [gcloud!("--workload-pool")];
    /// A beta API is given as `GROUP/VERSION/RESOURCE`, with a beta version.
    beta_api_form in reference_form: Cluster, Refused, [OFFICIAL_MANUAL];
    /// A feature gate is `NAME=true` or `NAME=false`.
    feature_gate_form in reference_form: Cluster, Refused, [
        api("`Cluster.alphaClusterFeatureGates`"),
    ];
    /// An allowlist path starts with `gke://` or `gs://`.
    allowlist_form in reference_form: Cluster, Refused, [
        api("`PrivilegedAdmissionConfig.allowlistPaths`"),
    ];
    /// A Binary Authorization policy is given by its full resource name.
    platform_policy_form in reference_form: Cluster, Refused, [api("`PolicyBinding.name`")];
    /// The usage dataset is given by its id, without its project.
    dataset_form in reference_form: Cluster, Refused, [
        api("`BigQueryDestination.datasetId`"),
        source(Discovery, "BigQuery's `DatasetReference.datasetId`", "2026-11-07"),
    ];
}

/// Where a cluster or a pool keeps settings for new nodes.
pub(super) const NODE_SETTINGS: &[&str] =
    &["config", "nodeConfig", "autoscaling.autoprovisioningNodePoolDefaults"];

fn cluster_name(cluster: Reader) {
    cluster.at("name").must_be(&grammar::CLUSTER_NAME);
}

fn pool_name_length(pool: Reader) {
    let name = pool.at("name");
    let length = name.str().chars().count();
    if length > 40 {
        name.refuse(
            format!("The pool's name has {length} characters, and GKE takes 40."),
            "Shorten the name, or the prefix that it is made from.",
            "Node_pool.name must be less than 40 characters.",
        );
    }
}

fn pool_name(pool: Reader) {
    pool.at("name").must_be(&grammar::POOL_NAME);
}

fn pool_name_unique(cluster: Reader) {
    let mut seen = HashSet::new();
    for name in cluster.at("nodePools").each().map(|pool| pool.at("name")) {
        if let Some(text) = name.text().filter(|text| !seen.insert(*text)) {
            name.report(format!("Two pools are named {text:?}."), "Rename one of them.");
        }
    }
}

fn service_account(resource: Reader) {
    const ACCOUNT: Grammar = Grammar {
        name: "service account",
        form: "the account's email address, such as NAME@PROJECT.iam.gserviceaccount.com",
        accepts: |text| {
            let is_email = text.contains('@')
                && !text.starts_with("serviceAccount:")
                && !text.contains(['/', ' ']);
            is_email || text == "default" || text.bytes().all(|b| b.is_ascii_digit())
        },
    };
    resource.each_at(NODE_SETTINGS).for_each(|node| node.at("serviceAccount").must_be(&ACCOUNT));
}

fn oauth_scope(node: Reader) {
    const SCOPE: Grammar = Grammar {
        name: "OAuth scope",
        form: "a URL such as https://www.googleapis.com/auth/cloud-platform",
        accepts: |text| text.starts_with("https://"),
    };
    node.at("oauthScopes").each().for_each(|scope| scope.must_be(&SCOPE));
}

fn kms_key(resource: Reader) {
    for node in resource.each_at(NODE_SETTINGS) {
        node.at("bootDiskKmsKey").must_be(&grammar::KMS_KEY);
    }
    resource
        .each_at(&["databaseEncryption.keyName"])
        .for_each(|key| key.must_be(&grammar::KMS_KEY));
    let own = resource.at("userManagedKeysConfig");
    for key in own.each_at(&["controlPlaneDiskEncryptionKey", "gkeopsEtcdBackupEncryptionKey"]) {
        key.must_be(&grammar::KMS_KEY);
    }
    for keys in own.each_at(&["serviceAccountSigningKeys", "serviceAccountVerificationKeys"]) {
        keys.each().for_each(|key| key.must_be(&grammar::KMS_KEY_VERSION));
    }
}

fn subnet_region(resource: Reader) {
    let Some(own) = resource.ordinary_location().map(region_of) else { return };
    for subnet in resource.each_at(&["subnetwork", "networkConfig.subnetwork"]) {
        let mut segments = subnet.str().split('/').skip_while(|segment| *segment != "regions");
        if segments.nth(1).is_some_and(|region| region != own) {
            subnet.report(
                format!("The subnet is not in {own}, where the cluster is."),
                format!("Use a subnet in {own}."),
            );
        }
    }
}

fn notification_topic(cluster: Reader) {
    const TOPIC: Grammar = Grammar {
        name: "Pub/Sub topic",
        form: "projects/PROJECT/topics/TOPIC",
        accepts: |text| fits(text, "projects/*/topics/*"),
    };
    let pubsub = cluster.at("notificationConfig.pubsub");
    pubsub.at("enabled").needs(pubsub.at("topic"));
    pubsub.at("topic").must_be(&TOPIC);
}

fn security_group(cluster: Reader) {
    cluster.at("authenticatorGroupsConfig.securityGroup").must_be(&Grammar {
        name: "group of groups",
        form: "gke-security-groups@YOUR-DOMAIN, and make your own groups its members",
        accepts: |text| text.starts_with("gke-security-groups@"),
    });
}

fn workload_pool(cluster: Reader) {
    cluster.at("workloadIdentityConfig.workloadPool").must_be(&Grammar {
        name: "workload pool",
        form: "PROJECT.svc.id.goog, with the id of the cluster's project",
        accepts: |text| text.ends_with(".id.goog") && (grammar::DOMAIN.accepts)(text),
    });
}

fn beta_api_form(cluster: Reader) {
    const FORM: Grammar = Grammar {
        name: "beta API",
        form: "GROUP/VERSION/RESOURCE with a beta version",
        accepts: |text| fits(text, "*/*/*") && text.contains("beta"),
    };
    cluster.at("enableK8sBetaApis.enabledApis").each().for_each(|item| item.must_be(&FORM));
}

fn feature_gate_form(cluster: Reader) {
    const FORM: Grammar = Grammar {
        name: "feature gate",
        form: "NAME=true or NAME=false",
        accepts: |text| text.ends_with("=true") || text.ends_with("=false"),
    };
    cluster.at("alphaClusterFeatureGates").each().for_each(|item| item.must_be(&FORM));
}

fn allowlist_form(cluster: Reader) {
    const FORM: Grammar = Grammar {
        name: "allowlist path",
        form: "a path that starts with gke:// or gs://",
        accepts: |text| text.starts_with("gke://") || text.starts_with("gs://"),
    };
    cluster
        .at("autopilot.privilegedAdmissionConfig.allowlistPaths")
        .each()
        .for_each(|item| item.must_be(&FORM));
}

fn platform_policy_form(cluster: Reader) {
    const FORM: Grammar = Grammar {
        name: "platform policy",
        form: "projects/NUMBER/platforms/gke/policies/POLICY",
        accepts: |text| fits(text, "projects/*/platforms/gke/policies/*"),
    };
    cluster
        .at("binaryAuthorization.policyBindings")
        .each()
        .for_each(|item| item.at("name").must_be(&FORM));
}

fn dataset_form(cluster: Reader) {
    cluster.at("resourceUsageExportConfig.bigqueryDestination.datasetId").must_be(&Grammar {
        name: "BigQuery dataset",
        form: "the dataset's own id, of letters, digits and underscores, without its project",
        accepts: |text| grammar::is_word(text, 1024, "_"),
    });
}
