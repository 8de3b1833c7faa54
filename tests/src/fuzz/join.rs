//! Fuzzes joining. Each request is followed through to a seat, and each answer's token through to the
//! handshake.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;
use sortie_games::ModeName;
use sortie_netclient::{Client, Ticket};
use sortie_protocol::{JoinAnswer, JoinRequest, MAX_NAME_CHARS, MAX_NOTICE_CHARS, VERSION};
use sortie_server::{Config, RoomConfig, Tunings};

use super::assert_is_text;
use super::script::{join, step, steps};
use crate::{ELSEWHERE, Guest, Sim};

/// A join request whose token is never used.
const ASK: u8 = 0;
/// A join request whose token is used to connect.
const CONNECT: u8 = 1;
/// The token of a join answer, which a client tries to connect with.
const ANSWER: u8 = 2;

const PASSWORD: &str = "sesame";
/// No fuzzer could guess a resume key, so this text is replaced by the last key that the server issued.
const LAST_KEY: &str = "last";
const SEATS: u8 = 3;
/// The number of clients is limited, because each one slows all the steps after it.
const MAX_CLIENTS: usize = 8;
const HANDSHAKE_S: f64 = 0.08;

fn sim() -> Sim {
    let room = |mode: ModeName| RoomConfig {
        max_players: SEATS,
        ..RoomConfig::for_mode(mode, None, &Tunings::default()).expect("it ships")
    };
    let rooms = [ModeName::Flight, ModeName::Crypt].map(room).into();
    Sim::new(Config { password: Some(PASSWORD.into()), ..Config::new(rooms, 1) })
}

pub(super) fn run(bytes: &[u8]) {
    let mut sim = sim();
    let mut key = String::new();
    let mut clients = 0;
    for (kind, body) in steps(bytes) {
        if kind == ANSWER {
            connect_with(body);
        } else if let Ok(mut request) = serde_json::from_slice::<JoinRequest>(body) {
            request.resume = request.resume.map(|given| given.replace(LAST_KEY, &key));
            let guest = Guest { request, ..Guest::bot() };
            let Some(answer) = request_join(&mut sim, &guest, &key) else { continue };
            if kind == CONNECT && clients < MAX_CLIENTS {
                sim.connect(guest, &answer);
                sim.run(HANDSHAKE_S);
                clients += 1;
            }
            key = answer.resume;
        }
    }
    for room in sim.server.inspect() {
        let names: BTreeSet<_> =
            room.standings.iter().map(|(member, _)| member.name.to_lowercase()).collect();
        assert!(names.len() == room.standings.len() && names.len() <= SEATS.into() && !names.contains(""));
        for (member, _) in &room.standings {
            assert_is_text(&member.name, MAX_NAME_CHARS);
        }
    }
}

fn request_join(sim: &mut Sim, Guest { request, address, .. }: &Guest, key: &str) -> Option<JoinAnswer> {
    let answer = sim.server.coordinator.join(request, *address);
    let answer = answer.inspect_err(|refusal| assert_is_text(&refusal.message, MAX_NOTICE_CHARS)).ok()?;
    assert_eq!(request.version, VERSION);
    assert!(request.password.as_deref() == Some(PASSWORD) || request.resume.as_deref() == Some(key));
    Some(answer)
}

fn connect_with(token: &[u8]) {
    let answer = JoinAnswer { token: token.into(), resume: String::new() };
    let Ok(ticket) = Ticket::new(&answer, ELSEWHERE) else { return };
    assert_eq!(ticket.server(), ELSEWHERE);
    let mut client = Client::new(ticket, sortie_games::games(), Duration::ZERO);
    for count in 0..20 {
        client.update(count * Duration::from_millis(500), |_| {});
    }
    assert!(client.ended().is_some(), "it gives up on a server that never answers");
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let ada = json!({"version": VERSION, "name": "Ada\u{202e} 李", "password": PASSWORD, "colour": 3});
    let bot = json!({"version": VERSION, "room": "CRYPT", "password": PASSWORD, "bot": true});
    let back = json!({"version": VERSION, "resume": LAST_KEY});
    let lost = json!({"version": VERSION, "room": "attic", "password": PASSWORD, "resume": null});
    let script = |steps: &[(u8, &serde_json::Value)]| {
        join(&steps.iter().map(|(kind, json)| step(*kind, json.to_string().as_bytes())).collect::<Vec<_>>())
    };
    let request = serde_json::from_value(ada.clone()).expect("it is a request");
    let answer = sim().server.coordinator.join(&request, ELSEWHERE.ip()).expect("there is a seat");
    vec![
        script(&[(CONNECT, &ada), (CONNECT, &ada), (CONNECT, &back)]),
        script(&[(ASK, &bot); SEATS as usize + 1]),
        script(&[(ASK, &lost)]),
        step(ANSWER, &answer.token),
    ]
}
