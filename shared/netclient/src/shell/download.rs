//! Fetches a file from a server's HTTPS port.

use std::io::Read;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use sortie_core::FileId;

use super::dial::{https, root_cause};
use super::verifier::Verifier;

/// For the whole of it, with any wait for a turn.
const DEADLINE: Duration = Duration::from_secs(15 * 60);
/// For the answer to begin, and for each piece of it.
const MAX_SILENCE: Duration = Duration::from_secs(20);
const RETRY_AFTER: Duration = Duration::from_secs(1);
const PIECE_BYTES: usize = 64 << 10;

/// Blocks. It tells `on_progress` the bytes so far, and gives up if that returns false. Any certificate
/// will do, as the hash came over the session and proves the file.
pub(super) fn fetch(
    server: SocketAddr,
    id: FileId,
    on_progress: impl Fn(u64) -> bool,
) -> Result<Vec<u8>, String> {
    let start = Instant::now();
    let go_on = |received: usize| match on_progress(received as u64) {
        true if start.elapsed() < DEADLINE => Ok(()),
        true => Err(format!("it took over {} minutes", DEADLINE.as_secs() / 60)),
        false => Err("it is no longer wanted".to_owned()),
    };
    let http = https(&Verifier::new(None), MAX_SILENCE).build().map_err(|error| root_cause(&error))?;
    let url = format!("https://{server}/v1/maps/{}", hex::encode(id.sha256));
    let mut response = loop {
        go_on(0)?;
        let response = http.get(&url).send().map_err(|error| root_cause(&error))?;
        match response.status() {
            StatusCode::OK => break response,
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => thread::sleep(RETRY_AFTER),
            status => return Err(format!("the server answers {status}")),
        }
    };

    let (mut bytes, mut piece) = (Vec::new(), vec![0; PIECE_BYTES]);
    while (bytes.len() as u64) < id.size {
        let cut_short = |cause| format!("it stopped at {} of {} bytes{cause}", bytes.len(), id.size);
        match response.read(&mut piece) {
            Ok(0) => return Err(cut_short(String::new())),
            Ok(length) => bytes.extend_from_slice(&piece[..length]),
            Err(error) => return Err(cut_short(format!(" ({})", root_cause(&error)))),
        }
        go_on(bytes.len())?;
    }
    if FileId::of(&bytes) != id {
        return Err("what came does not match its SHA-256".into());
    }
    Ok(bytes)
}
