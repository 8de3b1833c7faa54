//! All that the simulation knows of each game: its invariants, and how to play it at random.

use std::fmt::Debug;

use sortie_core::{Angle, EntityId, Game, PlayerId, Replica, Rng, TICK_S, Tick};
use sortie_crypt::{Action, Board, Crypt, CryptReplica, Holder, RunProgress, Status};
use sortie_flight::{Flight, FlightReplica, Pilot};
use sortie_netclient::Client;
use sortie_shooter::{
    Avatar, Body, Cause, Effect, EntityKind, Gait, GuardKind, Gun, Mission, Own, Shooter, ShooterReplica,
    Stance, Summary, Teams, Upgrade, Weapon,
};

use super::history::Auditor;
use super::shooter_audit::ShooterAuditor;

/// The default speeds, and the most that a trooper gains in a tick.
const RUN_MPS: f32 = 5.0;
const SPRINT_MPS: f32 = 7.25;
const SLIDE_MPS: f32 = 10.0;
const GAIN_MPS: f32 = 0.5;
/// The speed of the longest throw by a jump pad.
const PAD_MPS: f32 = 26.0;
/// What the rounding of a position can add to a stride.
const ROUNDING_M: f32 = 0.003;
/// No blast reaches a body that is further than this from where its explosive was a tick before.
const BLAST_REACH_M: f32 = 9.0;

/// A game's entities at one tick, in order of id.
pub(super) type Entities<G> = [(EntityId, <G as Game>::Entity)];

pub(super) trait StormGame: Game {
    /// The state that a client learns from events, and not from snapshots.
    type EventState: PartialEq + Debug;
    /// The checks that are the game's own.
    type Auditor: Auditor<Self>;

    /// A replica's event state, or `None` while the client's own unanswered commands are mixed in.
    fn event_state(replica: &Self::Replica) -> Option<Self::EventState>;

    /// The event state that a player would have on joining now.
    fn expected_event_state(&self, player: PlayerId) -> Option<Self::EventState> {
        Self::event_state(&Self::Replica::open(self.setup(player), player).unwrap())
    }

    /// Whether the rules let one tick take a player from `before` to `after`, with any inputs, given whether they
    /// were [disturbed](Self::is_disturbed) in it.
    fn is_legal_step(before: &Self::Own, after: &Self::Own, is_disturbed: bool) -> bool;

    /// Whether something that no client predicts may have moved a player, in the tick from `before` to `after`.
    fn is_disturbed(_before: (&Self::Own, &Entities<Self>), _after: (&Self::Own, &Entities<Self>)) -> bool {
        false
    }

    /// Whether this effect cannot happen twice in one tick, so that a second copy must be a duplicate.
    fn is_unique(_: &Self::Effect) -> bool {
        true
    }
}

impl StormGame for Shooter {
    type EventState = (Teams, Mission, Option<Summary>);
    type Auditor = ShooterAuditor;

    fn event_state(replica: &ShooterReplica) -> Option<Self::EventState> {
        Some((replica.setup.teams, replica.setup.mission.clone(), replica.setup.summary.clone()))
    }

    fn expected_event_state(&self, player: PlayerId) -> Option<Self::EventState> {
        let setup = self.setup(player);
        Some((setup.teams, setup.mission, setup.summary))
    }

    /// A trooper moves no faster than their gait allows, or than they did already. Only a blast adds to that, and it
    /// throws them off the ground after they have moved.
    fn is_legal_step(
        Own { avatar: before, .. }: &Own,
        Own { avatar: after, .. }: &Own,
        is_disturbed: bool,
    ) -> bool {
        let speed_mps = |avatar: &Avatar| avatar.velocity.get().with_y(0.0).length();
        let top_mps = |avatar: &Avatar| match avatar.gait() {
            Gait::Launched if is_launch(before, after) => PAD_MPS,
            Gait::Running if avatar.upgrades.has(Upgrade::RunAndGun) => SPRINT_MPS,
            Gait::Running | Gait::Crouching | Gait::Mantling | Gait::Launched | Gait::Thrown => RUN_MPS,
            Gait::Sprinting => SPRINT_MPS,
            Gait::Sliding => SLIDE_MPS,
        };
        let mut limit_mps = speed_mps(before).max(top_mps(before)).max(top_mps(after));
        if !after.grounded {
            // A jump or a blast can end a sprint or a slide in the tick in which it began.
            limit_mps = limit_mps.max((speed_mps(before) + GAIN_MPS).min(SLIDE_MPS));
        }
        let way = after.position.get() - before.position.get();
        // A falling body's foot is a 45° cone, so an edge can turn it aside by as much as it falls.
        let deflection_m = if before.grounded || after.grounded { 0.0 } else { (-way.y).max(0.0) };
        let stride_m = way.with_y(0.0).length() - deflection_m;
        let has_gained_speed = !is_disturbed && speed_mps(after) > limit_mps + ROUNDING_M / TICK_S;
        before.life != after.life || (stride_m <= limit_mps * TICK_S + ROUNDING_M && !has_gained_speed)
    }

