//! What the host of a game can do to it. Each command is an admin command of the server in this process.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::hosting::ServerConsole;
use super::{GameChoice, HOSTS_ROOM, Room, Session};
use crate::platform::BackgroundTask;
use crate::settings::{GameKind, Progress};

/// The commands that may wait for their turn. More are refused.
const MAX_QUEUED_COMMANDS: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            follow_session,
            (run_commands, remember_game.run_if(resource_changed::<Room>))
                .run_if(resource_exists::<HostControls>),
        )
            .chain(),
    );
}

/// A command for the room that the host is in, or about a player in any room.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HostCommand {
    Play(GameChoice),
    SetBots(u8),
    Start,
    Restart,
    ReturnToLobby,
    /// It holds a [`Guest::id`], as `Ban` does.
    Kick(u64),
    Ban(u64),
    /// It holds a [`BannedAddress::address`].
    Unban(String),
}

/// A client of the hosted server, who is connected or expected back.
pub(crate) struct Guest {
    pub(crate) id: u64,
    pub(crate) name: String,
    pub(crate) room: String,
    pub(crate) address: String,
    pub(crate) is_away: bool,
}

/// What a ban on a guest would do.
#[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server builds it"))]
pub(crate) enum BanEffect {
    /// It would be refused, as the guest is on the host's machine.
    CoversHost,
    /// It would also remove the players of these names, who share the guest's address.
    AlsoRemoves(Vec<String>),
}

pub(crate) struct BannedAddress {
    pub(crate) address: String,
    /// Who was banned. It may be empty.
    pub(crate) name: String,
}

/// The resource exists while this player hosts a game for others. Commands run in order, off the frame's thread.
#[derive(Resource)]
pub(crate) struct HostControls {
    pub(crate) console: ServerConsole,
    queue: VecDeque<HostCommand>,
    running: Option<BackgroundTask<Result<String, String>>>,
    /// What the last kick, ban or lifted ban did, in a sentence.
    pub(crate) report: String,
    /// Why a command failed, until that has been shown.
    pub(crate) failure: Option<String>,
}

impl HostControls {
    pub(crate) fn send(&mut self, command: HostCommand) {
        if self.queue.len() < MAX_QUEUED_COMMANDS {
            self.queue.push_back(command);
        } else {
            self.failure = Some("The server is still busy with your earlier commands.".into());
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.running.is_some() || !self.queue.is_empty()
    }
}

fn follow_session(
    session: Option<Res<Session>>,
    controls: Option<Res<HostControls>>,
    mut commands: Commands,
) {
    if session.as_ref().is_some_and(|session| !session.is_changed()) {
        return;
    }
    match session.and_then(|session| session.server.embedded.as_ref()?.console()) {
        Some(console) => commands.insert_resource(HostControls {
            console,
            queue: VecDeque::new(),
            running: None,
            report: String::new(),
            failure: None,
        }),
        None if controls.is_some() => commands.remove_resource::<HostControls>(),
        None => {}
    }
}

fn run_commands(room: Res<Room>, mut controls: ResMut<HostControls>) {
    if let Some(task) = &mut controls.running {
        match task.poll() {
            Some(Ok(report)) => controls.report = report,
            Some(Err(cause)) => controls.failure = Some(cause),
            None => return,
        }
    }
    controls.running = controls.queue.pop_front().map(|command| {
        let console = controls.console.clone();
        let room = room.room.clone();
        BackgroundTask::spawn(async move || console.run(command, room))
    });
}

/// Remembers what the host's own room plays. The other rooms that they visit describe their games too.
fn remember_game(room: Res<Room>, mut progress: ResMut<Progress>) {
    if let Some(lobby) = room.lobby.as_ref().filter(|_| room.room == HOSTS_ROOM) {
        GameChoice::of_lobby(lobby).remember(GameKind::Hosted, &mut progress);
    }
}

/// Joins names for a sentence, as "Ada, Bob and Cy". Of a long list it gives the first few and a count.
pub(crate) fn list_names(names: &[String]) -> String {
    const MOST: usize = 4;
    match names {
        [] => "nobody".into(),
        [name] => name.clone(),
        [rest @ .., last] if names.len() <= MOST => format!("{} and {last}", rest.join(", ")),
        _ => format!("{} and {} others", names[..MOST - 1].join(", "), names.len() - (MOST - 1)),
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use sortie_games::ModeName;
    use sortie_protocol::Lobby;

    use super::*;

    #[test]
    fn only_the_game_of_the_hosts_own_room_is_remembered() {
        let mut world = World::new();
        world.init_resource::<Progress>();
        for (name, mode) in [(HOSTS_ROOM, "ctf"), ("flight", "flight")] {
            let mut room = Room::default();
            room.0.room = name.into();
            room.0.lobby = Some(Lobby { mode: mode.into(), ..default() });
            world.insert_resource(room);
            world.run_system_once(remember_game).unwrap();
            assert_eq!(world.resource::<Progress>().last_mode(GameKind::Hosted), Some(ModeName::Ctf));
        }
    }

    #[test]
    fn a_list_of_names_accounts_for_everyone() {
        let names = ["Ada", "Bob", "Cy", "Dee", "Eve"].map(String::from);
        let expected = ["Ada", "Ada and Bob", "Ada, Bob, Cy and Dee", "Ada, Bob, Cy and 2 others"];
        assert_eq!([1, 2, 4, 5].map(|count| list_names(&names[..count])), expected);
    }
}
