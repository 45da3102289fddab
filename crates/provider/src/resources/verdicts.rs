//! How firm a rule's verdict is. What the rules say of a pool rests on its cluster, which a plan
//! may know well, know only as GKE holds it now, or not know at all.

use super::facts::{self, Live};
use crate::{
    context::{Context, Result},
    run::{PlannedCluster, is_destroying},
};
use gkeform_gke::{Facts, Finding, analyze, common::site_of, wording::append};
use gkeform_model::{Target, api, json::unknown};
use gkeform_value::{Diagnostic, Severity, Value};
use serde_json::Value as Json;

/// The fields of a cluster that no update changes, and that a pool's rules read.
const LASTING: [&str; 2] = ["location", "autopilot"];

/// The findings of the rules that are not switched off, and all other findings.
pub fn diagnostics(cx: &Context, findings: &[Finding]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for Finding { rule, diagnostic } in findings {
        match rule {
            None => diagnostics.push(diagnostic.clone()),
            // A destroy sends nothing that a rule is about.
            Some(id) if cx.is_rule_enabled(id) && !is_destroying() => {
                let list = if cx.shares_state {
                    "`disabled_rules` in gkeform.yaml"
                } else {
                    "the provider's `disabled_rules`"
                };
                let opt_out = format!("If this rule is wrong for you, add {id:?} to {list}.");
                diagnostics.push(append(diagnostic.clone(), &opt_out));
            }
            Some(_) => {}
        }
    }
    diagnostics
}

fn is_rule_error(finding: &Finding) -> bool {
    finding.rule.is_some() && finding.diagnostic.is_error()
}

/// Turns errors into warnings where they rest on a cluster that this process has not planned.
/// Another provider block may change that cluster earlier in the same apply. Tells whether there
/// were any errors.
pub fn soften(findings: &mut [Finding], prior: &Value, planned: &Value, facts: &Facts) -> bool {
    let Some(live) = facts.cluster.filter(|_| findings.iter().any(is_rule_error)) else {
        return false;
    };
    let field = |name: &str| if LASTING.contains(&name) { live[name].clone() } else { unknown() };
    let lasting: Json = api::CLUSTER.fields.iter().map(|it| (it.name, field(it.name))).collect();
    let firm = analyze(prior, planned, &Facts { cluster: Some(&lasting), ..*facts }).findings;
    for finding in findings.iter_mut().filter(|it| is_rule_error(it) && !it.is_among(&firm)) {
        let warning = Diagnostic {
            severity: Severity::Warning,
            summary: finding.diagnostic.summary.replacen("Invalid", "Doubtful", 1),
            ..finding.diagnostic.clone()
        };
        finding.diagnostic = append(
            warning,
            "This is only a warning, because the pool was checked against the cluster as it is in \
             GKE now, and the same apply may change the cluster first. Unless the cluster has \
             changed by then, the apply stops before it creates or updates this pool.",
        );
    }
    true
}

/// Adds what the rules say of a pool whose `cluster` is not known yet, as the `id` of a new cluster
/// is not. The engine has planned that cluster already, so it is `cluster` if there is no other.
pub fn presume(
    findings: &mut Vec<Finding>,
    cluster: &PlannedCluster,
    planned: &Value,
    facts: &Facts,
) {
    let (own, theirs) = (site_of(planned), &cluster.site);
    let differs = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
    if differs(&own.project, &theirs.project) || differs(&own.location, &theirs.location) {
        return;
    }
    let mut planned = planned.clone();
    if let Some(location) = &theirs.location {
        planned.set("location", Value::from(location.as_str()));
    }
    let beside = analyze(&Value::Null, &planned, &Facts { cluster: Some(&cluster.api), ..*facts });
    let mut added = beside.findings;
    added.retain(|it| it.rule.is_some() && !it.is_among(findings));
    let note = "The pool's `cluster` is not known yet, so gkeform assumed that it is the cluster \
                that this plan creates. If it is another, write that cluster's name and \
                `location` in the pool.";
    findings.extend(
        added.into_iter().map(|it| Finding { diagnostic: append(it.diagnostic, note), ..it }),
    );
}

/// Settles what [`soften`] left open, just before a pool's first request. The engine has planned the
/// pool again in this process, so that has noted whether there is anything to settle.
pub async fn check_pool(
    cx: &Context,
    target: &Target,
    prior: &Value,
    planned: &Value,
    facts: &Facts<'_>,
) -> Result<()> {
    if !cx.run.has_open_verdict(target.cluster()) {
        return Ok(());
    }
    let Some(cluster) = facts::fresh_cluster(cx, target.cluster()).await else { return Ok(()) };
    let live = if prior.is_null() { Live::default() } else { Live::of(cx, target).await };
    let service = facts::service(cx, &site_of(planned), false).await;
    let facts = Facts {
        live: live.api.as_deref(),
        groups: live.groups.as_ref(),
        cluster: Some(&cluster),
        service: Some(&service),
        ..*facts
    };
    let mut findings = analyze(prior, planned, &facts).findings;
    findings.retain(is_rule_error);
    diagnostics(cx, &findings).into_iter().next().map_or(Ok(()), Err)
}
