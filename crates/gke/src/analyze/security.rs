//! Changes that leave a cluster or a pool less protected than it was.

use crate::{
    common::{Kind, name_of},
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Argument, Table, extra, read};
use gkeform_value::{Diagnostic, Path, Value};
use ipnet::IpNet;
use std::collections::HashMap;

/// One way in which a resource is protected.
struct Protection {
    /// The argument that decides it.
    path: &'static str,
    /// Whether the change from the first value of the resource to the second ends it.
    is_lost: fn(&Value, &Value) -> bool,
    /// What the change does, to follow "will" or "may".
    loss: &'static str,
    /// What follows from that.
    effect: &'static str,
}

const ENCRYPTION: &str = "database_encryption.state";
const IP_ENDPOINTS: &str = "control_plane_endpoints_config.ip_endpoints_config.enabled";
const PRIVATE_ONLY: &str = "private_cluster_config.enable_private_endpoint";
const DNS_ENDPOINT: &str =
    "control_plane_endpoints_config.dns_endpoint_config.allow_external_traffic";
const NETWORKS: &str = "master_authorized_networks_config";
const FROM_GOOGLE: &str = "master_authorized_networks_config.gcp_public_cidrs_access_enabled";
const WORKLOAD_POOL: &str = "workload_identity_config.workload_pool";
const IMAGE_CHECKS: &str = "binary_authorization.evaluation_mode";
const ANYONE_BINDS: &str = "rbac_binding_config.enable_insecure_binding_system_unauthenticated";
const USERS_BIND: &str = "rbac_binding_config.enable_insecure_binding_system_authenticated";
const PORT_OF_GKES_POOLS: &str =
    "node_pool_auto_config.node_kubelet_config.insecure_kubelet_readonly_port_enabled";
const ANONYMOUS: &str = "anonymous_authentication_config.mode";
const PRIVATE_NODES: &str = "private_cluster_config.enable_private_nodes";

const OPEN_PORT: &str = "That port shows the node's pods to anyone on the network, with no \
                         authentication.";

