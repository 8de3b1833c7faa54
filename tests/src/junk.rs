//! Malformed datagrams.

use sortie_core::Rng;

/// Datagrams with every first byte at several short lengths, and then random ones. They include the two kinds
/// that make renetcode panic: a sequence number of over eight bytes, and a datagram that ends before its tag.
pub fn junk(seed: u64) -> Vec<Vec<u8>> {
    let mut rng = Rng::new(seed);
    let mut all = vec![Vec::new()];
    for first in 0..=u8::MAX {
        all.extend([0, 16, 17, 18, 20, 23, 24, 40].map(|length| [vec![first], vec![0xff; length]].concat()));
    }
    for _ in 0..500 {
        all.push((0..rng.below(1500)).map(|_| rng.below(256) as u8).collect());
    }
    all
}