    /// A trooper is disturbed if they have been thrown, with a jolt, while something near them could explode: a prop
    /// that has just gone, a grenade in a hand, or a rocket that hit as it left its launcher. So are they by a blow of
    /// the boss, and by their own pick of an upgrade.
    fn is_disturbed(before: (&Own, &Entities<Self>), after: (&Own, &Entities<Self>)) -> bool {
        let (old, new) = (before.0.avatar, after.0.avatar);
        let could_explode = |(id, body): &(EntityId, Body)| {
            let is_near = body.position.get().distance(new.position.get()) < BLAST_REACH_M;
            let is_gone = body.fighter().is_none() && after.1.iter().all(|(other, _)| other != id);
            is_near && (is_gone || body.stance.contains(Stance::COOKING) || body.weapon == Weapon::Launcher)
        };
        let is_jolted =
            old.gait() != Gait::Thrown || old.velocity.get().distance(new.velocity.get()) > GAIN_MPS;
        // The boss's blows throw whoever they hurt, and its shells fall anywhere.
        let is_boss =
            |(_, body): &(EntityId, Body)| matches!(body.kind, EntityKind::Guard(_, GuardKind::Warden));
        let could_be_struck = new.health != old.health && before.1.iter().any(is_boss);
        let is_thrown = new.gait() == Gait::Thrown
            && is_jolted
            && (could_be_struck || before.1.iter().any(could_explode));
        // A pick is not predicted, and some change how a player moves.
        is_thrown || new.upgrades != old.upgrades
    }

    fn is_unique(effect: &Effect) -> bool {
        match effect {
            // Two hidden shots or blasts from one side sound the same.
            Effect::Gunfire(_) | Effect::Rumble(_) => false,
            // An answer is an event with no tick of its own, so two that an outage has held up arrive as a pair.
            Effect::Answer(..) => false,
            // All of a downed player's pings become the same call.
            Effect::Mark(mark) => !mark.is_call,
            // A rocket that strikes a body hits it again with its blast.
            Effect::Hit { cause, .. } => *cause != Cause::Gun(Gun::Weapon(Weapon::Launcher)),
            _ => true,
        }
    }
}

/// Whether a jump pad has thrown a trooper in this tick. The [`ShooterAuditor`] checks that one is there.
pub(super) fn is_launch(before: &Avatar, after: &Avatar) -> bool {
    after.gait() == Gait::Launched
        && (before.gait() != Gait::Launched || after.velocity.get().y > before.velocity.get().y.max(0.0))
}

impl StormGame for Flight {
    type EventState = ();
    type Auditor = ();

    fn event_state(_: &FlightReplica) -> Option<()> {
        Some(())
    }

    /// Each column that a plane passes either gives a star or costs a life.
    fn is_legal_step(before: &Pilot, after: &Pilot, _: bool) -> bool {
        let stars = after.stars().checked_sub(before.stars());
        let lost = before.lives().checked_sub(after.lives());
        let columns = after.next_column().checked_sub(before.next_column());
        stars.zip(lost).is_some_and(|(stars, lost)| Some(stars + u32::from(lost)) == columns)
    }
}

impl StormGame for Crypt {
    /// The board, who holds each hero, the deadline, and the room of a run.
    type EventState = (Board, Vec<Option<Holder>>, Option<Tick>, Option<RunProgress>);
    type Auditor = ();

    fn event_state(replica: &CryptReplica) -> Option<Self::EventState> {
        let holders = (0..replica.level().hero_count() as u8).map(|hero| replica.holder(hero));
        replica
            .is_settled()
            .then(|| (replica.board().clone(), holders.collect(), replica.deadline(), replica.run()))
    }

    fn is_legal_step((): &(), (): &(), _: bool) -> bool {
        true
    }

    fn is_unique(_: &Self::Effect) -> bool {
        false
    }
}

/// Changes the held input at random, for one tick of the shooter or of flight.
pub(super) fn set_random_input(client: &mut Client, rng: &mut Rng) {
    client.set_input::<Flight>(|button| button.held ^= rng.chance(0.1));
    client.set_input::<Shooter>(|intent| {
        intent.yaw = Angle(intent.yaw.0.wrapping_add(rng.below(300) as i16));
        match rng.below(60) {
            0..4 => intent.set_run(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0)),
            4 => intent.firing = !intent.firing,
            5 => intent.triggers.press(),
            6 => intent.jumps.press(),
            7 => intent.reloads.press(),
            8 => intent.set_weapon(*rng.pick(&Weapon::ALL).unwrap()),
            _ => {}
        }
    });
}

/// Now and then sends a random command, if the crypt is on.
pub(super) fn send_random_command(client: &mut Client, rng: &mut Rng) {
    let command =
        client.replica::<Crypt>().filter(|_| rng.chance(0.06)).and_then(|replica| match rng.below(20) {
            0 => replica.restart_command(),
            roll if roll < 3 || replica.board().status() == Status::Lost => replica.undo_command(),
            _ => replica.command_for(replica.my_heroes().next()?, *rng.pick(&Action::ALL)?),
        });
    if let Some(command) = command {
        client.command::<Crypt>(command);
    }
}

/// Whether the server has answered all of a client's commands.
pub(super) fn is_settled(client: &Client) -> bool {
    client.replica::<Crypt>().is_none_or(CryptReplica::is_settled)
}
