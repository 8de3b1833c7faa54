//! Reads the part of a netcode datagram that is not encrypted.

/// The random bytes by which a connect token is known. A connection request carries them in the clear.
pub(crate) type TokenNonce = [u8; 24];

/// In a request: the first byte, netcode's version, the protocol id and the token's expiry.
const BYTES_BEFORE_NONCE: usize = 1 + 13 + 8 + 8;

/// What a datagram is, by the low bits of its first byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PacketKind {
    /// The client shows its token.
    Request,
    /// The client answers the server's challenge, and so proves its address.
    Response,
    Other,
}

pub(crate) fn kind(datagram: &[u8]) -> PacketKind {
    match datagram.first().map(|prefix| prefix & 15) {
        Some(0) => PacketKind::Request,
        Some(3) => PacketKind::Response,
        _ => PacketKind::Other,
    }
}

/// The token that a request shows.
pub(crate) fn token_nonce(request: &[u8]) -> Option<&TokenNonce> {
    request.get(BYTES_BEFORE_NONCE..)?.first_chunk()
}

/// The datagram's sequence number, which is also the nonce of its encryption. The high bits of the first byte
/// count the number's bytes, which follow it, lowest first.
pub(crate) fn sequence(datagram: &[u8]) -> u64 {
    let length = datagram.first().map_or(0, |prefix| usize::from(prefix >> 4));
    datagram.iter().skip(1).take(length).rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
