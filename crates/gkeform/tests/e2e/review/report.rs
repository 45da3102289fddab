//! What the report says, and when it stops a pipeline.

use super::*;
use gkeform_emulator::Command;
use serde_json::json;

const GATES: [&str; 3] = ["replacement", "recreation", "node-loss"];

/// A site at which the official provider has applied `text`.
fn official(engine: Engine, text: &str) -> Result<Site> {
    let site = Site::on(engine, Provider::Official)?;
    site.workspace.configure(&(text.to_owned() + QUICK_POLLS))?;
    site.workspace.run(&["apply", "-auto-approve"])?.success()?;
    Ok(site)
}

/// The text report on a plan of `text`, and its exit code.
fn report_on(site: &Site, text: &str) -> Result<(String, Option<i32>)> {
    save_plan(&site.workspace, &(text.to_owned() + QUICK_POLLS), &[])?;
    let output = review(&site.workspace, &[PLAN_JSON])?;
    Ok((output.stdout + &output.stderr, output.code))
}

/// Those of the gates at which the plan that was saved last stops.
fn closed_gates(site: &Site) -> Result<Vec<&'static str>> {
    let mut closed = Vec::new();
    for gate in GATES {
        if review(&site.workspace, &[PLAN_JSON, "--fail-on", gate])?.code == Some(3) {
            closed.push(gate);
        }
    }
    Ok(closed)
}

fn edit_plan(site: &Site, edit: impl FnOnce(&mut Value)) -> Result<()> {
    let mut plan = serde_json::from_slice(&std::fs::read(site.workspace.dir().join(PLAN_JSON))?)?;
    edit(&mut plan);
    site.workspace.write(PLAN_JSON, &plan.to_string())
}

fn bare_cluster(arguments: &str) -> String {
    cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = 1\n{arguments}"))
}

#[test]
fn a_prefix_that_gives_a_bad_name_will_fail() -> Result<()> {
    let config = |prefix: &str| {
        let arguments = format!("name_prefix = \"{prefix}\"");
        bare_cluster("") + &pool("web", "node_count = 1").replace("name = \"web\"", &arguments)
    };
    let site = official(Engine::Terraform, &config("web-"))?;
    let (report, code) = report_on(&site, &config("web_v2-"))?;
    assert_says(&report, &["WILL FAIL", "name_prefix gives a name that GKE refuses"]);
    assert_eq!(code, Some(3));
    Ok(())
}

#[test]
fn a_replaced_cluster_takes_the_pools_that_the_plan_shows_as_unchanged() -> Result<()> {
    let config = |description: &str| {
        let arguments =
            format!("{NO_DEFAULT_POOL}initial_node_count = 1\ndescription = \"{description}\"");
        protected_cluster(&arguments)
            + &pool("web", "node_count = 2")
            + &pool("db", "node_count = 1\nlocation = \"us-central1\"").replace(".id", ".name")
    };
    let site = official(Engine::Terraform, &config("a"))?;
    let (report, code) = report_on(&site, &config("b"))?;
    assert_says(
        &report,
        &[
            "DESTRUCTIVE, AND WILL FAIL: this plan replaces 1 cluster, deletes 1 node pool, replaces 1 node pool, deletes 9 nodes and has 1 error.\n",
            "cluster prod in us-central1 is replaced, with 9 nodes",
            "Forced by description.",
            "pool db: 3 nodes deleted, as the pool's cluster is deleted",
            "The plan does not show that this pool is deleted.",
            "is protected by deletion_protection",
            "The apply deletes web first, and only then stops.",
        ],
    );
    assert!(!report.contains("create_before_destroy"), "no order saves the pool: {report}");
    assert_eq!(code, Some(3));
    // The emulator bears out the last of these.
    site.workspace.run(&["apply", "saved.tfplan"])?.failure()?;
    assert_eq!(site.pool_names(), ["db"]);
    Ok(())
}

