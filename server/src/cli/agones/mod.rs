//! Reports to Agones, through the HTTP routes of the sidecar that it runs beside each game server.

mod lifecycle;

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use lifecycle::{AgonesState, Lifecycle, SdkCall};
use reqwest::blocking::{Client, RequestBuilder, Response};
use serde::Deserialize;
use sortie_server::Vitals;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
/// The time between reports, which is well inside the Fleet's `health.periodSeconds`.
const REPORT_EVERY: Duration = Duration::from_secs(1);
const CALL_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Sidecar {
    http: Client,
    url: String,
    /// This lock is held during each call. The sidecar keeps only the last state asked for, so no call may
    /// follow `stop`.
    is_stopped: Mutex<bool>,
}

#[derive(Deserialize)]
struct GameServer {
    status: GameServerStatus,
}

#[derive(Deserialize)]
struct GameServerStatus {
    state: AgonesState,
}

impl Sidecar {
    /// The sidecar that the environment names, or `None` outside Agones. It need not be listening yet.
    pub(super) fn find() -> anyhow::Result<Option<Arc<Self>>> {
        let port = std::env::var(PORT_VARIABLE).unwrap_or_default();
        let port: u16 = match port.trim() {
            "" => return Ok(None),
            text => text.parse().map_err(|_| anyhow!("{PORT_VARIABLE} is {text:?}, which is not a port."))?,
        };
        let http = super::plain_http()?;
        let url = format!("http://localhost:{port}");
        Ok(Some(Arc::new(Self { http, url, is_stopped: Mutex::new(false) })))
    }

    /// Reports until the process ends, on a thread of its own. A stuck tick may hold that thread up, which
    /// silences it just as it should.
    pub(super) fn watch(self: Arc<Self>, vitals: Vitals) -> std::io::Result<()> {
        let (start, mut lifecycle, mut was_failing) = (Instant::now(), Lifecycle::default(), false);
        thread::Builder::new().name("agones".into()).spawn(move || {
            loop {
                let result = self.report(&mut lifecycle, &vitals, start);
                if let Err(error) = &result
                    && !was_failing
                {
                    tracing::warn!(cause = %error.root_cause(), url = self.url, "waiting for Agones");
                }
                was_failing = result.is_err();
                thread::sleep(REPORT_EVERY);
            }
        })?;
        Ok(())
    }

    /// Tells Agones of the shutdown. Without that, the sidecar keeps the pod for the whole of its grace
    /// period.
    pub(super) fn stop(&self) {
        let mut is_stopped = self.is_stopped.lock().unwrap_or_else(PoisonError::into_inner);
        *is_stopped = true;
        if let Err(error) = self.post(SdkCall::Shutdown) {
            tracing::warn!(cause = %error.root_cause(), "cannot tell Agones of the stop");
        }
    }

    fn report(&self, lifecycle: &mut Lifecycle, vitals: &Vitals, start: Instant) -> anyhow::Result<()> {
        let GameServer { status } = send(self.http.get(format!("{}/gameserver", self.url)))?.json()?;
        let clients = vitals.is_healthy().then(|| vitals.clients());
        for call in lifecycle.calls(start.elapsed(), status.state, clients) {
            let is_stopped = self.is_stopped.lock().unwrap_or_else(PoisonError::into_inner);
            if !*is_stopped {
                self.post(call)?;
                lifecycle.delivered(call);
            }
        }
        Ok(())
    }

    fn post(&self, call: SdkCall) -> anyhow::Result<()> {
        let route = match call {
            SdkCall::Health => "health",
            SdkCall::Ready => "ready",
            SdkCall::Allocate => "allocate",
            SdkCall::Shutdown => "shutdown",
        };
        send(self.http.post(format!("{}/{route}", self.url)).json(&serde_json::json!({})))?;
        if call != SdkCall::Health {
            tracing::info!(call = route, "told Agones");
        }
        Ok(())
    }
}

fn send(request: RequestBuilder) -> reqwest::Result<Response> {
    request.timeout(CALL_TIMEOUT).send()?.error_for_status()
}
