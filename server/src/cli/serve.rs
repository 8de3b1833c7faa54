//! Serving, until told to stop.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use sortie_server::{Host, MapImporter, Server};
use tokio::task::spawn_blocking;

use super::agones::Sidecar;
use super::bake_progress::ProgressOutput;
use super::settings::Layers;

/// The longest that stopping waits for a tick or a sidecar that may be stuck.
const STOP_WITHIN: Duration = Duration::from_millis(1500);

pub(crate) fn run(settings: Layers) -> anyhow::Result<()> {
    let (runtime, sidecar) = (super::runtime()?, Sidecar::find()?);
    let result = runtime.block_on(async {
        let host = serve(settings, sidecar.clone()).await?;
        let players = spawn_blocking(move || drop(host));
        let agones = spawn_blocking(move || sidecar.as_deref().map(Sidecar::stop));
        _ = tokio::time::timeout(STOP_WITHIN, async { tokio::join!(players, agones) }).await;
        Ok(())
    });
    runtime.shutdown_background();
    result
}

/// Resolves at the signal to stop, with the host if it had started.
async fn serve(settings: Layers, sidecar: Option<Arc<Sidecar>>) -> anyhow::Result<Option<Host>> {
    let mut stop = pin!(super::stop_signal()?);
    #[cfg(unix)]
    ignore_fatal_signals()?;
    let importer = MapImporter::default().caching_in(&settings.data_dir()?);
    let importer = importer.observed_by(Arc::new(ProgressOutput::for_stderr()));
    let (config, listen) = tokio::select! {
        loaded = spawn_blocking(move || settings.server(&importer)) => loaded??,
        () = &mut stop => return Ok(None),
    };
    let rooms = config.rooms.iter().map(|room| room.name.as_str()).collect::<Vec<_>>().join(",");
    let seed = config.seed;
    let host = Host::start(Server::recorded(config)?, &listen)?;
    let admin = host.admin_address().map(tracing::field::display);
    let data_dir = listen.data_dir.as_ref().map(|folder| folder.display().to_string());
    super::log::metric().map(|metric| host.add_metric(metric)).transpose()?;
    let fingerprint = tracing::field::display(host.fingerprint());
    tracing::info!(address = %host.address(), admin, rooms, seed, data_dir, fingerprint, "listening");
    super::invitation::log(&host, &listen);
    sidecar.map(|sidecar| sidecar.watch(host.vitals())).transpose()?;
    tokio::select! {
        () = stop => tracing::info!("stopping"),
        () = host.failed() => bail!("The server has failed; the cause is above."),
    }
    Ok(Some(host))
}

/// SIGHUP comes when a terminal closes or a log is rotated, and SIGXFSZ when a log reaches the limit on a file's
/// size. Either would end the process. Tokio's handler stays in place after its listener is dropped.
#[cfg(unix)]
fn ignore_fatal_signals() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    /// Its number on Linux, macOS and the BSDs.
    const SIGXFSZ: i32 = 25;
    for kind in [SignalKind::hangup(), SignalKind::from_raw(SIGXFSZ)] {
        drop(signal(kind)?);
    }
    Ok(())
}
