use super::{
    calls::{UPDATE_CLUSTER, UPDATE_POOL},
    disruptions::{OF_CLUSTER, OF_POOL},
    tables::{CLUSTER, POOL},
};
use gkeform_mapping::{Omitted, extra};
use gkeform_model::{Kind, Message, api};
use gkeform_value::{Path, Value};
use std::collections::HashSet;

/// The paths of the fields that a user could set.
fn writable(message: &Message, prefix: &str) -> Vec<String> {
    let fields = message.fields.iter().filter(|field| !field.output_only && !field.deprecated);
    let paths =
        fields.flat_map(|field| match field.message().filter(|inner| !inner.fields.is_empty()) {
            Some(inner) => writable(inner, &format!("{prefix}{}.", field.name)),
            None => vec![format!("{prefix}{}", field.name)],
        });
    paths.collect()
}

#[test]
fn every_writable_field_is_served_or_excluded_with_a_reason() {
    for table in [&*CLUSTER, &*POOL] {
        let served: HashSet<&str> = table.all_arguments().iter().map(|a| a.api.as_str()).collect();
        let mut missing = writable(table.message, "");
        missing.retain(|path| {
            let covers = |api: &String| path == api || path.starts_with(&format!("{api}."));
            !served.contains(path.as_str()) && !table.exclusions.iter().any(|(api, _)| covers(api))
        });
        assert_eq!(missing, [""; 0], "give these fields of {} a row", table.message.name);
    }
}

#[test]
fn no_two_arguments_share_a_name() {
    for table in [&*CLUSTER, &*POOL] {
        let mut seen = HashSet::new();
        for argument in table.all_arguments() {
            assert!(seen.insert(&argument.path), "{} stands twice", argument.path);
        }
    }
}

#[test]
fn rows_name_arguments_and_request_fields_that_exist() {
    for table in [&*CLUSTER, &*POOL] {
        for argument in table.all_arguments() {
            for path in argument.moves.iter().chain(&argument.displaces) {
                assert!(table.argument(path).is_some(), "{} moves {path}", argument.path);
            }
            let Some(route) = table.route_of(argument) else { continue };
            let request = match route.call {
                UPDATE_CLUSTER => &api::CLUSTER_UPDATE,
                UPDATE_POOL => &api::UPDATE_NODE_POOL_REQUEST,
                _ => continue,
            };
            let (from, to) =
                (table.message.field_at(&route.api_path), request.field_at(&route.request));
            let (from, to) = from.zip(to).unwrap_or_else(|| panic!("{route:?} names no field"));
            let name = |kind| if let Kind::Message(message) = kind { message.name } else { "" };
            assert!(route.shape.is_some() || name(from.kind) == name(to.kind), "{route:?}");
        }
    }
}

#[test]
fn a_field_with_no_row_follows_the_rule() {
    let argument = CLUSTER.argument("control_plane_egress.mode").unwrap();
    assert_eq!(
        (argument.api.as_str(), argument.omitted),
        ("controlPlaneEgress.mode", Omitted::Keeps)
    );
    assert_eq!(CLUSTER.route_of(argument).unwrap().request, "desiredControlPlaneEgress");

    let argument = POOL.argument("node_config.linux_node_config.time_zone").unwrap();
    let route = POOL.route_of(argument).unwrap();
    assert_eq!(route.request, "linuxNodeConfig");
    assert!(POOL.route_of(POOL.argument("best_effort_provisioning.enabled").unwrap()).is_none());
}

#[test]
fn a_field_newer_than_the_model_is_taken_to_follow_the_rule() {
    assert_eq!(CLUSTER.route("warpDrive.enabled").unwrap().request, "desiredWarpDrive");
    assert_eq!(CLUSTER.route("networkConfig.warp").unwrap().request, "desiredWarp");
    assert_eq!(CLUSTER.route("addonsConfig.warp.on").unwrap().request, "desiredAddonsConfig.warp");
    assert_eq!(POOL.route("config.warp.on").unwrap().request, "warp");
}

#[test]
fn disruptions_name_fields_that_exist() {
    for (table, rows) in [(&*CLUSTER, OF_CLUSTER), (&*POOL, OF_POOL)] {
        for row in rows {
            assert!(table.message.field_at(row.api_path).is_some(), "no field {}", row.api_path);
        }
    }
}

#[test]
fn mistakes_in_extra_fields_name_their_fix() {
    let problem = |text: &str| {
        let resource = Value::Null.with("extra_api_fields", text).with("description", "mine");
        extra::validate(&resource, &CLUSTER, &Path::root()).map(|found| found.detail)
    };
    assert!(problem("{").unwrap().contains("jsonencode"));
    assert!(problem(r#"{"description": "x"}"#).unwrap().contains("and so does `description`"));
    assert!(problem("[]").unwrap().contains("JSON object"));
    assert!(problem(r#"{"networkConfig": {"new_field": 1}}"#).unwrap().contains("`newField`"));
    assert_eq!(problem(r#"{"resourceLabels": {"a_b": "c"}, "newField": {"a_b": 1}}"#), None);
}
