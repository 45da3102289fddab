//! Without `--create`.

use super::*;
use gkeform_emulator::FaultKind;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Every free text in it holds the word `hush`.
fn production() -> Value {
    json!({
        "name": "prod",
        "description": "hush description",
        "resourceLabels": {"hush-key": "hush-value"},
        "masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}},
        "nodePools": [
            {"name": "web", "initialNodeCount": 2, "config": {
                "labels": {"hush": "hush"},
                "metadata": {"hush": "hush"},
                "taints": [{"key": "hush", "value": "hush", "effect": "NO_SCHEDULE"}],
            }},
            {"name": "batch", "autoscaling": {"enabled": true, "maxNodeCount": 5}},
        ],
    })
}

/// The project of [`production`], as a GKE would show it that makes this edit to the cluster.
fn showing(edit: fn(&mut Value)) -> Result<Project> {
    let project = Project::answering(move |request, emulator| {
        let mut reply = request.pass_to(emulator);
        if request.target.ends_with("/clusters/prod") {
            edit(&mut reply.body);
        } else if request.target.ends_with("/clusters") {
            edit(&mut reply.body["clusters"][0]);
        } else if request.target.ends_with("/nodePools/web") {
            let mut cluster = emulator.clusters().remove(0);
            edit(&mut cluster);
            reply.body = cluster["nodePools"][0].take();
        }
        reply
    })?;
    project.add_cluster(production());
    Ok(project)
}

#[test]
fn it_sends_only_reads_and_finds_nothing_wrong_with_what_we_know() -> Result<()> {
    let project = Project::new()?;
    project.add_cluster(production());
    let autopilot = json!({"cluster": {"name": "auto", "autopilot": {"enabled": true}}});
    project.emulator.call("POST", &CLUSTERS.replace("central1-a", "east1"), autopilot);

    let output = project.command(&[])?.succeed()?;
    assert!(output.stdout.contains("read 2 clusters and 3 pools"), "{}", output.stdout);
    assert!(
        output
            .stdout
            .ends_with("Clean: gkeform found no difference between GKE and what it expects.\n")
    );
    assert!(project.requests.lock().unwrap().len() > 4);
    assert_eq!(project.writes(), [""; 0]);
    assert_eq!(project.workspace.proxy().refused(), [""; 0]);
    Ok(())
}

#[test]
fn the_labels_and_taints_that_gke_adds_break_no_rule() -> Result<()> {
    let project = Project::new()?;
    project.add_cluster(production());
    let gpus = json!([{"acceleratorType": "nvidia-l4", "acceleratorCount": 1}]);
    for (name, config) in [
        ("gpu", json!({"machineType": "g2-standard-4", "accelerators": gpus})),
        ("sandbox", json!({"machineType": "n2-standard-4", "sandboxConfig": {"type": "GVISOR"}})),
        ("arm", json!({"machineType": "t2a-standard-4"})),
    ] {
        let pool = json!({"nodePool": {"name": name, "initialNodeCount": 1, "config": config}});
        let reply = project.emulator.call("POST", &format!("{CLUSTERS}/prod/nodePools"), pool);
        assert_eq!(reply.status, 200, "{}", reply.body);
    }
    let cluster = project.emulator.clusters().remove(0);
    assert_eq!(cluster["nodePools"][2]["config"]["taints"][0]["key"], "nvidia.com/gpu");
    assert_eq!(cluster["nodePools"][3]["config"]["labels"]["sandbox.gke.io/runtime"], "gvisor");

    let (code, report) = project.verify(&[])?;
    assert_eq!((code, report.list_at("resources").len()), (Some(0), 6), "{report:#}");
    Ok(())
}

