//! All that the simulation knows of each game.

use std::fmt::Debug;

use sortie_core::{Angle, Game, PlayerId, Replica, Rng, TICK_S, Tick};
use sortie_crypt::{Action, Board, Crypt, CryptReplica, Holder, Status};
use sortie_flight::{Flight, FlightReplica, Pilot};
use sortie_netclient::Client;
use sortie_shooter::{Arena, Effect, Own, Shooter, Weapon};

/// The default run, and the rounding of a position.
const MAX_STRIDE_M: f32 = 5.0 * TICK_S + 0.003;

pub(super) trait StormGame: Game {
    /// What a client learns from events, and not from snapshots.
    type Told: PartialEq + Debug;

    /// That, unless the client's own unanswered commands are mixed in.
    fn told(replica: &Self::Replica) -> Option<Self::Told>;

    /// That, as a player who came now would be told it.
    fn due(&self, to: PlayerId) -> Option<Self::Told> {
        Self::told(&Self::Replica::open(self.setup(to), to).unwrap())
    }

    /// Whether the rules let one tick do that to a player, whatever their inputs.
    fn may_follow(before: &Self::Own, after: &Self::Own) -> bool;

    /// Whether a like effect of the same tick must be this one shown twice.
    fn is_unique(_: &Self::Effect) -> bool {
        true
    }
}

impl StormGame for Shooter {
    type Told = ();

    fn told(_: &Arena) -> Option<()> {
        Some(())
    }

    fn due(&self, _: PlayerId) -> Option<()> {
        Some(())
    }

    fn may_follow(Own { avatar: before, .. }: &Own, Own { avatar: after, .. }: &Own) -> bool {
        let stride_m = (after.position.get() - before.position.get()).with_y(0.0).length();
        before.life != after.life || stride_m <= MAX_STRIDE_M
    }

    /// Two hidden shots from one side sound the same.
    fn is_unique(effect: &Effect) -> bool {
        !matches!(effect, Effect::Gunfire(_))
    }
}

impl StormGame for Flight {
    type Told = ();

    fn told(_: &FlightReplica) -> Option<()> {
        Some(())
    }

    fn may_follow(before: &Pilot, after: &Pilot) -> bool {
        let (stars, lost) =
            (after.stars().checked_sub(before.stars()), before.lives().checked_sub(after.lives()));
        let columns = after.next_column().checked_sub(before.next_column());
        stars.zip(lost).is_some_and(|(stars, lost)| Some(stars + u32::from(lost)) == columns)
    }
}

impl StormGame for Crypt {
    /// The board, who holds each hero, and the end of a race.
    type Told = (Board, Vec<Option<Holder>>, Option<Tick>);

    fn told(replica: &CryptReplica) -> Option<Self::Told> {
        let holders = (0..replica.level().hero_count() as u8).map(|hero| replica.holder(hero));
        replica.is_settled().then(|| (replica.board().clone(), holders.collect(), replica.deadline()))
    }

    fn may_follow((): &(), (): &()) -> bool {
        true
    }

    fn is_unique(_: &Self::Effect) -> bool {
        false
    }
}

/// A tick of random play, in whichever game is on.
pub(super) fn mash(client: &mut Client, rng: &mut Rng) {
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
    let command =
        client.replica::<Crypt>().filter(|_| rng.chance(0.06)).and_then(|replica| match rng.below(20) {
            0 => replica.restart_command(),
            roll if roll < 3 || replica.board().status() == Status::Lost => replica.undo_command(),
            _ => replica.command_for(replica.my_heroes().next()?, *rng.pick(&Action::ALL)?),
        });
    command.into_iter().for_each(|command| client.command::<Crypt>(command));
}
