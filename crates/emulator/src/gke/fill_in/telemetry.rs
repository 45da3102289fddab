//! Logging and monitoring, which three generations of fields describe.

use super::context::changed;
use crate::edit::JsonEdit;
use gkeform_model::{Version, json::JsonPath};
use serde_json::{Value, json};

const SYSTEM: &str = "SYSTEM_COMPONENTS";

/// The default metrics beside the system's, each with the minor that brought it.
const METRICS: [(&str, u32); 10] = [
    ("STORAGE", 30),
    ("HPA", 30),
    ("POD", 30),
    ("DAEMONSET", 30),
    ("DEPLOYMENT", 30),
    ("STATEFULSET", 30),
    ("CADVISOR", 30),
    ("KUBELET", 30),
    ("DCGM", 32),
    ("JOBSET", 32),
];

/// The fields of either logging or monitoring.
struct Signal {
    service_field: &'static str,
    service: &'static str,
    config: &'static str,
    /// What switching the service on or off adds or takes away.
    basics: &'static [&'static str],
}

const LOGGING: Signal = Signal {
    service_field: "loggingService",
    service: "logging.googleapis.com/kubernetes",
    config: "loggingConfig.componentConfig",
    basics: &[SYSTEM, "WORKLOADS"],
};

const MONITORING: Signal = Signal {
    service_field: "monitoringService",
    service: "monitoring.googleapis.com/kubernetes",
    config: "monitoringConfig.componentConfig",
    basics: &[SYSTEM],
};

impl Signal {
    fn components<'a>(&self, cluster: &'a Value) -> Vec<&'a str> {
        cluster.at(self.config).strs_at("enableComponents")
    }

    fn set_components(&self, cluster: &mut Value, components: Vec<String>) {
        cluster.set_at(self.config, json!({}));
        cluster.slot(self.config).put("enableComponents", components);
    }

    /// Brings the list of components into line with the older service field.
    fn follow_service(&self, cluster: &mut Value) {
        let on = cluster[self.service_field] != "none";
        let mut components = Vec::new();
        if on {
            components.extend(self.basics.iter().map(|name| name.to_string()));
        }
        // Metrics other than the system's stay listed while the service is off. Logs do not.
        if on || self.config == MONITORING.config {
            let others =
                self.components(cluster).into_iter().filter(|name| !self.basics.contains(name));
            components.extend(others.map(String::from));
        }
        self.set_components(cluster, components);
    }

    /// Brings the older service field into line with the list of components.
    fn follow_components(&self, cluster: &mut Value) {
        let on = !self.components(cluster).is_empty();
        cluster.set_at(self.service_field, if on { self.service } else { "none" });
    }
}

pub fn fill_in_new(cluster: &mut Value, version: Version) {
    read_type(cluster);
    if !cluster.has(MONITORING.config) && cluster[MONITORING.service_field] != "none" {
        let metrics =
            METRICS.iter().filter(|(_, minor)| version.minor >= *minor).map(|(name, _)| *name);
        MONITORING
            .set_components(cluster, [SYSTEM].into_iter().chain(metrics).map(Into::into).collect());
    }
    for signal in [LOGGING, MONITORING] {
        if !cluster.has(signal.config) {
            signal.follow_service(cluster);
        }
        signal.follow_components(cluster);
    }
    write_type(cluster);
}

pub fn fill_in(before: &Value, cluster: &mut Value) {
    if before.is_null() {
        return;
    }
    if changed(before, cluster, "clusterTelemetry") {
        read_type(cluster);
    }
    for signal in [LOGGING, MONITORING] {
        if changed(before, cluster, signal.config) {
            signal.follow_components(cluster);
        } else if changed(before, cluster, signal.service_field) {
            signal.follow_service(cluster);
        } else {
            continue;
        }
        write_type(cluster);
    }
}

/// Carries the beta `clusterTelemetry.type` over to the other fields.
fn read_type(cluster: &mut Value) {
    let logs = match cluster.str_at("clusterTelemetry.type") {
        "ENABLED" => LOGGING.basics,
        "SYSTEM_ONLY" => &[SYSTEM],
        "DISABLED" => &[],
        _ => return,
    };
    LOGGING.set_components(cluster, logs.iter().copied().map(Into::into).collect());
    cluster.set_at(
        MONITORING.service_field,
        if logs.is_empty() { "none" } else { MONITORING.service },
    );
}

/// Derives `clusterTelemetry.type` from the other fields.
fn write_type(cluster: &mut Value) {
    let off = [LOGGING, MONITORING].iter().all(|signal| cluster[signal.service_field] == "none");
    let kind = if off {
        "DISABLED"
    } else if LOGGING.components(cluster).contains(&"WORKLOADS") {
        "ENABLED"
    } else {
        "SYSTEM_ONLY"
    };
    cluster.set_at("clusterTelemetry.type", kind);
}