const OF_CLUSTER: &[Protection] = &[
    Protection {
        path: ENCRYPTION,
        is_lost: |old, new| is_encrypted(old) && !is_encrypted(new),
        loss: "have its secrets decrypted",
        effect: "Your KMS key no longer protects the secrets in its database.",
    },
    Protection {
        path: PRIVATE_ONLY,
        is_lost: |old, new| !has_public_endpoint(old) && has_public_endpoint(new),
        loss: "get a public endpoint",
        effect: "Its control plane can then be reached from the internet, by the authorized networks \
                 if there are any.",
    },
    Protection {
        path: IP_ENDPOINTS,
        is_lost: |old, new| {
            !has_ip_endpoints(old) && has_ip_endpoints(new) && !has_public_endpoint(new)
        },
        loss: "get a private IP endpoint",
        effect: "Its control plane can then be reached from its network, and not only through the DNS \
                 endpoint.",
    },
    Protection {
        path: DNS_ENDPOINT,
        is_lost: |old, new| turns_off(new, old, DNS_ENDPOINT),
        loss: "open its DNS endpoint",
        effect: "That endpoint can be reached from anywhere, and admits whoever IAM allows.",
    },
    Protection {
        path: NETWORKS,
        is_lost: admits_more,
        loss: "authorize more networks",
        effect: "Addresses that are refused now can then reach its control plane.",
    },
    Protection {
        path: IMAGE_CHECKS,
        is_lost: |old, new| checks_images(old) && !checks_images(new),
        loss: "lose Binary Authorization",
        effect: "Any image can then run in it.",
    },
    Protection {
        path: WORKLOAD_POOL,
        is_lost: |old, new| has_workload_pool(old) && !has_workload_pool(new),
        loss: "lose Workload Identity",
        effect: "Pods lose their own identities, and new pools give them the node's account.",
    },
    Protection {
        path: "enable_shielded_nodes",
        is_lost: |old, new| turns_off(old, new, "enable_shielded_nodes"),
        loss: "lose shielded nodes",
        effect: "The control plane no longer verifies that each node is one of its own machines.",
    },
    Protection {
        path: PRIVATE_NODES,
        is_lost: |old, new| turns_off(old, new, PRIVATE_NODES),
        loss: "give new nodes public addresses",
        effect: "Each new pool gets them, unless it asks for private nodes.",
    },
    Protection {
        path: "network_policy.enabled",
        is_lost: |old, new| {
            let has_dataplane_v2 =
                new.get("datapath_provider").as_str() == Some("ADVANCED_DATAPATH");
            turns_off(old, new, "network_policy.enabled") && !has_dataplane_v2
        },
        loss: "stop enforcing network policies",
        effect: "Every pod can then reach every other.",
    },
    Protection {
        path: "enable_legacy_abac",
        is_lost: |old, new| turns_off(new, old, "enable_legacy_abac"),
        loss: "turn legacy authorization on",
        effect: "It grants service accounts, nodes and controllers more than RBAC and IAM do.",
    },
    Protection {
        path: ANYONE_BINDS,
        is_lost: |old, new| {
            old.get_nested(ANYONE_BINDS).as_bool() == Some(false)
                && turns_off(new, old, ANYONE_BINDS)
        },
        loss: "allow roles for anonymous users",
        effect: "RBAC then accepts new bindings to `system:anonymous` and `system:unauthenticated`.",
    },
    Protection {
        path: USERS_BIND,
        is_lost: |old, new| {
            old.get_nested(USERS_BIND).as_bool() == Some(false) && turns_off(new, old, USERS_BIND)
        },
        loss: "allow roles for all Google accounts",
        effect: "RBAC then accepts new bindings to `system:authenticated`, which is anyone who signs in.",
    },
    Protection {
        path: PORT_OF_GKES_POOLS,
        is_lost: |old, new| leaves(old, new, PORT_OF_GKES_POOLS, "FALSE"),
        loss: "open the kubelet's read-only port on the nodes that GKE provisions itself",
        effect: OPEN_PORT,
    },
    Protection {
        path: ANONYMOUS,
        is_lost: |old, new| leaves(old, new, ANONYMOUS, "LIMITED"),
        loss: "take anonymous requests",
        effect: "Requests without credentials are then no longer limited to the health checks.",
    },
];

/// A cluster that leaves these to GKE does not have them.
const OFF_BY_DEFAULT: [&str; 4] = [ENCRYPTION, IMAGE_CHECKS, NETWORKS, WORKLOAD_POOL];

const METADATA: &str = "node_config.workload_metadata_config.mode";
const SECURE_BOOT: &str = "node_config.shielded_instance_config.enable_secure_boot";
const INTEGRITY: &str = "node_config.shielded_instance_config.enable_integrity_monitoring";
const PRIVATE_POOL: &str = "network_config.enable_private_nodes";
const READ_ONLY_PORT: &str = "node_config.kubelet_config.insecure_kubelet_readonly_port_enabled";

const OF_POOL: &[Protection] = &[
    Protection {
        path: METADATA,
        is_lost: |old, new| leaves(old, new, METADATA, "GKE_METADATA"),
        loss: "lose Workload Identity",
        effect: "Its pods can then use the node's service account.",
    },
    Protection {
        path: SECURE_BOOT,
        is_lost: |old, new| turns_off(old, new, SECURE_BOOT),
        loss: "lose secure boot",
        effect: "Its nodes then boot software that is not signed.",
    },
    Protection {
        path: INTEGRITY,
        is_lost: |old, new| turns_off(old, new, INTEGRITY),
        loss: "lose integrity monitoring",
        effect: "Nothing then reports a node whose boot software has been tampered with.",
    },
    Protection {
        path: PRIVATE_POOL,
        is_lost: |old, new| turns_off(old, new, PRIVATE_POOL),
        loss: "give its nodes public addresses",
        effect: "Only firewall rules then keep the internet from them.",
    },
    Protection {
        path: READ_ONLY_PORT,
        is_lost: |old, new| leaves(old, new, READ_ONLY_PORT, "FALSE"),
        loss: "open the kubelet's read-only port",
        effect: OPEN_PORT,
    },
];

