//! The provider block's arguments.

use gkeform_value::{Attribute, Block, NestedBlock, Nesting, Schema, Type};
use std::sync::LazyLock;

/// Each service for which an official provider, 7.33 to 8.0, has a `…_custom_endpoint` argument.
/// An existing provider block may set any of them.
const SERVICES: &str = include_str!("services.txt");

const NO_EFFECT: &str = "Accepted for the official provider's sake. It has no effect.";

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let text = |description| Attribute::optional(Type::String).describe(description);
    let flag = |description| Attribute::optional(Type::Bool).describe(description);
    let texts = |description| Attribute::optional(Type::list(Type::String)).describe(description);
    let external_credentials = Block::default()
        .attribute("audience", Attribute::required(Type::String))
        .attribute("service_account_email", Attribute::required(Type::String))
        .attribute("identity_token", Attribute::required(Type::String).sensitive());
    let batching = Block::default()
        .attribute("enable_batching", flag(NO_EFFECT))
        .attribute("send_after", text(NO_EFFECT));
    let labels = Attribute::optional(Type::map(Type::String));
    let mut block = Block::default()
        .attribute("project", text("The project of resources that name none."))
        .attribute("region", text("The location of resources that name none."))
        .attribute("zone", text("The location of resources that name none, if `region` is unset."))
        .attribute("credentials", text("Google credentials in JSON, or their path.").sensitive())
        .attribute("access_token", text("An OAuth access token, or its path.").sensitive())
        .block("external_credentials", NestedBlock::new(Nesting::List, external_credentials))
        .attribute("impersonate_service_account", text("A service account to act as."))
        .attribute("impersonate_service_account_delegates", texts("The accounts that lead to it."))
        .attribute("scopes", texts("The OAuth scopes to ask for."))
        .attribute("universe_domain", text("The domain of a cloud other than googleapis.com."))
        .attribute("user_project_override", flag("Count requests against another project's quota."))
        .attribute("billing_project", text("That project. Default: the resource's own."))
        .attribute("request_reason", text("A justification for audit logs."))
        .attribute("request_timeout", text("The longest that one request may take. Default: 120s."))
        .attribute("default_labels", labels.describe("Labels for every cluster."))
        .attribute("add_terraform_attribution_label", flag("Add `goog-terraform-provisioned`."))
        .attribute(
            "terraform_attribution_label_addition_strategy",
            text("CREATION_ONLY or PROACTIVE."),
        )
        .attribute(
            "deletion_policy",
            text("DELETE, PREVENT or ABANDON, for resources that name none."),
        )
        .attribute("api_version", text("The GKE API to speak: v1beta1 (the default) or v1."))
        .attribute("disabled_rules", texts("The ids of plan-time rules to skip."))
        .attribute("poll_interval", text(NO_EFFECT))
        .attribute("prefer_global_endpoints", flag(NO_EFFECT))
        .attribute("prefer_regional_endpoints", flag(NO_EFFECT))
        .block("batching", NestedBlock::new(Nesting::List, batching));
    for service in SERVICES.lines() {
        let name = format!("{service}_custom_endpoint");
        block = block.attribute(&name, Attribute::optional(Type::String));
    }
    block.into()
});
