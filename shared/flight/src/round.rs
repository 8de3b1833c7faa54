//! A round on the server: who flies, and when it is over.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sortie_core::{
    Audience, EntityId, Game, Interest, Outbox, Outcome, PlayerId, PlayerKind, Score, StatEvent, Tick,
    UserCommand,
};

use crate::course::{Column, Course};
use crate::step::step;
use crate::{
    Button, Destination, Effect, EffectKind, Event, FlightBrain, FlightReplica, LANDING_TICKS, Pilot, Plane,
    RecordedCourse, Setup, Tuning,
};

/// How a round is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// The highest score, once all but the fill-in bots are out.
    HighScore,
    /// Getting any one pilot past [`Tuning::goal_column`].
    Campaign,
}

/// One round of the flight game.
///
/// A late joiner appears level with an upcoming star, and their plane holds its height for a grace period. A
/// rejoin looks like any other join, so these limits keep it from being a way to get fresh lives:
///
/// - Late joiners fly only while someone who started at column 0 is still flying. So no chain of rejoins
///   keeps a round alive.
/// - In a campaign they get no more lives than the best of those starters has left, and must fly at least
///   half of the course.
///
/// Anyone else watches or [practises](Pilot::is_practising) until the next round.
#[derive(Clone, Debug)]
pub struct Flight {
    course: Course,
    pub(crate) recorded_course: RecordedCourse,
    goal: Goal,
    destination: Option<Destination>,
    /// Whether a pilot has got past the goal column, so that the party is landing.
    has_arrived: bool,
    tick: Tick,
    /// The rearmost column of the pool, from which a joining player picks up the course.
    rear: Column,
    seats: BTreeMap<PlayerId, FlightSeat>,
    /// Counts joins. It is the generation of a plane's entity id, so that a new plane is never interpolated
    /// from the previous one in its seat.
    generation: u8,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug)]
struct FlightSeat {
    pilot: Pilot,
    kind: PlayerKind,
    /// Whether the pilot started at column 0.
    is_starter: bool,
    generation: u8,
}

/// The state of a pilot who has disconnected, saved in case they rejoin.
pub struct SavedPilot {
    seat: FlightSeat,
    left_at: Tick,
}

impl Flight {
    /// A round on the course of `seed`. The tuning must have passed [`Tuning::validate`], or clients
    /// will refuse it.
    pub fn new(tuning: Tuning, seed: u64, goal: Goal) -> Self {
        Self::on(Course::new(tuning, seed, false), goal, None)
    }

    /// A round with a [goal column](Goal::Campaign), after which the planes land.
    pub fn mission(tuning: Tuning, seed: u64, destination: Destination) -> Self {
        Self::on(Course::new(destination.adapt(tuning), seed, true), Goal::Campaign, Some(destination))
    }

    fn on(course: Course, goal: Goal, destination: Option<Destination>) -> Self {
        Self {
            course,
            recorded_course: RecordedCourse::at_start(&course),
            goal,
            destination,
            has_arrived: false,
            tick: Tick(0),
            rear: Column::FIRST,
            seats: BTreeMap::new(),
            generation: 0,
            outcome: None,
        }
    }

    /// Records the columns that are about to enter the pool. In a landing, the pilots' pools stand still.
    fn record_columns(&mut self, out: &mut Outbox<Self>) {
        if self.course.lands_after.is_some_and(|last| self.tick > last) {
            return;
        }
        let columns = std::iter::from_fn(|| self.recorded_course.extend(&self.course, self.rear));
        let events = columns.map(|column| (Audience::Everyone, Event::Column(column)));
        out.recorded_events.extend(events.take(Course::MAX_COLUMNS_PER_TICK));
    }

    /// The pilots who keep the round going by still flying. On the way to a landing, fill-in bots only keep the party
    /// company.
    fn contenders(&self) -> impl Iterator<Item = &FlightSeat> {
        let bots_count = self.goal == Goal::Campaign && self.destination.is_none();
        let counts = move |seat: &FlightSeat| bots_count || seat.kind != PlayerKind::FillIn;
        self.seats.values().filter(move |seat| seat.pilot.has_lives() && counts(seat))
    }

    /// The starting state of a pilot who joins now.
    fn joining_pilot(&self) -> Pilot {
        let tuning = &self.course.tuning;
        if self.tick == Tick(0) {
            return Pilot { lives: tuning.lives, next: Column::FIRST, rear: self.rear, ..Pilot::default() };
        }
        let ready = self.tick + tuning.grace_ticks.into() + tuning.run_up_ticks.into();
        let mut next = self.rear;
        while self.course.ahead_m(next.number, ready.0.into()) < tuning.contact_m() {
            next = self.course.column_after(next);
        }
        let lives = self.late_joiner_lives(next);
        let grace_ticks = if lives > 0 { tuning.grace_ticks } else { 0 };
        Pilot { height_mm: next.centre_mm, grace_ticks, lives, next, rear: self.rear, ..Pilot::default() }
    }

    /// The lives of a late joiner whose first column would be `first`.
    fn late_joiner_lives(&self, first: Column) -> u8 {
        let tuning = &self.course.tuning;
        if first == Column::FIRST {
            return tuning.lives;
        }
        let best = self.contenders().filter(|seat| seat.is_starter).map(|seat| seat.pilot.lives).max();
        match (best, self.goal) {
            (Some(_), Goal::HighScore) => tuning.lives,
            (Some(best), Goal::Campaign) if first.number <= tuning.goal_column / 2 => best,
            (Some(_), Goal::Campaign) | (None, _) => 0,
        }
    }