#[test]
fn the_values_that_gke_fills_in_or_leaves_behind_break_no_rule() -> Result<()> {
    let project = showing(|cluster| {
        let endpoints = cluster.slot("controlPlaneEndpointsConfig.ipEndpointsConfig");
        endpoints.set_at("enablePublicEndpoint", false);
        let networks = json!({"enabled": true, "gcpPublicCidrsAccessEnabled": true});
        endpoints.set_at("authorizedNetworksConfig", networks);
        let batch = &mut cluster["nodePools"][1];
        batch.set_at("queuedProvisioning.enabled", true);
        batch.set_at("autoscaling.locationPolicy", "BALANCED");
    })?;
    let (_, report) = project.verify(&[])?;
    assert_eq!(report["resources"][0]["lost_values"], json!([]));
    for rule in ["private_endpoint_google_access", "queued_location_policy"] {
        assert!(!report.to_string().contains(rule), "{report:#}");
    }
    Ok(())
}

#[test]
fn what_state_is_meant_to_leave_out_is_no_loss() -> Result<()> {
    let project = showing(|cluster| {
        let freeze = json!({
            "startTime": "2026-01-01T00:00:00Z",
            "endTime": "2026-03-01T00:00:00Z",
            "maintenanceExclusionOptions": {
                "scope": "NO_MINOR_UPGRADES",
                "endTimeBehavior": "UNTIL_END_OF_SUPPORT",
            },
        });
        cluster.set_at("maintenancePolicy.window.maintenanceExclusions.freeze", freeze);
        let cloud_run = json!({"loadBalancerType": "LOAD_BALANCER_TYPE_EXTERNAL"});
        cluster.set_at("addonsConfig.cloudRunConfig", cloud_run);
        cluster.set_at("networkPolicy", json!({"provider": "CALICO"}));
        let confidential = json!({"enabled": true, "confidentialInstanceType": "SEV"});
        cluster.set_at("confidentialNodes", confidential);
        let pool = &mut cluster["nodePools"][0];
        pool.set_at("placementPolicy", json!({"type": "COMPACT", "policyName": "near"}));
        pool.set_at("config.kubeletConfig.insecureKubeletReadonlyPortEnabled", false);
    })?;
    let (_, report) = project.verify(&[])?;
    let lost: Vec<&Value> =
        report.list_at("resources").iter().map(|it| &it["lost_values"]).collect();
    assert_eq!(lost, [&json!([]); 3], "{report:#}");
    Ok(())
}

#[test]
fn access_that_is_lost_at_any_moment_gives_no_finding() -> Result<()> {
    let allowed = Arc::new(AtomicUsize::new(usize::MAX));
    let left = allowed.clone();
    let project = Project::answering(move |request, emulator| {
        match left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)) {
            Ok(_) => request.pass_to(emulator),
            Err(_) => refusal(403, "PERMISSION_DENIED", "The caller does not have permission"),
        }
    })?;
    project.add_cluster(production());
    project.verify(&[])?;
    let all = project.requests.lock().unwrap().len();
    // Without the first request, which lists the clusters, there is no report.
    for count in 1..all {
        allowed.store(count, Ordering::SeqCst);
        let (_, report) = project.verify(&[])?;
        assert_eq!(report["findings"], 0, "after {count} requests: {report:#}");
    }
    Ok(())
}

#[test]
fn each_kind_of_finding_is_reported_with_no_free_text_and_no_write() -> Result<()> {
    let project = showing(|cluster| {
        cluster.set_at("networkConfig.brandNew", json!({"secret": "hush"}));
        cluster.set_at("securityPostureConfig.mode", "PARANOID");
        let pool = &mut cluster["nodePools"][0];
        pool.set_at("config.newSetting", "hush");
        pool.set_at("config.localSsdCount", "hush");
        pool["config"]["labels"]["hush hush"] = "hush".into();
    })?;
    let (code, report) = project.verify(&[])?;
    assert_eq!((code, report.str_at("result")), (Some(3), "findings"), "{report:#}");
    let [cluster, web, batch] = report.list_at("resources") else { panic!("{report:#}") };
    let unknown = ["networkConfig.brandNew", "securityPostureConfig.mode = PARANOID"];
    assert_eq!(cluster.strs_at("unknown_fields"), unknown);
    assert_eq!(web.strs_at("unknown_fields"), ["config.newSetting"]);
    let lost = json!([{"argument": "node_config.local_ssd_count", "how": "not_written_back"}]);
    assert_eq!(web["lost_values"], lost);
    assert!(web.list_at("refusing_rules").iter().any(|rule| rule["field"] == "config.labels"));
    assert_eq!(batch["refusing_rules"], json!([]));

    let text = project.command(&[])?.capture()?.stdout;
    assert!(text.contains("Pool web of cluster prod in us-central1-a:\n  unknown to"), "{text}");
    for shown in [text, report.to_string()] {
        assert!(!shown.contains("hush") && !shown.contains(PROJECT), "{shown}");
    }
    assert_eq!(project.writes(), [""; 0]);
    Ok(())
}

