//! What GKE fills in on a pool's node settings. Only what an edit touches is worked out anew.

use super::context::changed;
use crate::edit::JsonEdit;
use gkeform_model::{Version, json::JsonPath};
use gkeform_rules::machines::{Machine, bundled_local_ssds};
use serde_json::{Map, Value, json};

const GOOGLE_IMAGES: &str = "gke-node-images";
const PULLS: &str = "kubeletConfig.maxParallelImagePulls";
const READ_ONLY_PORT: &str = "kubeletConfig.insecureKubeletReadonlyPortEnabled";
const PROVISIONING_MODEL: &str = "resourceLabels.goog-gke-node-pool-provisioning-model";

/// The metadata modes, by their current and their legacy name.
const METADATA_MODES: [(&str, &str); 3] = [
    ("GKE_METADATA", "GKE_METADATA_SERVER"),
    ("GCE_METADATA", "EXPOSE"),
    ("GCE_METADATA", "SECURE"),
];

pub fn fill_in(before: &Value, node: &mut Value, (old_version, version): (Version, Version)) {
    node.put("imageType", node.str_at("imageType").to_uppercase());
    fill_in_disk(before, node);
    if changed(before, node, "machineType") {
        fill_in_bundled_ssds(before, node);
    }
    if changed(before, node, "kubeletConfig") {
        fill_in_kubelet(before, node);
    }
    if changed(before, node, "linuxNodeConfig") {
        fill_in_linux(node);
    }
    if changed(before, node, "workloadMetadataConfig") {
        fill_in_metadata_mode(before, node);
    }
    if old_version != version || changed(before, node, "imageType") {
        fill_in_image(before, node, version);
    }
    if before.is_null() && node.has("sandboxConfig") {
        let sandbox = &mut node["sandboxConfig"];
        sandbox.fill("type", sandbox["sandboxType"].as_str().map(str::to_uppercase));
        sandbox.fill("sandboxType", sandbox["type"].as_str().map(str::to_lowercase));
    }
    if changed(before, node, "accelerators") {
        for accelerator in node.items_at("accelerators") {
            accelerator.fill("gpuDriverInstallationConfig.gpuDriverVersion", "DEFAULT");
        }
    }
    fill_in_own_labels(before, node);
    if ["taints", "taintConfig", "machineType", "accelerators"]
        .iter()
        .any(|path| changed(before, node, path))
    {
        fill_in_own_taints(before, node);
    }
}

/// The size and type are each written in one of two places, and read back in both.
fn fill_in_disk(before: &Value, node: &mut Value) {
    // Pools from before `bootDisk` existed do not get it.
    let mirrored = node.has("bootDisk");
    if changed(before, node, "bootDisk.sizeGb") && node.has("bootDisk.sizeGb") {
        node.put("diskSizeGb", node.int_at("bootDisk.sizeGb"));
    }
    if changed(before, node, "bootDisk.diskType") && node.has("bootDisk.diskType") {
        node.put("diskType", node.at("bootDisk.diskType").clone());
    }
    if before.is_null() {
        let hyperdisk = Machine::parse(node.str_at("machineType"))
            .is_some_and(|machine| machine.needs_hyperdisk());
        node.fill("diskType", if hyperdisk { "hyperdisk-balanced" } else { "pd-balanced" });
        node.fill("diskSizeGb", 100);
    }
    if mirrored {
        node.put("bootDisk.diskType", node["diskType"].clone());
        node.put("bootDisk.sizeGb", node.int_at("diskSizeGb").map(|size| size.to_string()));
    }
}

/// Gives a machine type that comes with local SSDs their count, unless the request chose one. By
/// the API's description of `localSsdCount`, zero means all the disks of such a machine. They serve
/// as ephemeral storage unless the request names another use.
fn fill_in_bundled_ssds(before: &Value, node: &mut Value) {
    const EPHEMERAL: &str = "ephemeralStorageLocalSsdConfig";
    let uses = ["localNvmeSsdBlockConfig", "ephemeralStorageConfig", EPHEMERAL];
    let counted = uses.into_iter().find(|field| node[field].has("localSsdCount"));
    let named = uses.into_iter().find(|field| node.has(field));
    let field = counted.or(named).unwrap_or(EPHEMERAL);
    if node.has("localSsdCount") || node[EPHEMERAL].has("dataCacheCount") {
        return;
    }
    // A count that came with the old machine type goes with it.
    let came_with_old_type = bundled_local_ssds(before.str_at("machineType")).map(i64::from);
    let count = node[field].int_at("localSsdCount");
    if count.is_some() && count != came_with_old_type {
        return;
    }
    match bundled_local_ssds(node.str_at("machineType")) {
        Some(disks) => node.slot(field).set_at("localSsdCount", disks),
        None if count.is_some() => {
            node.remove_at(field);
        }
        None => {}
    }
}

