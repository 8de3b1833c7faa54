use sortie_core::{Game, Outbox, PlayerId, PlayerKind, Replica, TICK_S, Tick};
use sortie_flight::{Button, EffectKind, Flight, FlightReplica, Goal, Pilot, Tuning};

use super::run::{FlightRecorder, FlightRun, StarLine, course_id};
use crate::ghosts::Run;
use crate::ghosts::tests::{assert_survives_junk, stored_run};

const SAMPLE: &str = include_str!("../../../../tests/version-2/client/ghosts/flight.json");
const ME: PlayerId = PlayerId(0);

/// A solo round on one course, stepped a tick at a time.
struct SoloFlight {
    replica: FlightReplica,
    own: Pilot,
    tick: Tick,
    line: StarLine,
    /// What each column has counted as.
    results: Vec<EffectKind>,
}

impl SoloFlight {
    fn new(seed: u64) -> Self {
        let mut game = Flight::new(Tuning::default(), seed, Goal::HighScore);
        game.join(ME, PlayerKind::Person, &mut Outbox::default());
        let replica = FlightReplica::open(game.setup(ME), ME).unwrap();
        Self { replica, own: game.own(ME), tick: Tick(0), line: StarLine::default(), results: Vec::new() }
    }

    fn ticks(&self) -> f64 {
        self.tick.0.into()
    }

    /// Flies at each star, but at a bomb in the columns of `blunders`.
    fn step(&mut self, blunders: &[u32]) {
        let pool: Vec<_> = self.replica.pool(&self.own, self.ticks()).collect();
        self.line.extend(&pool);
        let next = pool.iter().find(|column| column.is_touchable).unwrap();
        let goal_m = next.centre_m + if blunders.contains(&next.number) { 2.5 } else { 0.0 };
        let braking_m = self.own.climb_mps() * (self.own.climb_mps().abs() / 7.2 + TICK_S);
        let held = self.own.height_m() + braking_m < goal_m;
        let mut effects = Vec::new();
        self.tick = self.tick + 1;
        self.replica.predict(&mut self.own, &Button { held }, self.tick, &mut effects);
        let is_result = |kind: &EffectKind| !matches!(kind, EffectKind::Bonus | EffectKind::Out);
        self.results.extend(effects.iter().map(|effect| effect.kind).filter(is_result));
    }

    /// Flies until the last life is gone, with a frame after every `frame_ticks`.
    fn record(&mut self, blunders: &[u32], frame_ticks: u32) -> FlightRun {
        let mut recorder = FlightRecorder::default();
        while self.own.lives() > 0 {
            if self.tick.0.is_multiple_of(frame_ticks) {
                let line_m = self.line.height_m(&self.replica, self.ticks());
                recorder.note_offset(self.ticks(), self.own.height_m() - line_m);
                recorder.note_losses(3 - self.own.lives(), self.own.next_column());
            }
            self.step(blunders);
        }
        recorder.finish(self.replica.tuning(), self.own.stars())
    }
}

#[test]
fn on_any_course_a_ghost_meets_the_stars_and_the_bombs_that_its_run_met() {
    for (seed, frame_ticks) in [(1, 1), (2, 4), (3, 15)] {
        let mut recorded = SoloFlight::new(seed);
        let run = recorded.record(&[2, 6, 9], frame_ticks);
        assert!(run.is_valid());
        assert_eq!((run.points, run.last_column()), (Tuning::default().points(7), 9));

        let mut today = SoloFlight::new(seed + 10);
        for (column, result) in (0..).zip(recorded.results) {
            while today.replica.ahead_m(column, today.ticks()) > 1.5 {
                today.step(&[]);
            }
            let ghost_m = today.line.height_m(&today.replica, today.ticks()) + run.offset_m(today.ticks());
            let star = today.replica.pool(&today.own, today.ticks()).find(|it| it.number == column).unwrap();
            let rung = ((ghost_m - star.centre_m) / 2.5).round();
            assert_eq!(
                rung,
                if result == EffectKind::Star { 0.0 } else { 1.0 },
                "seed {seed}, column {column}"
            );
            assert_eq!(run.took_star(column), result == EffectKind::Star);
        }
    }
}

#[test]
fn a_run_of_over_an_hour_stays_valid_and_then_keeps_to_the_stars() {
    let mut recorder = FlightRecorder::default();
    for minute in 1..=90 {
        recorder.note_offset(f64::from(minute) * 3600.0, 1.0);
    }
    let run = recorder.finish(&Tuning::default(), 2500);
    assert!(run.is_valid());
    assert_eq!([59.0, 61.0].map(|minutes| run.offset_m(minutes * 3600.0)), [1.0, 0.0]);
}

#[test]
fn only_more_points_beat_a_run_and_a_run_with_none_is_no_ghost() {
    let run = |blunders| SoloFlight::new(1).record(blunders, 1);
    let [none, short, same, long] = [&[0, 1, 2], &[1, 2, 4], &[0, 3, 4], &[1, 2, 5]].map(|it| run(it));
    assert!(!none.is_valid());
    assert!(long.beats(&short) && !short.beats(&long) && !same.beats(&short));
}

#[test]
fn a_run_compares_only_under_the_same_rules() {
    let usual = Tuning::default();
    assert_ne!(course_id(&usual), course_id(&Tuning { lives: 5, ..usual }));
    assert_ne!(course_id(&usual), course_id(&Tuning { column_spacing_m: 31.0, ..usual }));
    assert_eq!(course_id(&usual), course_id(&Tuning { grace_ticks: 0, stray_warning_m: 3.0, ..usual }));
}

#[test]
fn the_stored_sample_opens() {
    let run: FlightRun = stored_run(SAMPLE, &course_id(&Tuning::default()));
    assert_eq!((run.points, run.last_column(), run.took_star(0), run.offset_m(60.0)), (1, 3, true, -1.17));
}

#[test]
fn a_damaged_file_is_refused_or_safe_to_show() {
    assert_survives_junk::<FlightRun>(SAMPLE, &course_id(&Tuning::default()), |run| {
        assert!([-1.0, 0.0, 777.7, 1e12].iter().all(|&ticks| run.offset_m(ticks).abs() < 328.0));
        assert!(!run.took_star(run.last_column()));
    });
}
