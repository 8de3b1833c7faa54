//! The subcommands.

pub(crate) mod admin;
mod agones;
pub(crate) mod bake_progress;
pub(crate) mod bench;
pub(crate) mod bots;
pub(crate) mod check;
mod invitation;
pub(crate) mod log;
mod matches;
pub(crate) mod replay;
pub(crate) mod serve;
pub(crate) mod settings;
pub(crate) mod usage;
pub(crate) mod variables;

use std::io::Write;

use serde_json::Value;
use sortie_server::usual_data_dir;

/// Prints a result: as one JSON object, or as a line for each of its fields.
fn print(report: &impl serde::Serialize, as_json: bool) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    match serde_json::to_value(report)? {
        Value::Object(fields) if !as_json => {
            for (key, value) in fields {
                writeln!(out, "{key:<21} {value}")?;
            }
        }
        report => writeln!(out, "{report}")?,
    }
    Ok(())
}

/// Rounds to three decimal places, which is finer than any measurement here.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// Resolves on Ctrl-C, or on the SIGTERM that Docker and systemd send. It listens from the call on.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let [mut first, mut second] = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let (mut first, mut second) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    })
}

/// A client for plain HTTP to this machine. It uses no proxy and trusts no certificate.
#[expect(deprecated, reason = "reqwest wants ciphers even where it uses none, and ring's are linked already")]
fn plain_http() -> reqwest::Result<reqwest::blocking::Client> {
    _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::blocking::Client::builder().no_proxy().tls_certs_only([]).build()
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
