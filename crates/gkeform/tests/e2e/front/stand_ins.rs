//! Stand-ins carry a configuration through its whole life, with values that work.

use super::{APPLY, DESTROY, EMPTY_PLAN, folder};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider, Run, Workspace};
use serde_json::Value;
use std::fs;

const PLATFORM: &str = r#"
    provider "google" { region = "us-central1" }
    variable "tier" { default = "db-f1-micro" }

    resource "google_kms_key_ring" "main" {
      name     = "ring"
      location = "us-central1"
    }
    resource "google_kms_crypto_key" "secrets" {
      name     = "secrets"
      key_ring = google_kms_key_ring.main.id
    }
    resource "google_compute_global_address" "office" { name = "office" }
    resource "google_sql_database_instance" "main" {
      database_version = "POSTGRES_15"
      region           = "us-west2"
      settings { tier = var.tier }
    }
    data "google_sql_database_instance" "same" { name = google_sql_database_instance.main.name }
    data "google_compute_network" "shared" { name = "shared" }
    data "google_secret_manager_secret_version" "token" { secret = "token" }

    resource "google_container_cluster" "main" {
      provider           = gke
      name               = "main"
      location           = "us-central1-a"
      initial_node_count = 1
      network            = data.google_compute_network.shared.id
      deletion_protection = false
      database_encryption {
        state    = "ENCRYPTED"
        key_name = google_kms_crypto_key.secrets.id
      }
      master_authorized_networks_config {
        cidr_blocks { cidr_block = "${cidrhost("${google_compute_global_address.office.address}/32", 0)}/32" }
      }
    }

    provider "kubernetes" { host = google_container_cluster.main.endpoint }
    resource "kubernetes_service_account_v1" "app" {
      metadata { name = "app" }
    }
    resource "kubernetes_manifest" "issuer" {
      manifest = {
        apiVersion = "example.com/v1"
        kind       = "Issuer"
        metadata   = { name = "issuer" }
        spec       = { size = 0.1, database = google_sql_database_instance.main.connection_name }
      }
    }
    data "kubernetes_secret_v1" "existing" {
      metadata { name = "existing" }
    }
    ephemeral "kubernetes_token_request_v1" "app" {
      metadata {
        name      = "app"
        namespace = "default"
      }
    }
    resource "tls_private_key" "real" { algorithm = "ED25519" }

    output "all" {
      sensitive = true
      value = {
        key         = google_kms_crypto_key.secrets.id
        address     = google_compute_global_address.office.address
        certificate = google_sql_database_instance.main.server_ca_cert[0].cert
        region      = data.google_sql_database_instance.same.region
        namespace   = kubernetes_service_account_v1.app.metadata[0].namespace
        issuer      = kubernetes_manifest.issuer.object.metadata.name
        password    = data.kubernetes_secret_v1.existing.data["password"]
        token       = data.google_secret_manager_secret_version.token.secret_data
        private_key = tls_private_key.real.private_key_pem
      }
    }
"#;

fn outputs(folder: &Workspace) -> Result<Value> {
    folder.sandbox(&["output", "-json", "all"])?.succeed()?.json()
}

#[test]
fn a_platform_applies_plans_empty_changes_and_is_destroyed() -> Result<()> {
    let mut seen = Vec::new();
    for engine in Engine::BOTH {
        let (folder, production) = folder(engine, Provider::Official, PLATFORM)?;
        let applied = folder.sandbox(&APPLY)?.succeed()?;
        let last = applied.stderr.lines().last().unwrap_or_default();
        assert_eq!(
            last,
            "note: the sandbox made up the answers for data.google_secret_manager_secret_version, \
             data.google_sql_database_instance, data.kubernetes_secret_v1, \
             ephemeral.kubernetes_token_request_v1, google_compute_global_address, \
             google_kms_crypto_key, google_kms_key_ring, google_sql_database_instance, \
             kubernetes_manifest, kubernetes_service_account_v1"
        );
        folder.sandbox(&EMPTY_PLAN)?.succeed()?;

        let mut all = outputs(&folder)?;
        let key = "projects/test-project/locations/us-central1/keyRings/ring/cryptoKeys/secrets";
        assert_eq!([&all["key"], &all["namespace"], &all["issuer"]], [key, "default", "issuer"]);
        assert_eq!(all["region"], "us-west2");
        assert!(all["address"].as_str().is_some_and(|it| it.starts_with("192.0.2.")), "{all}");
        assert!(all["certificate"].is_string() && all["password"].is_string(), "{all}");
        assert!(all["private_key"].take().as_str().is_some_and(|it| it.contains("PRIVATE KEY")));
        seen.push(all);

        // The official provider knows that a tier changes in place.
        let changed = folder.sandbox(&APPLY)?.arg("-var=tier=db-g1-small").succeed()?.stdout;
        assert!(changed.contains("0 added, 1 changed, 0 destroyed"), "{changed}");
        assert!(folder.sandbox(&DESTROY)?.succeed()?.stdout.contains("8 destroyed"));
        assert_eq!(production.journal().request_count(), 0);
    }
    assert_eq!(seen[0], seen[1], "made-up values are the same on every run");
    Ok(())
}

