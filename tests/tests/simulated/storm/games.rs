//! All that the simulation knows of each game: its invariants, and how to play it at random.

use std::fmt::Debug;

use sortie_core::{Angle, Game, PlayerId, Replica, Rng, TICK_S, Tick};
use sortie_crypt::{Action, Board, Crypt, CryptReplica, Holder, Status};
use sortie_flight::{Flight, FlightReplica, Pilot};
use sortie_netclient::Client;
use sortie_shooter::{Effect, Own, Shooter, ShooterReplica, Weapon};

/// The furthest that a trooper moves in a tick: the default running speed, plus the rounding of a position.
const MAX_STRIDE_M: f32 = 5.0 * TICK_S + 0.003;

pub(super) trait StormGame: Game {
    /// The state that a client learns from events, and not from snapshots.
    type EventState: PartialEq + Debug;

    /// A replica's event state, or `None` while the client's own unanswered commands are mixed in.
    fn event_state(replica: &Self::Replica) -> Option<Self::EventState>;

    /// The event state that a player would have on joining now.
    fn expected_event_state(&self, player: PlayerId) -> Option<Self::EventState> {
        Self::event_state(&Self::Replica::open(self.setup(player), player).unwrap())
    }

    /// Whether the rules let one tick take a player from `before` to `after`, with any inputs.
    fn is_legal_step(before: &Self::Own, after: &Self::Own) -> bool;

    /// Whether this effect cannot happen twice in one tick, so that a second copy must be a duplicate.
    fn is_unique(_: &Self::Effect) -> bool {
        true
    }
}

impl StormGame for Shooter {
    type EventState = ();

    fn event_state(_: &ShooterReplica) -> Option<()> {
        Some(())
    }

    fn expected_event_state(&self, _: PlayerId) -> Option<()> {
        Some(())
    }

    fn is_legal_step(Own { avatar: before, .. }: &Own, Own { avatar: after, .. }: &Own) -> bool {
        let stride_m = (after.position.get() - before.position.get()).with_y(0.0).length();
        before.life != after.life || stride_m <= MAX_STRIDE_M
    }

    /// Two hidden shots from one side sound the same.
    fn is_unique(effect: &Effect) -> bool {
        !matches!(effect, Effect::Gunfire(_))
    }
}

impl StormGame for Flight {
    type EventState = ();

    fn event_state(_: &FlightReplica) -> Option<()> {
        Some(())
    }

    /// Each column that a plane passes either gives a star or costs a life.
    fn is_legal_step(before: &Pilot, after: &Pilot) -> bool {
        let stars = after.stars().checked_sub(before.stars());
        let lost = before.lives().checked_sub(after.lives());
        let columns = after.next_column().checked_sub(before.next_column());
        stars.zip(lost).is_some_and(|(stars, lost)| Some(stars + u32::from(lost)) == columns)
    }
}

impl StormGame for Crypt {
    /// The board, who holds each hero, and a race's deadline.
    type EventState = (Board, Vec<Option<Holder>>, Option<Tick>);

    fn event_state(replica: &CryptReplica) -> Option<Self::EventState> {
        let holders = (0..replica.level().hero_count() as u8).map(|hero| replica.holder(hero));
        replica.is_settled().then(|| (replica.board().clone(), holders.collect(), replica.deadline()))
    }

    fn is_legal_step((): &(), (): &()) -> bool {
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
