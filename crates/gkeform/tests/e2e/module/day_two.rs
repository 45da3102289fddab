//! Changes to a cluster that the module has made.

use crate::site::assert_says;
use anyhow::Result;
use gkeform_model::json::JsonPath;
use gkeform_testkit::{Emulator, Engine, Options, Provider, Run, Workspace, binary};
use serde_json::json;

pub const MODULE: &str = "../../modules/gke";
const POOL: &str = r#"module.gke.google_container_node_pool.this["web"]"#;

/// A call of the module with what it requires, and `inputs`.
pub fn call(source: &str, inputs: &str) -> String {
    format!(
        r#"module "gke" {{
             source               = "{source}"
             project              = "test-project"
             name                 = "main"
             location             = "us-central1-a"
             network              = "main"
             subnetwork           = "nodes"
             node_service_account = "nodes@test-project.iam.gserviceaccount.com"
             {inputs}
           }}
           output "connection" {{ value = [module.gke.host, module.gke.cluster_ca_certificate] }}"#
    )
}

fn start(engine: Engine, inputs: &str) -> Result<(Emulator, Workspace)> {
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(engine, Provider::Ours, &emulator)?;
    workspace.configure(&call(MODULE, inputs))?;
    workspace.apply()?;
    Ok((emulator, workspace))
}

#[test]
fn a_replaced_pool_is_ready_under_a_new_name_before_the_old_one_goes() -> Result<()> {
    let with_pods =
        |pods: u32| format!("node_pools = {{ web = {{ max_pods_per_node = {pods} }} }}");
    for engine in Engine::BOTH {
        let (emulator, workspace) = start(engine, &with_pods(64))?;
        let (old, earlier) = (workspace.resource(POOL)?, emulator.journal().operations.len());
        assert_eq!(emulator.journal().nodes_booted(), 1);
        workspace.configure(&call(MODULE, &with_pods(32)))?;
        assert_eq!(workspace.apply()?.changes(), [format!("replace {POOL}")]);

        let operations = emulator.journal().operations.split_off(earlier);
        let [create, delete] = &operations[..] else { panic!("{operations:?}") };
        assert_eq!(
            [&create.operation_type, &delete.operation_type],
            ["CREATE_NODE_POOL", "DELETE_NODE_POOL"]
        );
        assert!(create.done && create.end <= delete.start);
        assert_ne!(workspace.resource(POOL)?["name"], old["name"]);
        workspace.assert_empty_plan()?;
    }
    Ok(())
}

