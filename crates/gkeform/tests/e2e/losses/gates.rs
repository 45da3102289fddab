//! A rehearsal's gate stops whatever the plan warns of, and no message gives a secret away.

use super::*;

#[test]
fn an_inline_pool_that_is_deleted_or_replaced_stops_at_the_replacement_gate() -> Result<()> {
    let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
    let spot = block("db", "node_count = 1\nnode_config { spot = true }");
    for pools in [blocks(&["web"]), blocks(&["web"]) + &spot] {
        let report = site.stopped_rehearsal(&cluster(&pools), "replacement")?;
        assert_says(&report, &["db", "3 nodes"]);
    }
    Ok(())
}

#[test]
fn a_recreation_on_autopilot_stops_at_the_recreation_gate() -> Result<()> {
    let config = |on| {
        cluster(&format!("{AUTOPILOT}private_cluster_config {{ enable_private_nodes = {on} }}"))
    };
    let site = Site::with(&config(false))?;
    assert_never_says(&site.stopped_rehearsal(&config(true), "recreation")?, &[" 0 nodes"]);
    Ok(())
}

/// The official provider keeps a pool's nodes divided by its zones, so two nodes are stored as 0.
#[test]
fn a_size_that_the_state_holds_only_roughly_stops_at_the_recreation_gate() -> Result<()> {
    let config = |name| {
        let web = pool("web", &(total_autoscaling(0, 9) + &machine(name)));
        cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = 1")) + &web + QUICK_POLLS
    };
    let mut site = Site::on(Engine::Tofu, Provider::Official)?;
    site.set_up(&config("e2-standard-2"))?;
    site.autoscale("web", 2)?;
    site.refresh()?;
    assert_eq!(site.workspace.resource(WEB)?["node_count"], 0);
    site.hand_over(Provider::Ours)?;
    site.stopped_rehearsal(&config("e2-standard-8"), "recreation").map(drop)
}

/// A provider is not told which values are sensitive, so it must treat all free text as if it were.
#[test]
fn a_plan_names_the_argument_whose_text_is_wrong_without_quoting_it() -> Result<()> {
    let site = Site::new()?;
    let variable = "variable \"token\" {\nsensitive = true\ndefault = \"Hunter2/Hunter2==\"\n}\n";
    let nodes = |arguments: &str| with_web(&nested("node_config", arguments));
    for (config, subject) in [
        (nodes("labels = { join = var.token }"), "label"),
        (nodes("resource_labels = { join = var.token }"), "label"),
        (nodes("taint {\nkey = \"join\"\nvalue = var.token\neffect = \"NO_SCHEDULE\"\n}"), "taint"),
        (nodes("tags = [var.token]"), "tag"),
        (nodes("metadata = { startup-script = var.token }"), "metadata"),
        (cluster(&format!("{NO_DEFAULT_POOL}resource_labels = {{ join = var.token }}")), "label"),
    ] {
        let error = site.refusal(&(config + variable))?.to_lowercase();
        assert_says(&error, &[subject]);
        assert_never_says(&error, &["hunter2"]);
    }
    Ok(())
}
