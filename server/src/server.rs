//! A whole server with no threads of its own: the coordinator, and a worker for each room.

use std::net::SocketAddr;
use std::time::Duration;

use crate::room::RoomWorker;
use crate::{
    Config, ConfigError, Coordinator, Inspection, PhaseTimes, RecordingReceiver, TickPhase, Turn,
    recording_channel,
};

/// A coordinator and its rooms.
///
/// A [`Host`](crate::Host) takes it apart and runs the rooms on a pool. Tests and benchmarks tick it themselves:
/// all rooms in lockstep, or room by room as a [`Scheduler`](crate::Scheduler) says.
pub struct Server {
    /// It takes joins, datagrams and admin commands.
    pub coordinator: Coordinator,
    pub(crate) workers: Vec<RoomWorker>,
    /// What its rooms record, if that is for a [`Host`](crate::Host) to read.
    pub(crate) recordings: Option<RecordingReceiver>,
}

/// Threads and a clock, for a tick in lockstep.
pub trait Threads: Sync {
    /// The time since any fixed moment.
    fn clock(&self) -> Duration;

    /// Does the job to every item, in any order, and returns when all are done.
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync);
}

/// The caller's own thread, with a clock that stands still.
struct CurrentThread;

impl Server {
    /// A server with nobody on it.
    pub fn new(config: Config) -> Result<Self, ConfigError> {
        let (coordinator, workers) = Coordinator::new(config)?;
        Ok(Self { coordinator, workers, recordings: None })
    }

    /// A server whose [`Host`](crate::Host) is to record its rounds, for replays, match records and spectators.
    pub fn recorded(config: Config) -> Result<Self, ConfigError> {
        let (sender, receiver) = recording_channel();
        let server = Self::new(Config { recordings: Some(sender), ..config })?;
        Ok(Self { recordings: Some(receiver), ..server })
    }

    /// Ticks the coordinator and then every room, on this thread.
    pub fn tick(&mut self, send: impl FnMut(SocketAddr, &[u8])) {
        self.tick_on(&CurrentThread, send);
    }

    /// Ticks the coordinator and then every room, spread over `threads`. The result is the same on any number.
    pub fn tick_on(&mut self, threads: &impl Threads, mut send: impl FnMut(SocketAddr, &[u8])) -> PhaseTimes {
        let began = threads.clock();
        let tick = self.coordinator.tick();
        let mut busy = Vec::new();
        for (room, worker) in self.workers.iter_mut().enumerate() {
            if tick.busy_rooms[room] {
                let turn = Turn { room, server_tick: tick.now, load: 0.0, is_shedding: false };
                busy.push((worker, turn, PhaseTimes::default()));
            }
        }
        threads.for_each(&mut busy, |(worker, turn, times)| *times = worker.tick(*turn, || threads.clock()));

        let ticked = threads.clock();
        let mut times = apportion(ticked - began, busy.iter().map(|(_, _, times)| *times));
        for (worker, ..) in busy {
            worker.send_datagrams(&mut send);
        }
        self.coordinator.collect_reports();
        times[TickPhase::Send as usize] += threads.clock() - ticked;
        times
    }

    /// Ticks one room.
    pub fn tick_room(&mut self, turn: Turn, send: impl FnMut(SocketAddr, &[u8])) {
        let worker = &mut self.workers[turn.room];
        worker.tick(turn, || Duration::ZERO);
        worker.send_datagrams(send);
    }

    /// The longest that any entity had gone unsent to a client, at each client's last snapshot.
    pub fn stalest_ticks(&self) -> u32 {
        self.workers.iter().map(|worker| worker.room().stalest_ticks()).max().unwrap_or(0)
    }

    /// A look inside each room.
    pub fn inspect(&self) -> impl Iterator<Item = Inspection<'_>> {
        self.workers.iter().map(|worker| worker.room().inspect())
    }
}

impl Threads for CurrentThread {
    fn clock(&self) -> Duration {
        Duration::ZERO
    }

    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        for item in items {
            job(item);
        }
    }
}

/// Divides the time that passed while rooms ran side by side among the phases, by what each phase cost the rooms.
fn apportion(elapsed: Duration, rooms: impl Iterator<Item = PhaseTimes>) -> PhaseTimes {
    let costs = rooms.fold(PhaseTimes::default(), |sum, room| std::array::from_fn(|at| sum[at] + room[at]));
    let total: Duration = costs.iter().sum();
    costs.map(|cost| if total.is_zero() { cost } else { elapsed.mul_f64(cost.div_duration_f64(total)) })
}
