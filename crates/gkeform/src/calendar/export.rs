//! The calendar for other programs.

use super::{
    outlook::{Outlook, View},
    sources::printable,
};
use gkeform_rules::maintenance::Period;
use icalendar::{Calendar, Component, Event};
use jiff::Timestamp;
use serde_json::{Value, json};

/// An exclusion that lasts until the end of support has no end yet.
fn times(period: &Period) -> Value {
    json!({"start": period.start, "end": Some(period.end).filter(|end| *end != Timestamp::MAX)})
}

pub fn json(outlooks: &[Outlook], view: &View) -> Value {
    let cluster = |outlook: &Outlook| {
        let windows = outlook.calendar.windows(view.period.start, view.period.end);
        let exclusions = outlook.exclusions(view).map(|exclusion| {
            let mut entry = times(&exclusion.period);
            entry["name"] = exclusion.name.as_str().into();
            entry["scope"] = exclusion.scope.as_str().into();
            entry
        });
        let shortfall = outlook.shortfall.map(|shortfall| {
            let mut entry = times(&shortfall.period);
            entry["hours"] = (shortfall.available.as_secs_f64() / 3600.0).into();
            entry
        });
        json!({
            "name": outlook.cluster.name,
            "location": outlook.cluster.location,
            "address": outlook.cluster.address,
            "windows": outlook.calendar.has_window().then(|| windows.iter().map(times).collect::<Value>()),
            "open": outlook.open(view).iter().map(times).collect::<Value>(),
            "exclusions": exclusions.collect::<Value>(),
            "shortfall": shortfall,
        })
    };
    json!({"version": 1, "period": times(&view.period), "clusters": outlooks.iter().map(cluster).collect::<Value>()})
}

pub fn icalendar(outlooks: &[Outlook], view: &View) -> String {
    let basic = |instant: Timestamp| instant.strftime("%Y%m%dT%H%M%SZ").to_string();
    let mut calendar = Calendar::new();
    for outlook in outlooks {
        let open =
            outlook.open(view).into_iter().map(|stretch| (stretch, "GKE maintenance".to_owned()));
        let exclusions = outlook.exclusions(view).map(|exclusion| {
            let end = if exclusion.period.end == Timestamp::MAX {
                view.period.end
            } else {
                exclusion.period.end
            };
            (
                Period { end, ..exclusion.period },
                format!("GKE exclusion {} ({})", exclusion.name, exclusion.scope),
            )
        });
        for (period, title) in
            open.chain(exclusions).filter(|(period, _)| period.start < period.end)
        {
            let summary = printable(&format!("{title}: {}", outlook.cluster));
            // The same event keeps its id, so that a second import updates it.
            let id = format!("{}-{summary}@gkeform", basic(period.start)).replace(' ', "-");
            let mut event = Event::new();
            event.uid(&id).summary(&summary).add_property("TRANSP", "TRANSPARENT");
            event
                .add_property("DTSTART", basic(period.start))
                .add_property("DTEND", basic(period.end));
            calendar.push(event);
        }
    }
    calendar.to_string()
}
