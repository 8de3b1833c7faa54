//! Fetches a file from a server's HTTPS port.

use std::io::Read;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use sortie_core::FileId;

use super::join::{https_client, root_cause};
use super::verifier::FingerprintVerifier;

/// The time allowed for a whole download, including any wait while the server is busy.
const DEADLINE: Duration = Duration::from_secs(15 * 60);
/// The time allowed for the response to begin, and for each chunk of it.
const MAX_SILENCE: Duration = Duration::from_secs(20);
const RETRY_AFTER: Duration = Duration::from_secs(1);
const CHUNK_BYTES: usize = 64 << 10;

/// Downloads a file, and blocks meanwhile. It tells `on_progress` the bytes so far, and gives up if that returns
/// false. Any certificate will do, as the file is checked against a hash that came over the encrypted session.
pub(super) fn fetch(
    server: SocketAddr,
    id: FileId,
    on_progress: impl Fn(u64) -> bool,
) -> Result<Vec<u8>, String> {
    let start = Instant::now();
    let report_progress = |received: usize| match on_progress(received as u64) {
        true if start.elapsed() < DEADLINE => Ok(()),
        true => Err(format!("it took over {} minutes", DEADLINE.as_secs() / 60)),
        false => Err("it is no longer wanted".to_owned()),
    };
    let http = https_client(&FingerprintVerifier::new(None), MAX_SILENCE)
        .build()
        .map_err(|error| root_cause(&error))?;
    let url = format!("https://{server}/v1/maps/{}", hex::encode(id.sha256));
    let mut response = loop {
        report_progress(0)?;
        let response = http.get(&url).send().map_err(|error| root_cause(&error))?;
        match response.status() {
            StatusCode::OK => break response,
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => thread::sleep(RETRY_AFTER),
            status => return Err(format!("the server answers {status}")),
        }
    };

    let mut bytes = Vec::new();
    let mut chunk = vec![0; CHUNK_BYTES];
    while (bytes.len() as u64) < id.size {
        let cut_short = |cause| format!("it stopped at {} of {} bytes{cause}", bytes.len(), id.size);
        match response.read(&mut chunk) {
            Ok(0) => return Err(cut_short(String::new())),
            Ok(length) => bytes.extend_from_slice(&chunk[..length]),
            Err(error) => return Err(cut_short(format!(" ({})", root_cause(&error)))),
        }
        report_progress(bytes.len())?;
    }
    if FileId::of(&bytes) != id {
        return Err("what came does not match its SHA-256".into());
    }
    Ok(bytes)
}
