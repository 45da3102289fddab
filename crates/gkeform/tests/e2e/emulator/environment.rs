//! The environment that the emulator prints, pasted into a shell that was set up for real work.

use crate::site::{QUICK_POLLS, Site, assert_says, cluster};
use anyhow::Result;
use gkeform_testkit::{Emulator, Engine, Options, Output, Provider, Run, tools};
use std::{
    fs,
    io::{self, Write},
    net::TcpStream,
};

/// Runs `script` after the environment of `emulator` has been pasted.
fn pasted(real: &Site, emulator: &Emulator, script: &str) -> Result<Output> {
    let paste = format!("eval \"$(gkeform emulator env --at {})\"", emulator.url());
    real.workspace.bash(&format!("{paste}\n{script}"))?.capture()
}

#[test]
fn terraform_reaches_the_emulator_or_a_refusal_and_leaves_the_real_state_alone() -> Result<()> {
    let (real, emulator) =
        (Site::on(Engine::Terraform, Provider::Official)?, Emulator::start(Options::default())?);
    let text = QUICK_POLLS.to_owned() + &cluster("initial_node_count = 1");
    real.apply(&text)?;
    let (state, journal) = (real.workspace.state()?, real.emulator.journal().requests);
    let refused = real.workspace.proxy().refused();

    let bucket = "resource \"google_storage_bucket\" \"b\" {\nname = \"b-1\"\nlocation = \"EU\"\n}";
    real.workspace.configure(&(text + bucket))?;
    let said = pasted(&real, &emulator, "terraform apply -auto-approve")?.failure()?;
    assert_says(&said, &["The gkeform emulator refuses requests to storage.googleapis.com"]);
    assert_eq!(emulator.clusters().len(), 1);
    assert_eq!((real.workspace.state()?, real.emulator.journal().requests), (state, journal));
    assert_eq!(real.workspace.proxy().refused(), refused);
    Ok(())
}

#[test]
fn gcloud_does_too_and_leaves_the_users_settings_alone() -> Result<()> {
    let (mut real, emulator) = (Site::new()?, Emulator::start(Options::default())?);
    real.workspace.remove_env("CLOUDSDK_AUTH_ACCESS_TOKEN_FILE");
    real.workspace.set_env("KUBECONFIG", real.workspace.dir().join("real-kubeconfig"));
    real.workspace.set_env("CLOUDSDK_CONFIG", real.workspace.dir().join("gcloud"));
    let port = real.workspace.proxy().address().port();
    let settings = format!("[proxy]\ntype = http\naddress = 127.0.0.1\nport = {port}\n");
    real.workspace.write("gcloud/configurations/config_default", &settings)?;
    real.workspace.write("real-kubeconfig", "")?;

    let script = format!(
        "PATH={}:$PATH
         gcloud container clusters create prod --location us-central1 --project p
         gcloud pubsub topics list --project p",
        tools::gcloud_bin()?.display()
    );
    assert_says(&pasted(&real, &emulator, &script)?.failure()?, &["emulator refuses"]);
    assert_eq!((emulator.clusters().len(), real.emulator.clusters().len()), (1, 0));
    assert_eq!(real.workspace.proxy().refused(), [""; 0]);
    assert_eq!(fs::read_to_string(real.workspace.dir().join("real-kubeconfig"))?, "");
    Ok(())
}

#[test]
fn it_refuses_as_a_proxy_and_as_the_metadata_server() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let own = format!("GET {}/emulator/journal HTTP/1.1", emulator.url());
    for (request, answer) in [
        ("CONNECT storage.example:443 HTTP/1.1", "requests to storage.example\r"),
        ("GET http://user:secret@intranet/?key=secret HTTP/1.1", "requests to intranet\r"),
        ("GET /computeMetadata/v1/ HTTP/1.1", "requests to the metadata server\r"),
        ("GET / HTTP/1.1\r\nMetadata-Flavor: Google", "requests to the metadata server\r"),
        (&own, "200 OK"),
    ] {
        let mut stream = TcpStream::connect(emulator.address())?;
        write!(stream, "{request}\r\nConnection: close\r\n\r\n")?;
        let reply = io::read_to_string(stream)?;
        assert!(reply.contains(answer) && !reply.contains("secret"), "{request}: {reply}");
    }
    Ok(())
}

#[test]
fn the_sandbox_keeps_its_own_workspace_in_that_shell() -> Result<()> {
    let (real, emulator) = (Site::new()?, Emulator::start(Options::default())?);
    real.workspace.configure(&cluster("initial_node_count = 1"))?;
    real.workspace.sandbox(&["apply", "-auto-approve"])?.succeed()?;
    pasted(&real, &emulator, "gkeform sandbox --engine tofu plan -detailed-exitcode")?.success()?;
    Ok(())
}
