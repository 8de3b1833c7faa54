//! Turns the player's presses into commands.

mod queue;

use bevy::prelude::*;
use queue::Queue;
use sortie_crypt::{Action as Deed, Command, Crypt, CryptReplica, Direction, HeroState, Move, Status};

use super::hint::Hint;
use super::{GAME, Step};
use crate::controls::{Action, Controls};
use crate::round::Room;
use crate::round::{InputSender, Round, reset};

const MOVES: [(Action, Deed); 6] = [
    (Action::Forward, Deed::Step(Direction::North)),
    (Action::Back, Deed::Step(Direction::South)),
    (Action::Left, Deed::Step(Direction::West)),
    (Action::Right, Deed::Step(Direction::East)),
    (Action::TurnLeft, Deed::Left),
    (Action::TurnRight, Deed::Right),
];
const AIDS: [Action; 4] = [Action::Undo, Action::Restart, Action::Hint, Action::NextHero];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Hand>).add_systems(Update, steer.in_set(Step::Decide));
}

/// The player's hand on the board.
#[derive(Resource, Default)]
pub(super) struct Hand {
    /// The hero that the keys move. A watcher has none.
    pub(super) hero: Option<u8>,
    queue: Queue,
}

/// The control that makes a hero do `deed`.
pub(super) fn control_for(deed: Deed) -> Option<Action> {
    MOVES.iter().find(|it| it.1 == deed).map(|it| it.0)
}

fn deed_of(action: Action) -> Option<Deed> {
    MOVES.iter().find(|it| it.0 == action).map(|it| it.1)
}

/// The heroes that the player can switch between.
pub(super) fn choices(replica: &CryptReplica) -> impl Iterator<Item = u8> {
    replica.my_heroes().filter(|&hero| replica.board().heroes()[usize::from(hero)].state != HeroState::Exited)
}

impl Hand {
    /// Lets go of a hero who has left or been dealt away, for one of the player's own if there is one.
    fn settle(&mut self, replica: &CryptReplica) {
        let is_borrowed = |hero| replica.holder(hero).is_some_and(|holder| holder.away);
        let hero = choices(replica)
            .min_by_key(|&hero| (Some(hero) != self.hero, is_borrowed(hero)))
            .or(replica.my_heroes().next());
        // A key that ran one knight out of the door must not run the next into a trap.
        if std::mem::replace(&mut self.hero, hero) != hero {
            self.queue.let_go();
        }
    }

    fn obey(&mut self, action: Action, replica: &CryptReplica, hint: &mut Hint) -> Option<Command> {
        self.settle(replica);
        let hero = self.hero?;
        match action {
            Action::Undo => replica.undo_command(),
            Action::Restart => replica.restart_command(),
            Action::Hint => hint.ask(replica),
            Action::NextHero => {
                self.hero = choices(replica).min_by_key(|&other| other <= hero).or(self.hero);
                None
            }
            _ if replica.board().status() == Status::Lost => None,
            _ => replica.command_for(hero, deed_of(action)?),
        }
    }
}

fn steer(
    (round, room, controls, time): (Res<Round<Crypt>>, Res<Room>, Res<Controls>, Res<Time>),
    (mut hand, mut hint): (ResMut<Hand>, ResMut<Hint>),
    input_sender: InputSender,
) {
    let (replica, board) = (&round.replica, round.replica.board());
    hand.settle(replica);
    let Some(hero) = hand.hero.filter(|_| room.is_playing()) else {
        hand.queue = Queue::default();
        return;
    };
    let is_ours = |action: &Action| AIDS.contains(action) || deed_of(*action).is_some();
    let presses: Vec<_> = controls.presses().iter().copied().filter(is_ours).collect();
    hand.queue.advance(&presses, |action| controls.is_held(action), time.delta_secs());
    // A held key stops at a wall, and does not hammer on it.
    hand.queue.repeat(|action| match deed_of(action) {
        Some(action) => board.allows(Move { hero, action }),
        None => action == Action::Undo,
    });
    // The replica takes no command while too many await the server, so presses wait here instead.
    let is_stalled = board.status() != Status::Won && replica.command_for(hero, Deed::Left).is_none();
    while !is_stalled && let Some(action) = hand.queue.pop() {
        input_sender.command::<Crypt>(|replica| hand.obey(action, replica, &mut hint));
    }
}
