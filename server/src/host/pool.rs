//! The threads that tick the server and its rooms.
//!
//! They are all alike: each asks the [`Scheduler`] for a job, and does it with no lock held on anything that
//! another room needs. One thread with no job sleeps until the next server tick, and the others stand by. A thread
//! is woken only for a room that is waiting or heavy, so a server with one light room wakes one thread in a tick.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sortie_core::TICK_HZ;
use sortie_protocol::MAX_DATAGRAM_BYTES;
use tokio::sync::watch;

use super::tunnels::Dispatcher;
use super::udp::Udp;
use super::{RunState, Shared, lock};
use crate::net::tunnel_client;
use crate::room::RoomWorker;
use crate::{Job, Scheduler, ServerTick, TickCost, TickPhase, TransportKind, Turn};

const REFRESH_METRICS_EVERY_TICKS: u32 = TICK_HZ / 2;
/// A thread that ticks a heavier room than this may miss the next server tick, so it wakes another to keep time.
const MAX_LOAD_OF_TIMEKEEPER: f32 = 0.7;
/// A thread on standby looks for a job this often, in case all the others are stuck in their rooms.
const STANDBY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Pool {
    shared: Arc<Shared>,
    udp: Arc<Udp>,
    tunnels: Dispatcher,
    run_state: watch::Receiver<RunState>,
    started: Instant,
    queue: Mutex<Queue>,
    job_ready: Condvar,
}

/// Its lock is held only between jobs.
struct Queue {
    scheduler: Scheduler,
    /// A room's worker is taken out by the thread that ticks it, and put back afterwards.
    workers: Vec<Option<Box<RoomWorker>>>,
    /// Whether a thread is asleep until the next server tick.
    has_timekeeper: bool,
}

type QueueGuard<'a> = MutexGuard<'a, Queue>;

impl Pool {
    /// Starts that many threads, which run until the state is [`RunState::Stopped`].
    pub(super) fn start(
        threads: usize,
        workers: Vec<RoomWorker>,
        shared: Arc<Shared>,
        udp: Arc<Udp>,
        tunnels: Dispatcher,
        run_state: watch::Receiver<RunState>,
    ) -> io::Result<Vec<JoinHandle<()>>> {
        let queue = Queue {
            scheduler: Scheduler::new(workers.len(), threads),
            workers: workers.into_iter().map(|worker| Some(Box::new(worker))).collect(),
            has_timekeeper: false,
        };
        let pool = Arc::new(Self {
            shared,
            udp,
            tunnels,
            run_state,
            started: Instant::now(),
            queue: Mutex::new(queue),
            job_ready: Condvar::new(),
        });
        let spawn = |number| {
            let pool = pool.clone();
            thread::Builder::new().name(format!("tick-{number}")).spawn(move || pool.run())
        };
        (0..threads).map(spawn).collect()
    }

    fn run(&self) {
        let mut queue = lock(&self.queue);
        while *self.run_state.borrow() != RunState::Stopped {
            queue = match queue.scheduler.next_job(self.started.elapsed()) {
                Some(Job::ServerTick) => self.run_server_tick(queue),
                Some(Job::Room(turn)) => self.run_turn(queue, turn),
                None => self.wait_for_job(queue),
            };
        }
        // A room that is in mid-tick is closed by its own thread, once that gets here.
        for mut worker in queue.workers.iter_mut().filter_map(Option::take) {
            worker.close(|to, datagram| self.send(to, datagram));
        }
        self.job_ready.notify_all();
    }

    fn run_server_tick<'a>(&'a self, queue: QueueGuard<'a>) -> QueueGuard<'a> {
        drop(queue);
        let began = Instant::now();
        let is_paused = *self.run_state.borrow() == RunState::Paused;
        let tick = if is_paused { self.paused_tick() } else { self.tick_coordinator() };
        self.shared.metrics.count_server_tick(began.elapsed());
        self.shared.watchdog.server_ticked();

        let mut queue = lock(&self.queue);
        queue.scheduler.finish_server_tick(self.started.elapsed(), &tick);
        if tick.now.0.is_multiple_of(REFRESH_METRICS_EVERY_TICKS) {
            self.shared.metrics.refresh_skipped_ticks(&queue.scheduler);
        }
        queue
    }

    /// Nothing that arrives is used before the next tick, so the socket is read only here, and no datagram wakes
    /// a thread.
    fn tick_coordinator(&self) -> ServerTick {
        let mut coordinator = self.shared.coordinator();
        coordinator.collect_reports();
        let mut tunnels = self.tunnels.begin_tick(&mut coordinator);
        self.udp.receive(|from, datagram| {
            self.shared.metrics.received.count(datagram);
            if !tunnels.take(from, datagram, &mut coordinator) && datagram.len() <= MAX_DATAGRAM_BYTES {
                self.shared.metrics.transport(TransportKind::Udp).received.count(datagram);
                coordinator.receive(from, datagram, |to, reply| self.send(to, reply));
            }
        });
        let tick = coordinator.tick();
        if tick.now.0.is_multiple_of(REFRESH_METRICS_EVERY_TICKS) {
            self.shared.metrics.refresh(&mut coordinator);
        }
        tick
    }

    /// A tick in which time stands still, and no room runs.
    fn paused_tick(&self) -> ServerTick {
        ServerTick { now: self.shared.coordinator().now(), had_datagrams: true, busy_rooms: Vec::new() }
    }

    fn run_turn<'a>(&'a self, mut queue: QueueGuard<'a>, turn: Turn) -> QueueGuard<'a> {
        let mut worker = queue.workers[turn.room].take().expect("a room has one turn at a time");
        let needs_timekeeper = !queue.has_timekeeper && turn.load > MAX_LOAD_OF_TIMEKEEPER;
        let needs_another_thread = needs_timekeeper || queue.scheduler.has_waiting_rooms();
        drop(queue);
        if needs_another_thread {
            self.job_ready.notify_one();
        }

        let watch = self.shared.watchdog.watch_room(turn.room);
        let mut times = worker.tick(turn, || self.started.elapsed());
        let ticked = Instant::now();
        worker.send_datagrams(|to, datagram| self.send(to, datagram));
        times[TickPhase::Send as usize] += ticked.elapsed();
        drop(watch);
        self.shared.metrics.count_room_tick(times);

        let mut queue = lock(&self.queue);
        queue.workers[turn.room] = Some(worker);
        queue.scheduler.finish_turn(turn, TickCost::from(times));
        queue
    }

    fn wait_for_job<'a>(&'a self, mut queue: QueueGuard<'a>) -> QueueGuard<'a> {
        let until_tick = queue.scheduler.time_to_sleep(self.started.elapsed());
        let Some(until_tick) = until_tick.filter(|_| !queue.has_timekeeper) else {
            return self.wait(queue, STANDBY_INTERVAL);
        };
        queue.has_timekeeper = true;
        queue = self.wait(queue, until_tick);
        queue.has_timekeeper = false;
        queue
    }

    fn wait<'a>(&self, queue: QueueGuard<'a>, timeout: Duration) -> QueueGuard<'a> {
        self.job_ready.wait_timeout(queue, timeout).unwrap_or_else(PoisonError::into_inner).0
    }

    fn send(&self, to: SocketAddr, datagram: &[u8]) {
        if tunnel_client(to).is_some() {
            return self.tunnels.send(to, datagram);
        }
        self.shared.metrics.sent.count(datagram);
        self.shared.metrics.transport(TransportKind::Udp).sent.count(datagram);
        self.udp.send(to, datagram);
    }
}
