//! Every command that the manual or a `--help` shows, run as it is written.

mod reader;

use crate::command_line::{every_help, section};
use anyhow::Result;
use gkeform::providers::SOURCE;
use gkeform_emulator::Kubernetes;
use gkeform_testkit::{Emulator, Options, Provider, checkout, code_block, code_blocks};
use reader::Reader;
use std::{fs, process::Command};

/// Pages whose `sh` blocks run one after the other in the folder of a cluster that exists.
const PLAIN_PAGES: [&[&str]; 3] = [
    &["docs/review.md", "docs/review-ci.md", "docs/maintenance.md", "docs/verify.md"],
    &["docs/guides/troubleshooting.md", "docs/guides/plans.md", "docs/run.md"],
    &["docs/install.md", "CHANGELOG.md", "docs/module-migration.md"],
];

/// Pages that need more, and that each have a test below.
const OTHER_PAGES: [&str; 8] = [
    "README.md",
    "docs/emulator.md",
    "docs/guides/migration.md",
    "docs/module.md",
    "docs/rehearse.md",
    "docs/resources/project_service.md",
    "docs/sandbox.md",
    "examples/README.md",
];

/// A `bash` block is a whole script, which the tests of its own topic run. These are all there are.
const SCRIPTS: [(&str, &str); 4] = [
    ("docs/guides/migration.md", "jq -r"),
    ("docs/review-ci.md", "terragrunt run"),
    ("docs/run.md", "-out=tfplan"),
    ("docs/run.md", "TG_TF_PATH"),
];

fn follow(reader: &Reader, page: &str) -> Result<()> {
    code_blocks(page, "sh")?.iter().try_for_each(|block| reader.run(block).map(drop))
}

#[test]
fn no_page_has_a_command_that_these_tests_miss() -> Result<()> {
    let mut git = Command::new("git");
    let listed = git.args(["ls-files", "*.md"]).current_dir(checkout()).output()?.stdout;
    let listed = String::from_utf8(listed)?;
    assert!(listed.contains("README.md"));
    for page in listed.lines().filter(|page| !page.starts_with("crates/")) {
        let blocks = code_blocks(page, "sh").unwrap_or_default();
        let is_for_cargo =
            blocks.iter().flat_map(|it| it.lines()).all(|it| it.starts_with("cargo "));
        let is_followed = PLAIN_PAGES.concat().contains(&page) || OTHER_PAGES.contains(&page);
        assert!(is_for_cargo || is_followed, "add {page} to the lists above");

        for script in code_blocks(page, "bash").unwrap_or_default() {
            let is_known = SCRIPTS.iter().any(|(it, text)| *it == page && script.contains(text));
            assert!(is_known, "no test runs this script of {page}:\n{script}");
        }

        let text = fs::read_to_string(checkout().join(page))?;
        for line in text.split("```").step_by(2).flat_map(str::lines) {
            let is_command = ["gkeform ", "terraform ", "tofu ", "gcloud "]
                .iter()
                .any(|program| line.starts_with(&format!("    {program}")));
            assert!(!is_command, "in {page}, put this into an `sh` block: {line}");
        }
    }
    Ok(())
}

#[test]
fn the_pages_on_reading_plans_and_clusters() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    PLAIN_PAGES[0].iter().try_for_each(|page| follow(&reader, page))
}

#[test]
fn the_pages_on_running() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    PLAIN_PAGES[1].iter().try_for_each(|page| follow(&reader, page))?;
    assert_eq!(reader.site.cluster()["resourceLabels"]["team"], "store");
    Ok(())
}

#[test]
fn the_pages_on_installing_and_upgrading() -> Result<()> {
    let reader = Reader::in_example("regional")?;
    reader.site.workspace.forget_providers()?;
    PLAIN_PAGES[2].iter().try_for_each(|page| follow(&reader, page))?;
    assert_eq!(reader.site.pool_names(), ["main"]);
    Ok(())
}

#[test]
fn the_readme_and_the_examples() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    reader.add_checkout()?;
    follow(&reader, "README.md")?;
    follow(&reader, "examples/README.md")
}

#[test]
fn the_readmes_module_applies() -> Result<()> {
    let reader = Reader::new(Provider::Ours)?;
    reader.site.apply(&code_block("README.md", "hcl", "module ")?)?;
    assert!(matches!(&reader.site.pool_names()[..], [pool] if pool.starts_with("web-")));
    Ok(())
}

#[test]
fn the_reports_that_the_readme_and_the_page_on_reviews_show_are_real() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    let review = "terraform plan -out=tfplan > /dev/null; gkeform review tfplan || test $? = 3";
    reader.edit(&[("store", "shop"), ("= false", "= true")])?;
    let printed = reader.run(review)?;
    assert!(printed.starts_with(&code_block("README.md", "text", "DESTRUCTIVE")?), "{printed}");

    reader.edit(&[("n2-standard-4", "c4-standard-4")])?;
    reader.edit(&[("e2-standard-4", "e2-standard-8"), ("COS_", "UBUNTU_")])?;
    assert_eq!(reader.run(review)?, code_block("docs/review.md", "text", "DESTRUCTIVE")?);
    Ok(())
}

