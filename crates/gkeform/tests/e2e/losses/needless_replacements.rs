//! What GKE fills in by itself, or can change in place, replaces nothing.

use super::*;

#[test]
fn an_unspecified_datapath_on_autopilot_accepts_the_one_that_gke_chooses() -> Result<()> {
    let site = Site::with(&cluster(&format!(
        "{AUTOPILOT}datapath_provider = \"DATAPATH_PROVIDER_UNSPECIFIED\""
    )))?;
    assert_eq!(site.cluster().str_at("networkConfig.datapathProvider"), "ADVANCED_DATAPATH");
    site.workspace.assert_empty_plan()
}

#[test]
fn the_local_ssds_that_come_with_a_machine_are_no_change_after_a_create_or_an_import() -> Result<()>
{
    let site = Site::with(&with_web(&format!("node_count = 1\n{}", machine("a3-highgpu-8g"))))?;
    assert_eq!(
        site.pool("web").int_at("config.ephemeralStorageLocalSsdConfig.localSsdCount"),
        Some(16)
    );
    site.workspace.assert_empty_plan()?;
    site.workspace.import(WEB, &format!("{CLUSTER_ID}/nodePools/web"))?;
    site.workspace.assert_empty_plan()
}

#[test]
fn another_gpu_driver_is_an_update_of_the_pool() -> Result<()> {
    let config = |version| {
        let driver = nested(
            "gpu_driver_installation_config",
            &format!("gpu_driver_version = \"{version}\""),
        );
        let gpu =
            nested("guest_accelerator", &format!("type = \"nvidia-l4\"\ncount = 1\n{driver}"));
        let nodes = nested("node_config", &format!("machine_type = \"g2-standard-4\"\n{gpu}"));
        with_web(&format!("node_count = 1\n{nodes}"))
    };
    let site = Site::with(&config("DEFAULT"))?;
    let plan = site.apply(&config("LATEST"))?;
    assert_eq!(site.operations(), ["nodePools.update web"]);
    let gpu = &site.pool("web")["config"]["accelerators"][0];
    assert_eq!(gpu.str_at("gpuDriverInstallationConfig.gpuDriverVersion"), "LATEST");
    assert_says(&plan.output.text(), &["Node pool `web`: 3 nodes will be recreated"]);
    Ok(())
}
