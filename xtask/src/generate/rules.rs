//! `docs/rules.md`, from the catalog.

use gkeform_rules::{Evidence, Outcome, Source, rules, topics};

const INTRODUCTION: &str = r#"# Rules

<!-- Written by `cargo xtask generate`; do not edit. -->

GKE has no dry run, so the provider checks each cluster and node pool against these rules while it plans, and
`gkeform review` checks a finished plan against them. The emulator enforces the rules that GKE enforces, except those
that you name in its `--disabled-rules`.

- One plan reports every problem. Each message points at its argument and gives a fix.
- If a rule needs a value that is not known yet, it is checked during the apply, before the first request to GKE.
- A rule never blocks a value that GKE already has and that you have not changed.
- A pool is checked against its cluster as that will be after the apply. If the pool's `cluster` is not known yet and the
  plan creates just one cluster, the pool is checked against that one. Otherwise it is checked before its first request.
- If the cluster belongs to another provider block or another state, the provider cannot see whether the same apply
  changes it. A problem that depends on that cluster's settings is then only a warning in the plan, and is checked again
  before the pool's first request. For a pool that is being replaced it stays an error, because the old pool may have
  been deleted by then. In that case, apply the cluster's change first.
- No rule blocks a `destroy`.

If a rule refuses something that GKE accepts, switch it off by its id, and please report it:

```hcl
provider "google" {
  disabled_rules = ["machine_size"]
}
```

Some rules belong to a group, which the tables show as "(in `group`)". The group's id switches off all of its rules.

Each rule below is written as what a valid configuration does. Its outcome says what happens to one that breaks it:

| Outcome | Meaning | In a plan | In the emulator |
|---|---|---|---|
| refused | GKE refuses the request | Error | The request is refused |
| fails late | GKE accepts the request, and fails while carrying it out | Error | The request is accepted, and its operation fails |
| mistake | GKE may accept the request, but would not do what the configuration says | Error | The request is accepted |
| warning | The rule is uncertain: it has no source, its sources disagree, or Google keeps adding valid values | Warning | The request is accepted |

Every rule that gives an error has a source. The date is the source's own, or the day it was read if it shows none. The
outcomes are model-labelled: a language model chose them from the sources. No rule was tried on real GKE.

| Source | Meaning |
|---|---|
| recorded | A recording of requests to real GKE, and of its replies |
| API | A field's description in the GKE API's discovery document |
| docs | Google's or Kubernetes' documentation |
| client | A check or the documentation of the official provider or of gcloud |
| report | An error that users have reported in public |
"#;

pub fn render() -> String {
    let mut page = format!("{INTRODUCTION}\nThere are {} rules.\n", rules().count());
    for topic in topics() {
        page += &format!(
            "\n## {}\n\n| Id | Rule | Outcome | Sources |\n|---|---|---|---|\n",
            topic.title
        );
        for rule in topic.rules {
            let outcome = match rule.outcome {
                Outcome::Refused => "refused",
                Outcome::FailsLate => "fails late",
                Outcome::Mistake => "mistake",
                Outcome::Doubtful => "warning",
            };
            let group = rule.group.map(|id| format!(" (in `{id}`)")).unwrap_or_default();
            let sources: Vec<String> = rule.sources.iter().map(cite).collect();
            let (id, summary, sources) = (rule.id, rule.summary, sources.join("<br>"));
            page += &format!("| `{id}`{group} | {summary} | {outcome} | {sources} |\n");
        }
    }
    page
}

fn cite(Source { kind, place, date }: &Source) -> String {
    let kind = match kind {
        Evidence::Recorded => "recorded",
        Evidence::Discovery => "API",
        Evidence::Docs => "docs",
        Evidence::Client => "client",
        Evidence::Report => "report",
    };
    if place.starts_with("https://") {
        format!("[{kind}]({place}), {date}")
    } else {
        format!("{kind}: {place}, {date}")
    }
}
