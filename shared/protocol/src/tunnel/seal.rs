//! Hides a join from anyone who listens to a plain `ws://` connection.
//!
//! This is Noise's NN pattern, in which neither side has a lasting key. It proves nobody's identity, and could not
//! usefully do so: whoever can alter the traffic can alter the page that runs this code.

use serde::Serialize;
use serde::de::DeserializeOwned;
use snow::{Builder, HandshakeState, TransportState};

use super::MAX_MESSAGE_BYTES;
use crate::Malformed;

const PATTERN: &str = "Noise_NN_25519_ChaChaPoly_BLAKE2s";
/// It has no version in it, so that a client of another version can be refused in words.
const PROLOGUE: &[u8] = b"sortie tunnel";
const KEY_BYTES: usize = 32;
const TAG_BYTES: usize = 16;

/// A client's handshake, while it waits for the server's reply.
pub struct Handshake(HandshakeState);

impl Handshake {
    /// Begins a handshake with a fresh key. Also returns the first message to send.
    pub fn start() -> (Self, Vec<u8>) {
        let mut state = builder().build_initiator().expect("the pattern needs no key");
        let hello = write_handshake(&mut state).expect("the system has random bytes");
        (Self(state), hello)
    }

    /// Reads the server's reply.
    pub fn finish(mut self, reply: &[u8]) -> Result<Seal, Malformed> {
        self.0.read_message(reply, &mut []).map_err(|_| Malformed)?;
        Seal::new(self.0)
    }
}

/// The keys of a finished handshake. Documents must be opened in the order in which they were sealed.
pub struct Seal(TransportState);

impl Seal {
    /// The most bytes that one message can seal.
    pub const MAX_PLAIN_BYTES: usize = MAX_MESSAGE_BYTES - TAG_BYTES;

    /// The server's side of the handshake. It reads the client's first message, and also returns the reply.
    pub fn accept(hello: &[u8]) -> Result<(Self, Vec<u8>), Malformed> {
        if hello.len() != KEY_BYTES {
            return Err(Malformed);
        }
        let mut state = builder().build_responder().expect("the pattern needs no key");
        state.read_message(hello, &mut []).map_err(|_| Malformed)?;
        let reply = write_handshake(&mut state)?;
        Ok((Self::new(state)?, reply))
    }

    /// Encrypts a document's JSON. Fails if the message would be over [`MAX_MESSAGE_BYTES`].
    pub fn seal(&mut self, document: &impl Serialize) -> Result<Vec<u8>, Malformed> {
        self.seal_bytes(&serde_json::to_vec(document).map_err(|_| Malformed)?)
    }

    /// Decrypts a message, and reads it as JSON.
    pub fn open<T: DeserializeOwned>(&mut self, message: &[u8]) -> Result<T, Malformed> {
        serde_json::from_slice(&self.open_bytes(message)?).map_err(|_| Malformed)
    }

    /// Encrypts any bytes. Fails if the message would be over [`MAX_MESSAGE_BYTES`].
    pub fn seal_bytes(&mut self, plain: &[u8]) -> Result<Vec<u8>, Malformed> {
        let mut message = vec![0; MAX_MESSAGE_BYTES.min(plain.len() + TAG_BYTES)];
        self.0.write_message(plain, &mut message).map_err(|_| Malformed)?;
        Ok(message)
    }

    /// Decrypts a message. Fails if it is not the next that the other side sealed.
    pub fn open_bytes(&mut self, message: &[u8]) -> Result<Vec<u8>, Malformed> {
        let mut plain = vec![0; message.len().checked_sub(TAG_BYTES).ok_or(Malformed)?];
        self.0.read_message(message, &mut plain).map_err(|_| Malformed)?;
        Ok(plain)
    }

    fn new(state: HandshakeState) -> Result<Self, Malformed> {
        state.into_transport_mode().map(Self).map_err(|_| Malformed)
    }
}

fn builder() -> Builder<'static> {
    let pattern = PATTERN.parse().expect("snow knows the pattern");
    Builder::new(pattern).prologue(PROLOGUE).expect("the prologue is set once")
}

fn write_handshake(state: &mut HandshakeState) -> Result<Vec<u8>, Malformed> {
    let mut message = [0; KEY_BYTES + TAG_BYTES];
    let length = state.write_message(&[], &mut message).map_err(|_| Malformed)?;
    Ok(message[..length].to_vec())
}