#[test]
fn the_page_on_rehearsals() -> Result<()> {
    const PAGE: &str = "docs/rehearse.md";
    let reader = Reader::with_a_cluster()?;
    for block in code_blocks(PAGE, "sh")? {
        if block.contains("gkeform sandbox") {
            let printed = Reader::in_example("regional")?.run(&block)?;
            assert!(printed.ends_with(&code_block(PAGE, "text", "DISRUPTIVE")?), "{printed}");
        } else {
            reader.run(&block)?;
        }
    }
    Ok(())
}

#[test]
fn the_page_on_the_sandbox() -> Result<()> {
    let reader = Reader::in_example("regional")?;
    let workspace = &reader.site.workspace;
    // Terragrunt runs a real `init` before it starts the sandbox.
    workspace.write("terragrunt.hcl", "")?;
    reader.run("gkeform install")?;
    workspace.write("../network/main.tf", "output \"name\" { value = \"shared\" }")?;
    reader.run("terraform -chdir=../network apply")?;
    let read = "data \"terraform_remote_state\" \"network\" {\n\
        backend = \"gcs\"\nconfig = { bucket = \"states\" }\n}\n";
    workspace.write("network.tf", read)?;
    follow(&reader, "docs/sandbox.md")
}

#[test]
fn the_page_on_the_emulator() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    for block in code_blocks("docs/emulator.md", "sh")? {
        if !block.contains("dns-authority.pem") {
            reader.run(&block)?;
            continue;
        }
        // The authority exists before any API server starts, so the two programs are not needed.
        let (apiserver, etcd) = ("unused".into(), "unused".into());
        let kubernetes = Some(Kubernetes { apiserver, etcd, token: "unused".into() });
        let emulator = Emulator::start(Options { kubernetes, ..Options::default() })?;
        let setup = format!("eval \"$(gkeform emulator env --at {})\"", emulator.url());
        let trusted = reader.run(&format!("{setup}\n{block}cat \"$SSL_CERT_FILE\""))?;
        assert_eq!(Some(trusted), emulator.dns_authority());
    }
    Ok(())
}

#[test]
fn the_page_on_the_module() -> Result<()> {
    let reader = Reader::new(Provider::Ours)?;
    reader.add_checkout()?;
    follow(&reader, "docs/module.md")
}

#[test]
fn the_import_of_a_service() -> Result<()> {
    let reader = Reader::new(Provider::Ours)?;
    let service =
        "resource \"google_project_service\" \"gke\" { service = \"container.googleapis.com\" }";
    reader.site.workspace.configure(service)?;
    follow(&reader, "docs/resources/project_service.md")?;
    reader.site.workspace.resource("google_project_service.gke").map(drop)
}

#[test]
fn the_migration_guide() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    let workspace = &reader.site.workspace;
    let require = |name: &str| {
        let required = format!("required_providers {{\n{name} = {{ source = \"{SOURCE}\" }}\n}}");
        workspace.write("versions.tf", &format!("terraform {{\n{required}\n}}\n"))
    };
    let mut is_edited = false;
    // The guide has its reader edit the configuration before each of its two ways to move.
    for block in code_blocks("docs/guides/migration.md", "sh")? {
        if block.starts_with("terraform init") {
            require("gke")?;
            reader.edit(&[("\n  name ", "\n  provider = gke\n  name ")])?;
        } else if block.contains("replace-provider") {
            require("google")?;
            reader.edit(&[("  provider = gke\n", "")])?;
            reader.run("cp backup.tfstate terraform.tfstate")?;
            is_edited = true;
        }
        reader.run(&block)?;
    }
    assert!(is_edited && workspace.state()?.to_string().contains(SOURCE));
    workspace.assert_empty_plan()
}

#[test]
fn the_examples_in_each_help() -> Result<()> {
    let reader = Reader::with_a_cluster()?;
    let autoscaled = "autoscaling {\nmin_node_count = 1\nmax_node_count = 4\n}";
    reader.edit(&[("node_count = 4", autoscaled)])?;
    reader.run("terraform apply -auto-approve; terraform plan -out=tfplan")?;
    let mut helps = every_help()?;
    // The emulator's commands leave it unfit for the others, so they come last.
    helps.sort_by_key(|(command, _)| command.contains("emulator"));
    for (command, help) in helps {
        // The action needs GitHub's runner, for which its own tests stand in.
        if command == "gkeform github-action" {
            continue;
        }
        let is_for_bash = |line: &&str| !line.contains("zsh") && !line.contains("fish");
        let lines: Vec<_> = section(&help, "Example").into_iter().filter(is_for_bash).collect();
        reader.run(&lines.join("\n"))?;
        reader.run("gkeform emulator speed instant; gkeform emulator advance")?;
    }
    Ok(())
}
