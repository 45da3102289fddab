//! The calls to GitHub's API that a comment needs.

use super::{inputs::TOKEN_VARIABLE, runner::variable};
use crate::problem::problem;
use anyhow::{Context, Result, bail, ensure};
use gkeform_client::safe_url;
use regex_lite::Regex;
use reqwest::{Client, Method, Response, StatusCode, header::HeaderMap, redirect::Policy};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;
use url::Url;

const API_VERSION: &str = "2022-11-28";
const TIMEOUT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 5;
/// A page has 100 comments.
const MOST_PAGES: usize = 100;

/// A client for the repository of this run. It sends the token to no server but GitHub's own.
pub struct Api {
    client: Client,
    root: Url,
    repository: String,
    token: String,
}

#[derive(Deserialize)]
pub struct Comment {
    pub id: u64,
    pub html_url: String,
    pub body: Option<String>,
    /// A deleted account leaves none.
    pub user: Option<User>,
}

#[derive(Deserialize)]
pub struct User {
    pub login: String,
}

/// An answer that is not a success.
#[derive(Debug, thiserror::Error)]
#[error("GitHub answered {status}: {message}")]
pub struct Refusal {
    pub status: StatusCode,
    message: String,
    /// How long to wait, if this is a rate limit.
    pub rate_limit: Option<Duration>,
}

impl Api {
    pub fn new() -> Result<Self> {
        let token = variable(TOKEN_VARIABLE).ok().context(problem(
            "the input `token` is empty",
            "leave it out to use the workflow's own, or set `comment: false`",
        ))?;
        let root = safe_url(&variable("GITHUB_API_URL")?).ok().context(problem(
            "GITHUB_API_URL is not an HTTPS address",
            "gkeform never sends the token unencrypted, so use an https:// address",
        ))?;
        let origin = root.origin();
        let redirects = Policy::custom(move |attempt| {
            if attempt.url().origin() == origin && attempt.previous().len() <= MOST_REDIRECTS {
                attempt.follow()
            } else {
                attempt.stop()
            }
        });
        let mut client = Client::builder()
            .user_agent(concat!("gkeform/", env!("CARGO_PKG_VERSION")))
            .redirect(redirects)
            .timeout(TIMEOUT);
        // Plain HTTP goes only to this machine, and a proxy would see the token in it.
        if root.scheme() == "http" {
            client = client.no_proxy().tls_certs_only([]);
        }
        let repository = variable("GITHUB_REPOSITORY")?;
        Ok(Self { client: client.build()?, root, repository, token: token.trim().into() })
    }

    /// The name under which the token writes. REST's `/user` refuses the token of a workflow or an
    /// app, so this asks GraphQL.
    pub async fn login(&self) -> Result<String> {
        let query = json!({"query": "query { viewer { login } }"});
        let url = variable("GITHUB_GRAPHQL_URL")?;
        let reply: Value = self.send(Method::POST, &url, Some(query)).await?.json().await?;
        let login = reply["data"]["viewer"]["login"].as_str();
        Ok(login.context("GitHub did not say whose token this is")?.into())
    }

    /// The last commit of a pull request.
    pub async fn head(&self, number: u64) -> Result<String> {
        let url = self.url(&format!("pulls/{number}"));
        let reply: Value = self.send(Method::GET, &url, None).await?.json().await?;
        Ok(reply["head"]["sha"]
            .as_str()
            .context("GitHub did not name the pull request's last commit")?
            .into())
    }

    /// All comments on a pull request, the oldest first.
    pub async fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        let next_link = Regex::new(r#"<([^>]*)>; *rel="next""#)?;
        let mut url = self.url(&format!("issues/{number}/comments?per_page=100"));
        let mut comments = Vec::new();
        for _ in 0..MOST_PAGES {
            let response = self.send(Method::GET, &url, None).await?;
            let links = header(response.headers(), "link").unwrap_or_default();
            let next = next_link.captures(links).map(|link| link[1].to_owned());
            comments.extend(response.json::<Vec<Comment>>().await?);
            let Some(next) = next else { return Ok(comments) };
            url = next;
        }
        bail!("the pull request has over {MOST_PAGES} pages of comments")
    }

