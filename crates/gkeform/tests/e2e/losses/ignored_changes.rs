//! What `ignore_changes` hides from a plan, the apply does not do. The engine hands an apply the
//! configuration as it is written.

use super::*;

const LABEL: &str = "resource_labels = { team = \"a\" }\n";

fn ignoring(what: &str) -> String {
    format!("lifecycle {{ ignore_changes = {what} }}\n")
}

#[test]
fn an_update_of_the_cluster_leaves_ignored_blocks_alone() -> Result<()> {
    let spot = block("web", "node_count = 1\nnode_config { spot = true }") + &blocks(&["db"]);
    for (pools, ignored) in [
        (blocks(&["web"]), "[node_pool]"),
        (blocks(&["web", "db", "api"]), "[node_pool]"),
        (spot.clone(), "[node_pool]"),
        (spot, "[node_pool[0].node_config]"),
    ] {
        let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
        site.set_up(&cluster(&(blocks(&["web", "db"]) + &ignoring(ignored))))?;
        site.try_apply(&cluster(&(pools.clone() + LABEL + &ignoring(ignored))))?.success()?;
        assert_eq!(site.operations(), ["clusters.setResourceLabels"], "{pools}{ignored}");
        site.workspace.assert_empty_plan()?;
    }
    Ok(())
}

#[test]
fn an_ignored_removal_of_the_default_pool_is_not_made() -> Result<()> {
    let site = Site::with(&cluster("initial_node_count = 1"))?;
    let ignored = ignoring("[remove_default_node_pool]");
    site.apply(&cluster(&format!("initial_node_count = 1\n{NO_DEFAULT_POOL}{LABEL}{ignored}")))?;
    assert_eq!(site.pool_names(), ["default-pool"]);
    Ok(())
}

#[test]
fn a_migrated_cluster_that_ignores_its_blocks_keeps_the_pools_of_resources() -> Result<()> {
    let config = |label| {
        cluster(&(blocks(&["web"]) + label + &ignoring("[node_pool]")))
            + &pool("db", "node_count = 1")
    };
    let mut site = Site::on(Engine::Tofu, Provider::Official)?;
    site.set_up(&(config("") + QUICK_POLLS))?;
    site.refresh()?;
    site.hand_over(Provider::Ours)?;
    site.apply(&config(LABEL))?;
    assert_eq!(site.operations(), ["clusters.setResourceLabels"]);
    Ok(())
}

#[test]
fn a_cluster_that_ignores_all_changes_declares_no_pool() -> Result<()> {
    let config = |rest: &str| cluster(&(rest.to_owned() + &ignoring("all")));
    for engine in [Engine::Terraform, Engine::Tofu] {
        let site = Site::on(engine, Provider::Ours)?;
        site.set_up(&(config(NO_DEFAULT_POOL) + &pool("db", "node_count = 1")))?;
        site.refresh()?;
        site.workspace.assert_empty_plan()?;
        site.apply(&config(NO_DEFAULT_POOL))?;
        assert_eq!(site.operations(), ["nodePools.delete db"]);
    }
    let site = Site::with(&config(AUTOPILOT))?;
    assert_eq!(site.warnings(&config(AUTOPILOT))?, "");
    Ok(())
}

#[test]
fn a_pool_whose_block_is_gone_waits_with_the_block_that_is_to_take_its_pods() -> Result<()> {
    let site = Site::with(&cluster(&(block("a", "node_count = 5") + &blocks(&["b"]))))?;
    let config = cluster(&block("b", "node_count = 5"));
    site.try_apply(&config)?.success()?;
    assert_eq!(site.operations(), NOTHING);
    site.apply(&config)?;
    assert_eq!(site.operations(), ["nodePools.setSize b", "nodePools.delete a"]);
    Ok(())
}
