//! What the emulator is, and the steps to a first cluster.

use super::operations;
use crate::state::World;
use maud::{Markup, html};

/// `address` holds nothing that a shell would run.
pub fn render(world: &World, address: &str) -> Markup {
    // Some shells read the brackets of an IPv6 address as a pattern of file names.
    let address = if address.contains('[') { format!("'{address}'") } else { address.into() };
    html! {
        section #start {
            h1 { @if world.clusters.is_empty() { "There are no clusters yet" } @else { "Get started" } }
            p {
                "This is an emulator of Google Kubernetes Engine. It answers Terraform, OpenTofu and "
                "gcloud as GKE would, but it starts no machines and needs no Google Cloud account."
            }
            h2 { "Create a cluster" }
            ol {
                li {
                    p { "In a new, empty folder, save this as " code { "main.tf" } "." }
                    pre.file { (include_str!("first_cluster.tf")) }
                }
                li {
                    p {
                        "Download the Google provider. If you use OpenTofu, type " code { "tofu" }
                        " in place of " code { "terraform" } ", here and below."
                    }
                    pre.command { "terraform init" }
                }
                li {
                    p {
                        "Point this terminal at the emulator. From then on, requests that the "
                        "emulator does not serve are refused, so downloads no longer work there."
                    }
                    pre.command { "eval \"$(gkeform emulator env --at " (address) ")\"" }
                }
                li {
                    p {
                        "Apply, and answer " code { "yes" } ". The cluster appears under "
                        a href="/" { "Clusters" } ", with no need to reload the page."
                    }
                    pre.command { "terraform apply" }
                }
            }
            h2 { "Try a configuration of your own" }
            p {
                "The steps above are for an empty folder. In a folder that manages real "
                "infrastructure, run this command instead, in another terminal. It starts an emulator of its own and "
                "leaves your real state alone."
            }
            pre { "gkeform sandbox apply" }
        }
        @if world.clusters.is_empty() { (operations::latest(world)) }
    }
}
