//! The sandbox works in any folder, and lets nothing act outside it unasked.

use anyhow::Result;
use gkeform_testkit::{Emulator, Engine, Options, Provider, Run, Workspace, tools};
use serde_json::json;
use std::{fs, process::Command};

/// Runs `test` on each engine, in an empty folder whose real cloud is an emulator of its own.
fn on_both_engines(test: impl Fn(&Workspace) -> Result<()>) -> Result<()> {
    let production = Emulator::start(Options::default())?;
    Engine::BOTH
        .iter()
        .try_for_each(|engine| test(&Workspace::new(*engine, Provider::Ours, &production)?))
}

const APPLY: [&str; 2] = ["apply", "-auto-approve"];

#[test]
fn relative_paths_mirrors_and_variables_work_and_init_follows_the_configuration() -> Result<()> {
    on_both_engines(|folder| {
        folder.write("../../shared/net/main.tf", r#"output "name" { value = "net" }"#)?;
        folder.write("../site.txt", "site")?;
        folder.write("terraform.tfvars", r#"a = "a""#)?;
        let config = r#"
            variable "a" {}
            variable "b" {}
            module "net" { source = "../../shared/net" }
            output "all" {
              value = join(" ", [var.a, var.b, module.net.name, file("../site.txt"), basename(path.cwd)])
            }
        "#;
        folder.write("main.tf", config)?;
        let apply = || folder.sandbox(&APPLY)?.env("TF_VAR_b", "b").succeed();
        assert!(apply()?.stderr.contains("Initialising"));
        let all = folder.sandbox(&["output", "-raw", "all"])?.succeed()?;
        assert_eq!(all.stdout, "a b net site test");
        assert!(all.stderr.lines().all(|line| line.starts_with("Using ")), "{}", all.stderr);

        folder.write("more.tf", r#"resource "random_pet" "new" {}"#)?;
        assert!(apply()?.text().contains("1 added"));
        Ok(())
    })
}

#[test]
fn protection_stops_a_destroy_until_it_is_lifted_by_name() -> Result<()> {
    on_both_engines(|folder| {
        let guarded =
            "resource \"terraform_data\" \"a\" {\n lifecycle { prevent_destroy = true }\n}";
        folder.write("guarded/main.tf", guarded)?;
        folder.configure(
            r#"module "guarded" { source = "./guarded" }
            resource "google_container_cluster" "prod" {
              name             = "prod"
              location         = "us-central1"
              enable_autopilot = true
            }"#,
        )?;
        folder.sandbox(&APPLY)?.succeed()?;
        let refused = folder.sandbox(&["destroy", "-auto-approve"])?.capture()?.failure()?;
        assert!(
            refused.contains("prevent_destroy") && refused.contains("--unprotect"),
            "{refused}"
        );
        let misplaced = folder.sandbox(&["--unprotect", "apply"])?.capture()?.failure()?;
        assert!(misplaced.contains("only for a destroy"), "{misplaced}");
        // Nobody answers the prompt, so the cluster stays, and so must its protection.
        folder.sandbox(&["--unprotect", "destroy"])?.capture()?.failure()?;
        let cluster = ["destroy", "-auto-approve", "-target=google_container_cluster.prod"];
        let refused = folder.sandbox(&cluster)?.capture()?.failure()?;
        assert!(refused.contains("deletion_protection"), "{refused}");

        let destroyed = folder.sandbox(&["--unprotect", "destroy", "-auto-approve"])?.succeed()?;
        assert!(destroyed.text().contains("2 destroyed"), "{}", destroyed.text());
        assert_eq!(fs::read_to_string(folder.dir().join("guarded/main.tf"))?, guarded);
        Ok(())
    })
}

#[test]
fn cloud_blocks_and_backends_are_left_out_in_every_syntax() -> Result<()> {
    on_both_engines(|folder| {
        let cloud =
            "\u{feff}terraform {\r\n  cloud {\r\n    hostname = \"127.0.0.1:1\"\r\n  }\r\n}\r\n";
        folder.write("main.tf", &format!("{cloud}resource \"terraform_data\" \"a\" {{}}\r\n"))?;
        let backend =
            json!({"terraform": [{"backend": {"local": {"path": folder.dir().join("real")}}}]});
        folder.write("zz_override.tf.json", &backend.to_string())?;
        folder.write("state.tofu", "terraform {\n  backend \"http\" {}\n}\n")?;
        let state_flag = format!("-state={}", folder.dir().join("real").display());
        folder.sandbox(&APPLY)?.env("TF_CLI_ARGS_apply", state_flag).succeed()?;
        assert!(!folder.dir().join("real").exists());
        assert_eq!(folder.sandbox(&["state", "list"])?.succeed()?.stdout, "terraform_data.a\n");
        Ok(())
    })
}

#[test]
fn a_provisioner_is_skipped_and_listed_until_its_own_call_is_allowed() -> Result<()> {
    on_both_engines(|folder| {
        let command = format!("touch {}/${{var.name}}", folder.dir().display());
        let job = json!({"provisioner": {"local-exec": {"command": command}}});
        let child = json!({
            "variable": {"name": {}},
            "resource": {"terraform_data": {"job": job}},
            "output": {"place": {"value": "${path.module} ${file(\"${path.module}/../note\")}"}},
        });
        folder.write("../child/main.tf.json", &child.to_string())?;
        folder.write("../note", "beside")?;
        let call =
            |name| format!("module \"{name}\" {{\nsource = \"../child\"\nname = \"{name}\"\n}}\n");
        let output =
            r#"output "place" { value = "${module.a.place}, ${length(module.b.place) > 0}" }"#;
        folder.write("main.tf", &format!("{}{}{output}", call("a"), call("b")))?;
        let have_run = || ["a", "b"].map(|name| folder.dir().join(name).exists());

        let told = folder.sandbox(&APPLY)?.succeed()?;
        let both = "provisioners of module.a.terraform_data.job, module.b.terraform_data.job\n";
        assert!(told.stderr.contains(both), "{}", told.stderr);
        assert!(told.stdout.contains("../child beside, true"), "{}", told.stdout);
        assert_eq!(have_run(), [false, false]);

        let allow = ["--allow", "module.b.terraform_data.job"];
        let again =
            ["-replace=module.a.terraform_data.job", "-replace=module.b.terraform_data.job"];
        folder.sandbox(&allow)?.args(["plan", "-out=next"]).args(again).succeed()?;
        let refusal = folder.sandbox(&["apply", "next"])?.capture()?.failure()?;
        assert!(refusal.contains("the same `--allow`"), "{refusal}");
        assert_eq!(have_run(), [false, false]);
        folder.sandbox(&allow)?.args(["apply", "next"]).succeed()?;
        assert_eq!(have_run(), [false, true]);
        assert_eq!(
            fs::read_to_string(folder.dir().join("../child/main.tf.json"))?,
            child.to_string()
        );
        Ok(())
    })
}

#[test]
fn a_remote_state_is_made_up_given_or_allowed() -> Result<()> {
    on_both_engines(|folder| {
        let outputs = |name| json!({"vpc": {"value": {"name": name}, "type": ["object", {"name": "string"}]}});
        folder
            .write("real.json", &json!({"version": 4, "outputs": outputs("real")}).to_string())?;
        folder.write("given.json", &outputs("given").to_string())?;
        let read = r#"
            data "terraform_remote_state" "net" {
              for_each = toset(["a", "b"])
              backend  = "local"
              config   = { path = "real.json" }
              defaults = { size = 3 }
            }
            output "seen" {
              value = join(" ", [
                data.terraform_remote_state.net["a"].outputs.vpc.name,
                data.terraform_remote_state.net["b"].outputs.vpc.name,
                data.terraform_remote_state.net["a"].outputs.size,
              ])
            }"#;
        folder.write("child/main.tf", read)?;
        let root =
            "module \"m\" { source = \"./child\" }\noutput \"seen\" { value = module.m.seen }";
        folder.write("main.tf", root)?;
        let seen = |options: &[&str]| -> Result<Vec<String>> {
            folder.sandbox(options)?.args(APPLY).succeed()?;
            let seen = folder.sandbox(&["output", "-raw", "seen"])?.succeed()?.stdout;
            Ok(seen.split(' ').map(|it| it.split('-').next().unwrap_or(it).into()).collect())
        };
        let address = "module.m.data.terraform_remote_state.net";
        assert_eq!(seen(&[])?, ["stand", "stand", "3"]);
        assert_eq!(
            seen(&["--remote-state", &format!("{address}=given.json")])?,
            ["given", "given", "3"]
        );
        assert_eq!(
            seen(&["--remote-state", &format!("{address}[\"b\"]=real.json")])?,
            ["stand", "real", "3"]
        );
        assert_eq!(seen(&["--allow", address])?, ["real", "real", "3"]);

        let misspelt = ["--remote-state", "data.terraform_remote_state.net=given.json", "plan"];
        let refusal = folder.sandbox(&misspelt)?.capture()?.failure()?;
        assert!(refusal.contains(&format!("name one of {address}")), "{refusal}");
        Ok(())
    })
}

#[test]
fn the_engines_own_variables_give_their_flags_and_its_log_spares_the_users_files() -> Result<()> {
    on_both_engines(|folder| {
        folder.write("main.tf", "variable \"a\" {}\noutput \"a\" { value = var.a }")?;
        folder.write("notes.txt", "mine")?;
        for log in ["notes.txt".into(), folder.dir().join("notes.txt")] {
            let mut apply = folder.sandbox(&APPLY)?;
            apply.env("TF_CLI_ARGS_apply", "-var 'a=two words'").env("TF_LOG", "info");
            assert!(apply.env("TF_LOG_PATH", log).succeed()?.stdout.contains("two words"));
        }
        assert_eq!(fs::read_to_string(folder.dir().join("notes.txt"))?, "mine");
        assert!(fs::read_to_string(folder.dir().join(".gkeform/out/notes.txt"))?.contains("INFO"));
        Ok(())
    })
}

#[test]
fn a_terragrunt_unit_has_no_configuration_and_the_documented_command_finds_it() -> Result<()> {
    let folder =
        Workspace::new(Engine::Tofu, Provider::Ours, &Emulator::start(Options::default())?)?;
    folder.write("../source/main.tf", "variable \"a\" {}\noutput \"a\" { value = var.a }")?;
    let unit = "terraform { source = \"../source\" }\ninputs = { a = \"from-terragrunt\" }";
    folder.write("terragrunt.hcl", unit)?;
    folder.write("terraform.tfstate", r#"{"version": 4, "resources": []}"#)?;
    for mut command in [folder.sandbox(&["plan"])?, folder.rehearse(&[])?] {
        let refusal = command.capture()?.failure()?;
        assert!(refusal.contains("holds no configuration"), "{refusal}");
        assert!(refusal.contains("terragrunt exec --in-download-dir -- gkeform"), "{refusal}");
    }

    let sandbox = folder.sandbox(&APPLY)?;
    let mut terragrunt = Command::new(tools::terragrunt()?);
    terragrunt.args(["exec", "--in-download-dir", "--"]).arg(sandbox.get_program());
    terragrunt.args(sandbox.get_args()).current_dir(folder.dir()).env_clear();
    terragrunt.envs(sandbox.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let applied = terragrunt.env("TG_TF_PATH", Engine::Tofu.path()?).succeed()?.text();
    assert!(applied.contains("from-terragrunt"), "{applied}");
    Ok(())
}

#[test]
fn only_the_sandboxs_own_plans_apply_and_real_ones_are_not_overwritten() -> Result<()> {
    on_both_engines(|folder| {
        folder.configure(r#"resource "terraform_data" "a" {}"#)?;
        folder.run(&["plan", "-out=next"])?.success()?;
        let real_plan = fs::read(folder.dir().join("next"))?;
        let message = folder.sandbox(&["apply", "next"])?.capture()?.failure()?;
        assert!(message.contains("not a plan that this sandbox saved"), "{message}");

        folder.sandbox(&["plan", "-out", "next"])?.succeed()?;
        assert!(folder.sandbox(&["apply", "next"])?.succeed()?.text().contains("1 added"));
        assert_eq!(fs::read(folder.dir().join("next"))?, real_plan);
        assert!(folder.state()?.is_null());
        Ok(())
    })
}

#[test]
fn exec_holds_no_credentials_and_cannot_run_the_engine_on_the_real_state() -> Result<()> {
    let production = Emulator::start(Options::default())?;
    for engine in Engine::BOTH {
        let mut folder = Workspace::new(engine, Provider::Ours, &production)?;
        for name in ["GOOGLE_CREDENTIALS", "GOOGLE_OAUTH_ACCESS_TOKEN", "KUBE_TOKEN", "ANY_API_KEY"]
        {
            folder.set_env(name, "real-secret");
        }
        folder.set_env("WANTED", "yes");
        let seen =
            folder.sandbox(&["--keep-env", "WANTED", "exec", "--", "env"])?.succeed()?.stdout;
        assert!(
            !seen.contains("real-secret") && !seen.contains(&format!("{}/", production.url())),
            "{seen}"
        );
        assert!(seen.contains("WANTED=yes") && seen.contains(".gkeform/home\n"), "{seen}");

        folder.configure(r#"resource "terraform_data" "a" {}"#)?;
        let message =
            folder.sandbox(&["exec"])?.arg(engine.path()?).args(APPLY).capture()?.failure()?;
        assert!(message.contains("not-with-exec") && folder.state()?.is_null(), "{message}");
        assert_eq!(folder.sandbox(&["exec", "sh", "-c", "exit 7"])?.capture()?.code, Some(7));
    }
    Ok(())
}

#[test]
fn other_hosts_are_refused_and_named_whatever_a_provider_block_says() -> Result<()> {
    on_both_engines(|folder| {
        let production = Emulator::start(Options::default())?;
        let block = format!(
            r#"provider "google" {{
              project                 = "p"
              credentials             = file("a-key-that-is-never-read.json")
              compute_custom_endpoint = "{}/compute/v1/"
            }}
            resource "google_compute_network" "a" {{ name = basename(abspath(path.module)) }}
            data "google_netblock_ip_ranges" "all" {{}}
            "#,
            production.url()
        );
        folder.write("child/main.tf", &block)?;
        folder.write("main.tf", &(block + r#"module "child" { source = "./child" }"#))?;
        let message = folder.sandbox(&APPLY)?.succeed()?.text();
        for part in [
            "2 added",
            "ignores the provider's compute_custom_endpoint, credentials",
            "the sandbox refused requests to www.gstatic.com",
        ] {
            assert!(message.contains(part), "{message}");
        }
        assert_eq!(production.journal().request_count(), 0);
        Ok(())
    })
}

#[test]
fn a_configuration_for_the_official_provider_applies_and_stays_applied() -> Result<()> {
    on_both_engines(|folder| {
        folder.write(
            "main.tf",
            r#"resource "google_container_cluster" "a" {
              name               = "a"
              location           = "us-central1-a"
              initial_node_count = 1
            }"#,
        )?;
        let applied = folder.sandbox(&APPLY)?.succeed()?.text();
        assert!(applied.contains("1 added") && !applied.contains("refused"), "{applied}");
        folder.sandbox(&["plan", "-detailed-exitcode"])?.succeed().map(drop)
    })
}

#[test]
fn the_engines_own_tests_run_on_an_empty_emulator_and_skip_provisioners() -> Result<()> {
    on_both_engines(|folder| {
        folder.copy_from("examples/regional")?;
        folder.sandbox(&APPLY)?.succeed()?;
        folder.write(
            "tests/nodes.tftest.hcl",
            r#"run "three_zones" {
              assert {
                condition     = output.cluster.nodes == 3
                error_message = "One node in each of three zones."
              }
            }"#,
        )?;
        assert!(folder.sandbox(&["test"])?.succeed()?.text().contains("1 passed, 0 failed"));

        let job = "resource \"terraform_data\" \"job\" {\n provisioner \"local-exec\" { command = \"false\" }\n}";
        folder.write("tests/setup/main.tf", job)?;
        folder.write(
            "tests/setup.tftest.hcl",
            "run \"setup\" {\n module { source = \"./tests/setup\" }\n}",
        )?;
        let message = folder.sandbox(&["test"])?.succeed()?.text();
        assert!(
            message.contains("2 passed") && message.contains("terraform_data.job"),
            "{message}"
        );
        Ok(())
    })
}

#[test]
fn gcloud_and_kubectl_see_the_sandboxs_cluster_and_follow_a_resize() -> Result<()> {
    let mut folder =
        Workspace::new(Engine::Tofu, Provider::Ours, &Emulator::start(Options::default())?)?;
    folder.set_env("PATH", tools::path_with([tools::kubernetes_bin()?, tools::gcloud_bin()?])?);
    folder.copy_from("examples/regional")?;
    let exec = |line: &str| folder.sandbox(&["exec", "--"])?.args(line.split(' ')).succeed();
    let nodes = || exec("kubectl get nodes -o name").map(|names| names.stdout.lines().count());

    folder.sandbox(&["--kubernetes"])?.args(APPLY).succeed()?;
    assert_eq!(nodes()?, 3);
    folder.sandbox(&APPLY)?.arg("-var=nodes_per_zone=2").succeed()?;
    assert_eq!(nodes()?, 6);
    let listed = exec(
        "gcloud container clusters list --project example-project --format value(name,currentNodeCount)",
    );
    assert_eq!(listed?.stdout, "regional\t6\n");
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn kubernetes_stays_on_for_a_test_that_uses_the_dns_endpoint() -> Result<()> {
    let mut folder =
        Workspace::new(Engine::Tofu, Provider::Ours, &Emulator::start(Options::default())?)?;
    folder.set_env("PATH", tools::path_with([tools::kubernetes_bin()?])?);
    folder.configure(crate::emulator::dns_endpoint::CONFIGURATION)?;
    let check = r#"run "real" {
      assert {
        condition     = length(kubernetes_config_map_v1.settings.metadata[0].uid) == 36
        error_message = "Only an API server gives a UUID."
      }
    }"#;
    folder.write("main.tftest.hcl", check)?;
    folder.sandbox(&["--kubernetes", "validate"])?.succeed()?;
    let tested = folder.sandbox(&["--allow=hashicorp/kubernetes", "test"])?.succeed()?.text();
    assert!(tested.contains("1 passed, 0 failed") && !tested.contains("made up"), "{tested}");
    Ok(())
}
