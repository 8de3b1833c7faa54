//! The threads that rooms tick on.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::Workers;

/// Real threads and the real clock.
pub struct Pool {
    /// The threads besides the caller's.
    helpers: Option<rayon::ThreadPool>,
    started: Instant,
}

impl Pool {
    /// Of that many threads, or one for each core, but no more than there are rooms.
    pub fn new(threads: Option<NonZeroUsize>, rooms: usize) -> io::Result<Self> {
        let count = threads.map_or_else(std::thread::available_parallelism, Ok)?.get().min(rooms);
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|it| format!("rooms-{it}"));
        let helpers = (count > 1).then(|| builder.num_threads(count - 1).build());
        Ok(Self { helpers: helpers.transpose().map_err(io::Error::other)?, started: Instant::now() })
    }
}

impl Workers for Pool {
    fn clock(&self) -> Duration {
        self.started.elapsed()
    }

    /// The caller takes items too, as waking a thread costs a good part of a tick. So a lone room wakes none.
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        let Some(helpers) = &self.helpers else { return items.iter_mut().for_each(job) };
        let wanted = helpers.current_num_threads().min(items.len().saturating_sub(1));
        let queue = Mutex::new(items.iter_mut());
        let next = || super::lock(&queue).next();
        let work = || std::iter::from_fn(next).for_each(&job);
        helpers.in_place_scope(|scope| {
            (0..wanted).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}
