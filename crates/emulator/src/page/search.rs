//! Which clusters and operations a search finds, and in which order.

use gkeform_model::ClusterName;

/// How well a cluster fits a search. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    ExactName,
    StartOfName,
    PartOfName,
    Elsewhere,
}

pub struct Search {
    /// The user has pasted a resource name or a self link, which finds that cluster alone.
    full_name: Option<ClusterName>,
    words: Vec<String>,
}

impl Search {
    pub fn new(text: &str) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || c == '/');
        let mut words: Vec<_> = words.filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
        words.sort();
        words.dedup();
        Self { full_name: ClusterName::parse(text), words }
    }

    /// `None` unless each word is in the cluster's name, project or location, or in one of `more`.
    pub fn fit(&self, name: &ClusterName, more: &[&str]) -> Option<Fit> {
        if let Some(wanted) = &self.full_name {
            return (wanted == name).then_some(Fit::ExactName);
        }
        let mut best = Fit::Elsewhere;
        for word in &self.words {
            best = best.min(fit_of_word(word, name, more)?);
        }
        Some(best)
    }
}

fn fit_of_word(word: &str, name: &ClusterName, more: &[&str]) -> Option<Fit> {
    let own = name.cluster.to_lowercase();
    let holds_word = |text: &&str| text.to_lowercase().contains(word);
    if own == word {
        Some(Fit::ExactName)
    } else if own.starts_with(word) {
        Some(Fit::StartOfName)
    } else if own.contains(word) {
        Some(Fit::PartOfName)
    } else if [&*name.project, &*name.location].iter().chain(more).any(holds_word) {
        Some(Fit::Elsewhere)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(search: &str, project: &str, cluster: &str) -> Option<Fit> {
        Search::new(search).fit(&ClusterName::new(project, "europe-west1", cluster), &[])
    }

    #[test]
    fn a_name_fits_better_than_a_project() {
        let fits = ["prod", "prod-eu", "preprod", "web"].map(|name| fit("Prod", "acme-prod", name));
        let expected = [Fit::ExactName, Fit::StartOfName, Fit::PartOfName, Fit::Elsewhere];
        assert_eq!(fits, expected.map(Some));
        assert!(expected.is_sorted());
    }

    #[test]
    fn every_word_must_be_found() {
        assert_eq!(fit("europe  web", "acme", "web"), Some(Fit::ExactName));
        assert_eq!(fit("acme/web", "acme", "web"), Some(Fit::ExactName));
        assert_eq!(fit("asia web", "acme", "web"), None);
        assert_eq!(fit("projects", "acme", "web"), None);
        assert_eq!(fit("", "acme", "web"), Some(Fit::Elsewhere));
    }

    #[test]
    fn a_full_name_finds_one_cluster() {
        let full = "projects/acme/locations/europe-west1/clusters/web";
        assert_eq!(fit(full, "acme", "web"), Some(Fit::ExactName));
        assert_eq!(fit(full, "acme", "web-2"), None);
    }
}
