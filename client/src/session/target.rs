//! The server that a session connects to.

use std::sync::Arc;

use sortie_netclient::{Address, Fingerprint};

use super::hosting::{self, EmbeddedServer};
use crate::platform::Dialler;
use crate::settings::DataDir;

/// A server's address, and the credentials to join it with.
#[derive(Clone)]
pub(crate) struct TargetServer {
    pub(crate) address: Address,
    pub(crate) password: Option<String>,
    /// A changed certificate that the player has chosen to trust.
    pub(crate) accepted_certificate: Option<Fingerprint>,
    /// The server, if it runs in this process. It stops when the last clone is dropped, so it outlives a change of
    /// room.
    pub(super) embedded: Option<Arc<EmbeddedServer>>,
}

impl TargetServer {
    /// A server in another process.
    pub(crate) fn new(address: Address, password: Option<String>) -> Self {
        Self { address, password, accepted_certificate: None, embedded: None }
    }

    /// A server in this process.
    pub(super) fn embedded(server: EmbeddedServer, password: Option<String>) -> Self {
        let target = Self::new(server.local_address().into(), password);
        Self { embedded: Some(Arc::new(server)), ..target }
    }

    /// A dialler for this server. It checks and stores the certificate and caches maps, unless the server is embedded.
    pub(crate) fn dialler(&self, data: &DataDir) -> Dialler {
        let dialler = Dialler::new(self.address.clone());
        if self.embedded.is_some() {
            return dialler;
        }
        dialler.remembering_in(&data.0, hosting::own_certificates(data), self.accepted_certificate)
    }

    /// The server's port, if it runs in this process.
    pub(crate) fn hosted_port(&self) -> Option<u16> {
        self.embedded.as_ref().map(|server| server.local_address().port())
    }
}
