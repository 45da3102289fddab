//! The shell commands that send a client's every request to an emulator, or to a refusal.

use crate::loopback;
use anyhow::Result;
use std::{
    collections::BTreeMap,
    env,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};

/// What a user has to know before pasting the commands.
pub const ADVICE: &str = "\
In that shell, every request for Google goes to the emulator or is refused. Downloads are refused
too, so run `terraform init` first. State goes to a workspace of its own, gkeform-emulator.
Provisioners and other providers still act on this machine, so work in a scratch folder. In a
folder that manages anything real, use `gkeform sandbox` from another shell instead.";

/// An address at which a client reaches an emulator that listens on `address`.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip() == Ipv4Addr::UNSPECIFIED {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    } else if address.ip() == Ipv6Addr::UNSPECIFIED {
        address.set_ip(Ipv6Addr::LOCALHOST.into());
    }
    address
}

/// An `export` line for each variable. The emulator's own port is also the proxy and the metadata
/// server, and refuses in both roles.
pub fn exports(address: SocketAddr) -> Result<String> {
    let address = reachable(address);
    let mut variables = BTreeMap::new();
    for name in loopback::inherited(may_lead_past_the_proxy).into_keys() {
        variables.insert(name.to_string_lossy().into_owned(), String::new());
    }
    variables.extend(loopback::redirections(&format!("http://{address}"), address));
    variables.insert("CLOUDSDK_AUTH_ACCESS_TOKEN".into(), loopback::TOKEN.into());
    variables.insert("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT".into(), String::new());
    variables.insert("TF_WORKSPACE".into(), loopback::WORKSPACE.into());
    // The user's own gcloud settings may name another proxy, and `get-credentials` would write over
    // the kubeconfig entry of a real cluster with the same name.
    let own = env::home_dir().unwrap_or_default().join(".cache/gkeform/emulator");
    for (name, file) in [("CLOUDSDK_CONFIG", "gcloud"), ("KUBECONFIG", loopback::KUBECONFIG)] {
        variables.insert(name.into(), own.join(file).to_string_lossy().into_owned());
    }

    let mut lines = String::new();
    for (name, value) in variables {
        lines += &format!("export {name}={}\n", shlex::try_quote(&value)?);
    }
    Ok(lines)
}

/// Whether a variable of the user's could name a tunnel on this machine, for which clients use no proxy.
fn may_lead_past_the_proxy(name: &str) -> bool {
    let starts = ["KUBE_", "HELM_KUBE", "CLOUDSDK_API_ENDPOINT_OVERRIDES_"];
    let is_address =
        starts.iter().any(|start| name.starts_with(start)) || name.ends_with("_CUSTOM_ENDPOINT");
    is_address && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
