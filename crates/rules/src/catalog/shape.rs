//! Limits that follow from a field's type in the API model.

use super::node_sources::OFFICIAL_POOL;
use crate::{
    reader::Reader,
    rule::declare_rules,
    sources::{api, report},
};
use gkeform_model::{
    Enum, Kind, Message, Shape,
    api::{CLUSTER, NODE_POOL},
    time::parse_wire_duration,
};
use jiff::Timestamp;

declare_rules! {
    /// An enum's value is one that this version of gkeform knows. GKE may have added others.
    enum_unknown: Resource, Doubtful, [api("Each enum's list of values")];
    /// An enum's value is spelt as the API spells it: `NO_SCHEDULE`, not `NoSchedule`.
    enum_spelling: Resource, Refused, [report!("rancher/dashboard/issues/11293", "2024-06-24")];
    /// No count, size or limit is negative.
    negative_number: Resource, Refused, [api("NodePoolAutoscaling.minNodeCount"), OFFICIAL_POOL];
    /// A duration field holds seconds with an `s`, and a time field an RFC 3339 instant.
    time_format: Resource, Refused, [api("The formats google-duration and google-datetime")];
}

/// Visits each single value that a user can write, with its type.
fn for_each_value(resource: Reader, visit: fn(Reader, Kind)) {
    walk(resource, if resource.is_cluster() { &CLUSTER } else { &NODE_POOL }, visit);
}

fn walk(object: Reader, message: &Message, visit: fn(Reader, Kind)) {
    for (name, value) in object.separately(object.entries()) {
        // A cluster's pools are skipped here, because these rules also run on each pool.
        let field = message.field(name).filter(|field| !field.output_only && name != "nodePools");
        let Some(field) = field.filter(|_| value.peek() != value.before().peek()) else { continue };
        let visit_one = |value: Reader| match field.kind {
            Kind::Message(message) => walk(value, message, visit),
            kind => visit(value, kind),
        };
        match field.shape {
            Shape::Single => visit_one(value),
            Shape::List => value.each().for_each(visit_one),
            Shape::Map => value.each_entry().for_each(|(_, value)| visit_one(value)),
        }
    }
}

/// The value that a text stands for in another style, such as Kubernetes' own.
fn respelt(text: &str, known: &Enum) -> Option<&'static str> {
    let letters = |text: &str| text.replace(['_', '-'], "").to_ascii_uppercase();
    let mut names = known.values.iter().map(|value| value.name);
    names.find(|name| !name.eq_ignore_ascii_case(text) && letters(name) == letters(text))
}

fn enum_unknown(resource: Reader) {
    for_each_value(resource, |value, kind| {
        if let Kind::Enum(known) = kind
            && let Some(text) = value.text()
            && known.value(text).is_none()
            && respelt(text, known).is_none()
        {
            let names: Vec<_> = known.values.iter().map(|value| value.name).collect();
            value.report(
                format!("{text:?} is not a value that this version of gkeform knows for {value}. GKE will refuse it unless it is new."),
                format!("The known values are {}.", names.join(", ")),
            );
        }
    });
}

fn enum_spelling(resource: Reader) {
    for_each_value(resource, |value, kind| {
        if let Kind::Enum(known) = kind
            && known.value(value.str()).is_none()
            && let Some(name) = respelt(value.str(), known)
        {
            value.report(
                format!("GKE does not read {:?} in {value}.", value.str()),
                format!("Write {name:?}."),
            );
        }
    });
}

fn negative_number(resource: Reader) {
    for_each_value(resource, |value, kind| {
        if matches!(kind, Kind::Int32 | Kind::Int64) && value.int() < 0 {
            value.report(format!("{value} is {}.", value.int()), "Give 0 or more.");
        }
    });
}

fn time_format(resource: Reader) {
    for_each_value(resource, |value, kind| match (kind, value.text()) {
        (Kind::Duration, Some(text)) if parse_wire_duration(text).is_none() => {
            value.report(
                format!("{text:?} is not a duration as the API writes them."),
                "Give seconds, such as \"3600s\" for an hour.",
            );
        }
        (Kind::Time, Some(text)) if text.parse::<Timestamp>().is_err() => {
            value.report(
                format!("{text:?} is not an RFC 3339 instant."),
                "Give a date, a time and an offset, such as \"2027-01-09T02:00:00Z\".",
            );
        }
        _ => {}
    });
}
