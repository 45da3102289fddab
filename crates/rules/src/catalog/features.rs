//! Identity, encryption, logs, metrics and fleets.

use crate::{
    Evidence, Source,
    grammar::seconds,
    reader::Reader,
    rule::{declare_rules, source},
    sources::{OFFICIAL_CHECKS, api, docs, gcloud, report},
};
use gkeform_model::region_of;

const ENCRYPTING: Source = docs!("how-to/encrypting-secrets", "2026-10-13");
const SECRET_MANAGER: Source = source(
    Evidence::Docs,
    "https://docs.cloud.google.com/secret-manager/docs/secret-manager-managed-csi-component",
    "2026-10-22",
);

declare_rules! {
    /// Config Connector needs Workload Identity.
    config_connector_identity in needs_workload_identity: Cluster, Refused, [gcloud!("--addons=ConfigConnector")];
    /// The Cloud Storage FUSE driver needs Workload Identity.
    storage_fuse_identity in needs_workload_identity: Cluster, Refused, [docs!("how-to/cloud-storage-fuse-csi-driver-setup", "2026-10-13")];
    /// Secret Manager needs Workload Identity.
    secret_manager_identity in needs_workload_identity: Cluster, Refused, [SECRET_MANAGER];
    /// Mesh certificates need Workload Identity.
    mesh_certificates_identity in needs_workload_identity: Cluster, Refused, [api("`MeshCertificates`")];
    /// Workload certificates need Workload Identity.
    workload_certificates_identity in needs_workload_identity: Cluster, Refused, [api("`WorkloadCertificates`")];
    /// ALTS needs Workload Identity.
    alts_identity in needs_workload_identity: Cluster, Refused, [api("`WorkloadALTSConfig`")];
    /// Secret sync needs Workload Identity.
    secret_sync_identity in needs_workload_identity: Cluster, Doubtful, [];
    /// Secret Manager rotates mounted secrets at most once a minute.
    secret_rotation: Cluster, Refused, [SECRET_MANAGER];
    /// The GKE metadata server needs Workload Identity on the cluster.
    metadata_server: Node, Refused, [api("`WorkloadMetadataConfig.mode`")];
    /// Encrypting secrets needs a Cloud KMS key.
    encryption_key: Cluster, Refused, [ENCRYPTING];
    /// The key that encrypts secrets is not in a different region from the cluster.
    encryption_key_region: Cluster, Refused, [ENCRYPTING];
    /// Binary Authorization has its evaluation mode or its deprecated switch, not both.
    binary_authorization_twice: Cluster, Mistake, [
        api("`BinaryAuthorization.enabled`"),
        OFFICIAL_CHECKS,
    ];
    /// Nodes made by the control plane are shielded.
    node_creation_shielded: Cluster, Refused, [gcloud!("--node-creation-mode")];
    /// The logging and monitoring services are the Kubernetes ones, or `none`.
    telemetry_service: Cluster, Refused, [
        api("`Cluster.loggingService`, `Cluster.monitoringService`"),
        report!(module "issues/565", "2020-06-18"),
    ];
    /// A new cluster chooses its logs and metrics by service or by component, not both.
    telemetry_twice: Cluster, Refused, [report!(provider "issues/10805", "2021-12-27")];
    /// Any list of log or metric components includes `SYSTEM_COMPONENTS`.
    system_components: Cluster, Refused, [gcloud!("--logging"), gcloud!("--monitoring")];
    /// Kube state metrics are collected only with managed Prometheus.
    metrics_need_prometheus: Cluster, Doubtful, [docs!("how-to/kube-state-metrics", "2026-10-22")];
    /// Automatic application monitoring needs managed Prometheus.
    auto_monitoring: Cluster, Refused, [gcloud!("--auto-monitoring-scope")];
    /// Usage metering needs a dataset.
    usage_dataset: Cluster, Refused, [gcloud!("--enable-network-egress-metering")];
    /// A registered cluster does not move to another fleet in one step.
    fleet_project: Cluster, Refused, [api("`Fleet.project`")];
}

const COMPONENTS: &[&str] = &[
    "loggingConfig.componentConfig.enableComponents",
    "monitoringConfig.componentConfig.enableComponents",
];

fn lacks_workload_identity(setting: Reader) {
    if !setting.has_workload_identity() {
        let pool = setting.cluster().at("workloadIdentityConfig.workloadPool");
        setting.report(
            format!("{setting} needs Workload Identity, which the cluster does not have."),
            format!("Set {pool} to PROJECT.svc.id.goog."),
        );
    }
}

fn needs_workload_identity(switch: Reader) {
    if switch.on() {
        lacks_workload_identity(switch);
    }
}

fn config_connector_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("addonsConfig.configConnectorConfig.enabled"));
}

fn storage_fuse_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("addonsConfig.gcsFuseCsiDriverConfig.enabled"));
}

fn secret_manager_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("secretManagerConfig.enabled"));
}

fn mesh_certificates_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("meshCertificates.enableCertificates"));
}

fn workload_certificates_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("workloadCertificates.enableCertificates"));
}

fn alts_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("workloadAltsConfig.enableAlts"));
}

fn secret_sync_identity(cluster: Reader) {
    needs_workload_identity(cluster.at("secretSyncConfig.enabled"));
}

fn secret_rotation(cluster: Reader) {
    let rotation = cluster.at("secretManagerConfig.rotationConfig");
    let interval = rotation.at("rotationInterval");
    let is_short = seconds(interval.str()).is_some_and(|length| length > 0.0 && length < 60.0);
    if is_short && rotation.at("enabled").on() {
        interval.report(format!("{interval} is less than a minute."), "Give \"60s\" or more.");
    }
}

