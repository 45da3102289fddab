use super::{SCHEMA, Settings, validate};
use gkeform_client::{Config, QuotaProject, Source};
use gkeform_gke::cluster::labels::Attribution;
use gkeform_model::ApiVersion;
use gkeform_value::Value;
use serde_json::json;

fn within<T>(block: &Value, variables: &[(&str, &str)], look: impl Fn(&Settings<'_>) -> T) -> T {
    let environment =
        |name: &str| variables.iter().find(|(n, _)| *n == name).map(|(_, v)| (*v).into());
    look(&Settings { block, environment: &environment })
}

fn config(block: serde_json::Value, variables: &[(&str, &str)]) -> Config {
    within(&(&block).into(), variables, |settings| settings.client_config()).unwrap()
}

#[test]
fn the_block_wins_over_variables_and_they_go_in_order() {
    let variables = [
        ("GOOGLE_PROJECT", ""),
        ("GCLOUD_PROJECT", "second"),
        ("GOOGLE_ZONE", "z"),
        ("CLOUDSDK_CORE_PROJECT", "third"),
    ];
    let block = Value::Null.with("zone", "projects/p/zones/us-east1-b");
    let context = within(&block, &variables, |settings| settings.context(Default::default()));
    assert_eq!((&context.project, &context.zone), (&"second".into(), &"us-east1-b".into()));
    assert_eq!(context.region_of(&Value::Null), Ok(Some("us-east1".into())));
    assert_eq!(context.attribution, Attribution::AtCreation);
}

#[test]
fn a_key_in_the_block_wins_over_a_token_in_the_environment() {
    let both = [("GOOGLE_OAUTH_ACCESS_TOKEN", "t"), ("GOOGLE_CREDENTIALS", "k")];
    assert!(matches!(config(json!({"credentials": "mine"}), &both).auth.source, Source::Key(_)));
    assert!(matches!(config(json!({}), &both).auth.source, Source::AccessToken(_)));
    assert!(matches!(config(json!({}), &[]).auth.source, Source::ApplicationDefault));
}

#[test]
fn unknown_credentials_never_fall_back_to_others() {
    let block = Value::Null.with("access_token", Value::Unknown).with("project", Value::Unknown);
    let variables = [("GOOGLE_CREDENTIALS", "k"), ("GOOGLE_PROJECT", "p")];
    let context = within(&block, &variables, |settings| settings.context(Default::default()));
    assert!(context.client().is_err_and(|error| error.detail.contains("`access_token`")));
    assert_eq!(context.project_of(&Value::Null), Ok(None));
}

#[test]
fn the_api_version_comes_from_the_argument_then_the_endpoint() {
    let v1 = [("GOOGLE_CONTAINER_CUSTOM_ENDPOINT", "http://127.0.0.1:1/v1/")];
    assert_eq!(config(json!({}), &[]).api_version, ApiVersion::V1Beta1);
    assert_eq!(config(json!({}), &v1).api_version, ApiVersion::V1);
    assert_eq!(config(json!({"api_version": "v1"}), &[]).endpoints.container.version(), "v1");
    assert_eq!(
        config(json!({"api_version": "v1beta1"}), &v1).endpoints.container.version(),
        "v1beta1"
    );
}

#[test]
fn the_billing_project_counts_only_with_the_override() {
    let named = json!({"billing_project": "b"});
    let on = [("USER_PROJECT_OVERRIDE", "True")];
    assert_eq!(config(named.clone(), &[]).quota_project, QuotaProject::OfCredentials);
    assert_eq!(config(named, &on).quota_project, QuotaProject::Named("b".into()));
    assert_eq!(config(json!({}), &on).quota_project, QuotaProject::OfResource);
}

#[test]
fn all_mistakes_come_in_one_pass() {
    let block = json!({"api_version": "v2", "request_timeout": "5", "credentials": "k",
        "access_token": "t", "disabled_rules": ["no-such-rule"], "dns_custom_endpoint": "anything"});
    assert!(SCHEMA.block.attributes.contains_key("dns_custom_endpoint"));
    let places: Vec<_> = validate(&(&block).into()).iter().map(|d| d.path.to_string()).collect();
    assert_eq!(places, ["api_version", "request_timeout", "access_token", "disabled_rules[0]"]);
}

#[test]
fn no_diagnostic_quotes_a_token_or_a_key() {
    let secret = "ya29.a-secret-token";
    let external = json!([{"audience": "pool", "identity_token": secret}]);
    let block = json!({"credentials": secret, "access_token": secret,
        "external_credentials": external, "container_custom_endpoint": format!("me:{secret}@host")});
    let block = Value::from(&block);
    let mut diagnostics = validate(&block);
    diagnostics.extend(within(&block, &[], |settings| settings.client_config()).err());
    let places: Vec<_> = diagnostics.iter().map(|it| it.path.to_string()).collect();
    assert_eq!(places, ["access_token", "container_custom_endpoint"]);
    assert!(!format!("{diagnostics:?}").contains(secret), "{diagnostics:?}");
}
