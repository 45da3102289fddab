//! Finds the method for a verb and a path, in the model's table of methods.

use gkeform_model::{ApiVersion, Method, api};

/// Other spellings of a method, mostly from the legacy `zones/` paths.
const SPELLINGS: [(&str, &str); 10] = [
    ("clusters.addons", "clusters.setAddons"),
    ("clusters.legacyAbac", "clusters.setLegacyAbac"),
    ("clusters.locations", "clusters.setLocations"),
    ("clusters.logging", "clusters.setLogging"),
    ("clusters.master", "clusters.updateMaster"),
    ("clusters.monitoring", "clusters.setMonitoring"),
    ("clusters.resourceLabels", "clusters.setResourceLabels"),
    ("getServerconfig", "getServerConfig"),
    ("list", "locations.list"),
    ("nodePools.autoscaling", "nodePools.setAutoscaling"),
];

pub struct Route<'a> {
    pub version: ApiVersion,
    pub declared: &'static Method,
    /// The variable parts of the path, in their order.
    pub variables: [&'a str; 4],
}

impl Route<'_> {
    /// One short name for a method under either kind of path, such as `nodePools.create`.
    pub fn method(&self) -> &'static str {
        let (_, name) = self.declared.id.split_once('.').unwrap_or_default();
        let name = name.find("nodePools.").map_or(name, |start| &name[start..]);
        SPELLINGS.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| usual)
    }
}

pub fn route<'a>(verb: &str, path: &'a str) -> Option<Route<'a>> {
    let (version, rest) = path.strip_prefix('/')?.split_once('/')?;
    let version = ApiVersion::parse(version)?;
    let offered =
        |method: &&Method| method.verb == verb && (version != ApiVersion::V1 || !method.beta_only);
    let mut methods = api::METHODS.iter().filter(offered);
    methods.find_map(|declared| {
        Some(Route { version, declared, variables: bind(declared.path, rest)? })
    })
}

/// The values that `path` gives the variables of `template`, if it fits.
fn bind<'a>(template: &str, path: &'a str) -> Option<[&'a str; 4]> {
    let mut variables = [""; 4];
    let (mut segments, mut count) = (path.split('/'), 0);
    for expected in template.split('/') {
        let segment = segments.next()?;
        match expected.split_once('}') {
            None if expected == segment => {}
            None => return None,
            Some((_, custom_verb)) => {
                // Only a project's id may hold a colon, as in `example.com:shop`.
                let usable =
                    |value: &&str| !value.is_empty() && (count == 0 || !value.contains(':'));
                *variables.get_mut(count)? = segment.strip_suffix(custom_verb).filter(usable)?;
                count += 1;
            }
        }
    }
    segments.next().is_none().then_some(variables)
}
