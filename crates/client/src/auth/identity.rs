//! Whose requests they are, as the provider block says.

use super::Secret;
use crate::Endpoints;

pub(super) const CLOUD_PLATFORM: &str = "https://www.googleapis.com/auth/cloud-platform";

/// Whose requests they are.
#[derive(Clone, Debug)]
pub struct Auth {
    /// The credentials at hand.
    pub source: Source,
    /// The accounts to act as, each with the token of the one before.
    pub impersonations: Vec<Impersonation>,
    /// The OAuth scopes of the token.
    pub scopes: Vec<String>,
    /// The cloud that the credentials must belong to.
    pub universe_domain: String,
}

impl Default for Auth {
    fn default() -> Self {
        // A cluster needs the email scope to know the caller by name in its RBAC rules.
        let scopes = [CLOUD_PLATFORM, "https://www.googleapis.com/auth/userinfo.email"];
        Self {
            source: Source::ApplicationDefault,
            impersonations: Vec::new(),
            scopes: scopes.map(Into::into).into(),
            universe_domain: Endpoints::GOOGLE.into(),
        }
    }
}

/// Where credentials come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// GOOGLE_APPLICATION_CREDENTIALS, else gcloud's file, else the metadata server.
    ApplicationDefault,
    /// An access token, or the path of a file that holds one. It cannot be renewed.
    AccessToken(Secret),
    /// The JSON of a key or of any other kind of Google credentials, or the path of its file.
    Key(Secret),
    /// A token from an outside identity provider, for workload identity federation.
    IdentityToken {
        /// The workload identity pool's provider.
        audience: String,
        /// The OIDC token.
        token: Secret,
    },
}

/// A service account to act as.
#[derive(Clone, Debug)]
pub struct Impersonation {
    /// Its email address.
    pub account: String,
    /// The chain of accounts that leads to it.
    pub delegates: Vec<String>,
}
