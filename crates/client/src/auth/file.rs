//! Reading credentials. A value that may be a path may also be a secret, so errors never quote it.

use super::{Secret, exchange::ServiceAccount, issuer::Issuer};
use crate::{
    Endpoints, Result,
    endpoints::safe_url,
    error::{root_cause, unusable},
};
use aws_lc_rs::{encoding::AsDer, rsa::KeyPair};
use gkeform_model::json::JsonPath;
use google_cloud_auth::credentials::{
    external_account, external_account_authorized_user, impersonated, service_account, user_account,
};
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs::File, io};

/// Keys are about 2 KB.
const MAX_FILE: u64 = 1 << 20;

const KEY_HINT: &str = "Give a service account key or other Google credentials in JSON, or the \
                        path of such a file.";

fn read(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    File::open(path)?.take(MAX_FILE).read_to_string(&mut text)?;
    Ok(text)
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim()
}

fn expand_home(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

pub fn access_token(given: &Secret) -> Result<Secret> {
    const HINT: &str =
        "Give the output of `gcloud auth print-access-token`, or a file that holds it.";
    let given = trimmed(given.expose());
    let path = expand_home(given);
    let text = if path.is_file() {
        read(&path).map_err(|e| unusable(format!("cannot read the token's file: {e}"), HINT))?
    } else {
        given.to_owned()
    };
    match trimmed(&text) {
        token if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(token.into())
        }
        _ => Err(unusable(
            "the access token is empty, or holds spaces or other stray characters",
            HINT,
        )),
    }
}

pub fn key(given: &Secret) -> Result<Value> {
    match trimmed(given.expose()) {
        json if json.starts_with('{') => parse(json),
        path => parse(&read(&expand_home(path)).map_err(|error| {
            unusable(
                format!("the credentials are neither JSON nor a readable file: {error}"),
                KEY_HINT,
            )
        })?),
    }
}

/// The application default credentials. With `None` there is no file, and the metadata server is next.
pub fn application_default() -> Result<Option<Value>> {
    if let Some(path) =
        env::var_os("GOOGLE_APPLICATION_CREDENTIALS").filter(|path| !path.is_empty())
    {
        let text = read(path.as_ref()).map_err(|error| {
            let problem =
                format!("cannot read the file that GOOGLE_APPLICATION_CREDENTIALS names: {error}");
            unusable(
                problem,
                "Set it to a file's path. For the JSON itself, use GOOGLE_CREDENTIALS.",
            )
        })?;
        return parse(&text).map(Some);
    }
    let settings = if cfg!(windows) {
        env::var_os("APPDATA").map(PathBuf::from)
    } else {
        env::home_dir().map(|home| home.join(".config"))
    };
    let path = settings.map(|folder| folder.join("gcloud/application_default_credentials.json"));
    let Some(path) = path.filter(|path| path.exists()) else { return Ok(None) };
    let text = read(&path).map_err(|error| {
        let problem = format!("cannot read {}: {error}", path.display());
        unusable(problem, "Run `gcloud auth application-default login`.")
    })?;
    parse(&text).map(Some)
}

fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(trimmed(text))
        .map_err(|error| unusable(format!("the credentials are not valid JSON: {error}"), KEY_HINT))
}

/// Credentials, and those nested in them as the source of an impersonation.
fn layers(key: &Value) -> impl Iterator<Item = &Value> {
    std::iter::successors(Some(key), |key| key.get("source_credentials"))
}

/// Every text in the credentials but those that only say whose they are and where they are used.
fn collect_secrets(key: &Value, secrets: &mut Vec<Secret>) {
    const PUBLIC: [&str; 7] =
        ["audience", "client_email", "file", "project_id", "token_url", "type", "universe_domain"];
    match key {
        Value::String(text) => secrets.push(text.as_str().into()),
        Value::Array(items) => items.iter().for_each(|item| collect_secrets(item, secrets)),
        Value::Object(fields) => {
            for (_, field) in fields.iter().filter(|(name, _)| !PUBLIC.contains(&name.as_str())) {
                collect_secrets(field, secrets);
            }
        }
        _ => {}
    }
}

/// Google's own clients take an RSA key as PKCS#1 too, but the library reads only PKCS#8.
fn convert_pkcs1(key: &mut Value) {
    let as_pkcs8 = |text: &str| {
        let pair = KeyPair::from_der(pem::parse(text).ok()?.contents()).ok()?;
        Some(pem::encode(&pem::Pem::new("PRIVATE KEY", pair.as_der().ok()?.as_ref())))
    };
    if let Some(converted) = as_pkcs8(key.str_at("private_key")) {
        key.set_at("private_key", converted);
    }
    if let Some(source) = key.get_mut("source_credentials") {
        convert_pkcs1(source);
    }
}

pub fn issuer(mut key: Value, scopes: Vec<String>, universe: &str) -> Result<Issuer> {
    convert_pkcs1(&mut key);
    let values = |fields: &'static [&str]| {
        layers(&key)
            .flat_map(move |layer| fields.iter().filter_map(|field| layer.at(field).as_str()))
    };
    for address in values(&["token_uri", "token_url", "service_account_impersonation_url"]) {
        safe_url(address).map_err(|error| {
            unusable(format!("an address in the credentials cannot be used: {error}"), KEY_HINT)
        })?;
    }
    let mut secrets = Vec::new();
    collect_secrets(&key, &mut secrets);
    let theirs = values(&["universe_domain"]).find(|domain| !domain.is_empty());
    if let Some(theirs) = theirs.filter(|theirs| *theirs != universe) {
        let problem =
            format!("the credentials are for {theirs}, but requests would go to {universe}");
        return Err(unusable(
            problem,
            "Set `universe_domain` to the domain that the credentials are for.",
        ));
    }

    macro_rules! build {
        ($kind:ident) => {
            $kind::Builder::new(key).with_scopes(scopes).build()
        };
    }
    let malformed = |error| {
        let cause = Secret::redact_all(&secrets, root_cause(&error));
        unusable(format!("the credentials cannot be used: {cause}"), KEY_HINT)
    };
    let kind = key.str_at("type").to_owned();
    let log_kind = || tracing::info!("Credentials: a key of type {kind}");
    let built = match kind.as_str() {
        "service_account" if universe == Endpoints::GOOGLE => {
            let signer =
                service_account::Builder::new(key.clone()).build_signer().map_err(malformed)?;
            log_kind();
            return ServiceAccount::new(&key, signer, &scopes).map(Issuer::ServiceAccount);
        }
        // Other universes have no token server, and take a JWT that the key has signed.
        "service_account" => service_account::Builder::new(key)
            .with_access_specifier(service_account::AccessSpecifier::from_scopes(scopes))
            .build(),
        // A refresh token's scopes were fixed at login, and asking for others is refused.
        "authorized_user" => user_account::Builder::new(key).build(),
        "external_account_authorized_user" => {
            external_account_authorized_user::Builder::new(key).build()
        }
        "external_account" => build!(external_account),
        "impersonated_service_account" => build!(impersonated),
        _ => return Err(unusable("the credentials have no `type` that Google defines", KEY_HINT)),
    };
    log_kind();
    Ok(Issuer::Library { credentials: built.map_err(malformed)?, secrets })
}
