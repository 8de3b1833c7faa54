//! Fuzzes a server with all that a seated client can send in a real session, during play in each game and in a
//! lobby.

use std::sync::LazyLock;

use sortie_core::{Coarse, Game, PlayerId, Record, Replica, Team, Tick};
use sortie_crypt::{Action, Crypt, CryptReplica};
use sortie_flight::Button;
use sortie_games::ModeName;
use sortie_protocol::{
    ClientMessage, Link, MAX_CHAT_CHARS, MAX_UNRELIABLE_BYTES, Phase, ServerMessage, encode,
};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Answer, Command, Fighter, Intent, Shooter, Upgrade};

use super::assert_is_text;
use super::script::{join, step, steps};
use crate::{Guest, Rogue, Sim, packet};

/// Any payload that netcode would carry.
const PAYLOAD: u8 = 0;
/// A reliable message.
const MESSAGE: u8 = 1;
/// A command of the round.
const COMMAND: u8 = 2;
/// An input packet without its round and tick. Those are filled in, so that the room uses the packet.
const INPUTS: u8 = 3;
const INPUTS_HEAD_BYTES: usize = 5;
const INPUTS_LEAD_TICKS: u32 = 4;

/// The rooms to fuzz. An input's first byte picks one. Each room has a bot to shoot at or to share a board
/// with.
static ROOMS: LazyLock<[RoomConfig; 9]> = LazyLock::new(|| {
    let rooms = [
        (ModeName::Assault, Some("yard")),
        (ModeName::Deathmatch, Some("yard")),
        (ModeName::Flight, None),
        (ModeName::Crypt, Some("first-steps")),
        (ModeName::Crypt, Some("elbow-room")),
        (ModeName::Campaign, None),
        (ModeName::TeamDeathmatch, Some("foundry")),
        (ModeName::Ctf, Some("yard")),
        (ModeName::Survival, Some("foundry")),
    ];
    rooms.map(|(mode, map)| RoomConfig {
        bots: 2,
        has_lobby: mode == ModeName::Campaign,
        ..RoomConfig::for_mode(mode, map, &Tunings::default()).expect("it ships")
    })
});

/// Returns a session for each room, in which a modified client has just begun to play. In a lobby it waits
/// beside a person who never readies up.
pub(super) fn sessions() -> impl Iterator<Item = (Sim, Rogue)> {
    (0..ROOMS.len()).map(session)
}

fn session(room: usize) -> (Sim, Rogue) {
    let room = &ROOMS[room % ROOMS.len()];
    let mut sim = Sim::of(room.clone(), 1);
    let rogue = if room.has_lobby {
        sim.join(Guest::person("Host"));
        Rogue::join(&mut sim, "Rogue").0
    } else {
        Rogue::playing(&mut sim)
    };
    (sim, rogue)
}