/// A warning for each protection that `before` has, and `after` lacks or may lack.
///
/// `is_written` tells whether the configuration gives an argument whose planned value is unknown.
pub fn weakenings(
    kind: Kind,
    before: &Value,
    after: &Value,
    is_written: &dyn Fn(&Argument) -> bool,
) -> Vec<Diagnostic> {
    if before.is_null() || after.is_null() {
        return Vec::new();
    }
    let root = Path::root();
    if kind == Kind::Pool {
        return Change { table: &POOL, before, after, root, is_written }
            .losses("node pool", OF_POOL);
    }
    let mut warnings =
        Change { table: &CLUSTER, before, after, root, is_written }.losses("cluster", OF_CLUSTER);
    let old_pools: HashMap<_, _> =
        before.get("node_pool").items().iter().map(|it| (name_of(it), it)).collect();
    for (index, after) in after.get("node_pool").items().iter().enumerate() {
        if let Some(before) = old_pools.get(name_of(after)).filter(|before| **before != after) {
            let root = Path::from("node_pool").index(index);
            let change = Change { table: &POOL, before, after, root, is_written: &|_| false };
            warnings.extend(change.losses("node pool", OF_POOL));
        }
    }
    warnings
}

/// A change to a cluster, or to one pool.
struct Change<'a> {
    table: &'static Table,
    before: &'a Value,
    after: &'a Value,
    /// The place of a pool's block, or the root of a resource.
    root: Path,
    is_written: &'a dyn Fn(&Argument) -> bool,
}

impl Change<'_> {
    fn losses(&self, noun: &str, protections: &[Protection]) -> Vec<Diagnostic> {
        let extra = extra::of(self.table, self.after);
        let mut warnings = Vec::new();
        for Protection { path, is_lost, loss, effect } in protections {
            let Some(argument) = self.table.argument(path) else { continue };
            // A plan shows an argument as unknown if the extra fields set it.
            let from_extra = extra::covers(&extra, argument)
                .then(|| read(&self.table.arguments, &extra, &Value::Null));
            let after = from_extra.as_ref().unwrap_or(self.after);
            let value = after.get_nested(path);
            let is_left_to_gke = value.is_unknown() && !(self.is_written)(argument);
            let is_off_then = OFF_BY_DEFAULT.contains(path)
                && !(*path == WORKLOAD_POOL && after.get("enable_autopilot").is_true());
            if !is_lost(self.before, after) || (is_left_to_gke && !is_off_then) {
                continue;
            }
            let verb = if value.is_wholly_known() || is_left_to_gke { "will" } else { "may" };
            let summary =
                format!("Weaker security: {noun} `{}` {verb} {loss}", name_of(self.before));
            warnings.push(
                Diagnostic::warning(summary)
                    .detail(*effect)
                    .at(argument.attribute_path(&self.root)),
            );
        }
        warnings
    }
}

/// Whether the flag is on in the `first` value and off in the `second`. An unknown one may be either.
fn turns_off(first: &Value, second: &Value, path: &str) -> bool {
    let may_be_on = first.get_nested(path).is_true() || first.get_nested(path).is_unknown();
    may_be_on && !second.get_nested(path).is_true()
}

/// Whether the text at `path` is the `safe` one in `old`, and is another or unknown in `new`.
fn leaves(old: &Value, new: &Value, path: &str, safe: &str) -> bool {
    let is_safe = |value: &Value| value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(safe));
    let after = new.get_nested(path);
    is_safe(old.get_nested(path)) && !is_safe(after) && !after.is_null()
}

fn is_encrypted(cluster: &Value) -> bool {
    let state = cluster.get_nested(ENCRYPTION).as_str().unwrap_or_default().to_uppercase();
    state == "ENCRYPTED" || state == "ALL_OBJECTS_ENCRYPTION_ENABLED"
}

fn has_ip_endpoints(cluster: &Value) -> bool {
    cluster.get_nested(IP_ENDPOINTS).as_bool() != Some(false)
}

