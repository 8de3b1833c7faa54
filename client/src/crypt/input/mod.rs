//! Turns the player's key presses into commands.

mod queue;

use bevy::prelude::*;
use queue::PressQueue;
use sortie_crypt::{Action as HeroAction, Command, Crypt, CryptReplica, Direction, HeroState, Move, Status};

use super::hint::Hint;
use super::{CryptSystems, GAME};
use crate::controls::{Action, Controls};
use crate::round::{InputSender, Room, Round, reset};

const MOVES: [(Action, HeroAction); 6] = [
    (Action::Forward, HeroAction::Step(Direction::North)),
    (Action::Back, HeroAction::Step(Direction::South)),
    (Action::Left, HeroAction::Step(Direction::West)),
    (Action::Right, HeroAction::Step(Direction::East)),
    (Action::TurnLeft, HeroAction::Left),
    (Action::TurnRight, HeroAction::Right),
];
/// The controls that do something other than move a hero.
const OTHER_CONTROLS: [Action; 4] = [Action::Undo, Action::Restart, Action::Hint, Action::NextHero];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<HeroInput>);
    app.add_systems(Update, send_commands.in_set(CryptSystems::Logic));
}

/// The state of the player's input.
#[derive(Resource, Default)]
pub(super) struct HeroInput {
    /// The selected hero, which the keys move. An idle player and a watcher have none.
    pub(super) hero: Option<u8>,
    queue: PressQueue,
}

/// The control that makes a hero do `hero_action`.
pub(super) fn control_for(hero_action: HeroAction) -> Option<Action> {
    MOVES.iter().find(|(_, mapped)| *mapped == hero_action).map(|(control, _)| *control)
}

fn hero_action_for(action: Action) -> Option<HeroAction> {
    MOVES.iter().find(|(control, _)| *control == action).map(|(_, hero_action)| *hero_action)
}

/// The heroes that the player can switch between.
pub(super) fn selectable_heroes(replica: &CryptReplica) -> impl Iterator<Item = u8> {
    replica.my_heroes().filter(|&hero| replica.board().heroes()[usize::from(hero)].state != HeroState::Exited)
}

impl HeroInput {
    /// Selects another hero if the selected one has left the room or gone to another player. The player's own
    /// heroes are preferred to those borrowed from a partner.
    fn update_selection(&mut self, replica: &CryptReplica) {
        let is_borrowed = |hero| replica.holder(hero).is_some_and(|holder| holder.away || holder.takes_help);
        let hero = selectable_heroes(replica)
            .min_by_key(|&hero| (Some(hero) != self.hero, is_borrowed(hero)))
            .or(replica.my_heroes().next());
        // A held key that ran one knight out of the door must not run the next into a trap.
        if std::mem::replace(&mut self.hero, hero) != hero {
            self.queue.stop_repeating();
        }
    }

    /// Handles one press, and returns the command to send for it, if any.
    fn handle_press(&mut self, action: Action, replica: &CryptReplica, hint: &mut Hint) -> Option<Command> {
        self.update_selection(replica);
        let hero = self.hero?;
        match action {
            Action::Undo => replica.undo_command(),
            Action::Restart => replica.restart_command(),
            Action::Hint => hint.request(replica),
            Action::NextHero => {
                self.hero = selectable_heroes(replica).min_by_key(|&other| other <= hero).or(self.hero);
                None
            }
            _ if replica.board().status() == Status::Lost => None,
            _ => replica.command_for(hero, hero_action_for(action)?),
        }
    }
}

fn send_commands(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    controls: Res<Controls>,
    time: Res<Time>,
    mut input: ResMut<HeroInput>,
    mut hint: ResMut<Hint>,
    input_sender: InputSender,
) {
    if round.watched.is_some() {
        *input = HeroInput::default();
        return;
    }
    let replica = &round.replica;
    let board = round.replica.board();
    input.update_selection(replica);
    let Some(hero) = input.hero.filter(|_| room.is_playing()) else {
        input.queue = PressQueue::default();
        return;
    };
    let is_crypt_control =
        |action: &Action| OTHER_CONTROLS.contains(action) || hero_action_for(*action).is_some();
    let presses: Vec<_> = controls.presses().iter().copied().filter(is_crypt_control).collect();
    input.queue.advance(&presses, |action| controls.is_held(action), time.delta_secs());
    // A held key stops repeating at a wall, so that the hero does not keep bumping into it.
    input.queue.repeat(|action| match hero_action_for(action) {
        Some(action) => board.allows(Move { hero, action }),
        None => action == Action::Undo,
    });
    // The replica accepts no command while too many await the server's answer, so presses stay queued.
    let is_stalled = board.status() != Status::Won && replica.command_for(hero, HeroAction::Left).is_none();
    while !is_stalled && let Some(action) = input.queue.pop() {
        input_sender.command::<Crypt>(|replica| input.handle_press(action, replica, &mut hint));
    }
}
