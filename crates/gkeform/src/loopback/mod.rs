//! The surroundings that keep engines, providers and gcloud on this machine.

mod proxy;

pub use proxy::Proxy;

use anyhow::{Context, Result};
use std::{collections::BTreeMap, ffi::OsString, fs, net::SocketAddr, path::Path};

/// The access token that stands in for the user's credentials.
pub const TOKEN: &str = "gkeform-sandbox-token";

/// The workspace of a shell that is pointed at an emulator. There a real state's resources would seem
/// to be gone, and an apply would write that down.
pub const WORKSPACE: &str = "gkeform-emulator";

/// The file in the stand-in home folder that kubectl reads.
pub const KUBECONFIG: &str = "kubeconfig";

/// The variables of a child process.
pub type Environment = BTreeMap<OsString, OsString>;

/// The official provider's name for each emulated service, and that service's path. Version 3
/// has names of its own for two beta services.
const PROVIDER_ENDPOINTS: [(&str, &str); 9] = [
    ("CLOUD_BILLING", "v1"),
    ("COMPUTE", "compute/v1"),
    ("COMPUTE_BETA", "compute/beta"),
    ("CONTAINER", "v1beta1"),
    ("CONTAINER_BETA", "v1beta1"),
    ("IAM", "v1"),
    ("IAM_BETA", "v1"),
    ("RESOURCE_MANAGER", "v1"),
    ("SERVICE_USAGE", "v1"),
];

/// The same for gcloud, which adds the version by itself except for Compute.
const GCLOUD_ENDPOINTS: [(&str, &str); 5] = [
    ("CLOUDRESOURCEMANAGER", ""),
    ("COMPUTE", "compute/v1/"),
    ("CONTAINER", ""),
    ("IAM", ""),
    ("SERVICEUSAGE", ""),
];

/// Variables that programs need in order to run at all. None holds or leads to a credential.
const HARMLESS: [&str; 14] = [
    "CI",
    "COLORTERM",
    "LANG",
    "LOGNAME",
    "NO_COLOR",
    "PATH",
    "SHELL",
    "TERM",
    "TF_INPUT",
    "TF_IN_AUTOMATION",
    "TMPDIR",
    "TZ",
    "USER",
    "CLOUDSDK_PYTHON",
];

/// The whole environment for a program that is to reach the emulator at `url` and nothing else.
///
/// It starts from nothing, since no list of credential variables could be complete. `home` stands
/// in for the user's home folder, where tools keep their logins.
///
/// # Errors
/// `home` cannot be written.
pub fn environment(url: &str, proxy: &Proxy, home: &Path) -> Result<Environment> {
    let token_file = home.join("token");
    fs::create_dir_all(home)
        .and_then(|()| fs::write(&token_file, TOKEN))
        .with_context(|| format!("cannot write to {}", home.display()))?;

    let mut variables = inherited(|name| HARMLESS.contains(&name) || name.starts_with("LC_"));
    for (name, value) in redirections(url, proxy.address()) {
        variables.insert(name.into(), value.into());
    }
    variables.insert("HOME".into(), home.into());
    variables.insert("KUBECONFIG".into(), home.join(KUBECONFIG).into());
    variables.insert("CLOUDSDK_AUTH_ACCESS_TOKEN_FILE".into(), token_file.into());
    Ok(variables)
}

/// The variables that send requests for emulated services to `url`, and all others to `proxy`.
pub fn redirections(url: &str, proxy: SocketAddr) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    let mut set = |name: &str, value: &str| variables.insert(name.to_owned(), value.to_owned());
    set(gkeform_model::emulator::ADDRESS_VARIABLE, url);
    for (service, path) in PROVIDER_ENDPOINTS {
        set(&format!("GOOGLE_{service}_CUSTOM_ENDPOINT"), &format!("{url}/{path}/"));
    }
    for (service, path) in GCLOUD_ENDPOINTS {
        set(&format!("CLOUDSDK_API_ENDPOINT_OVERRIDES_{service}"), &format!("{url}/{path}"));
    }
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"]
    {
        set(name, &format!("http://{proxy}"));
    }
    for name in ["NO_PROXY", "no_proxy"] {
        set(name, &proxy.ip().to_string());
    }
    for name in ["GCE_METADATA_HOST", "GCE_METADATA_IP", "GCE_METADATA_ROOT"] {
        set(name, &proxy.to_string());
    }
    for (name, value) in [
        ("GOOGLE_OAUTH_ACCESS_TOKEN", TOKEN),
        ("CHECKPOINT_DISABLE", "1"),
        ("CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true"),
        ("CLOUDSDK_CORE_CHECK_GCE_METADATA", "false"),
        ("CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true"),
    ] {
        set(name, value);
    }
    variables
}

/// `TF_WORKSPACE`, unless `gkeform emulator env` has set it and not the user.
pub fn users_workspace() -> Option<String> {
    std::env::var("TF_WORKSPACE").ok().filter(|name| name != WORKSPACE)
}

/// Those variables of this process whose names are `wanted`.
pub fn inherited(wanted: impl Fn(&str) -> bool) -> Environment {
    std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(&wanted)).collect()
}
