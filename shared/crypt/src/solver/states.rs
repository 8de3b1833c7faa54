//! The states that a search has visited, in the order of their discovery, which is also the search's queue.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// The index is split into this many hash tables. One big table would rehash millions of states in one call,
/// while small ones grow at different times.
const SHARDS: usize = 256;

/// How a state was first reached: the index of the state before it, and of the move that led on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ParentLink(u32);

impl ParentLink {
    pub(super) const ROOT: Self = Self(u32::MAX);

    pub(super) fn new(parent: usize, choice: usize) -> Self {
        Self((parent as u32) << 8 | choice as u32)
    }

    pub(super) fn parent(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub(super) fn choice(self) -> usize {
        (self.0 & 0xff) as usize
    }
}

/// There is no room for another state.
pub(super) struct LimitReached;

pub(super) struct VisitedStates {
    /// The length of each key, in 64-bit words.
    words: usize,
    limit: usize,
    keys: Vec<u64>,
    links: Vec<ParentLink>,
    index: Vec<HashTable<u32>>,
}

impl VisitedStates {
    pub(super) fn new(words: usize, limit: usize) -> Self {
        Self { words, limit, keys: Vec::new(), links: Vec::new(), index: vec![HashTable::new(); SHARDS] }
    }

    pub(super) fn len(&self) -> usize {
        self.links.len()
    }

    pub(super) fn key(&self, state: usize) -> &[u64] {
        &self.keys[state * self.words..][..self.words]
    }

    pub(super) fn link(&self, state: usize) -> ParentLink {
        self.links[state]
    }

    /// Adds a state unless it is known.
    pub(super) fn insert(&mut self, key: &[u64], link: ParentLink) -> Result<(), LimitReached> {
        let count = self.len();
        let stored = |state: &u32| &self.keys[*state as usize * self.words..][..self.words];
        let hashed = hash(key);
        let shard = &mut self.index[(hashed >> 32) as usize % SHARDS];
        if let Entry::Vacant(slot) =
            shard.entry(hashed, |state| stored(state) == key, |state| hash(stored(state)))
        {
            if count == self.limit {
                return Err(LimitReached);
            }
            slot.insert(count as u32);
            if self.keys.len() == self.keys.capacity() {
                // Capacities are the limit halved repeatedly, because plain doubling could end at nearly
                // twice the limit.
                let capacity = (0..)
                    .map(|halvings| self.limit >> halvings)
                    .take_while(|capacity| *capacity > count)
                    .last();
                self.keys.reserve_exact((capacity.unwrap_or(self.limit) - count) * self.words);
            }
            self.keys.extend_from_slice(key);
            self.links.push(link);
        }
        Ok(())
    }
}

fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}