    /// Whether any pilot is past the goal column. Reaching it is not enough, since it may still take their last
    /// life.
    fn has_anyone_passed(&self) -> bool {
        let goal_column = self.course.tuning.goal_column;
        self.course.ahead_m(goal_column, self.tick.0.into()) <= 0.0
            && self.contenders().any(|seat| seat.pilot.next.number > goal_column)
    }

    fn compute_outcome(&self) -> Option<Outcome> {
        let all_out = self.contenders().next().is_none();
        let has_landed = self.course.lands_after.is_none_or(|last| self.tick.since(last) >= LANDING_TICKS);
        match self.goal {
            Goal::HighScore => all_out.then_some(Outcome::Ranked),
            Goal::Campaign if self.has_arrived => has_landed.then_some(Outcome::Won),
            Goal::Campaign => all_out.then_some(Outcome::Lost),
        }
    }
}

impl Game for Flight {
    const NAME: &'static str = "flight";

    type Setup = Setup;
    type Input = Button;
    type Own = Pilot;
    type Entity = Plane;
    type Effect = Effect;
    type Command = ();
    type Event = Event;
    type Replica = FlightReplica;
    type Brain = FlightBrain;
    type SavedPlayer = Option<SavedPilot>;

    fn join(&mut self, player: PlayerId, kind: PlayerKind, _out: &mut Outbox<Self>) {
        let pilot = self.joining_pilot();
        let is_starter = pilot.next == Column::FIRST;
        self.generation = self.generation.wrapping_add(1);
        self.seats.insert(player, FlightSeat { pilot, kind, is_starter, generation: self.generation });
    }

    fn leave(&mut self, player: PlayerId, _out: &mut Outbox<Self>) -> Option<SavedPilot> {
        Some(SavedPilot { seat: self.seats.remove(&player)?, left_at: self.tick })
    }

    /// The plane is simulated through the absence with its button released, so that disconnecting skips no
    /// column.
    fn rejoin(
        &mut self,
        player: PlayerId,
        kind: PlayerKind,
        saved: Option<SavedPilot>,
        out: &mut Outbox<Self>,
    ) {
        let Some(SavedPilot { mut seat, left_at }) = saved else { return self.join(player, kind, out) };
        for tick in (left_at.0..self.tick.0).map(|before| Tick(before + 1)) {
            step(&self.course, player, &mut seat.pilot, Button::default(), tick, &mut Vec::new());
        }
        self.seats.insert(player, seat);
    }

    fn setup(&self, _viewer: PlayerId) -> Setup {
        Setup {
            tuning: self.course.tuning,
            seed: self.course.seed,
            goal: self.goal,
            destination: self.destination.clone(),
            recorded: None,
        }
    }

    fn step(&mut self, tick: Tick, commands: &[UserCommand<Button>], out: &mut Outbox<Self>) {
        self.tick = tick;
        self.rear = self.course.rear_column_at(self.rear, tick);
        self.record_columns(out);
        for &UserCommand { player, input, .. } in commands {
            let Some(seat) = self.seats.get_mut(&player) else { continue };
            if seat.pilot.has_lives() {
                step(&self.course, player, &mut seat.pilot, input, tick, &mut out.effects);
            } else {
                // Nobody else sees a practice run, and its pilot predicts it.
                let mut practised = Vec::new();
                step(&self.course, player, &mut seat.pilot, input, tick, &mut practised);
                let to_event = |effect| (Audience::Only(player), Event::Practised(effect));
                out.recorded_events.extend(practised.into_iter().map(to_event));
            }
        }
        self.has_arrived |= self.has_anyone_passed();
        self.outcome = self.outcome.or_else(|| self.compute_outcome());
    }

    fn own(&self, viewer: PlayerId) -> Pilot {
        self.seats.get(&viewer).map(|seat| seat.pilot).unwrap_or_default()
    }

    fn entities(&self) -> impl Iterator<Item = (EntityId, Plane)> {
        self.seats.iter().filter(|(_, seat)| seat.pilot.has_lives()).map(|(player, seat)| {
            (EntityId { index: player.0.into(), generation: seat.generation }, Plane::of(&seat.pilot))
        })
    }

    fn interest(&self, viewer: PlayerId, id: EntityId, _plane: &Plane) -> Interest {
        if id.index == u16::from(viewer.0) { Interest::Hidden } else { Interest::Near }
    }

    fn sends_effect(&self, viewer: PlayerId, effect: &Effect) -> bool {
        effect.player != viewer
    }

    fn stat_event(effect: &Effect, player: PlayerId) -> Option<StatEvent> {
        let stat_event = match effect.kind {
            EffectKind::Star => Some(StatEvent::Hit),
            EffectKind::Bomb | EffectKind::Miss => Some(StatEvent::Hurt),
            EffectKind::Bonus | EffectKind::Out => None,
        };
        stat_event.filter(|_| effect.player == player)
    }

    /// The tallies are stars and lives. The full campaign score needs every star up to the goal column.
    fn score(&self, player: PlayerId) -> Score {
        let tuning = &self.course.tuning;
        let pilot = self.own(player);
        let points = tuning.points(pilot.stars);
        let perfect = tuning.points(tuning.goal_column.saturating_add(1)).max(1);
        let campaign_score =
            i64::from(points.min(perfect)) * i64::from(Score::MAX_CAMPAIGN_SCORE) / i64::from(perfect);
        Score {
            points,
            tallies: [pilot.stars, pilot.lives.into()],
            campaign_score: campaign_score as u8,
            team: None,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}