#[test]
fn a_module_that_names_pools_another_way_keeps_the_ones_that_exist() -> Result<()> {
    let inputs = "node_pools = { web = {} }";
    let (_emulator, workspace) = start(Engine::Tofu, inputs)?;
    assert!(super::text_of(super::module_files()?).contains(r#""${each.key}-""#));
    for (name, text) in super::module_files()? {
        workspace.write(
            &format!("later/{name}"),
            &text.replace(r#""${each.key}-""#, r#""pool-${each.key}-""#),
        )?;
    }
    workspace.configure(&call("./later", inputs))?;
    let earlier = workspace.resource(POOL)?;
    workspace.apply()?;
    assert_eq!(workspace.resource(POOL)?["id"], earlier["id"]);
    Ok(())
}

#[test]
fn replacing_the_cluster_under_its_name_fails_at_plan_and_allows_a_destroy() -> Result<()> {
    let inputs = "deletion_protection = false\nnode_pools = { web = {} }";
    for engine in Engine::BOTH {
        let (emulator, workspace) = start(engine, inputs)?;
        let before = emulator.clusters();
        workspace.configure(&call(MODULE, &format!("{inputs}\ndescription = \"new\"")))?;
        let error = workspace.run(&["plan"])?.failure()?;
        assert_says(&error, &["GKE cannot make this change", "`description`", "another `name`"]);
        assert_eq!(emulator.clusters(), before);
        workspace.destroy()?;
    }
    Ok(())
}

#[test]
fn one_pool_can_be_private_and_the_connection_stays_known_through_an_update() -> Result<()> {
    let inputs = "networking = { private_nodes = false }\nnode_pools = { open = {}, web = { private_nodes = true } }";
    let (emulator, workspace) = start(Engine::Tofu, inputs)?;
    for pool in emulator.clusters()[0].list_at("nodePools") {
        assert_eq!(
            pool.is_true("networkConfig.enablePrivateNodes"),
            pool.str_at("name").starts_with("web-")
        );
    }
    workspace
        .configure(&call(MODULE, &format!("{inputs}\nmaintenance = {{ daily_at = \"03:00\" }}")))?;
    let plan = workspace.apply()?;
    assert_eq!(plan.changes(), ["update module.gke.google_container_cluster.this"]);
    assert_eq!(plan.json["output_changes"]["connection"]["actions"], json!(["no-op"]));
    Ok(())
}

#[test]
fn inputs_that_cannot_take_effect_are_errors() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(Engine::Tofu, Provider::Ours, &emulator)?;
    let half = r#"start_time = "2027-01-02T22:00:00Z", recurrence = "FREQ=WEEKLY;BYDAY=SA""#;
    for (inputs, words) in [
        (format!("maintenance = {{ recurring = {{ {half} }} }}"), r#""end_time" is required"#),
        (format!(r#"maintenance = {{ recurring = {{ {half}, end_time = "" }} }}"#), "end_time`"),
        (
            "autopilot = true\nnode_pools = { web = {} }".into(),
            "Autopilot one, which makes its own pools",
        ),
        (
            "networking = { calico = true, dataplane_v2 = true }".into(),
            "already enforces network policy",
        ),
    ] {
        workspace.configure(&call(MODULE, &inputs).replace("us-central1-a", "us-central1"))?;
        let error = workspace.run(&["plan"])?.failure()?;
        assert!(error.contains(words), "{inputs}: {error}");
    }
    Ok(())
}

#[test]
fn removing_inputs_gives_a_new_pools_settings_whoever_changed_them() -> Result<()> {
    let pool = |inputs: &str| {
        format!("node_pools = {{ web = {{ machine_type = \"n1-standard-4\", {inputs} }} }}")
    };
    let special = r#"gpu = { type = "nvidia-tesla-t4" }, disk = { size_gb = 300 }"#;
    let (emulator, workspace) = start(Engine::Tofu, &pool(special))?;
    workspace.configure(&call(MODULE, &pool("")))?;
    let plan = workspace.apply()?;
    assert_eq!(plan.changes(), [format!("replace {POOL}")]);
    assert_says(&plan.output.text(), &["guest_accelerator` is left out now", "1 node"]);
    let nodes = || emulator.clusters()[0]["nodePools"][0]["config"].clone();
    assert!(!nodes().has("accelerators") && nodes()["diskSizeGb"] == 100, "{}", nodes());

    let id = workspace.resource(POOL)?["id"].as_str().unwrap().to_owned();
    let reply = emulator.call("PUT", &format!("/v1beta1/{id}"), json!({"diskSizeGb": "50"}));
    assert_eq!((reply.status, &nodes()["diskSizeGb"]), (200, &json!(50)));
    assert_eq!(workspace.apply()?.changes(), [format!("update {POOL}")]);
    assert_eq!(nodes()["diskSizeGb"], 100);
    Ok(())
}

#[test]
fn a_pod_range_goes_after_its_last_pool_and_never_from_under_one() -> Result<()> {
    let inputs = |additional: &str, used: &str| {
        format!(
            "ip_ranges = {{ pods = \"pods\", additional_pods = [{additional:?}] }}\n\
             node_pools = {{ web = {{ pod_range = {used:?} }}, jobs = {{ pod_range = {used:?} }} }}"
        )
    };
    for engine in Engine::BOTH {
        let (emulator, workspace) = start(engine, &inputs("old", "old"))?;
        workspace.configure(&call(MODULE, &inputs("new", "old")))?;
        assert_says(
            &workspace.run(&["plan"])?.failure()?,
            &["`old`, which the plan removes from its cluster"],
        );
        workspace.configure(&call(MODULE, &inputs("new", "").replace("pod_range = \"\"", "")))?;
        assert_says(&workspace.run(&["plan"])?.failure()?, &["may be put on pod range `old`"]);

        workspace.configure(&call(MODULE, &inputs("new", "new")))?;
        workspace.run(&["apply", "-auto-approve"])?.success()?;
        let policy = emulator.clusters()[0]["ipAllocationPolicy"].clone();
        assert_eq!(policy.strs_at("additionalPodRangesConfig.podRangeNames"), ["new"]);
        workspace.assert_empty_plan()?;
    }
    Ok(())
}

#[test]
fn a_plan_and_its_review_warn_of_each_protection_that_ends() -> Result<()> {
    let strict = r#"
        security = {
          secrets_kms_key      = "projects/p/locations/us-central1/keyRings/r/cryptoKeys/k"
          binary_authorization = true
        }
        control_plane = { authorized_networks = { office = "10.9.0.0/24" } }
        node_pools    = { web = {} }"#;
    let loose = r#"
        security = { workload_identity = false, shielded_nodes = false }
        control_plane = {
          public_endpoint     = true
          dns_endpoint        = true
          authorized_networks = { office = "10.9.0.0/16" }
        }
        node_pools = { web = { secure_boot = false } }"#;
    let losses = [
        "`main` will have its secrets decrypted",
        "`main` will get a public endpoint",
        "`main` will open its DNS endpoint",
        "`main` will authorize more networks",
        "`main` will lose Binary Authorization",
        "`main` will lose Workload Identity",
        "`main` will lose shielded nodes",
        "will lose secure boot",
    ];
    let (_emulator, workspace) = start(Engine::Terraform, strict)?;
    workspace.configure(&call(MODULE, loose))?;
    assert_says(&workspace.plan()?.output.text(), &losses);
    let mut review = workspace.program(binary("gkeform")?);
    assert_says(
        &review.args(["review", "saved.tfplan", "--format=json"]).succeed()?.text(),
        &losses,
    );

    workspace.apply()?;
    workspace.configure(&call(MODULE, strict))?;
    let said = workspace.plan()?.output.text();
    assert!(!said.contains("Weaker security"), "{said}");
    Ok(())
}

#[test]
fn inputs_that_imply_others_set_them() -> Result<()> {
    let inputs = r#"
        networking    = { calico = true }
        dns           = { scope = "VPC_SCOPE", domain = "main.example" }
        node_defaults = { logging_variant = "MAX_THROUGHPUT" }
        node_pools = {
          a = { confidential = true }
          b = { windows_version = "OS_VERSION_LTSC2022" }
          c = { machine_type = "c3-standard-4", disk = { iops = 4000 } }
        }"#;
    let (emulator, workspace) = start(Engine::Tofu, inputs)?;
    let cluster = &emulator.clusters()[0];
    assert_eq!(cluster.str_at("networkConfig.dnsConfig.clusterDns"), "CLOUD_DNS");
    assert!(cluster.is_true("networkPolicy.enabled"));
    let nodes = |key: &str| {
        let mut pools = cluster.list_at("nodePools").iter();
        pools.find(|it| it.str_at("name").starts_with(key)).unwrap()["config"].clone()
    };
    assert_eq!(nodes("a-")["machineType"], "n2d-standard-4");
    assert_eq!(nodes("b-")["imageType"], "WINDOWS_LTSC_CONTAINERD");
    assert_eq!(nodes("c-")["diskType"], "hyperdisk-balanced");
    assert_eq!(nodes("c-").str_at("loggingConfig.variantConfig.variant"), "MAX_THROUGHPUT");
    workspace.assert_empty_plan()
}

#[test]
fn a_state_with_no_notes_on_its_inputs_plans_nothing_until_one_is_removed() -> Result<()> {
    let inputs = r#"
        security   = { anonymous_authentication = "ENABLED", posture_mode = "DISABLED" }
        addons     = { dns_cache = false }
        node_pools = { web = { pod_range = "more", kubelet = { readonly_port = true } } }"#;
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(Engine::Tofu, Provider::Ours, &emulator)?;
    // The first release of the module did not ask for defaults, and so left no notes on them.
    for (name, text) in super::module_files()? {
        workspace.write(&format!("first/{name}"), &text.replace("declarative = true", ""))?;
    }
    workspace.configure(&call("./first", inputs))?;
    workspace.apply()?;
    workspace.configure(&call(MODULE, inputs))?;
    workspace.assert_empty_plan()?;

    workspace.configure(&call(MODULE, "node_pools = { web = {} }"))?;
    let said = workspace.apply()?.output.text();
    assert!(!said.contains("these settings already"), "{said}");
    let cluster = &emulator.clusters()[0];
    assert_eq!(cluster.str_at("anonymousAuthenticationConfig.mode"), "LIMITED");
    assert_eq!(cluster.str_at("securityPostureConfig.mode"), "BASIC");
    assert!(cluster.is_true("addonsConfig.dnsCacheConfig.enabled"));
    assert!(cluster["nodePools"][0].str_at("networkConfig.podRange").starts_with("gke-main-"));
    Ok(())
}

#[test]
fn a_setting_stays_on_when_it_moves_from_the_extra_fields_to_its_input() -> Result<()> {
    let extra = "extra_api_fields = jsonencode({ verticalPodAutoscaling = { enabled = true } })";
    let (emulator, workspace) = start(Engine::Tofu, extra)?;
    for (inputs, is_on) in
        [("autoscaling = { vertical_pods = true }", true), (extra, true), ("", false)]
    {
        workspace.configure(&call(MODULE, inputs))?;
        workspace.apply()?;
        assert_eq!(
            emulator.clusters()[0].is_true("verticalPodAutoscaling.enabled"),
            is_on,
            "{inputs}"
        );
    }
    Ok(())
}

#[test]
fn a_default_that_returns_when_an_extra_field_is_removed_is_no_override() -> Result<()> {
    let extra = r#"extra_api_fields = jsonencode({
        binaryAuthorization = { evaluationMode = "PROJECT_SINGLETON_POLICY_ENFORCE" }
    })"#;
    let (emulator, workspace) = start(Engine::Tofu, extra)?;
    workspace.configure(&call(MODULE, ""))?;
    let said = workspace.run(&["apply", "-auto-approve"])?.success()?.text();
    assert!(!said.contains("GKE overrides"), "{said}");
    assert_eq!(emulator.clusters()[0]["binaryAuthorization"]["evaluationMode"], "DISABLED");
    workspace.assert_empty_plan()
}

#[test]
fn a_default_may_follow_from_a_value_that_is_unknown_at_plan() -> Result<()> {
    let (emulator, workspace) = start(Engine::Terraform, "node_pools = { web = {} }")?;
    let inputs = "node_pools = { web = { machine_type = terraform_data.machine.output } }";
    let machine = r#"resource "terraform_data" "machine" { input = "n4-standard-2" }"#;
    workspace.configure(&format!("{}\n{machine}", call(MODULE, inputs)))?;
    workspace.apply()?;
    assert_eq!(emulator.clusters()[0]["nodePools"][0]["config"]["diskType"], "hyperdisk-balanced");
    workspace.assert_empty_plan()
}
