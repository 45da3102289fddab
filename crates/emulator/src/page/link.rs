//! The addresses of the page's views.

use gkeform_model::ClusterName;
use url::form_urlencoded;

/// The parameter that holds the text of a search.
pub const SEARCH: &str = "cluster";

/// What the page shows.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    Clusters { search: String },
    Operations { search: String },
    Cluster(ClusterName),
    Start,
}

/// A view, and one page of the list in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub view: View,
    /// The first page is 1.
    pub page: usize,
}

impl Link {
    /// `None` if the path is not one of the page's.
    pub fn parse(path: &str, query: &str) -> Option<Self> {
        let parameter = |name: &str| {
            let found = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name);
            found.map(|(_, value)| value.into_owned()).unwrap_or_default()
        };
        let view = match path {
            "/" => View::Clusters { search: parameter(SEARCH).trim().into() },
            "/operations" => View::Operations { search: parameter(SEARCH).trim().into() },
            "/cluster" => View::Cluster(ClusterName {
                project: parameter("project"),
                location: parameter("location"),
                cluster: parameter("name"),
            }),
            "/start" => View::Start,
            _ => return None,
        };
        Some(Self { view, page: parameter("page").parse().unwrap_or(1) })
    }
}

impl View {
    pub fn path(&self) -> &'static str {
        match self {
            Self::Clusters { .. } => "/",
            Self::Operations { .. } => "/operations",
            Self::Cluster(_) => "/cluster",
            Self::Start => "/start",
        }
    }

    /// The text that the user has searched for, or nothing.
    pub fn search(&self) -> &str {
        match self {
            Self::Clusters { search } | Self::Operations { search } => search,
            Self::Cluster(_) | Self::Start => "",
        }
    }

    pub fn url(&self) -> String {
        self.url_of_page(1)
    }

    /// Users' text goes in the query. In the path, a browser would resolve a name such as `..`.
    pub fn url_of_page(&self, page: usize) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        if let Self::Cluster(name) = self {
            query.append_pair("project", &name.project);
            query.append_pair("location", &name.location);
            query.append_pair("name", &name.cluster);
        }
        if !self.search().is_empty() {
            query.append_pair(SEARCH, self.search());
        }
        if page > 1 {
            query.append_pair("page", &page.to_string());
        }
        let query = query.finish();
        if query.is_empty() { self.path().into() } else { format!("{}?{query}", self.path()) }
    }
}

pub fn to_cluster(name: &ClusterName) -> String {
    View::Cluster(name.clone()).url()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back_from_a_link_as_it_went_in() {
        let text = "a&page=9 #<b>\"+%2F/../é";
        for view in [
            View::Clusters { search: text.into() },
            View::Operations { search: text.into() },
            View::Cluster(ClusterName::new("..", text, text)),
        ] {
            let url = view.url_of_page(3);
            assert!(!url.contains(['#', '<', '"', ' ']), "{url}");
            let (path, query) = url.split_once('?').unwrap();
            assert_eq!(Link::parse(path, query), Some(Link { view, page: 3 }));
        }
    }
}
