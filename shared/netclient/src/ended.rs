//! The ways in which a client's stream can end.

use sortie_core::clean_text;
use sortie_protocol::{MAX_NOTICE_CHARS, Reason, Refusal, TIMEOUT_S};

/// Why a connection is over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ended {
    /// The join worked and the handshake got no answer.
    #[error(
        "The server answers on TCP but not on UDP port {0}, which seems blocked; open or forward it for UDP too."
    )]
    UdpBlocked(u16),
    /// The server fell silent.
    #[error("The connection was lost: nothing has come from the server for {TIMEOUT_S} seconds.")]
    TimedOut,
    /// Small datagrams arrive, and large ones never do.
    #[error(
        "The server's large datagrams do not reach you, though its small ones do; a VPN, tunnel or router on the \
         way needs an MTU of at least 1280, or must let fragments through."
    )]
    Stalled,
    /// The seat was taken between the join and the connection.
    #[error(transparent)]
    Refused(Refusal),
    /// The server disconnected, and said why.
    #[error("{0}")]
    Goodbye(String),
    /// The server disconnected, and did not say why.
    #[error("The server closed the connection.")]
    Closed,
    /// The server sent something that this client cannot use.
    #[error("This client cannot follow the server: {0}.")]
    Unplayable(String),
    /// This client disconnected.
    #[error("You left the server.")]
    Left,
    /// A [`Playback`](crate::Playback) has given its last item.
    #[error("The recording has ended.")]
    EndOfRecording,
}

impl Ended {
    /// [`Self::Unplayable`], with its text cleaned, as the cause may quote the server.
    pub(crate) fn unplayable(cause: impl ToString) -> Self {
        Self::Unplayable(clean_text(&cause.to_string(), MAX_NOTICE_CHARS))
    }

    /// Whether the network may be to blame, so that reconnecting may work. That includes `Closed`, as a
    /// server that has timed the client out disconnects with no goodbye.
    pub(crate) fn is_network_failure(&self) -> bool {
        matches!(self, Self::TimedOut | Self::Closed | Self::UdpBlocked(_))
    }
}

/// A server's refusal in this client's words, if it knows the reason, and with its text made safe to show.
pub(crate) fn clean_refusal(refusal: Refusal) -> Refusal {
    let message = refusal.reason.as_ref().map_or(refusal.message, Reason::to_string);
    Refusal { message: clean_text(&message, MAX_NOTICE_CHARS), ..refusal }
}