#[test]
fn a_plan_after_an_import_that_fails_or_replaces_is_a_finding() -> Result<()> {
    let fails = showing(|cluster| cluster["nodePools"][0].set_at("config.diskSizeGb", 50.5))?;
    let replaces = showing(|cluster| {
        let no_count = json!([{"acceleratorType": "nvidia-l4"}]);
        cluster["nodePools"][0].set_at("config.accelerators", no_count);
    })?;
    for (project, argument, how) in [
        (fails, "node_config.disk_size_gb", "plan_fails"),
        (replaces, "node_config.guest_accelerator", "plan_replaces"),
    ] {
        let (code, report) = project.verify(&[])?;
        assert_eq!(
            report["resources"][1]["lost_values"],
            json!([{"argument": argument, "how": how}])
        );
        assert_eq!((code, project.writes().len()), (Some(3), 0));
    }
    Ok(())
}

#[test]
fn a_location_that_does_not_answer_is_never_clean() -> Result<()> {
    let missing = json!({"missingZones": ["asia-east1-a"]});
    let project = Project::answering(move |_, _| Reply { status: 200, body: missing.clone() })?;
    let output = project.command(&[])?.capture()?;
    assert_eq!(output.code, Some(1));
    assert!(output.stdout.contains("asia-east1-a\n\nIncomplete"), "{}", output.stdout);
    Ok(())
}

#[test]
fn what_cannot_be_read_or_is_not_finished_is_never_clean() -> Result<()> {
    let denied = Project::new()?;
    denied.add_cluster(production());
    denied.add_fault(Fault::new(FaultKind::Denied).matching("/compute/").times(100))?;
    let unfinished = showing(|cluster| cluster["nodePools"][0].set_at("status", "PROVISIONING"))?;
    for (project, why) in
        [(denied, "it could not be imported"), (unfinished, "it is being created or deleted")]
    {
        let (code, report) = project.verify(&[])?;
        assert_eq!((code, report.str_at("result")), (Some(1), "incomplete"));
        assert_eq!(report["resources"][1]["not_checked"], why);
    }
    Ok(())
}

#[test]
fn mistakes_name_their_fix_and_create_nothing() -> Result<()> {
    let project = Project::new()?;
    project.workspace.write("taken.json", "mine")?;
    let taken = [&CREATE[..], &["--recording", "taken.json"]].concat();
    for (flags, expected) in [
        (&["--create"][..], "--location"),
        (&["--yes"], "--create"),
        (&["--create", "--location", "-"], "give a zone"),
        (&["--create", "--location", "us-central1-a"], "no terminal to ask on hint: pass `--yes`"),
        (&taken, "the name of a new file"),
    ] {
        let text = project.command(flags)?.capture()?.failure()?;
        assert!(text.contains(expected), "{flags:?}: {text}");
    }
    project.add_fault(Fault::new(FaultKind::ApiDisabled).times(100))?;
    let text = project.command(&CREATE)?.capture()?.failure()?;
    assert!(text.contains("cannot list the clusters") && text.contains("services enable"));
    assert_eq!(project.writes(), [""; 0]);
    assert_eq!(std::fs::read_to_string(project.workspace.dir().join("taken.json"))?, "mine");
    Ok(())
}