#[test]
fn recreations_are_told_with_their_rounds_their_peak_and_their_window() -> Result<()> {
    let window = "maintenance_policy {\ndaily_maintenance_window { start_time = \"03:00\" }\n\
        maintenance_exclusion {\nexclusion_name = \"freeze\"\nstart_time = \"START\"\nend_time = \"END\"\n}\n}\n\
        ip_allocation_policy { cluster_ipv4_cidr_block = \"10.8.0.0/20\" }\n";
    let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    let end = today.checked_add(jiff::Span::new().days(10))?;
    let window = window
        .replace("START", &format!("{today}T00:00:00Z"))
        .replace("END", &format!("{end}T00:00:00Z"));
    let gpus = "machine_type = \"n1-standard-8\"\nguest_accelerator {\ntype = \"nvidia-tesla-t4\"\ncount = 2\n}";
    let config = |of_cluster: &str, of_nodes: &str| {
        let surge = "upgrade_settings {\nmax_surge = 5\nmax_unavailable = 0\n}";
        let blue_green = "upgrade_settings { strategy = \"BLUE_GREEN\" }";
        bare_cluster(&format!("{window}{of_cluster}"))
            + &pool(
                "web",
                &format!(
                    "node_count = 2\n{surge}\nnode_config {{\nmachine_type = \"e2-standard-4\"\n{of_nodes}\n}}"
                ),
            )
            + &pool(
                "gpu",
                &format!("node_count = 2\n{blue_green}\nnode_config {{\n{gpus}\n{of_nodes}\n}}"),
            )
    };
    let site = official(Engine::Tofu, &config("", ""))?;

    let (report, code) = report_on(
        &site,
        &config("", "image_type = \"UBUNTU_CONTAINERD\"\ngvnic { enabled = true }"),
    )?;
    assert_says(
        &report,
        &[
            "DISRUPTIVE: this plan recreates 12 nodes (some more than once). It may run out of pod addresses.\n",
            "pool web: 6 nodes recreated 2 times",
            "pool web: 2 extra nodes, with 8 vCPUs, during a surge upgrade",
            "pool gpu: 6 extra nodes, with 48 vCPUs and 12 GPUs, during a blue-green upgrade",
            "pod range 10.8.0.0/20 is too small: at the peak, nodes take 4608 to 5120 of its 4096 addresses",
            "Modelled duration, not measured on GKE",
        ],
    );
    assert_eq!((code, closed_gates(&site)?), (Some(0), vec!["recreation", "node-loss"]));

    let (report, _) = report_on(&site, &config("enable_intranode_visibility = true", ""))?;
    assert_says(
        &report,
        &[
            "pool web: 6 nodes recreated in a maintenance window",
            &format!(
                "The next maintenance window opens on {} 03:00 UTC.",
                end.strftime("%a %Y-%m-%d")
            ),
            "the control plane restarts",
            "pod range 10.8.0.0/20 has room",
        ],
    );

    let (report, _) = report_on(&site, &config("", "labels = { team = \"a\" }"))?;
    assert_says(&report, &["NO DISRUPTION: "]);
    assert_eq!(closed_gates(&site)?, [""; 0]);

    // A later release may have an argument that we know nothing of.
    edit_plan(&site, |plan| {
        plan["resource_changes"][1]["change"]["after"]["node_config"][0]["novelty"] = true.into()
    })?;
    assert_says(
        &review(&site.workspace, &[PLAN_JSON])?.stdout,
        &["CANNOT TELL: ", "node_config.novelty"],
    );
    assert_eq!(closed_gates(&site)?, GATES);
    Ok(())
}

#[test]
fn a_block_that_is_not_known_yet_may_cost_nodes() -> Result<()> {
    let later = "resource \"terraform_data\" \"later\" { input = { one = [1], mode = \"CGROUP_MODE_V2\" } }\n\
        locals { later = terraform_data.later.output }\n";
    let dynamic = |name: &str, content: &str| {
        format!(
            "dynamic \"{name}\" {{\nfor_each = local.later.one\ncontent {{\n{content}\n}}\n}}\n"
        )
    };
    let config = |of_cluster: &str, of_nodes: [&str; 3]| {
        let mut text = bare_cluster(of_cluster);
        for (name, settings) in ["kubelet", "linux", "mode"].into_iter().zip(of_nodes) {
            text += &pool(name, &format!("node_count = 1\nnode_config {{\n{settings}\n}}"));
        }
        text
    };
    let mode = "cgroup_mode = local.later.mode";
    let of_nodes = [
        &dynamic("kubelet_config", "cpu_manager_policy = \"static\""),
        &dynamic("linux_node_config", mode),
        &format!("linux_node_config {{ {mode} }}"),
    ];
    let addons = dynamic("addons_config", "dns_cache_config { enabled = true }");
    let text = config(&addons, of_nodes.map(String::as_str)) + later;
    for (provider, polls) in [(Provider::Ours, ""), (Provider::Official, QUICK_POLLS)] {
        let site = Site::on(Engine::Terraform, provider)?;
        site.workspace.configure(&(config("", [""; 3]) + polls))?;
        site.workspace.run(&["apply", "-auto-approve"])?.success()?;
        save_plan(&site.workspace, &(text.clone() + polls), &[])?;
        assert_says(
            &review(&site.workspace, &[PLAN_JSON])?.stdout,
            &[
                "MAY BE DISRUPTIVE: this plan recreates up to 9 nodes,",
                "the cluster's addons_config",
            ],
        );
        assert_eq!(closed_gates(&site)?, ["recreation", "node-loss"]);
    }
    Ok(())
}

