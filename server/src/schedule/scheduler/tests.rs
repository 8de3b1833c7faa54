use sortie_core::{Rng, TICK};

use super::*;

/// Threads on a virtual clock. A room's tick takes its load in ticks, or 60% of that while it sheds work.
struct Machine {
    scheduler: Scheduler,
    loads: Vec<f32>,
    /// The share of a tick that the server's own tick takes.
    server_load: f32,
    /// For each thread, the job that it is doing, what that costs, and when it ends.
    running: Vec<Option<(Job, TickCost, Duration)>>,
    now: Duration,
    server_tick: Tick,
}

/// What a room did over a stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Ticks {
    run: u32,
    shed: u32,
}

impl Machine {
    fn new(loads: &[f32], threads: usize) -> Self {
        Self {
            scheduler: Scheduler::new(loads.len(), threads),
            loads: loads.to_vec(),
            server_load: 0.0,
            running: vec![None; threads],
            now: Duration::ZERO,
            server_tick: Tick(0),
        }
    }

    fn run(&mut self, seconds: u32) -> Vec<Ticks> {
        let mut ticks = vec![Ticks::default(); self.loads.len()];
        let end = self.now + TICK * seconds * TICK_HZ;
        while self.now < end {
            self.finish_jobs();
            for thread in 0..self.running.len() {
                if self.running[thread].is_some() {
                    continue;
                }
                let Some(job) = self.scheduler.next_job(self.now) else { break };
                let cost = self.cost_of(job);
                self.running[thread] = Some((job, cost, self.now + cost.total));
                if let Job::Room(turn) = job {
                    ticks[turn.room].run += 1;
                    ticks[turn.room].shed += u32::from(turn.is_shedding);
                }
            }
            let has_free_thread = self.running.iter().any(Option::is_none);
            let wake = self
                .scheduler
                .time_to_sleep(self.now)
                .filter(|_| has_free_thread)
                .map(|sleep| self.now + sleep);
            let ends = self.running.iter().flatten().map(|(_, _, ends)| *ends);
            self.now = ends.chain(wake).min().unwrap();
        }
        ticks
    }

    fn finish_jobs(&mut self) {
        for thread in &mut self.running {
            match thread.take_if(|(_, _, ends)| *ends <= self.now) {
                Some((Job::Room(turn), cost, _)) => self.scheduler.finish_turn(turn, cost),
                Some((Job::ServerTick, ..)) => {
                    self.server_tick = self.server_tick + 1;
                    let busy_rooms = self.loads.iter().map(|&load| load > 0.0).collect();
                    let tick = ServerTick { now: self.server_tick, had_datagrams: true, busy_rooms };
                    self.scheduler.finish_server_tick(self.now, &tick);
                }
                None => {}
            }
        }
    }

    fn cost_of(&self, job: Job) -> TickCost {
        let (load, total, sheddable) = match job {
            Job::ServerTick => (self.server_load, 1.0, 0.0),
            Job::Room(turn) if turn.is_shedding => (self.loads[turn.room], 0.6, 0.4),
            Job::Room(turn) => (self.loads[turn.room], 1.0, 0.8),
        };
        TickCost { total: TICK.mul_f32(load * total), sheddable: TICK.mul_f32(load * sheddable) }
    }
}

#[test]
fn one_long_stall_is_not_chased_and_sheds_nothing() {
    for threads in [1, 2] {
        let mut machine = Machine::new(&[0.5], threads);
        assert_eq!(machine.run(10), [Ticks { run: 600, shed: 0 }]);
        machine.loads[0] = 1800.5;
        assert_eq!(machine.run(30), [Ticks { run: 1, shed: 0 }]);
        machine.loads[0] = 0.5;
        let [Ticks { run, shed }] = machine.run(1)[..] else { unreachable!() };
        assert!((60..=61 + MAX_CATCH_UP_TICKS).contains(&run) && shed == 0, "{run} and {shed}");
        let skipped = machine.scheduler.skipped_server_ticks() + machine.scheduler.skipped_room_ticks()[0];
        assert!(skipped.abs_diff(1800 - u64::from(MAX_CATCH_UP_TICKS)) <= 2, "{skipped}");
    }
}

#[test]
fn an_overloaded_room_gets_turns_while_a_flood_keeps_the_server_behind() {
    let mut machine = Machine::new(&[3.0, 0.01], 1);
    machine.run(20);
    machine.server_load = 1.2;
    let ticks = machine.run(10);
    assert!(ticks[0].run >= 15 && ticks[1].run > 450, "{ticks:?}");
}

#[test]
fn overload_sheds_work_without_flapping_and_owes_nothing_afterwards() {
    for load in [1.0, 1.5, 4.0, 50.0] {
        let mut machine = Machine::new(&[load], 1);
        machine.run(120);
        let [Ticks { run, shed }] = machine.run(30)[..] else { unreachable!() };
        assert!(run > 0 && shed == run && (load > 1.5 || run >= 1799), "{shed} of {run} at {load}");
        machine.loads[0] = 0.7;
        assert!(machine.run(10)[0].run <= 601 + MAX_CATCH_UP_TICKS);
        assert_eq!(machine.run(1), [Ticks { run: 60, shed: 0 }], "at {load}");
    }
}

#[test]
fn light_rooms_get_every_tick_and_shed_nothing_beside_any_heavy_ones() {
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let threads = 1 + rng.below(3) as usize;
        let heavy = 1 + rng.below(4) as usize;
        let mut loads: Vec<f32> = (0..heavy).map(|_| rng.between(1.5, 6.0)).collect();
        loads.extend((0..1 + rng.below(8)).map(|_| rng.between(0.005, 0.04)));
        let mut machine = Machine::new(&loads, threads);
        machine.run(60);
        for (room, ticks) in machine.run(10).into_iter().enumerate() {
            if room < heavy {
                assert!(ticks.run > 0 && ticks.shed == ticks.run, "seed {seed}: {ticks:?}");
            } else {
                assert!(
                    ticks.run.abs_diff(600) <= MAX_CATCH_UP_TICKS && ticks.shed == 0,
                    "seed {seed}: {ticks:?}"
                );
            }
        }
    }
}

#[test]
fn rooms_that_need_half_of_the_one_thread_catch_up_between_the_ticks_of_a_heavy_room() {
    let mut machine = Machine::new(&[8.0, 0.25, 0.25], 1);
    machine.run(30);
    let ticks = machine.run(10);
    assert!(ticks[0].run > 50, "{ticks:?}");
    assert!(ticks[1].run.abs_diff(600) <= MAX_CATCH_UP_TICKS && ticks[1].shed == 0, "{ticks:?}");
}

#[test]
fn rooms_that_overload_the_pool_only_together_all_shed_and_then_keep_up() {
    let mut machine = Machine::new(&[0.1; 28], 2);
    machine.run(20);
    assert_eq!(machine.run(10), [Ticks { run: 600, shed: 600 }; 28]);
    machine.loads[14..].fill(0.0);
    machine.run(5);
    assert_eq!(machine.run(1)[..14], [Ticks { run: 60, shed: 0 }; 14]);
}
