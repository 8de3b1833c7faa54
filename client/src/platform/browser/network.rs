//! Plays through a tunnel to the server that served the page. No other server would accept this page's requests.

use std::io;
use std::path::Path;

use bevy::prelude::Deref;
use sortie_netclient::{
    Address, BrowserClient, Client, DialError, Fingerprint, Games, LanServer, LiveFeed, ReplayFetch, Ticket,
};
use sortie_protocol::{JoinRequest, ServerInfo};

/// Makes requests to the page's server.
pub(crate) struct Dialler;

/// A running client. Dropping it disconnects.
#[derive(Deref)]
pub(crate) struct Connection(BrowserClient);

impl Dialler {
    pub(crate) fn new(address: Address) -> Self {
        debug_assert_eq!(address, sortie_netclient::page_address());
        Self
    }

    /// The browser itself checks certificates and caches maps, so there is nothing to remember.
    pub(crate) fn remembering_in(self, _: &Path, _: Vec<Fingerprint>, _: Option<Fingerprint>) -> Self {
        self
    }

    pub(crate) async fn info(&self) -> Result<ServerInfo, DialError> {
        sortie_netclient::fetch_info().await
    }

    /// Starts to download one of the server's replays.
    pub(crate) fn fetch_replay(self, name: &str, password: Option<&str>) -> Result<ReplayFetch, DialError> {
        Ok(sortie_netclient::fetch_replay(name, password))
    }

    /// Starts to watch that room, or the server's first.
    pub(crate) fn spectate(
        self,
        room: Option<&str>,
        password: Option<&str>,
        games: &Games,
    ) -> Result<LiveFeed, DialError> {
        Ok(sortie_netclient::spectate(room, password, games))
    }

    /// Asks for a seat, and starts the client that `new_client` makes at time zero. There is never a warning.
    pub(crate) async fn join(
        self,
        request: &JoinRequest,
        new_client: impl Fn(Ticket) -> Client,
    ) -> anyhow::Result<(Connection, Option<String>)> {
        Ok((Connection(BrowserClient::join(request, new_client).await?), None))
    }
}

impl Connection {
    /// Only a game on an embedded server can be paused, and a browser has none.
    pub(crate) fn set_paused(&self, _: bool) {}
}

/// This type has no values, since a page cannot broadcast.
pub(crate) enum LanBrowser {}

impl LanBrowser {
    pub(crate) fn start() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn servers(&self) -> Vec<LanServer> {
        match *self {}
    }
}

/// The link to this page, without the part after the `#`, which may name the player.
pub(crate) fn link_to(_: &Address) -> String {
    let location = super::dom::window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}
