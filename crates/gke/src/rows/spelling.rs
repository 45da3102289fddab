//! Texts of GKE's own that people write in more than one way.

use gkeform_mapping::{Site, spelling::Spelling};
use gkeform_model::{Version, last_segment, region_of, time::parse_time_of_day, version};

/// `3:00` is `03:00`.
pub static TIME_OF_DAY: Spelling = Spelling {
    canonical: |text, _| Some(time_of_day(text)),
    accepts: |wanted, held| time_of_day(wanted) == time_of_day(held),
};

fn time_of_day(text: &str) -> String {
    match parse_time_of_day(text) {
        // GKE takes no seconds here, so a time that has some is left for the rules to report.
        Some(time) if time.second() == 0 => time.strftime("%H:%M").to_string(),
        _ => text.into(),
    }
}

/// An RFC 5545 rule. GKE takes no `RRULE:` in front.
pub static RECURRENCE: Spelling = Spelling {
    canonical: |text, _| Some(recurrence(text)),
    accepts: |wanted, held| gkeform_rules::maintenance::same_recurrence(&recurrence(wanted), held),
};

fn recurrence(text: &str) -> String {
    text.trim().to_ascii_uppercase().trim_start_matches("RRULE:").into()
}

/// A network's name, relative link or URL. A bare name is in the resource's project.
pub static NETWORK: Spelling = Spelling {
    canonical: |text, site| match relative_link(text) {
        Some(link) => Some(link.into()),
        None => Some(format!(
            "projects/{}/global/networks/{}",
            site.project.as_ref()?,
            last_segment(text)
        )),
    },
    accepts: names_the_link,
};

/// A subnetwork's name, relative link or URL. A bare name is in the resource's project and region.
pub static SUBNETWORK: Spelling = Spelling {
    canonical: |text, site| match (relative_link(text), text.starts_with("regions/")) {
        (Some(link), _) => Some(link.into()),
        (None, true) => Some(format!("projects/{}/{text}", site.project.as_ref()?)),
        (None, false) => {
            let (project, region) = (site.project.as_ref()?, region_of(site.location.as_ref()?));
            Some(format!("projects/{project}/regions/{region}/subnetworks/{text}"))
        }
    },
    accepts: names_the_link,
};

/// A subnetwork whose bare name GKE looks up in the cluster's network, which may be shared.
pub static SUBNETWORK_OF_CLUSTER: Spelling =
    Spelling { canonical: |text, _| relative_link(text).map(Into::into), accepts: names_the_link };

/// A name that GKE echoes as it was sent, by whichever tool sent it.
pub static NAME_OR_LINK: Spelling =
    Spelling { canonical: |text, _| Some(text.into()), accepts: names_the_link };

fn relative_link(text: &str) -> Option<&str> {
    text.find("projects/").map(|start| &text[start..])
}

fn names_the_link(wanted: &str, held: &str) -> bool {
    match (relative_link(wanted), relative_link(held)) {
        (Some(wanted), Some(held)) => wanted == held,
        _ => last_segment(wanted) == last_segment(held),
    }
}

/// A range, or only its size (`/20`), for which GKE picks one.
pub static RANGE_OR_SIZE: Spelling = Spelling {
    canonical: |text, _| (!text.starts_with('/')).then(|| text.into()),
    accepts: |wanted, held| wanted.starts_with('/') && held.ends_with(wanted),
};

/// A version, or an alias that GKE resolves.
pub static VERSION: Spelling = Spelling {
    canonical: |text, _| text.parse::<Version>().is_ok().then(|| text.into()),
    accepts: version::matches,
};

/// Newer clusters report `ENCRYPTED` under a longer name, and the other way round.
pub static ENCRYPTION_STATE: Spelling = Spelling {
    canonical: |text, _| (!is_encrypted(text)).then(|| text.to_ascii_uppercase()),
    accepts: |wanted, held| is_encrypted(wanted) && is_encrypted(held),
};

fn is_encrypted(state: &str) -> bool {
    ["ENCRYPTED", "ALL_OBJECTS_ENCRYPTION_ENABLED"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(state))
}

/// An OAuth scope's URL, or gcloud's alias for it.
pub static SCOPE: Spelling = Spelling { canonical: scope_url, accepts: |_, _| false };

fn scope_url(text: &str, _: &Site) -> Option<String> {
    let name = match text {
        _ if text.contains('/') => return Some(text.into()),
        "cloud-source-repos" => "source.full_control",
        "cloud-source-repos-ro" => "source.read_only",
        "compute-ro" => "compute.readonly",
        "compute-rw" => "compute",
        "logging-write" => "logging.write",
        "monitoring-read" => "monitoring.read",
        "monitoring-write" => "monitoring.write",
        "service-control" => "servicecontrol",
        "service-management" => "service.management.readonly",
        "sql" => "sqlservice",
        "sql-admin" => "sqlservice.admin",
        "storage-full" => "devstorage.full_control",
        "storage-ro" => "devstorage.read_only",
        "storage-rw" => "devstorage.read_write",
        "trace" => "trace.append",
        "useraccounts-ro" => "cloud.useraccounts.readonly",
        "useraccounts-rw" => "cloud.useraccounts",
        "userinfo-email" => "userinfo.email",
        "bigquery" | "cloud-platform" | "datastore" | "monitoring" | "pubsub" | "taskqueue" => text,
        _ => return Some(text.into()),
    };
    Some(format!("https://www.googleapis.com/auth/{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(spelling: &Spelling, text: &str) -> Option<String> {
        (spelling.canonical)(
            text,
            &Site { project: Some("p".into()), location: Some("us-east1-b".into()) },
        )
    }

    #[test]
    fn texts_take_the_form_that_gke_reports() {
        let url = "https://www.googleapis.com/compute/v1/projects/host/global/networks/n";
        for (spelling, text, expected) in [
            (&TIME_OF_DAY, "3:00", "03:00"),
            (&TIME_OF_DAY, "25:00", "25:00"),
            (&RECURRENCE, "rrule:freq=daily", "FREQ=DAILY"),
            (&NETWORK, url, "projects/host/global/networks/n"),
            (&NETWORK, "n", "projects/p/global/networks/n"),
            (&SUBNETWORK, "s", "projects/p/regions/us-east1/subnetworks/s"),
            (&SCOPE, "storage-ro", "https://www.googleapis.com/auth/devstorage.read_only"),
        ] {
            assert_eq!(canonical(spelling, text).as_deref(), Some(expected));
        }
    }

    #[test]
    fn aliases_are_left_to_gke_and_accept_what_it_picks() {
        assert_eq!(canonical(&VERSION, "1.34"), None);
        assert!(
            (VERSION.accepts)("1.34", "1.34.8-gke.1") && !(VERSION.accepts)("1.3", "1.34.8-gke.1")
        );
        assert_eq!(canonical(&RANGE_OR_SIZE, "/20"), None);
        assert!((RANGE_OR_SIZE.accepts)("/20", "10.0.0.0/20"));
        assert!(!(RANGE_OR_SIZE.accepts)("/2", "10.0.0.0/22"));
    }

    #[test]
    fn links_to_other_projects_differ() {
        let held = "projects/host/global/networks/n";
        assert!(names_the_link("n", held) && !names_the_link("projects/p/global/networks/n", held));
    }
}