fn metadata_server(node: Reader) {
    let config = node.at("workloadMetadataConfig");
    let mode = config.at("mode").or(config.at("nodeMetadata"));
    // GKE lets a cluster give up Workload Identity ahead of its pools.
    if mode.is_newly_set() && mode.str().starts_with("GKE_METADATA") {
        lacks_workload_identity(mode);
    }
}

fn encrypts(cluster: Reader) -> bool {
    matches!(
        cluster.at("databaseEncryption.state").str(),
        "ENCRYPTED" | "ALL_OBJECTS_ENCRYPTION_ENABLED"
    )
}

fn encryption_key(cluster: Reader) {
    let key = cluster.at("databaseEncryption.keyName");
    if encrypts(cluster) && !key.is_set() {
        key.report("Secrets are to be encrypted, but no key is named.", format!("Set {key}."));
    }
}

fn encryption_key_region(cluster: Reader) {
    let key = cluster.at("databaseEncryption.keyName");
    if encrypts(cluster)
        && let Some(own) = cluster.ordinary_location().map(region_of)
        && let Some(place) = key.str().split('/').nth(3)
        && crate::locations::is_well_formed(place)
        && place != own
    {
        key.report(
            format!("The key is not in {own}, where the cluster is."),
            format!("Use a key ring in {own}."),
        );
    }
}

fn binary_authorization_twice(cluster: Reader) {
    let (switch, mode) = (
        cluster.at("binaryAuthorization.enabled"),
        cluster.at("binaryAuthorization.evaluationMode"),
    );
    if switch.is_newly_set() && mode.is_newly_set() {
        switch.rule_out(format!("GKE ignores it beside {mode}"));
    }
}

fn node_creation_shielded(cluster: Reader) {
    let (mode, shielded) =
        (cluster.at("nodeCreationConfig.nodeCreationMode"), cluster.at("shieldedNodes.enabled"));
    if mode.is_newly_set() && mode.str() == "VIA_CONTROL_PLANE" && shielded.off() {
        mode.report(
            "The control plane makes only shielded nodes.",
            format!("Set {shielded} to true."),
        );
    }
}

fn telemetry_service(cluster: Reader) {
    const SERVICES: [(&str, &str); 2] = [
        ("loggingService", "logging.googleapis.com/kubernetes"),
        ("monitoringService", "monitoring.googleapis.com/kubernetes"),
    ];
    for (path, service) in cluster.separately(SERVICES) {
        cluster.at(path).must_be_one_of(&[service, "none"]);
    }
}

fn telemetry_twice(cluster: Reader) {
    let service = cluster.at("loggingService").or(cluster.at("monitoringService"));
    let components = cluster.at(COMPONENTS[0]).or(cluster.at(COMPONENTS[1]));
    if cluster.is_request() && service.is_set() && components.is_set() {
        service.refuse(
            format!("GKE does not take {service} beside {components}."),
            "Remove the service. An empty list of components does what \"none\" did.",
            "Cannot specify logging_config or monitoring_config together with logging_service or monitoring_service.",
        );
    }
}

fn system_components(cluster: Reader) {
    for (path, service) in
        cluster.separately(COMPONENTS.iter().zip(["loggingService", "monitoringService"]))
    {
        let list = cluster.at(path);
        // Setting the service to `none` takes out the system components, and leaves the others.
        let is_left_over = cluster.at(service).str() == "none" && !cluster.is_request();
        if !is_left_over && list.is_set() && !list.strs().contains(&"SYSTEM_COMPONENTS") {
            list.report(
                format!("The other components in {list} need SYSTEM_COMPONENTS."),
                "Add it, or leave the list empty.",
            );
        }
    }
}

fn metrics_need_prometheus(cluster: Reader) {
    const KUBE_STATE: &[&str] =
        &["DAEMONSET", "DEPLOYMENT", "HPA", "JOBSET", "POD", "STATEFULSET", "STORAGE"];
    let (list, prometheus) =
        (cluster.at(COMPONENTS[1]), cluster.at("monitoringConfig.managedPrometheusConfig.enabled"));
    if list.is_newly_set()
        && prometheus.off()
        && let Some(name) = list.strs().into_iter().find(|name| KUBE_STATE.contains(name))
    {
        list.report(
            format!("The {name} metrics are collected by managed Prometheus, which is off."),
            format!("Set {prometheus} to true, or remove the component."),
        );
    }
}

fn auto_monitoring(cluster: Reader) {
    let prometheus = cluster.at("monitoringConfig.managedPrometheusConfig");
    let (scope, enabled) = (prometheus.at("autoMonitoringConfig.scope"), prometheus.at("enabled"));
    if scope.is_newly_set() && scope.str() == "ALL" && enabled.off() {
        scope.needs(enabled);
    }
}

fn usage_dataset(cluster: Reader) {
    let export = cluster.at("resourceUsageExportConfig");
    export.at("enableNetworkEgressMetering").needs(export.at("bigqueryDestination.datasetId"));
}

fn fleet_project(cluster: Reader) {
    let project = cluster.at("fleet.project");
    // A project's number cannot be compared with a project's id, so only like is compared with
    // like.
    let is_number = |text: &str| text.bytes().all(|b| b.is_ascii_digit());
    if let Some((new, held)) = project.text().zip(project.before().text())
        && new != held
        && is_number(new) == is_number(held)
    {
        project.refuse(
            format!(
                "The cluster is in the fleet of {held:?}, and cannot move straight to another."
            ),
            "Remove the fleet and apply, then add the new one.",
            "changing existing fleet host project is not supported",
        );
    }
}