#[test]
fn a_cluster_without_a_default_pool_cannot_change_its_own_nodes() -> Result<()> {
    let config = |nodes: &str| {
        bare_cluster(&format!("deletion_policy = \"ABANDON\"\n{nodes}"))
            + &pool("web", "node_count = 1")
    };
    let site = official(Engine::Tofu, &config(""))?;
    let report_with = |flag: &str| -> Result<String> {
        save_plan(&site.workspace, &(config("") + QUICK_POLLS), &[flag])?;
        Ok(review(&site.workspace, &[PLAN_JSON])?.stdout)
    };
    assert_says(&report_with("-refresh-only")?, &["this plan changes no cluster"]);
    assert_says(&report_with(&format!("-replace={CLUSTER}"))?, &["the name of cluster prod in"]);

    let (report, _) =
        report_on(&site, &config("node_config { image_type = \"UBUNTU_CONTAINERD\" }"))?;
    assert_says(&report, &["CANNOT TELL: ", "give the image to its only pool"]);

    let (report, _) = report_on(&site, &config("node_config { disk_size_gb = 80 }"))?;
    assert_says(&report, &["WILL FAIL: ", "has no pool named default-pool"]);
    assert_says(&site.workspace.run(&["apply", SAVED_PLAN])?.failure()?, &["default-pool"]);
    Ok(())
}

#[test]
fn a_replacement_is_told_with_its_order_its_size_and_the_way_around_it() -> Result<()> {
    let config = |count: u32, name: &str, spot: bool| {
        let scaled = format!(
            "initial_node_count = 1\nautoscaling {{ max_node_count = 20 }}\nnode_config {{ spot = {spot} }}\n\
             lifecycle {{ create_before_destroy = true }}"
        );
        bare_cluster("")
            + &pool("web", &format!("initial_node_count = {count}"))
            + &pool("jobs", &scaled).replace("name = \"jobs\"", name)
    };
    let prefixed = "name_prefix = \"jobs-\"";
    let site = official(Engine::Tofu, &config(1, "name = \"jobs\"", false))?;
    site.control(Command::Autoscale { pool: "prod/jobs".into(), nodes: 25 })?;

    let (report, code) = report_on(&site, &config(2, prefixed, true))?;
    assert_says(
        &report,
        &[
            "pool jobs: 24 to 26 nodes deleted, as the pool is replaced",
            "The old pool runs 24 to 26 nodes, and the new one starts with 3 nodes.",
            "a new pool: 3 extra nodes",
            "The old pool is deleted first",
            "pool web need not be replaced",
        ],
    );
    assert!(!report.contains("pool jobs need not"), "{report}");
    assert_eq!((code, closed_gates(&site)?), (Some(0), GATES.to_vec()));

    let (report, code) = report_on(&site, &config(1, "name = \"jobs\"", true))?;
    assert_says(&report, &["the name of pool jobs is taken", "With create_before_destroy"]);
    assert_eq!(code, Some(3));
    site.workspace.run(&["apply", "saved.tfplan"])?.failure().map(drop)
}

#[test]
fn moves_imports_removals_and_drift_are_told_apart_from_losses() -> Result<()> {
    let base = bare_cluster("") + &pool("kept", "node_count = 1");
    let web = pool("web", "node_count = 1");
    let site = official(Engine::Terraform, &(base.clone() + &web))?;
    let renamed = base.clone() + &web.replacen("\"web\"", "\"front\"", 1);

    let (report, _) = report_on(&site, &renamed)?;
    assert_says(
        &report,
        &["DESTRUCTIVE: ", "add a moved block from google_container_node_pool.web to"],
    );
    assert_eq!(closed_gates(&site)?, GATES);

    let forgotten =
        "removed {\nfrom = google_container_node_pool.web\nlifecycle { destroy = false }\n}\n";
    let moved = "moved {\nfrom = google_container_node_pool.web\nto = google_container_node_pool.front\n}\n";
    let by_name = pool("web", "node_count = 1\nlocation = \"us-central1\"")
        .replacen("\"web\"", "\"front\"", 1)
        .replace(".id", ".name");
    let imported = format!(
        "{forgotten}import {{\nto = google_container_node_pool.front\nid = \"{CLUSTER_ID}/nodePools/web\"\n}}\n"
    );
    for (config, words) in [
        (
            renamed.clone() + moved,
            "move google_container_node_pool.web to google_container_node_pool.front",
        ),
        (base.clone() + forgotten, "which removes it from the state and leaves it running"),
        (base.clone() + &by_name + &imported, "import google_container_node_pool.front"),
    ] {
        let (report, code) = report_on(&site, &config)?;
        assert_says(&report, &[words]);
        assert_eq!((code, closed_gates(&site)?), (Some(0), vec![]), "{report}");
    }

    // The official provider imports the cluster's name, and takes its id for another cluster.
    let (report, _) = report_on(&site, &(renamed + &imported))?;
    assert_says(
        &report,
        &["pool web: 3 nodes deleted, as the pool is replaced", "need not be replaced"],
    );

    let resize = format!("/v1beta1/{CLUSTER_ID}/nodePools/web:setSize");
    assert_eq!(site.emulator.call("POST", &resize, json!({"nodeCount": 4})).status, 200);
    let (report, _) = report_on(&site, &(base + &web))?;
    assert_says(
        &report,
        &["pool web: 9 nodes deleted", "undoes a change to node_count that was made outside"],
    );
    Ok(())
}

