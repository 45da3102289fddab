//! Networks and what lives in them. Each collection is a row; one routine serves them all.

use super::replies::{list, not_found, operation};
use crate::{
    edit::JsonEdit,
    ids,
    links::{compute_link, relative},
    reply::{Failure, Request, Result},
    state::{Lookup, World},
};
use gkeform_model::{Code, json::JsonPath, last_segment};
use serde_json::{Value, json};

pub struct Collection {
    name: &'static str,
    kind: &'static str,
    scope: &'static str,
    /// What the server fills in, as JSON.
    defaults: &'static str,
    /// Custom methods that write their body's fields into the resource.
    setters: &'static [&'static str],
}

static COLLECTIONS: [Collection; 5] = [
    Collection {
        name: "networks",
        kind: "network",
        scope: "global",
        defaults: r#"{"routingConfig": {"routingMode": "REGIONAL"},
            "networkFirewallPolicyEnforcementOrder": "AFTER_CLASSIC_FIREWALL"}"#,
        setters: &[],
    },
    Collection {
        name: "firewalls",
        kind: "firewall",
        scope: "global",
        defaults: r#"{"direction": "INGRESS", "priority": 1000, "disabled": false, "logConfig": {"enable": false}}"#,
        setters: &[],
    },
    Collection {
        name: "subnetworks",
        kind: "subnetwork",
        scope: "regions",
        defaults: r#"{"purpose": "PRIVATE", "stackType": "IPV4_ONLY", "privateIpGoogleAccess": false,
            "privateIpv6GoogleAccess": "DISABLE_GOOGLE_ACCESS"}"#,
        setters: &["expandIpCidrRange", "setPrivateIpGoogleAccess"],
    },
    Collection { name: "routers", kind: "router", scope: "regions", defaults: "{}", setters: &[] },
    Collection {
        name: "addresses",
        kind: "address",
        scope: "regions",
        defaults: r#"{"addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED",
            "address": "192.0.2.1", "labelFingerprint": "42WmSpB8rSM="}"#,
        setters: &["setLabels"],
    },
];

pub fn collection(scope: &str, name: &str) -> Option<&'static Collection> {
    COLLECTIONS.iter().find(|collection| collection.scope == scope && collection.name == name)
}

impl World {
    pub(super) fn serve_collection(
        &mut self,
        collection: &Collection,
        parent: &str,
        rest: &[&str],
        request: &Request,
    ) -> Result<Value> {
        let prefix = format!("{parent}/{}/", collection.name);
        let path =
            format!("{prefix}{}", rest.first().copied().unwrap_or(request.body.str_at("name")));
        let held = || self.compute_resource(collection, &path);
        let patched = |mut resource: Value| {
            json_patch::merge(&mut resource, &request.body);
            resource
        };
        let resource = match (request.verb, rest) {
            ("GET", []) => {
                return list(
                    request,
                    collection.kind,
                    self.resources.under(prefix).map(|(_, item)| item.clone()),
                );
            }
            ("GET", [_]) => return held(),
            ("POST", []) => self.new_resource(&path, request)?,
            ("PATCH", [_]) if request.body.is_object() => patched(held()?),
            ("PUT", [_]) if request.body.is_object() => {
                // A `PUT` replaces everything but the network.
                patched(json!({"network": held()?["network"]}))
            }
            ("POST", [_, setter])
                if collection.setters.contains(setter) && request.body.is_object() =>
            {
                patched(held()?)
            }
            ("DELETE", [_]) => {
                held()?;
                self.require_unused(&path)?;
                Value::Null
            }
            _ => return Err(request.not_emulated()),
        };
        let resource =
            if resource.is_null() { resource } else { self.complete(collection, &path, resource) };
        self.check_network_resource(&path, &resource)?;
        self.save_resource(path.clone(), resource);
        let mut operation = operation(
            parent,
            &format!("operation-{}-{}", self.now.as_millisecond(), ids::random_hex(13)),
        );
        operation.set_at("targetLink", compute_link(&path));
        Ok(operation)
    }

    fn new_resource(&self, path: &str, request: &Request) -> Result<Value> {
        let name = request.body.str_at("name");
        let spelling = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if !spelling
            || name.len() > 63
            || name.ends_with('-')
            || !name.starts_with(char::is_alphabetic)
        {
            return Err(Failure::invalid(format!(
                "Invalid value for field 'resource.name': '{name}'. Must be a match of regex \
                 '(?:[a-z](?:[-a-z0-9]{{0,61}}[a-z0-9])?)'"
            )));
        }
        if let Lookup::Seen(_) = self.resources.lookup(path) {
            return Err(Failure::new(
                Code::AlreadyExists,
                format!("The resource '{path}' already exists"),
            ));
        }
        Ok(request.body.clone())
    }

    /// A network or subnetwork that was never seen is taken to exist, in the plainest form.
    fn compute_resource(&self, collection: &Collection, path: &str) -> Result<Value> {
        let assumed = match (self.resources.lookup(path), collection.kind) {
            (Lookup::Seen(seen), _) => return Ok(seen.clone()),
            (Lookup::Unseen, "network") => json!({"autoCreateSubnetworks": true}),
            (Lookup::Unseen, "subnetwork") => {
                json!({"network": "default", "ipCidrRange": "10.128.0.0/20"})
            }
            _ => return Err(not_found(path)),
        };
        Ok(self.complete(collection, path, assumed))
    }

    fn complete(&self, collection: &Collection, path: &str, sent: Value) -> Value {
        let mut resource: Value = collection.defaults.parse().expect("the table holds JSON");
        json_patch::merge(&mut resource, &sent);
        if let Some(fields) = resource.as_object_mut() {
            fields.retain(|_, value| !value.as_array().is_some_and(Vec::is_empty));
        }
        let segments: Vec<&str> = path.split('/').collect();
        resource.set_at("kind", format!("compute#{}", collection.kind));
        resource.set_at("name", last_segment(path));
        resource.set_at("id", (ids::hash(path) >> 1).to_string());
        resource.set_at("selfLink", compute_link(path));
        resource.fill("creationTimestamp", self.now.to_string());
        if collection.scope == "regions" {
            resource.set_at("region", compute_link(&segments[..4].join("/")));
        }
        if let Some(network) = resource["network"].as_str().map(relative) {
            let own = format!("projects/{}/global/networks/{}", segments[1], last_segment(network));
            resource["network"] =
                compute_link(if network.starts_with("projects/") { network } else { &own }).into();
        }
        if let Ok(range) = resource.str_at("ipCidrRange").parse::<ipnet::Ipv4Net>() {
            resource.put("gatewayAddress", range.hosts().next().map(|first| first.to_string()));
            resource.set_at("fingerprint", ids::fingerprint(&sent.to_string()));
        }
        for nat in resource.items_at("nats") {
            nat.fill("type", "PUBLIC");
            nat.fill("endpointTypes", json!(["ENDPOINT_TYPE_VM"]));
        }
        resource
    }
}