    pub async fn add_comment(&self, number: u64, body: &str) -> Result<Comment> {
        let url = self.url(&format!("issues/{number}/comments"));
        Ok(self.send(Method::POST, &url, Some(json!({"body": body}))).await?.json().await?)
    }

    pub async fn edit_comment(&self, id: u64, body: &str) -> Result<Comment> {
        let url = self.url(&format!("issues/comments/{id}"));
        Ok(self.send(Method::PATCH, &url, Some(json!({"body": body}))).await?.json().await?)
    }

    /// `text` without the token, which a server or a proxy may quote in an error.
    pub fn hide_token(&self, text: &str) -> String {
        text.replace(&self.token, "***")
    }

    fn url(&self, path: &str) -> String {
        format!("{}/repos/{}/{path}", self.root.as_str().trim_end_matches('/'), self.repository)
    }

    async fn send(&self, method: Method, url: &str, body: Option<Value>) -> Result<Response> {
        let url = Url::parse(url).context("GitHub gave an address that is not a valid URL")?;
        ensure!(
            url.origin() == self.root.origin(),
            "the next request would take the token to {}, which is not GITHUB_API_URL's server",
            url.origin().ascii_serialization()
        );
        let mut request = self
            .client
            .request(method, url)
            .bearer_auth(&self.token)
            .header("accept", "application/vnd.github+json")
            .header("x-github-api-version", API_VERSION);
        if let Some(body) = body {
            request = request.json(&body);
        }
        let response = request.send().await?;
        let (status, headers) = (response.status(), response.headers().clone());
        if status.is_success() {
            return Ok(response);
        }
        let reply: Value = response.json().await.unwrap_or_default();
        let message = reply["message"].as_str().unwrap_or("no reason given").to_owned();
        let rate_limit = rate_limit(status, &headers, &message, jiff::Timestamp::now().as_second());
        bail!(Refusal { status, message, rate_limit })
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The wait that GitHub's docs ask for, if this answer is a rate limit. `now` is in Unix seconds.
fn rate_limit(
    status: StatusCode,
    headers: &HeaderMap,
    message: &str,
    now: i64,
) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<i64>().ok();
    let seconds = if ![StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS].contains(&status) {
        return None;
    } else if let Some(seconds) = number("retry-after") {
        seconds
    } else if number("x-ratelimit-remaining") == Some(0) {
        number("x-ratelimit-reset").map_or(60, |reset| reset.saturating_sub(now))
    } else if status == StatusCode::TOO_MANY_REQUESTS || message.contains("rate limit") {
        60
    } else {
        return None;
    };
    Some(Duration::from_secs(seconds.max(1).unsigned_abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_limit_is_told_from_a_lack_of_permission() {
        let wait = |status: u16, headers: &[(&str, &str)], message| {
            let parse =
                |(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
            let headers: HeaderMap = headers.iter().map(parse).collect();
            rate_limit(status.try_into().unwrap(), &headers, message, 1000).map(|it| it.as_secs())
        };
        let left = |number| [("x-ratelimit-remaining", number), ("x-ratelimit-reset", "1042")];
        assert_eq!(wait(403, &[("retry-after", "7")], ""), Some(7));
        assert_eq!(wait(403, &left("0"), ""), Some(42));
        assert_eq!(wait(403, &left("9"), "You have exceeded a secondary rate limit."), Some(60));
        assert_eq!(wait(429, &[], ""), Some(60));
        assert_eq!(wait(403, &left("9"), "Resource not accessible by integration"), None);
        assert_eq!(wait(404, &left("0"), "Not Found"), None);
    }
}