#[test]
fn a_file_of_clusters_gives_what_the_plan_lacks_and_a_rule_can_be_switched_off() -> Result<()> {
    let site = official(Engine::Tofu, &bare_cluster(""))?;
    site.workspace.run(&["state", "rm", CLUSTER])?.success()?;
    let metadata = "node_config {\nworkload_metadata_config { mode = \"GKE_METADATA\" }\n}";
    let pools = ["web", "db"].map(|name| pool(name, metadata)).concat();
    let (report, code) =
        report_on(&site, &pools.replace(&format!("{CLUSTER}.id"), &format!("{CLUSTER_ID:?}")))?;
    assert_says(&report, &["the rules that check a pool against its cluster", "--clusters"]);
    assert_eq!(code, Some(0));

    site.workspace.write("clusters.json", &json!(site.emulator.clusters()).to_string())?;
    let errors = || -> Result<(Vec<Value>, Option<i32>)> {
        let output =
            review(&site.workspace, &[PLAN_JSON, "--clusters=clusters.json", "--format=json"])?;
        let mut findings = output.json()?["findings"].as_array().cloned().unwrap_or_default();
        findings.retain(|it| it["section"] == "fails");
        Ok((findings, output.code))
    };
    let (found, code) = errors()?;
    assert_eq!((found.len(), code), (2, Some(3)));
    let rule = &found[0]["rule"];
    let for_one = format!(
        "disabled_rules:\n- rule: {rule}\n  resource: google_container_node_pool.db\n  reason: tried\n"
    );
    site.workspace.write("gkeform.yaml", &for_one)?;
    assert_eq!(
        errors()?.0.iter().map(|it| &it["address"]).collect::<Vec<_>>(),
        ["google_container_node_pool.web"]
    );
    site.workspace.write("gkeform.yaml", &format!("disabled_rules: [{rule}]"))?;
    assert_eq!(errors()?, (vec![], Some(0)));
    Ok(())
}

#[test]
fn no_format_shows_a_sensitive_value() -> Result<()> {
    let secrets = [
        ("name", "hush-name"),
        ("machine", "Hush_Machine"),
        ("label", "hush label!"),
        ("disk", "7"),
        ("nodes", "4321"),
    ];
    let mut text = bare_cluster("");
    for (name, value) in secrets {
        text += &format!("variable \"{name}\" {{\nsensitive = true\ndefault = \"{value}\"\n}}\n");
    }
    let arguments = "node_count = var.nodes\nnode_config {\nmachine_type = var.machine\nlabels = { a = var.label }\ndisk_size_gb = var.disk + 4\ndisk_type = lower(var.machine)\n}";
    text += &pool("web", arguments).replace("name = \"web\"", "name = upper(var.name)");
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Official)?;
        save_plan(&site.workspace, &text, &[])?;
        for format in ["text", "markdown", "json", "sarif"] {
            let output = review(&site.workspace, &[PLAN_JSON, "--format", format])?;
            let report = output.text().to_lowercase();
            assert_eq!(output.code, Some(3), "{report}");
            assert!(
                ["hush", "4321", "12963"].iter().all(|secret| !report.contains(secret)),
                "{report}"
            );
        }
    }
    Ok(())
}

#[test]
fn deleting_what_a_cluster_depends_on_is_no_harmless_change() -> Result<()> {
    let account = "resource \"google_service_account\" \"nodes\" { account_id = \"gke-nodes\" }\n\
        resource \"google_project_service\" \"gke\" {\nservice = \"container.googleapis.com\"\ndisable_on_destroy = true\n}\n";
    let email = "gke-nodes@test-project.iam.gserviceaccount.com";
    let base = bare_cluster("")
        + &pool("web", &format!("node_config {{ service_account = \"{email}\" }}"));
    let site = official(Engine::Tofu, &(base.clone() + account))?;
    let (report, _) = report_on(&site, &base)?;
    assert_says(
        &report,
        &[
            "deletes the service account of nodes of cluster prod",
            "disables an API in the project of cluster prod",
        ],
    );
    assert_eq!(closed_gates(&site)?, GATES);
    Ok(())
}
