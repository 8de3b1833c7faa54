//! How the shooter is recorded and watched.

use sortie_core::{
    Angle, Between, EntityId, Game, Highlight, HighlightKind, KillCamFilter, PlayerId, Recorded, Tick, record,
};

use crate::clips::{self, ShooterKillCam};
use crate::{
    Body, ClientSetup, Effect, EntityKind, Event, Fighter, FlagChange, Intent, Look, Own, Shooter, Stance,
};

/// Where a player faces and aims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordedAim {
    /// The way that the body faces.
    yaw: Angle,
    /// The direction of fire: its yaw relative to the body's, and its pitch.
    turn: Angle,
    pitch: Angle,
}
record!(RecordedAim { yaw, turn, pitch });

impl Recorded for Shooter {
    type Aim = RecordedAim;

    fn aim(intent: &Intent) -> RecordedAim {
        let Look { yaw, pitch } = intent.aim();
        RecordedAim { yaw: intent.yaw, turn: Angle(yaw.0.wrapping_sub(intent.yaw.0)), pitch }
    }

    fn aiming_input(Between { from, to, fraction }: Between<RecordedAim>) -> Intent {
        let between = |from: Angle, to: Angle| {
            Angle(from.0.wrapping_add(Angle::from_radians(from.radians_to(to) * fraction).0))
        };
        Intent::aiming(between(from.yaw, to.yaw), between(from.turn, to.turn), between(from.pitch, to.pitch))
    }

    fn has_secrets(&self) -> bool {
        self.visibility.is_some()
    }

    /// It holds no secret, so a mark is in it only where everyone is on one side.
    fn recorded_setup(&self) -> ClientSetup {
        let mut setup = self.setup(PlayerId::default());
        if !self.has_secrets() {
            setup.marks.extend(self.marks.shown(self.world.now));
        }
        setup
    }

    fn recorded_own(&self, player: PlayerId) -> Own {
        self.own_with_pickups(player, self.world.pickups.taken(self.world.now))
    }

    /// The tuning is brought within this release's limits, which are what makes it safe to draw with.
    fn adopt_setup(setup: &mut ClientSetup) -> Option<String> {
        // The guards' plans are not recorded.
        setup.tuning.reveal_guards = false;
        let recorded_tuning = setup.tuning;
        setup.tuning.bring_into_range();
        let notice = if setup.map.adopt_builtin() {
            "The map has changed since this round, so players may pass through walls."
        } else if setup.tuning != recorded_tuning {
            "This round's tuning is outside this release's limits, so shots and blasts may look different."
        } else {
            return None;
        };
        Some(notice.into())
    }

    /// A barrel that has come loose also has a body at its home, for the players who have not seen that.
    fn recorded_entities(&self) -> impl Iterator<Item = (EntityId, Body)> {
        let loose = self.world.barrels.loose();
        self.world.bodies().filter(move |(_, body)| match body.kind {
            EntityKind::Barrel(number) => body.stance.contains(Stance::LOOSE) || loose >> number & 1 == 0,
            _ => true,
        })
    }

    fn is_recorded(event: &Event) -> bool {
        !matches!(event, Event::GuardPlans(_))
    }

    fn highlight(effect: &Effect) -> Option<Highlight> {
        let (kind, player, other) = match *effect {
            Effect::Kill { by: Fighter::Player(by), victim: Fighter::Player(victim), .. } if by != victim => {
                (HighlightKind::Kill, by, Some(victim))
            }
            Effect::Kill { victim: Fighter::Player(victim), .. } => (HighlightKind::Death, victim, None),
            Effect::Kill { by: Fighter::Player(by), .. } => (HighlightKind::GuardKill, by, None),
            Effect::Revive { by, player } => (HighlightKind::Revive, by, Some(player)),
            Effect::Flag(_, FlagChange::Taken(by)) => (HighlightKind::FlagTaken, by, None),
            Effect::Flag(_, FlagChange::Captured(by)) => (HighlightKind::Capture, by, None),
            _ => return None,
        };
        Some(Highlight { kind, player, other })
    }

    /// A watcher predicts nothing, so the seat's own grenades and rockets are shown as anyone's are.
    fn watcher_sees(seat: PlayerId, _: EntityId, body: &Body) -> bool {
        body.kind != EntityKind::Player(seat)
    }

    /// What a player's HUD tells them alone is shown only through their seat.
    fn watcher_gets(seat: PlayerId, effect: &Effect) -> bool {
        match *effect {
            Effect::Hit { by, victim, .. } => [by, victim].contains(&Fighter::Player(seat)),
            Effect::Kill { by, victim, .. } => {
                by == Fighter::Player(seat) || matches!(victim, Fighter::Player(_))
            }
            Effect::Blocked { by: player, .. } | Effect::Collected(player, _) => player == seat,
            _ => true,
        }
    }

    fn is_in_play(own: &Own) -> bool {
        own.avatar.is_alive()
    }

    const HAS_CLIPS: bool = true;

    fn entity_distance_m(own: &Own, actors: &[PlayerId], _: EntityId, body: &Body) -> f32 {
        clips::entity_distance_m(own, actors, body)
    }

    fn effect_distance_m(own: &Own, actors: &[PlayerId], effect: &Effect) -> f32 {
        clips::effect_distance_m(own, actors, effect)
    }

    fn kill_cam(
        &self,
        killer: PlayerId,
        victim: PlayerId,
        effects: &[(Tick, Effect)],
    ) -> Option<Box<dyn KillCamFilter<Self>>> {
        Some(Box::new(ShooterKillCam::new(self, killer, victim, effects)?))
    }
}
