//! The secret with which a client comes back to its seat.

use subtle::ConstantTimeEq;

/// A key begins with bytes that all of one run of a server share, so that a client with a key from an
/// earlier run can be told that the server has restarted.
#[derive(Clone, Copy)]
pub(crate) struct ResumeKey([u8; 24]);

const RUN_BYTES: usize = 8;

impl ResumeKey {
    pub(crate) fn random() -> Self {
        Self(renetcode::generate_random_bytes())
    }

    pub(crate) fn new_in_same_run(&self) -> Self {
        let mut key = Self::random();
        key.0[..RUN_BYTES].copy_from_slice(&self.0[..RUN_BYTES]);
        key
    }

    pub(crate) fn is_from_same_run(&self, other: &Self) -> bool {
        self.0[..RUN_BYTES] == other.0[..RUN_BYTES]
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text).ok().map(Self)
    }

    pub(crate) fn to_text(self) -> String {
        hex::encode(self.0)
    }
}

impl PartialEq for ResumeKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}
