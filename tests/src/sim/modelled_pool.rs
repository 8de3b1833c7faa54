//! A server's threads on a virtual clock, so that a test can say how slow each room is.

use std::time::Duration;

use sortie_core::TICK;
use sortie_server::{Job, Scheduler, Server, TickCost, Turn};

use super::network::{Sent, SimNetwork};

/// Runs the real [`Scheduler`], as a host's pool does. A room's tick takes the time that [`loads`](Self::loads) says,
/// and its datagrams leave when that is over.
pub struct ModelledPool {
    /// For each room, how long its tick takes, in ticks. Shedding work makes it no shorter.
    pub loads: Vec<f32>,
    scheduler: Scheduler,
    threads: usize,
    running: Vec<RunningTurn>,
    now: Duration,
}

struct RunningTurn {
    turn: Turn,
    cost: TickCost,
    ends_at: Duration,
    sent: Sent,
}

impl ModelledPool {
    /// That many threads, for rooms with those loads. It must be given to a simulation before any time passes.
    pub fn new(threads: usize, loads: &[f32]) -> Self {
        Self {
            loads: loads.to_vec(),
            scheduler: Scheduler::new(loads.len(), threads),
            threads,
            running: Vec::new(),
            now: Duration::ZERO,
        }
    }

    /// Does all that the threads would do up to the time `end`.
    pub(super) fn run_until(&mut self, end: Duration, server: &mut Server, network: &mut SimNetwork) {
        while self.now <= end {
            for ended in self.running.extract_if(.., |running| running.ends_at <= self.now) {
                self.scheduler.finish_turn(ended.turn, ended.cost);
                network.send_from_server(self.now, ended.sent);
            }
            while self.has_free_thread() {
                match self.scheduler.next_job(self.now) {
                    Some(Job::ServerTick) => {
                        server.coordinator.collect_reports();
                        network.deliver_to_server(self.now, &mut server.coordinator);
                        self.scheduler.finish_server_tick(self.now, &server.coordinator.tick());
                    }
                    Some(Job::Room(turn)) => self.start_turn(turn, server),
                    None => break,
                }
            }
            self.now = self.next_event();
        }
    }

    fn has_free_thread(&self) -> bool {
        self.running.len() < self.threads
    }

    fn start_turn(&mut self, turn: Turn, server: &mut Server) {
        let mut sent = Vec::new();
        server.tick_room(turn, |to, datagram| sent.push((to, datagram.to_vec())));
        let cost = TickCost { total: TICK.mul_f32(self.loads[turn.room]), sheddable: Duration::ZERO };
        self.running.push(RunningTurn { turn, cost, ends_at: self.now + cost.total, sent });
    }

    /// When a room's tick next ends, or a free thread wakes for the server's.
    fn next_event(&self) -> Duration {
        let sleep = self.scheduler.time_to_sleep(self.now).filter(|_| self.has_free_thread());
        let ends = self.running.iter().map(|running| running.ends_at);
        ends.chain(sleep.map(|sleep| self.now + sleep)).min().expect("a thread is either busy or asleep")
    }
}
