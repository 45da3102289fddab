//! Headless Chromium, driven through ChromeDriver. It can reach nothing but loopback.

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use gkeform_model::json::JsonPath;
use gkeform_testkit::wait_until;
use reqwest::Method;
use serde_json::{Value, json};
use std::{
    env, fs,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
};

const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--hide-scrollbars",
];

/// The key under which WebDriver gives the id of an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    driver: Child,
    /// The address under which the driver takes this browser's commands.
    url: String,
    runtime: tokio::runtime::Runtime,
    client: reqwest::Client,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = reqwest::Client::builder().no_proxy().build()?;
        let mut command = Command::new("chromedriver");
        let driver = command.arg("--port=0").stdout(Stdio::piped()).spawn();
        let driver = driver.context("cannot start chromedriver")?;
        let mut browser = Self { driver, url: String::new(), runtime, client };
        browser.url = format!("http://127.0.0.1:{}/session", read_port(&mut browser.driver)?);

        let mut flags = FLAGS.to_vec();
        // Chromium does not start as root with its own sandbox on.
        if nix::unistd::geteuid().is_root() {
            flags.push("--no-sandbox");
        }
        let program = which::which(env::var_os("GKEFORM_CHROMIUM").unwrap_or("chromium".into()))?;
        let options = json!({"goog:chromeOptions": {"binary": program, "args": flags}});
        let opened = browser.post("", json!({"capabilities": {"alwaysMatch": options}}))?;
        browser.url += &format!("/{}", opened.str_at("sessionId"));
        browser.resize(1280, 800)?;
        Ok(browser)
    }

    pub fn open(&self, url: &str) -> Result<()> {
        self.post("/url", json!({"url": url})).map(drop)
    }

    pub fn resize(&self, width: u64, height: u64) -> Result<()> {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.post("/goog/cdp/execute", command).map(drop)
    }

    /// The value of a JavaScript expression in the page.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text that a user sees in each element that fits a CSS selector.
    pub fn texts(&self, selector: &str) -> Result<Vec<String>> {
        let all = format!("[...document.querySelectorAll({selector:?})].map(it => it.innerText)");
        Ok(serde_json::from_value(self.evaluate(&all)?)?)
    }

    pub fn wait_for(&self, selector: &str, text: &str) -> Result<()> {
        wait_until(&format!("{selector} shows {text:?}"), || {
            Ok(self.texts(selector)?.iter().any(|shown| shown.contains(text)))
        })
    }

    pub fn click(&self, selector: &str) -> Result<()> {
        self.post(&format!("{}/click", self.element(selector)?), json!({})).map(drop)
    }

    pub fn type_into(&self, selector: &str, keys: &str) -> Result<()> {
        self.post(&format!("{}/value", self.element(selector)?), json!({"text": keys})).map(drop)
    }

    /// Saves a picture of the whole page.
    pub fn screenshot(&self, file: &Path) -> Result<()> {
        let size = self.evaluate("[innerWidth, document.documentElement.offsetHeight]")?;
        let (width, height) = serde_json::from_value(size)?;
        self.resize(width, height)?;
        let picture = self.send(Method::GET, "/screenshot", None)?;
        Ok(fs::write(file, BASE64_STANDARD.decode(picture.str_at(""))?)?)
    }

    fn element(&self, selector: &str) -> Result<String> {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}))?;
        Ok(format!("/element/{}", found.str_at(ELEMENT)))
    }

    fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.send(Method::POST, path, Some(body))
    }

    fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let mut request = self.client.request(method, format!("{}{path}", self.url));
        if let Some(body) = body {
            request = request.json(&body);
        }
        self.runtime.block_on(async {
            let response = request.send().await?;
            let (status, mut answer) = (response.status(), response.json::<Value>().await?);
            ensure!(status.is_success(), "{path} failed: {}", answer.str_at("value.message"));
            Ok(answer["value"].take())
        })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.send(Method::DELETE, "", None);
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}

fn read_port(driver: &mut Child) -> Result<u16> {
    let mut output = BufReader::new(driver.stdout.take().context("no pipe")?);
    let mut lines = output.by_ref().lines().map_while(Result::ok);
    let port = lines.find_map(|line| {
        line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
    });
    // The driver would stop if nobody read the rest of its output.
    thread::spawn(move || io::copy(&mut output, &mut io::sink()));
    port.context("chromedriver named no port")
}
