//! Fetches a file from a server's HTTPS port.

use std::io::Read;
use std::net::SocketAddr;
use std::thread;
use std::time::Instant;

use reqwest::StatusCode;
use sortie_core::FileId;

use super::join::{https_client, root_cause};
use super::verifier::FingerprintVerifier;
use crate::download::{Download, MAX_SILENCE, RETRY_AFTER};

const CHUNK_BYTES: usize = 64 << 10;

/// Downloads a file, and blocks meanwhile. It tells `on_progress` the bytes so far, and gives up if that returns
/// false. Any certificate will do, as the file is checked against a hash that came over the encrypted session.
pub(super) fn fetch(
    server: SocketAddr,
    id: FileId,
    on_progress: impl Fn(u64) -> bool,
) -> Result<Vec<u8>, String> {
    let start = Instant::now();
    let report_progress = |received| Download::check_wanted(on_progress(received), start.elapsed());
    let mut download = Download::new(id);
    let http = https_client(&FingerprintVerifier::new(None), MAX_SILENCE)
        .build()
        .map_err(|error| root_cause(&error))?;
    let url = format!("https://{server}/{}", download.route());
    let mut response = loop {
        report_progress(0)?;
        let response = http.get(&url).send().map_err(|error| root_cause(&error))?;
        match response.status() {
            StatusCode::OK => break response,
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => thread::sleep(RETRY_AFTER),
            status => return Err(format!("the server answers {status}")),
        }
    };

    let mut chunk = vec![0; CHUNK_BYTES];
    while !download.is_complete() {
        match response.read(&mut chunk) {
            Ok(0) => return Err(download.cut_short(None)),
            Ok(length) => download.extend(&chunk[..length]),
            Err(error) => return Err(download.cut_short(Some(root_cause(&error)))),
        }
        report_progress(download.received())?;
    }
    download.finish()
}
