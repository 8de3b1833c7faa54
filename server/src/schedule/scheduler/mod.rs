//! What a free thread does next.

use std::collections::VecDeque;
use std::time::Duration;

use sortie_core::{TICK_HZ, Tick};

use super::clock::TickClock;
use super::overload::{RoomLoad, Thresholds};
use super::{MAX_CATCH_UP_TICKS, PhaseTimes, TickPhase};

const REBALANCE_EVERY_TICKS: u32 = TICK_HZ / 2;
/// An overloaded room runs after this many server ticks have gone ahead of it. That leaves the server and the light
/// rooms time to catch up after its last tick, even if they need most of the thread.
const MAX_TIMES_PASSED_OVER: u32 = TICK_HZ / 2;

/// The run queue of a server. It knows rooms by their index, and its times count from the first tick.
///
/// Rooms that have a tick due take turns. The server's own tick comes after them. An overloaded room comes last, so
/// even on one thread the others get all their ticks.
pub struct Scheduler {
    rooms: Vec<RoomSchedule>,
    threads: usize,
    thresholds: Thresholds,
    clock: TickClock,
    server_tick: Tick,
    is_server_tick_running: bool,
    skipped_server_ticks: u64,
    /// The rooms that have a tick due and are not running.
    waiting: VecDeque<usize>,
    waiting_overloaded: VecDeque<usize>,
    /// How many server ticks in a row have gone ahead of an overloaded room that was waiting.
    overloaded_passed_over: u32,
}

#[derive(Clone, Default)]
struct RoomSchedule {
    /// A tick that is running still counts. So this is 0 unless the room is waiting or running.
    ticks_due: u32,
    skipped_ticks: u64,
    load: RoomLoad,
}

/// A piece of work for one thread.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// Read the socket and tick the coordinator, and then call [`Scheduler::finish_server_tick`].
    ServerTick,
    /// Tick a room, and then call [`Scheduler::finish_turn`]. The room gets no other turn until then.
    Room(Turn),
}

/// Permission to tick one room once.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The room's index.
    pub room: usize,
    /// The server's tick, by which connections time out. The room's own falls behind it when ticks are skipped.
    pub server_tick: Tick,
    /// The share of a thread that the room needs.
    pub load: f32,
    /// Whether the room is overloaded, and so is to halve its snapshots.
    pub is_shedding: bool,
}

/// What came of a server tick.
#[derive(Clone, Debug, Default)]
pub struct ServerTick {
    /// The tick that the coordinator has reached.
    pub now: Tick,
    /// Whether any datagram had arrived.
    pub had_datagrams: bool,
    /// For each room, whether it needs a tick. A room with no round, connection, token or unread delivery needs none.
    pub busy_rooms: Vec<bool>,
}

/// How long a room's tick took.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickCost {
    /// The whole tick.
    pub total: Duration,
    /// The part of it that shedding halves.
    pub sheddable: Duration,
}

impl From<PhaseTimes> for TickCost {
    fn from(times: PhaseTimes) -> Self {
        let sheddable = times[TickPhase::Snapshot as usize] + times[TickPhase::Send as usize];
        Self { total: times.iter().sum(), sheddable }
    }
}

impl Scheduler {
    /// For that many rooms, which run on that many threads.
    pub fn new(rooms: usize, threads: usize) -> Self {
        Self {
            rooms: vec![RoomSchedule::default(); rooms],
            threads,
            thresholds: Thresholds::new(Vec::new(), threads),
            clock: TickClock::default(),
            server_tick: Tick(0),
            is_server_tick_running: false,
            skipped_server_ticks: 0,
            waiting: VecDeque::new(),
            waiting_overloaded: VecDeque::new(),
            overloaded_passed_over: 0,
        }
    }

    /// The job for a thread that is free at `now`, if there is one.
    pub fn next_job(&mut self, now: Duration) -> Option<Job> {
        if let Some(room) = self.waiting.pop_front() {
            return Some(self.turn_for(room));
        }
        // Under a flood the server's tick may be due all the time. An overloaded room must still get a turn.
        let is_room_starving = self.overloaded_passed_over >= MAX_TIMES_PASSED_OVER;
        if self.clock.is_due(now) && !self.is_server_tick_running && !is_room_starving {
            self.is_server_tick_running = true;
            self.overloaded_passed_over += u32::from(!self.waiting_overloaded.is_empty());
            return Some(Job::ServerTick);
        }
        self.overloaded_passed_over = 0;
        let room = self.waiting_overloaded.pop_front()?;
        Some(self.turn_for(room))
    }

    /// Whether any room is waiting for a thread.
    pub fn has_waiting_rooms(&self) -> bool {
        !self.waiting.is_empty() || !self.waiting_overloaded.is_empty()
    }

    /// How long until the next server tick. That is unknown while one is running.
    pub fn time_to_sleep(&self, now: Duration) -> Option<Duration> {
        (!self.is_server_tick_running).then(|| self.clock.time_to_sleep(now))
    }

    /// Notes a server tick that ended at `now`, and makes a tick due in each busy room.
    pub fn finish_server_tick(&mut self, now: Duration, tick: &ServerTick) {
        self.is_server_tick_running = false;
        self.server_tick = tick.now;
        self.skipped_server_ticks += u64::from(self.clock.advance(now, tick.had_datagrams));
        for (index, &is_busy) in tick.busy_rooms.iter().enumerate() {
            let room = &mut self.rooms[index];
            if !is_busy {
                room.load = RoomLoad::default();
            } else if room.ticks_due > MAX_CATCH_UP_TICKS {
                room.skipped_ticks += 1;
            } else {
                room.ticks_due += 1;
                if room.ticks_due == 1 {
                    self.enqueue(index);
                }
            }
        }
        if tick.now.0.is_multiple_of(REBALANCE_EVERY_TICKS) {
            let loads = self.rooms.iter().map(|room| room.load.mean).collect();
            self.thresholds = Thresholds::new(loads, self.threads);
        }
    }

    /// Notes that a room's tick has ended.
    pub fn finish_turn(&mut self, turn: Turn, cost: TickCost) {
        let room = &mut self.rooms[turn.room];
        room.load.record(cost, self.thresholds);
        room.ticks_due -= 1;
        if room.ticks_due > 0 {
            self.enqueue(turn.room);
        }
    }

    /// How many ticks the whole server has skipped, after stalls in which no thread was free.
    pub fn skipped_server_ticks(&self) -> u64 {
        self.skipped_server_ticks
    }

    /// How many ticks each room has skipped besides those, by falling too far behind the server.
    pub fn skipped_room_ticks(&self) -> Vec<u64> {
        self.rooms.iter().map(|room| room.skipped_ticks).collect()
    }

    fn turn_for(&self, room: usize) -> Job {
        let RoomLoad { mean, is_shedding } = self.rooms[room].load;
        Job::Room(Turn { room, server_tick: self.server_tick, load: mean, is_shedding })
    }

    fn enqueue(&mut self, room: usize) {
        if self.rooms[room].load.is_shedding {
            self.waiting_overloaded.push_back(room);
        } else {
            self.waiting.push_back(room);
        }
    }
}

#[cfg(test)]
mod tests;
