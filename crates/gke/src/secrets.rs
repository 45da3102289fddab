//! Keeps what may be a secret out of messages.
//!
//! The engine does not tell a provider which values came from a sensitive variable. So a message
//! quotes only values of a kind that is no secret, such as names, versions and machine types, and
//! hides all free text: the values of labels, taints and metadata, accounts, keys and the like.

use crate::{
    common::Kind,
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Argument, Omitted, Table, extra};
use gkeform_value::{Diagnostic, Value};
use std::collections::{BTreeMap, HashSet};

const HIDDEN: &str = "(value hidden)";

/// Texts that our own messages use, and that therefore give nothing away.
const PUBLIC: [&str; 2] = ["0.0.0.0/0", "default"];

/// Hides the free text of these configurations and states wherever a message repeats it.
pub fn hide_free_text(kind: Kind, resources: &[&Value], diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() {
        return;
    }
    let mut texts = Texts::default();
    texts.quotable.extend(PUBLIC.map(String::from));
    for resource in resources {
        texts.quotable.extend(
            ["project", "location", "cluster"]
                .iter()
                .filter_map(|name| resource.get(name).as_str().map(String::from)),
        );
        if kind == Kind::Cluster {
            texts.add_resource(&CLUSTER, resource);
            for pool in resource.get("node_pool").items() {
                texts.add_resource(&POOL, pool);
            }
        }
        // A cluster's `node_config` has the arguments of a pool's.
        texts.add_resource(&POOL, resource);
    }
    let mut secrets: Vec<_> =
        texts.free.iter().filter(|(it, _)| !texts.quotable.contains(*it)).collect();
    // Hiding a short text first could leave the rest of a longer one that holds it.
    secrets.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
    for diagnostic in diagnostics {
        for (secret, stand_in) in &secrets {
            hide(&mut diagnostic.summary, secret, stand_in);
            hide(&mut diagnostic.detail, secret, stand_in);
        }
    }
}

#[derive(Default)]
struct Texts {
    /// Each free text, with the words that stand in for it.
    free: BTreeMap<String, String>,
    quotable: HashSet<String>,
}

impl Texts {
    fn add_resource(&mut self, table: &Table, resource: &Value) {
        self.add_object(&table.arguments, resource, false);
        self.add(&Value::from(&extra::of(table, resource)), None, false);
    }

    fn add_object(&mut self, arguments: &[Argument], object: &Value, in_quotable_block: bool) {
        for argument in arguments {
            let value = object.get(&argument.name);
            // A text with known spellings is a name, a link, a version or a time.
            let is_quotable = in_quotable_block || argument.quotable || argument.spelling.is_some();
            if argument.omitted == Omitted::Output && !argument.sensitive {
                continue;
            }
            if argument.children.is_empty() {
                self.add(value, object.get("key").as_str(), is_quotable);
            }
            for block in value.items().iter().filter(|_| !argument.children.is_empty()) {
                self.add_object(&argument.children, block, is_quotable);
            }
        }
    }

    /// `key` is that of the label or the taint whose value this is, by which a user can find it.
    fn add(&mut self, value: &Value, key: Option<&str>, is_quotable: bool) {
        for item in value.items() {
            self.add(item, key, is_quotable);
        }
        for (key, entry) in value.entries() {
            self.add(entry, Some(key), is_quotable);
        }
        let Some(text) = value.as_nonempty_str() else { return };
        if is_quotable {
            self.quotable.insert(text.into());
            return;
        }
        let stand_in = match key.filter(|key| *key != text) {
            Some(key) => format!("(the value of {key:?})"),
            None => HIDDEN.into(),
        };
        self.free.entry(text.into()).or_insert(stand_in);
    }
}

fn hide(message: &mut String, secret: &str, stand_in: &str) {
    // Most texts are in no message. Escapes never touch the letters and digits that one starts with.
    let start = secret.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    if !message.contains(start) {
        return;
    }
    let as_json = serde_json::Value::from(secret).to_string();
    for quoted in [format!("{secret:?}"), as_json, format!("\"{secret}\""), format!("'{secret}'")] {
        *message = message.replace(&quoted, stand_in);
    }
    // Without its quotes, a short plain word is far more likely one of the message's own.
    let is_plain_word = secret.len() < 12 && secret.bytes().all(|byte| byte.is_ascii_alphabetic());
    if secret.len() >= 6 && !is_plain_word {
        *message = message.replace(secret, stand_in);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn free_text_is_hidden_and_names_are_not() {
        let labels = json!({"join": "hun\"ter/2", "role": "pool", "team": "web"});
        let node_config = json!([{"machine_type": "e2-medium", "labels": labels}]);
        let config = Value::from(&json!({"name": "web", "node_config": node_config}));
        let detail = r#"The pool "web" on "e2-medium" has "hun\"ter/2", 'pool' and hun"ter/2."#;
        let mut said = [Diagnostic::error("Invalid").detail(detail)];
        hide_free_text(Kind::Pool, &[&config], &mut said);
        let expected = r#"The pool "web" on "e2-medium" has (the value of "join"), (the value of "role") and (the value of "join")."#;
        assert_eq!(said[0].detail, expected);
    }
}
