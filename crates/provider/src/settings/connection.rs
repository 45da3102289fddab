//! The arguments that say where requests go, and as whom.

use super::{Settings, variable_for};
use crate::{context::Result, timeouts::duration, types::failure};
use gkeform_client::{
    Auth, Config, DisabledRules, Endpoint, Endpoints, Impersonation, QuotaProject, Source,
};
use gkeform_model::{ApiVersion, emulator::ADDRESS_VARIABLE};
use gkeform_value::{Diagnostic, Value};

/// While one of these is unknown, a request could go to the wrong place or as the wrong account.
const CONNECTION: &[&str] = &[
    "credentials",
    "access_token",
    "external_credentials",
    "impersonate_service_account",
    "impersonate_service_account_delegates",
    "scopes",
    "universe_domain",
    "api_version",
];

/// Picks one API's address out of them all.
type EndpointField = fn(&mut Endpoints) -> &mut Endpoint;

/// The endpoints that we call, by argument.
const ENDPOINTS: [(&str, EndpointField); 6] = [
    ("container_custom_endpoint", |all| &mut all.container),
    ("compute_custom_endpoint", |all| &mut all.compute),
    ("service_usage_custom_endpoint", |all| &mut all.service_usage),
    ("resource_manager_custom_endpoint", |all| &mut all.resource_manager),
    ("cloud_billing_custom_endpoint", |all| &mut all.billing),
    ("iam_credentials_custom_endpoint", |all| &mut all.iam_credentials),
];

impl Settings<'_> {
    pub(super) fn unknown_connection(&self) -> Option<&'static str> {
        let mut arguments = CONNECTION.iter().copied().chain(ENDPOINTS.map(|(name, _)| name));
        arguments.find(|name| !self.block.get(name).is_wholly_known())
    }

    pub(super) fn client_config(&self) -> Result<Config> {
        if let Some(name) = self.unknown_connection() {
            return Err(Diagnostic::error("The provider cannot connect yet").detail(format!(
                "Its `{name}` depends on a resource that has yet to be applied. Apply that first \
                 with -target, or give data sources a `depends_on` for it."
            )));
        }
        let defaults = Config::default();
        let auth = self.auth(defaults.auth);
        let asked = self.text("api_version").and_then(|version| ApiVersion::parse(&version));
        let mut endpoints =
            self.endpoints(&auth.universe_domain, asked.unwrap_or(defaults.api_version))?;
        let served = ApiVersion::parse(endpoints.container.version());
        // A custom endpoint, such as the sandbox's, ends in one version of the API. If
        // `api_version` asks for the other, the same server is called at that version.
        if let (Some(asked), Some(_)) = (asked, served) {
            endpoints.container = endpoints.container.at_version(asked.as_str());
        }
        Ok(Config {
            endpoints,
            api_version: asked.or(served).unwrap_or(defaults.api_version),
            auth,
            quota_project: self.quota_project()?,
            request_reason: self.text("request_reason"),
            request_timeout: duration(&self.get("request_timeout"))
                .unwrap_or(defaults.request_timeout),
            disabled_rules: self.disabled_rules(),
        })
    }

    /// The engine has worked out `disabled_rules` for us, so we are the one to tell an emulator.
    fn disabled_rules(&self) -> Option<DisabledRules> {
        let emulator = self.variable(ADDRESS_VARIABLE)?;
        // Text that is no rule's id has had its warning, and might not fit in a header.
        let ids = self.block.get("disabled_rules").strs();
        let ids = ids.filter(|id| gkeform_rules::rule(id).is_some()).map(Into::into).collect();
        Some(DisabledRules { emulator, ids })
    }

    fn endpoints(&self, universe: &str, version: ApiVersion) -> Result<Endpoints> {
        let mut endpoints = Endpoints::of_universe(universe, version);
        for (name, field) in ENDPOINTS {
            let Some(address) = self.text(name) else { continue };
            *field(&mut endpoints) = Endpoint::new(&address).map_err(|error| {
                if self.is_written(name) {
                    failure(format_args!("use `{name}`"), &error).at(name)
                } else {
                    failure(format_args!("use {}", variable_for(name)), &error)
                }
            })?;
        }
        Ok(endpoints)
    }

    fn auth(&self, defaults: Auth) -> Auth {
        let texts = |name| self.block.get(name).strs().map(Into::into).collect::<Vec<String>>();
        let external = self.block.get("external_credentials").first();
        let federated = external.get("service_account_email").as_str();
        let federated =
            federated.map(|email| Impersonation { account: email.into(), delegates: Vec::new() });
        let impersonated = self.text("impersonate_service_account").map(|account| Impersonation {
            account,
            delegates: texts("impersonate_service_account_delegates"),
        });
        Auth {
            source: self.source(external),
            impersonations: federated.into_iter().chain(impersonated).collect(),
            scopes: Some(texts("scopes"))
                .filter(|scopes| !scopes.is_empty())
                .unwrap_or(defaults.scopes),
            universe_domain: self.text("universe_domain").unwrap_or(defaults.universe_domain),
        }
    }

    /// Anything in the block wins over anything in the environment, and a token over a key.
    fn source(&self, external: &Value) -> Source {
        let [audience, token] =
            ["audience", "identity_token"].map(|name| external.get(name).as_str());
        if let (Some(audience), Some(token)) = (audience, token) {
            return Source::IdentityToken { audience: audience.into(), token: token.trim().into() };
        }
        let token = self.text("access_token").filter(|_| !self.is_written("credentials"));
        match (token, self.text("credentials")) {
            (Some(token), _) => Source::AccessToken(token.into()),
            (None, Some(key)) => Source::Key(key.into()),
            (None, None) => Source::ApplicationDefault,
        }
    }

    fn quota_project(&self) -> Result<QuotaProject> {
        let overridden = match self.get("user_project_override") {
            Value::String(text) => match text.to_lowercase().as_str() {
                "1" | "t" | "true" => true,
                "0" | "f" | "false" => false,
                _ => {
                    let error = Diagnostic::error(format!("USER_PROJECT_OVERRIDE is `{text}`"));
                    return Err(error.detail("Set it to true or false."));
                }
            },
            value => value.is_true(),
        };
        let named = self.text("billing_project").filter(|_| overridden);
        Ok(match named.or_else(|| self.variable("GOOGLE_CLOUD_QUOTA_PROJECT")) {
            Some(project) => QuotaProject::Named(project),
            None if overridden => QuotaProject::OfResource,
            None => QuotaProject::OfCredentials,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_has_each_argument_that_is_read_here_and_only_plain_names() {
        let block = &crate::settings::schema::SCHEMA.block;
        let names = Vec::from_iter(block.attributes.keys().chain(block.blocks.keys()));
        for read in CONNECTION.iter().chain(ENDPOINTS.iter().map(|(name, _)| name)) {
            assert!(names.iter().any(|name| name == read), "{read}");
        }
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        for name in names {
            assert!(name.chars().all(is_plain), "{name}");
        }
    }
}