fn fill_in_kubelet(before: &Value, node: &mut Value) {
    node.fill(READ_ONLY_PORT, before.at(READ_ONLY_PORT).clone());
    // Zero asks for the default, which depends on how fast the disk is.
    if node.int_at(PULLS) == Some(0) || before.has(PULLS) && !node.has(PULLS) {
        let local_ssd = ["ephemeralStorageLocalSsdConfig", "ephemeralStorageConfig"]
            .iter()
            .any(|field| node[field].has("localSsdCount"));
        node.set_at(PULLS, if local_ssd || node["diskType"] == "pd-ssd" { 3 } else { 2 });
    }
}

fn fill_in_linux(node: &mut Value) {
    if node.has("effectiveCgroupMode") {
        let mode = node.at("linuxNodeConfig.cgroupMode").as_str().unwrap_or("CGROUP_MODE_V2");
        node.set_at("effectiveCgroupMode", format!("EFFECTIVE_{mode}"));
    }
    if let Some(script) = node.object_at("linuxNodeConfig.customNodeInit.initScript")
        && script.has("gcsUri")
    {
        // GKE pins the object's current generation, which the emulator cannot look up.
        script.fill("gcsGeneration", "1");
    }
}

fn fill_in_metadata_mode(before: &Value, node: &mut Value) {
    let sent = &node["workloadMetadataConfig"];
    let by_mode = METADATA_MODES.iter().find(|(mode, _)| sent["mode"] == *mode);
    let filled = match by_mode
        .or_else(|| METADATA_MODES.iter().find(|(_, legacy)| sent["nodeMetadata"] == *legacy))
    {
        Some((mode, _))
            if sent["mode"] == *mode && before.at("workloadMetadataConfig.mode") == *mode =>
        {
            before["workloadMetadataConfig"].clone()
        }
        Some((mode, legacy)) => json!({"mode": mode, "nodeMetadata": legacy}),
        None => Value::Null,
    };
    node.put("workloadMetadataConfig", filled);
}

/// Names Google's image for the version, unless the pool brings its own.
fn fill_in_image(before: &Value, node: &mut Value, version: Version) {
    let own = node["imageType"] == "CUSTOM_CONTAINERD"
        || !before.is_null() && changed(before, node, "nodeImageConfig");
    let image = &node["nodeImageConfig"];
    if own || image.is_null() || before.is_null() && image.has("image") {
        return;
    }
    let Version { major, minor, patch, build } = version;
    let system = match node.str_at("imageType") {
        "COS_CONTAINERD" if minor >= 36 => "cos-129-19506-120-64-c-pre",
        "COS_CONTAINERD" => "cos-125-19216-395-109-c-pre",
        other => &other.to_lowercase().replace('_', "-"),
    };
    let image = format!("gke-{major}{minor}{patch}-gke{build}-{system}");
    node["nodeImageConfig"] = json!({"image": image, "imageProject": GOOGLE_IMAGES});
}

/// GKE's own entries come back whenever a map is replaced.
fn fill_in_own_labels(before: &Value, node: &mut Value) {
    if before.is_null()
        && node.has(PROVISIONING_MODEL)
        && (node.is_true("spot") || node.is_true("preemptible"))
    {
        node.set_at(PROVISIONING_MODEL, "spot");
    }
    let held = before["resourceLabels"].as_object().into_iter().flatten();
    for (key, value) in held.filter(|(key, _)| key.starts_with("goog-gke")) {
        node.slot("resourceLabels").fill(key, value.clone());
    }
    if let Some(runtime) = sandbox_runtime(node) {
        node.fill("labels", Map::new());
        node["labels"]["sandbox.gke.io/runtime"] = runtime.into();
    }
}

fn sandbox_runtime(node: &Value) -> Option<String> {
    node.at("sandboxConfig.type").as_str().map(str::to_lowercase)
}

/// The taints that keep ordinary pods off special nodes.
fn own_taints(node: &Value) -> Vec<Value> {
    let arm = Machine::parse(node.str_at("machineType")).is_some_and(|machine| machine.is_arm());
    let mut taints = Vec::new();
    let mut add = |key: &str, value: &str| {
        taints.push(json!({"key": key, "value": value, "effect": "NO_SCHEDULE"}))
    };
    if arm && node.at("taintConfig.architectureTaintBehavior") != "NONE" {
        add("kubernetes.io/arch", "arm64");
    }
    if node.str_at("imageType").starts_with("WINDOWS") {
        add("node.kubernetes.io/os", "windows");
    }
    if node.has("accelerators") {
        add("nvidia.com/gpu", "present");
    }
    if let Some(runtime) = sandbox_runtime(node) {
        add("sandbox.gke.io/runtime", &runtime);
    }
    taints
}

fn fill_in_own_taints(before: &Value, node: &mut Value) {
    let (old, new) = (own_taints(before), own_taints(node));
    let mut taints = node.list_at("taints").to_vec();
    taints.retain(|taint| new.contains(taint) || !old.contains(taint));
    for taint in new {
        if !taints.iter().any(|held| held["key"] == taint["key"]) {
            taints.push(taint);
        }
    }
    node.put("taints", taints);
}
