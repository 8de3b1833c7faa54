//! A feed in a browser. Its request and all that answers it are sealed, so on plain HTTP a listener learns no password.

use futures_util::StreamExt;
use send_wrapper::SendWrapper;
use sortie_core::{Loaded, SetupError};
use sortie_protocol::feed::WatchDocument;
use wasm_bindgen_futures::spawn_local;

use super::files::RoundFiles;
use super::timeout::within;
use super::tunnel::{SealedTunnel, TunnelEvent};
use crate::download::MAX_SILENCE;
use crate::feed::{replay_request, room_request};
use crate::{DownloadProgress, FeedError, FeedInput, Games, LiveFeed, MapSource, ReplayFetch, RequiredFile};

/// Starts to download the finished replay of that name from the page's server.
pub fn fetch_replay(name: &str, password: Option<&str>) -> ReplayFetch {
    let (fetch, input) = ReplayFetch::with_input();
    start_feed(replay_request(name, password), input);
    fetch
}

/// Starts to watch that room of the page's server, or its first.
pub fn spectate(room: Option<&str>, password: Option<&str>, games: &Games) -> LiveFeed {
    let (feed, input) = LiveFeed::with_input(games, SendWrapper::new(RoundFiles::default()));
    start_feed(room_request(room, password), input);
    feed
}

fn start_feed(request: WatchDocument, mut input: FeedInput) {
    spawn_local(async move {
        if let Err(error) = read_feed(&request, &mut input).await {
            input.fail(error);
        }
    });
}

/// Runs until the feed is complete, has failed, or is no longer wanted. Each message is read as it comes, whether or
/// not the page draws frames.
async fn read_feed(request: &WatchDocument, input: &mut FeedInput) -> Result<(), FeedError> {
    // Dropping the tunnel would close it.
    let SealedTunnel { tunnel: _tunnel, mut events, mut seal, .. } = SealedTunnel::open(request).await?;
    while let Some(Some(TunnelEvent::Message(_, message))) = within(MAX_SILENCE, events.next()).await {
        if !input.receive(&seal.open_bytes(&message)?) {
            return Ok(());
        }
    }
    Err(FeedError::Lost)
}

impl MapSource for SendWrapper<RoundFiles> {
    fn poll(&mut self, file: RequiredFile) -> Option<Result<Loaded, SetupError>> {
        RoundFiles::poll(self, file)
    }

    fn progress(&self) -> Option<DownloadProgress> {
        RoundFiles::progress(self)
    }
}
