//! The provider block's arguments.

use gkeform_value::{Attribute, Block, NestedBlock, Nesting, Schema, Type};
use std::sync::LazyLock;

/// Each service for which an official provider, 7.33 to 8.0, has a `…_custom_endpoint` argument.
/// An existing provider block may set any of them.
const SERVICES: &str = include_str!("services.txt");

const NO_EFFECT: &str = "Has no effect. It is accepted so that a block written for the official \
                         provider works.";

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
        .attribute("project", text("The default project, for resources that set none."))
        .attribute("region", text("The default location, for resources that set none."))
        .attribute(
            "zone",
            text("The default location, for resources that set none, if `region` is not set."),
        )
        .attribute(
            "credentials",
            text("Google credentials in JSON, or the path of a file that holds them.").sensitive(),
        )
        .attribute(
            "access_token",
            text("An OAuth access token, or the path of a file that holds one.").sensitive(),
        )
        .block("external_credentials", NestedBlock::new(Nesting::List, external_credentials))
        .attribute("impersonate_service_account", text("A service account to act as."))
        .attribute(
            "impersonate_service_account_delegates",
            texts(
                "The chain of service accounts through which `impersonate_service_account` is \
                 reached.",
            ),
        )
        .attribute("scopes", texts("The OAuth scopes to ask for."))
        .attribute("universe_domain", text("The domain of a cloud other than googleapis.com."))
        .attribute(
            "user_project_override",
            flag(
                "Count requests against the quota of `billing_project`, and not of the \
                 credentials' project.",
            ),
        )
        .attribute(
            "billing_project",
            text(
                "The project whose quota `user_project_override` uses. Defaults to the resource's \
                 own project.",
            ),
        )
        .attribute("request_reason", text("A justification for audit logs."))
        .attribute("request_timeout", text("The longest that one request may take. Default: 120s."))
        .attribute("default_labels", labels.describe("Labels for every cluster."))
        .attribute(
            "add_terraform_attribution_label",
            flag("Whether clusters get the label `goog-terraform-provisioned`."),
        )
        .attribute(
            "terraform_attribution_label_addition_strategy",
            text(
                "CREATION_ONLY (the default) adds `goog-terraform-provisioned` to new clusters \
                 only. PROACTIVE adds it to existing ones too.",
            ),
        )
        .attribute(
            "deletion_policy",
            text(
                "The default `deletion_policy`, for resources that set none: DELETE, PREVENT or \
                 ABANDON.",
            ),
        )
        .attribute(
            "api_version",
            text("The version of the GKE API to call: v1beta1 (the default) or v1."),
        )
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
