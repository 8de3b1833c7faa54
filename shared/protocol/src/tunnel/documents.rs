//! The two sealed documents, and their WebRTC parts.
//!
//! No SDP crosses the wire. Of a session description with one data channel, only the ICE credentials, the
//! certificate's fingerprint and the addresses vary. So the client takes those out of its browser's offer, and
//! writes the server's into an answer.

use std::fmt::Write;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{MAX_CANDIDATES, MAX_CHANNEL_MESSAGE_BYTES};
use crate::{JoinAnswer, JoinRequest, Malformed, Refusal};

/// The priority of the best host candidate (RFC 8445, 5.1.2). Each later one has a lower local preference.
const TOP_PRIORITY: usize = (126 << 24) + (65535 << 8) + 255;

/// The client's sealed document.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TunnelRequest {
    /// The same as the body of `POST /v1/join`.
    pub join: JoinRequest,
    /// With none, play stays on the WebSocket.
    #[serde(default)]
    pub offer: Option<ChannelOffer>,
}

/// The server's sealed document.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TunnelAnswer {
    /// The client may connect through this tunnel.
    Admitted {
        /// The same as the answer to `POST /v1/join`. Its token is good in this tunnel alone.
        join: JoinAnswer,
        /// None if there was no offer, or if the server cannot take it up.
        channel: Option<ChannelAnswer>,
    },
    /// There is no seat. The server closes the WebSocket after this.
    Refused(Refusal),
}

/// What one end of a WebRTC connection must know of the other.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credentials {
    /// ICE's username fragment.
    pub ufrag: String,
    /// ICE's password.
    pub password: String,
    /// The SHA-256 of its DTLS certificate.
    #[serde(with = "hex")]
    pub fingerprint: [u8; 32],
}

impl Credentials {
    /// Whether the fragment and the password have the lengths and the letters that RFC 8839 allows.
    pub fn is_valid(&self) -> bool {
        let is_ice_text = |text: &str, shortest: usize| {
            (shortest..=256).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        };
        is_ice_text(&self.ufrag, 4) && is_ice_text(&self.password, 22)
    }
}

/// The client's side of a data channel. The client controls ICE, and begins the DTLS handshake.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ChannelOffer(pub Credentials);

impl ChannelOffer {
    /// Reads the `sdp` of a browser's offer.
    pub fn from_sdp(sdp: &str) -> Result<Self, Malformed> {
        let fingerprint = attribute(sdp, "a=fingerprint:sha-256 ")?.replace(':', "");
        let credentials = Credentials {
            ufrag: attribute(sdp, "a=ice-ufrag:")?.into(),
            password: attribute(sdp, "a=ice-pwd:")?.into(),
            fingerprint: hex::FromHex::from_hex(fingerprint).map_err(|_| Malformed)?,
        };
        if credentials.is_valid() { Ok(Self(credentials)) } else { Err(Malformed) }
    }
}

/// The server's side of a data channel.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChannelAnswer {
    /// The server's credentials for this tunnel.
    #[serde(flatten)]
    pub credentials: Credentials,
    /// Where the server's UDP socket may be, the likeliest first. A browser takes no host name here.
    pub addresses: Vec<SocketAddr>,
}

impl ChannelAnswer {
    /// Writes the `sdp` of the answer to that offer, with a host candidate for each address.
    pub fn to_sdp(&self, offer_sdp: &str) -> Result<String, Malformed> {
        if !self.credentials.is_valid() {
            return Err(Malformed);
        }
        let Credentials { ufrag, password, fingerprint } = &self.credentials;
        let fingerprint = fingerprint.map(|byte| format!("{byte:02X}")).join(":");
        let mid = attribute(offer_sdp, "a=mid:")?;
        let mut sdp = format!(
            "v=0\r\n\
             o=- 1 1 IN IP4 0.0.0.0\r\n\
             s=-\r\n\
             t=0 0\r\n\
             a=ice-lite\r\n\
             a=group:BUNDLE {mid}\r\n\
             m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n\
             c=IN IP4 0.0.0.0\r\n\
             a=mid:{mid}\r\n\
             a=ice-ufrag:{ufrag}\r\n\
             a=ice-pwd:{password}\r\n\
             a=fingerprint:sha-256 {fingerprint}\r\n\
             a=setup:passive\r\n\
             a=sctp-port:5000\r\n\
             a=max-message-size:{MAX_CHANNEL_MESSAGE_BYTES}\r\n"
        );
        for (index, address) in self.addresses.iter().take(MAX_CANDIDATES).enumerate() {
            let priority = TOP_PRIORITY - (index << 8);
            _ = write!(
                sdp,
                "a=candidate:{index} 1 UDP {priority} {} {} typ host\r\n",
                address.ip(),
                address.port()
            );
        }
        sdp.push_str("a=end-of-candidates\r\n");
        Ok(sdp)
    }
}

/// The rest of the first line that begins so.
fn attribute<'a>(sdp: &'a str, start: &str) -> Result<&'a str, Malformed> {
    sdp.lines().find_map(|line| line.strip_prefix(start)).map(str::trim).ok_or(Malformed)
}
