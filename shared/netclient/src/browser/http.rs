//! Requests to the page's server: what it offers, and its maps.

use std::time::Duration;

use gloo_timers::future::sleep;
use js_sys::{Promise, Uint8Array};
use sortie_core::FileId;
use sortie_protocol::ServerInfo;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestInit, Response,
};
use web_time::Instant;

use super::timeout::within;
use super::{describe, page_address, unreachable, window};
use crate::DialError;
use crate::dial_error::read_info;
use crate::download::{Download, MAX_SILENCE, RETRY_AFTER};

const MAX_INFO_BYTES: usize = 256 << 10;
const INFO_TIMEOUT: Duration = Duration::from_secs(8);
const OK: u16 = 200;
const TOO_MANY_REQUESTS: u16 = 429;
const SERVICE_UNAVAILABLE: u16 = 503;

/// What the page's server offers.
pub async fn fetch_info() -> Result<ServerInfo, DialError> {
    let body = within(INFO_TIMEOUT, fetch_bytes("v1/info", MAX_INFO_BYTES)).await;
    let body = body.ok_or_else(|| unreachable("it does not answer"))?.map_err(unreachable)?;
    let json = serde_json::from_slice(&body).map_err(|_| DialError::NotSortie(page_address()))?;
    read_info(json, &page_address())
}

/// Fetches a whole file, whose `url` is relative to the page.
pub async fn fetch_bytes(url: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
    let body = Request::get(url).await?.into_body()?;
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next_chunk().await? {
        if bytes.len() + chunk.len() > max_bytes {
            return Err(format!("its answer has over {max_bytes} bytes"));
        }
        bytes.extend(chunk);
    }
    Ok(bytes)
}

/// Downloads a round's file. It tells `on_progress` the bytes so far, and gives up if that returns false.
pub(super) async fn fetch_file(id: FileId, on_progress: impl Fn(u64) -> bool) -> Result<Vec<u8>, String> {
    let start = Instant::now();
    let report_progress = |received| Download::check_wanted(on_progress(received), start.elapsed());
    let mut download = Download::new(id);
    let body = loop {
        report_progress(0)?;
        let request = Request::get(&download.route()).await?;
        if !matches!(request.response.status(), TOO_MANY_REQUESTS | SERVICE_UNAVAILABLE) {
            break request.into_body()?;
        }
        sleep(RETRY_AFTER).await;
    };
    while !download.is_complete() {
        match body.next_chunk().await {
            Ok(Some(chunk)) => download.extend(&chunk),
            Ok(None) => return Err(download.cut_short(None)),
            Err(cause) => return Err(download.cut_short(Some(cause))),
        }
        report_progress(download.received())?;
    }
    // A browser caches only a response that it has seen the end of.
    _ = body.next_chunk().await;
    download.finish()
}

/// A request whose response has begun.
struct Request {
    response: Response,
    abort: AbortOnDrop,
}

struct Body {
    reader: ReadableStreamDefaultReader,
    _abort: AbortOnDrop,
}

/// Frees the request's connection, and its place among the server's downloads.
struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Request {
    async fn get(url: &str) -> Result<Self, String> {
        let abort = AbortOnDrop(AbortController::new().map_err(describe)?);
        let options = RequestInit::new();
        options.set_signal(Some(&abort.0.signal()));
        let response = settled(window().fetch_with_str_and_init(url, &options)).await?;
        Ok(Self { response: response.unchecked_into(), abort })
    }

    fn into_body(self) -> Result<Body, String> {
        let status = self.response.status();
        let stream = self.response.body().filter(|_| status == OK);
        let stream = stream.ok_or_else(|| format!("the server answers {status}"))?;
        Ok(Body { reader: stream.get_reader().unchecked_into(), _abort: self.abort })
    }
}

impl Body {
    /// Returns `None` at the end.
    async fn next_chunk(&self) -> Result<Option<Vec<u8>>, String> {
        let read: ReadableStreamReadResult = settled(self.reader.read()).await?.unchecked_into();
        Ok(read.get_value().dyn_ref::<Uint8Array>().map(Uint8Array::to_vec))
    }
}

async fn settled(promise: Promise) -> Result<JsValue, String> {
    let result = within(MAX_SILENCE, JsFuture::from(promise)).await;
    result.ok_or_else(|| format!("nothing came for {} seconds", MAX_SILENCE.as_secs()))?.map_err(describe)
}
