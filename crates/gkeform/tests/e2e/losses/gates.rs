//! A rehearsal's gate stops whatever the plan warns of, and no message gives a secret away.

use super::*;

/// Rehearses `text` from the state, and fails unless it passes every gate. Gives the report.
fn passed_rehearsal(site: &Site, text: &str) -> Result<String> {
    site.workspace.configure(text)?;
    let gates = "--fail-on=replacement,recreation,node-loss";
    let flags = ["rehearse", "--state", "terraform.tfstate", gates];
    Ok(site.workspace.sandbox(&flags)?.capture()?.success()?.stdout)
}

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

#[test]
fn nodes_that_are_drained_from_a_pool_that_stays_stop_at_the_recreation_gate() -> Result<()> {
    let config = |count: u32, zone: &str| {
        with_web(&format!("node_count = {count}\nnode_locations = [\"us-central1-{zone}\"]"))
    };
    let site = Site::with(&config(3, "a"))?;
    for (config, loss) in [
        (config(3, "b"), "pool web: 3 nodes deleted"),
        (config(0, "a"), "pool web: 3 nodes deleted"),
        (config(2, "a"), "pool web: 1 node deleted"),
    ] {
        assert_says(&site.stopped_rehearsal(&config, "recreation")?, &[loss]);
    }
    Ok(())
}

#[test]
fn the_node_loss_gate_stops_every_lost_node_and_lets_growth_pass() -> Result<()> {
    let site = Site::with(&with_web("node_count = 2"))?;
    let recreated = with_web(&format!("node_count = 2\n{}", machine("e2-standard-8")));
    for config in [with_web("node_count = 1"), recreated, cluster(NO_DEFAULT_POOL)] {
        assert_says(&site.stopped_rehearsal(&config, "node-loss")?, &["Nodes lost:\n  pool web"]);
    }
    assert_never_says(&passed_rehearsal(&site, &with_web("node_count = 3"))?, &["Nodes lost"]);
    Ok(())
}

#[test]
fn an_autoscaled_pool_that_is_empty_in_the_state_is_reported_with_an_unknown_size() -> Result<()> {
    let config = |name| with_web(&(autoscaling(0, 30) + &machine(name)));
    let site = Site::with(&config("e2-standard-2"))?;
    for (config, gate, fate) in [
        (config("e2-standard-8"), "recreation", "recreated"),
        (cluster(NO_DEFAULT_POOL), "node-loss", "deleted"),
    ] {
        let loss = format!("pool web: an unknown number of nodes {fate}");
        assert_says(&site.stopped_rehearsal(&config, gate)?, &[&loss]);
    }
    Ok(())
}

#[test]
fn the_official_provider_rehearses_no_change_for_pools_that_have_autoscaled() -> Result<()> {
    let arguments = format!("initial_node_count = 1\n{}", autoscaling(1, 30));
    let separate = cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = 1"));
    for config in [separate + &pool("web", &arguments), cluster(&block("web", &arguments))] {
        let config = config + QUICK_POLLS;
        let site = Site::on(Engine::Tofu, Provider::Official)?;
        site.set_up(&config)?;
        site.autoscale("web", 9)?;
        site.refresh()?;
        assert_says(&passed_rehearsal(&site, &config)?, &["applies in 0 operations"]);
    }
    Ok(())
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