#[test]
fn the_users_values_take_the_place_of_made_up_ones() -> Result<()> {
    let configuration = r#"
        resource "local_file" "a" {
          for_each = toset(["one", "two"])
          filename = each.key
          content  = ""
        }
        data "external" "b" { program = ["false"] }
        output "all" { value = [local_file.a["one"].id, local_file.a["two"].id, data.external.b.result.k] }
    "#;
    let (folder, _production) = folder(Engine::Tofu, Provider::Ours, configuration)?;
    folder.sandbox(&APPLY)?.succeed()?;
    let made_up = outputs(&folder)?;
    let apply_with = |text: &str| {
        folder.write("values.yaml", text)?;
        folder.sandbox(&["--values", "values.yaml"])?.args(APPLY).capture()
    };

    let given = "- type: local_file\r\n  where: { filename: two }\r\n  values: { id: 2 }\r\n\
                 - type: data.external\r\n  values: { result: { k: mine } }\r\n\
                 - type: data.externals\r\n  values: {}\r\n";
    let told = apply_with(given)?.success()?.stderr;
    assert!(told.contains("used entry 3 of --values, for data.externals\n"), "{told}");
    assert_eq!(outputs(&folder)?, serde_json::json!([made_up[0], "2", "mine"]));

    for (text, cause) in [
        (
            "- type: data.external\n  values: { results: hunter2 }",
            "not an attribute of data.external",
        ),
        ("- type: data.external\n  values: { result: hunter2 }", "not of that attribute's type"),
        ("- type: data.external\n  values: hunter2", "entry 1 is malformed"),
        ("data.external: hunter2", "it is not a list"),
    ] {
        let refusal = apply_with(text)?.failure()?.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{refusal}");
    }
    Ok(())
}

#[test]
fn what_exists_elsewhere_is_imported_and_moved() -> Result<()> {
    for engine in Engine::BOTH {
        let resources = r#"
            import {
              to = google_compute_firewall.old
              id = "projects/test-project/global/firewalls/old"
            }
            resource "google_compute_firewall" "old" {
              name          = "old"
              network       = "default"
              source_ranges = ["192.0.2.0/24"]
              allow { protocol = "tcp" }
            }
            import {
              to = google_storage_bucket.old
              id = "old"
            }
            resource "google_storage_bucket" "old" {
              name     = "old"
              location = "US"
            }
        "#;
        let (folder, _production) = folder(engine, Provider::Official, resources)?;
        let applied = folder.sandbox(&APPLY)?.succeed()?.stdout;
        assert!(applied.contains("2 imported, 0 added, 2 changed, 0 destroyed"), "{applied}");

        let moved =
            "moved {\nfrom = google_storage_bucket.old\nto = google_storage_bucket.new\n}\n";
        let renamed = resources
            .replace("bucket.old", "bucket.new")
            .replace("bucket\" \"old", "bucket\" \"new");
        folder.configure(&(renamed + moved))?;
        let applied = folder.sandbox(&APPLY)?.succeed()?.stdout;
        assert!(applied.contains("0 added, 0 changed, 0 destroyed"), "{applied}");
        assert!(folder.sandbox(&DESTROY)?.succeed()?.stdout.contains("2 destroyed"));
    }
    Ok(())
}

#[test]
fn a_stand_in_does_not_take_over_what_was_made_for_real() -> Result<()> {
    let (folder, _production) = folder(Engine::Tofu, Provider::Ours, "")?;
    let file = folder.dir().join("made");
    folder.configure(&format!(
        "resource \"local_file\" \"a\" {{\nfilename = {file:?}\ncontent = \"real\"\n}}"
    ))?;
    let allow = ["--allow", "hashicorp/local"];
    folder.sandbox(&allow)?.args(APPLY).succeed()?;
    let refusal = folder.sandbox(&DESTROY)?.capture()?.failure()?;
    assert!(refusal.contains("This resource was made for real"), "{refusal}");
    assert_eq!(fs::read_to_string(&file)?, "real");
    folder.sandbox(&allow)?.args(DESTROY).succeed()?;
    assert!(!file.exists());
    Ok(())
}
