//! Threads on which all rooms tick in lockstep. `sortie-server bench` times whole ticks on them.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{lock, thread_count};
use crate::Threads;

/// Real threads and the real clock, for [`Server::tick_on`](crate::Server::tick_on).
pub struct LockstepPool {
    /// The threads besides the caller's.
    others: Option<rayon::ThreadPool>,
    started: Instant,
}

impl LockstepPool {
    /// A pool of that many threads, or one for each core, but no more than there are rooms.
    pub fn new(threads: Option<NonZeroUsize>, rooms: usize) -> io::Result<Self> {
        let count = thread_count(threads, rooms)?;
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|number| format!("rooms-{number}"));
        let others = (count > 1).then(|| builder.num_threads(count - 1).build());
        Ok(Self { others: others.transpose().map_err(io::Error::other)?, started: Instant::now() })
    }
}

impl Threads for LockstepPool {
    fn clock(&self) -> Duration {
        self.started.elapsed()
    }

    /// The caller takes items too, as waking a thread costs a good part of a tick. So a lone room wakes none.
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        let spare_items = items.len().saturating_sub(1);
        let queue = Mutex::new(items.iter_mut());
        let next_item = || lock(&queue).next();
        let work = || {
            while let Some(item) = next_item() {
                job(item);
            }
        };
        let Some(others) = &self.others else { return work() };
        others.in_place_scope(|scope| {
            for _ in 0..others.current_num_threads().min(spare_items) {
                scope.spawn(|_| work());
            }
            work();
        });
    }
}
