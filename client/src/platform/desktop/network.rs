//! Reaches a server over HTTPS, and plays over UDP on a thread of its own.

use std::path::Path;

pub(crate) use sortie_netclient::LanBrowser;
use sortie_netclient::{
    Address, Client, ClientThread, DialError, FileFetcher, Fingerprint, Games, LiveFeed, ReplayFetch, Ticket,
    UdpClient,
};
use sortie_protocol::{JoinRequest, ServerInfo};

/// Makes requests to one server. They block, so run them as a [`BackgroundTask`](super::BackgroundTask).
pub(crate) struct Dialler {
    https: sortie_netclient::Dialler,
    files: FileFetcher,
}

/// A running client. Dropping it disconnects.
pub(crate) type Connection = ClientThread;

impl Dialler {
    /// It trusts any certificate, and stores nothing.
    pub(crate) fn new(address: Address) -> Self {
        Self { https: sortie_netclient::Dialler::new(address), files: FileFetcher::new(None) }
    }

    /// Keeps known certificates and downloaded maps in `data_dir`. `own_certificates` are those of the user's own
    /// servers, and `accepted` is a changed one that the player has chosen to trust.
    pub(crate) fn remembering_in(
        self,
        data_dir: &Path,
        own_certificates: Vec<Fingerprint>,
        accepted: Option<Fingerprint>,
    ) -> Self {
        let https =
            sortie_netclient::Dialler { own_certificates, accepted, ..self.https.remembering_in(data_dir) };
        Self { https, files: FileFetcher::new(Some(data_dir)) }
    }

    pub(crate) async fn info(&self) -> Result<ServerInfo, DialError> {
        self.https.info()
    }

    /// Starts to download one of the server's replays.
    pub(crate) fn fetch_replay(self, name: &str, password: Option<&str>) -> Result<ReplayFetch, DialError> {
        Ok(self.https.contact()?.fetch_replay(name, password))
    }

    /// Starts to watch that room, or the server's first.
    pub(crate) fn spectate(
        self,
        room: Option<&str>,
        password: Option<&str>,
        games: &Games,
    ) -> Result<LiveFeed, DialError> {
        Ok(self.https.contact()?.spectate(room, password, games, self.files))
    }

    /// Asks for a seat, and starts the client that `new_client` makes at time zero. Also returns a warning for the
    /// player, if the server's certificate could not be stored.
    pub(crate) async fn join(
        self,
        request: &JoinRequest,
        new_client: impl Fn(Ticket) -> Client,
    ) -> anyhow::Result<(Connection, Option<String>)> {
        let contact = self.https.contact()?;
        let ticket = contact.join(request)?;
        let address = ticket.server();
        let client =
            UdpClient::new(new_client(ticket), address)?.with_files(self.files).with_dialler(self.https);
        Ok((ClientThread::spawn(client)?, contact.store_failure.map(|cause| cause.to_string())))
    }
}

/// The link that opens a server's page.
pub(crate) fn link_to(address: &Address) -> String {
    match address.to_string().strip_suffix(":443") {
        Some(host) => format!("https://{host}/"),
        None => format!("http://{address}/"),
    }
}
