//! Notices when the server, or one of its rooms, has stopped ticking.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::lock;

/// A server that has not ticked for this long is unhealthy. So is one with a room that has spent this long in one tick.
const MAX_TICK_AGE: Duration = Duration::from_secs(2);

pub(super) struct Watchdog {
    server_ticked_at: Mutex<Instant>,
    rooms: Vec<WatchedRoom>,
}

struct WatchedRoom {
    name: String,
    /// When the tick that is running began.
    tick_began: Mutex<Option<Instant>>,
}

/// A room's tick counts as running until this is dropped.
pub(super) struct RunningTick<'a>(&'a WatchedRoom);

/// What has stopped.
#[derive(Debug, thiserror::Error)]
pub(super) enum Stall {
    #[error("the tick has stopped")]
    Server,
    #[error("the tick has stopped in the room {0:?}")]
    Room(String),
}

impl Watchdog {
    pub(super) fn new(room_names: &[String]) -> Self {
        let watch = |name: &String| WatchedRoom { name: name.clone(), tick_began: Mutex::new(None) };
        Self { server_ticked_at: Mutex::new(Instant::now()), rooms: room_names.iter().map(watch).collect() }
    }

    pub(super) fn server_ticked(&self) {
        *lock(&self.server_ticked_at) = Instant::now();
    }

    pub(super) fn watch_room(&self, room: usize) -> RunningTick<'_> {
        *lock(&self.rooms[room].tick_began) = Some(Instant::now());
        RunningTick(&self.rooms[room])
    }

    pub(super) fn check(&self) -> Result<(), Stall> {
        for room in &self.rooms {
            if lock(&room.tick_began).is_some_and(|began| began.elapsed() >= MAX_TICK_AGE) {
                return Err(Stall::Room(room.name.clone()));
            }
        }
        if lock(&self.server_ticked_at).elapsed() >= MAX_TICK_AGE {
            return Err(Stall::Server);
        }
        Ok(())
    }
}

impl Drop for RunningTick<'_> {
    fn drop(&mut self) {
        *lock(&self.0.tick_began) = None;
    }
}