fn has_public_endpoint(cluster: &Value) -> bool {
    has_ip_endpoints(cluster) && !cluster.get_nested(PRIVATE_ONLY).is_true()
}

fn has_workload_pool(cluster: &Value) -> bool {
    cluster.get_nested(WORKLOAD_POOL).as_nonempty_str().is_some()
}

fn checks_images(cluster: &Value) -> bool {
    let mode = cluster.get_nested(IMAGE_CHECKS).as_str();
    mode.is_some_and(|mode| mode.to_uppercase().contains("ENFORCE"))
        || cluster.get_nested("binary_authorization.enabled").is_true()
}

/// Whether `new` authorizes an address that `old` refuses.
fn admits_more(old: &Value, new: &Value) -> bool {
    if old.get(NETWORKS).items().is_empty() || !has_ip_endpoints(old) || !has_ip_endpoints(new) {
        return false;
    }
    let written = new.get(NETWORKS).first().get("cidr_blocks");
    let admits_google = new.get_nested(FROM_GOOGLE).is_true() && has_public_endpoint(new);
    if new.get(NETWORKS).items().is_empty()
        || written.is_unknown()
        || (admits_google && !old.get_nested(FROM_GOOGLE).is_true())
    {
        return true;
    }
    let range_of = |block: &Value| block.get("cidr_block").as_str()?.trim().parse::<IpNet>().ok();
    let held = old.get(NETWORKS).first().get("cidr_blocks").items().iter().filter_map(range_of);
    let held = IpNet::aggregate(&held.collect());
    let is_held = |range: IpNet| held.iter().any(|it| it.contains(&range));
    written.items().iter().any(|block| !range_of(block).is_some_and(is_held))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_protection_names_an_argument() {
        for (table, protections) in [(&*CLUSTER, OF_CLUSTER), (&*POOL, OF_POOL)] {
            protections
                .iter()
                .for_each(|it| assert!(table.argument(it.path).is_some(), "{}", it.path));
        }
    }

    #[test]
    fn networks_are_wider_only_if_they_hold_a_new_address() {
        let cluster = |ranges: &[&str]| {
            let blocks = Vec::from_iter(ranges.iter().map(|it| json!({"cidr_block": it})));
            Value::from(&json!({NETWORKS: [{"cidr_blocks": blocks}]}))
        };
        let halves = cluster(&["10.0.0.0/25", "10.0.0.128/25"]);
        for narrower in [&[][..], &["10.0.0.0/24"], &["10.0.0.8/32"]] {
            assert!(!admits_more(&halves, &cluster(narrower)), "{narrower:?}");
        }
        for wider in [&["10.0.0.0/23"][..], &["10.0.0.0/25", "10.9.0.0/32"], &["0.0.0.0/0"]] {
            assert!(admits_more(&halves, &cluster(wider)), "{wider:?}");
        }
        assert!(admits_more(&halves, &Value::empty_object()));
        assert!(!admits_more(&Value::empty_object(), &halves));
    }

    #[test]
    fn a_protection_ends_by_any_way_of_writing_that() {
        let losses = |before: serde_json::Value, after: Value| {
            let found = weakenings(Kind::Cluster, &(&before).into(), &after, &|_| false);
            Vec::from_iter(found.into_iter().map(|it| it.summary)).join("; ")
        };
        let left_out = Value::Null.with("database_encryption", Value::Unknown);
        let said = losses(json!({"database_encryption": [{"state": "ENCRYPTED"}]}), left_out);
        assert!(said.ends_with("will have its secrets decrypted"), "{said}");

        let extra = Value::Null.with("extra_api_fields", r#"{"legacyAbac": {"enabled": true}}"#);
        let said = losses(json!({"name": "a"}), extra.with("enable_legacy_abac", Value::Unknown));
        assert_eq!(said, "Weaker security: cluster `a` will turn legacy authorization on");

        let with_block = |is_private| json!({"node_pool": [{"name": "web", "network_config": [{"enable_private_nodes": is_private}]}]});
        let said = losses(with_block(true), (&with_block(false)).into());
        assert_eq!(said, "Weaker security: node pool `web` will give its nodes public addresses");
    }
}
