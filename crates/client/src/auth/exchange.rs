//! The exchanges that `google-cloud-auth` does not make, or not at an endpoint of our choosing.

use super::{Impersonation, Secret};
use crate::http::{Http, Reply, server_of};
use crate::{
    Config, Error, Method, Result,
    endpoints::safe_url,
    error::{root_cause, unusable},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use gkeform_model::json::JsonPath;
use google_cloud_auth::credentials::external_account::ProgrammaticBuilder;
use google_cloud_auth::credentials::subject_token::{self, SubjectToken, SubjectTokenProvider};
use google_cloud_auth::{credentials::Credentials, errors::CredentialsError, signer::Signer};
use jiff::Timestamp;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use url::Url;

const LIFETIME_SECONDS: i64 = 3600;

/// A token, and when to replace it.
pub struct Expiring {
    pub token: Secret,
    /// This is by the wall clock, because the monotonic one stops while a laptop sleeps.
    renew_at: SystemTime,
}

impl Expiring {
    /// Renews at three quarters of the life, so that a token handed to another program lasts.
    pub fn new(token: Secret, life: Duration) -> Self {
        let life = life.min(Duration::from_secs(12 * 3600));
        Self { token, renew_at: SystemTime::now() + life * 3 / 4 }
    }

    pub fn if_fresh(&self) -> Option<Secret> {
        (SystemTime::now() < self.renew_at).then(|| self.token.clone())
    }
}

/// A service account's key. The library would use a signed JWT as the token itself, which a
/// cluster's endpoint does not accept, so we exchange it for an access token (RFC 7523).
pub struct ServiceAccount {
    signer: Signer,
    email: String,
    key_id: String,
    scope: String,
    token_url: Url,
}

impl ServiceAccount {
    pub fn new(key: &Value, signer: Signer, scopes: &[String]) -> Result<Self> {
        let token_url =
            key.at("token_uri").as_str().unwrap_or("https://oauth2.googleapis.com/token");
        Ok(Self {
            signer,
            email: key.str_at("client_email").into(),
            key_id: key.str_at("private_key_id").into(),
            scope: scopes.join(" "),
            token_url: safe_url(token_url)?,
        })
    }

    pub async fn token(&self, http: &Http) -> Result<Expiring> {
        const HINT: &str = "Check that the key and its account still exist, and that this \
                            machine's clock is right.";
        // Google refuses an assertion from the future, so allow for a clock that runs ahead.
        let issued = Timestamp::now().as_second() - 10;
        let header = json!({"alg": "RS256", "typ": "JWT", "kid": self.key_id});
        let claims = json!({"iss": self.email, "scope": self.scope, "aud": self.token_url.as_str(),
            "iat": issued, "exp": issued + LIFETIME_SECONDS});
        let unsigned =
            [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature = self.signer.sign(&unsigned).await.map_err(|_| {
            let hint = "Use the key's file as Google issued it, with its line breaks.";
            unusable("the credentials' `private_key` is not an RSA key in PEM form", hint)
        })?;
        let assertion = Secret::from(format!("{unsigned}.{}", URL_SAFE_NO_PAD.encode(signature)));
        let form = [
            ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"),
            ("assertion", assertion.expose()),
        ];
        let reply =
            http.exchange(Method::POST, &self.token_url, |request| request.form(&form)).await;
        let action = format!("get a token for {}", self.email);
        let (token, body) = granted(reply, "access_token", &assertion, &action, HINT)?;
        let seconds = body.int_at("expires_in").unwrap_or(LIFETIME_SECONDS);
        Ok(Expiring::new(token, Duration::from_secs(seconds.try_into().unwrap_or(0))))
    }
}

/// The token under `field` and the rest of the reply, or why `action` failed.
fn granted(
    reply: Result<Reply>,
    field: &str,
    sent: &Secret,
    action: &str,
    hint: &'static str,
) -> Result<(Secret, Value)> {
    let reached =
        !matches!(reply, Err(Error::Unreachable { sent: false, is_network_fault: false, .. }));
    let failed = |cause: &str, hint, transient| Error::Credentials {
        problem: format!("cannot {action}: {}", sent.redact(cause)),
        hint,
        transient,
        reached,
    };
    let Reply { status, body, .. } =
        reply.map_err(|error| failed(&error.to_string(), error.hint().unwrap_or(hint), true))?;
    if status == 200 && !body.str_at(field).is_empty() {
        return Ok((body.str_at(field).into(), body));
    }
    let said = ["error_description", "error.message", "error"].map(|field| body.at(field).as_str());
    let silent = format!("the server answered {status} with no token");
    let cause = said.into_iter().flatten().next().unwrap_or(&silent);
    Err(failed(cause, hint, matches!(status, 408 | 429 | 500..)))
}

#[derive(Debug)]
struct IdentityToken(Secret);

impl SubjectTokenProvider for IdentityToken {
    type Error = CredentialsError;

    async fn subject_token(&self) -> Result<SubjectToken, CredentialsError> {
        Ok(subject_token::Builder::new(self.0.expose()).build())
    }
}

/// Exchanges the token `source` for one of the account that `who` names.
pub async fn impersonate(
    http: &Http,
    config: &Config,
    source: &Secret,
    who: &Impersonation,
) -> Result<Expiring> {
    const HINT: &str = "The caller needs roles/iam.serviceAccountTokenCreator on that account, \
                            or on the first delegate, and each delegate on the next.";
    let email = gkeform_model::last_segment;
    let call = format!("{}:generateAccessToken", email(&who.account));
    let url = config.endpoints.iam_credentials.url(["projects", "-", "serviceAccounts", &call])?;
    let delegates =
        who.delegates.iter().map(|d| format!("projects/-/serviceAccounts/{}", email(d)));
    let body = json!({"delegates": delegates.collect::<Vec<_>>(), "scope": config.auth.scopes,
            "lifetime": format!("{LIFETIME_SECONDS}s")});
    let authorized =
        |request: reqwest::RequestBuilder| request.bearer_auth(source.expose()).json(&body);
    let reply = http.exchange(Method::POST, &url, authorized).await;
    let action = format!("act as {}", who.account);
    let (token, body) = granted(reply, "accessToken", source, &action, HINT)?;
    let expiry: Timestamp = body.str_at("expireTime").parse().map_err(|_| Error::BadReply {
        server: server_of(&url),
        status: 200,
        problem: "a token that has no expiry time",
    })?;
    Ok(Expiring::new(token, Timestamp::now().duration_until(expiry).try_into().unwrap_or_default()))
}

/// Credentials that exchange an outside token for one of Google's.
pub fn federate(config: &Config, audience: &str, token: &Secret) -> Result<Credentials> {
    ProgrammaticBuilder::new(Arc::new(IdentityToken(token.clone())))
        .with_audience(audience)
        .with_subject_token_type("urn:ietf:params:oauth:token-type:jwt")
        .with_token_url(config.endpoints.sts.url(["token"])?)
        .build()
        .map_err(|error| unusable(root_cause(&error), "Check the `external_credentials` block."))
}