pub(super) fn run(bytes: &[u8]) {
    let Some((&room, bytes)) = bytes.split_first() else { return };
    let (mut sim, mut rogue) = session(room.into());
    let first = (sim.inspect().round, sim.inspect().phase);
    for (kind, body) in steps(bytes) {
        let round = sim.inspect().round;
        let due = sim.inspect().now + INPUTS_LEAD_TICKS;
        let body = &body[..body.len().min(MAX_UNRELIABLE_BYTES - INPUTS_HEAD_BYTES)];
        match kind {
            PAYLOAD => _ = rogue.send(&mut sim, body),
            MESSAGE => rogue.link.send_reliable(body),
            COMMAND => {
                rogue.link.send_reliable(&encode(&ClientMessage::Command { round, command: body.into() }));
            }
            INPUTS => rogue.link.send_unreliable([&[round], &due.0.to_be_bytes()[..], body].concat()),
            _ => {}
        }
        rogue.run(&mut sim, 2);
    }
    rogue.run(&mut sim, INPUTS_LEAD_TICKS);
    // Nothing that a client sends may end the wait for another, or change the round.
    if first.1 == Phase::Lobby {
        assert_eq!((sim.inspect().round, sim.inspect().phase), first);
    }
    // A room catches its own panics, and reports them with this goodbye.
    assert_ne!(rogue.goodbye(), Some(&sortie_protocol::Reason::RoomFailed));
    for message in &rogue.told {
        if let ServerMessage::Chat(_, text) | ServerMessage::TeamChat(_, text) = message {
            assert_is_text(text, MAX_CHAT_CHARS);
        }
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seed = |(room, (sim, rogue)): (u8, (Sim, Rogue))| {
        let mut steps = match sim.inspect().game.and_then(|game| game.downcast_ref()) {
            Some(crypt) => commands(crypt, rogue.seat().expect("it is playing")),
            None => vec![inputs::<Intent>(&sim), inputs::<Button>(&sim)],
        };
        let messages = [
            ClientMessage::Chat("Olá,\u{202e} 李\n".into()),
            ClientMessage::Ready { round: 1 },
            ClientMessage::ReadyUp { round: 1, is_ready: true },
            ClientMessage::SkipScene { round: 1 },
        ];
        steps.extend(messages.iter().map(|message| step(MESSAGE, &encode(message))));
        for message in team_messages(&sim) {
            steps.push(match message {
                ClientMessage::Command { command, .. } => step(COMMAND, &command),
                other => step(MESSAGE, &encode(&other)),
            });
        }
        let mut link = Link::new(0);
        link.send_reliable(&encode(&messages[0]));
        link.send_unreliable(packet(&sim, sim.inspect().now + 20, &[Button { held: true }]).encode());
        steps.extend(link.flush().iter().map(|payload| step(PAYLOAD, payload)));
        // The steps are repeated, because reaching the start of play costs more than any step.
        step(room, &join(&[&steps[..]; 3].concat()))
    };
    (0..).zip(sessions()).map(seed).collect()
}

/// Returns a line for the team and a choice of each team, and in the shooter each kind of command.
pub(super) fn team_messages(sim: &Sim) -> Vec<ClientMessage> {
    let mut messages = vec![ClientMessage::TeamChat("Go\u{202e} left\n".into())];
    if sim.inspect().game.is_some_and(|game| game.is::<Shooter>()) {
        let mark = Command::Mark { at: Coarse::default(), enemy: Some(Fighter::Player(PlayerId(0))) };
        for command in
            [mark, Command::Pick(Upgrade::Ricochet), Command::Answer(Answer::OnMyWay), Command::Call]
        {
            messages.push(ClientMessage::Command { round: sim.inspect().round, command: encode(&command) });
        }
    }
    messages.extend(Team::ALL.map(ClientMessage::ChooseTeam));
    messages
}

/// Returns an [`INPUTS`] step in which every control is in use.
fn inputs<I: Record>(sim: &Sim) -> Vec<u8> {
    let inputs = [1, 2, 100].map(|number| I::load(&mut std::iter::repeat(number)));
    step(INPUTS, &packet(sim, Tick(1), &inputs).encode()[INPUTS_HEAD_BYTES..])
}

/// Returns a [`COMMAND`] step for each kind of crypt command, built as a client builds it.
fn commands(game: &Crypt, seat: PlayerId) -> Vec<Vec<u8>> {
    let mut replica = CryptReplica::open(game.setup(seat), seat).expect("a game opens its own set-up");
    let hero = replica.my_heroes().next().expect("a person is dealt a hero");
    let mut commands = Vec::new();
    for action in Action::ALL {
        commands
            .extend(replica.command_for(hero, action).inspect(|it| replica.anticipate(it, &mut Vec::new())));
    }
    commands.extend(replica.hint().map(|(command, _)| command));
    commands.extend([replica.undo_command(), replica.restart_command()].into_iter().flatten());
    commands.iter().map(|command| step(COMMAND, &encode(command))).collect()
}
