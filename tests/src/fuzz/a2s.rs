//! Fuzzes server queries: any datagram from an unknown sender to the game port, and any reply to the LAN search.

use sortie_games::ModeName;
use sortie_protocol::a2s::{NO_CHALLENGE, Reply, Request, Topic};
use sortie_server::{Config, RoomConfig, Server, Tunings};

use super::assert_is_text;
use crate::ELSEWHERE;
use crate::sim::checked;

const MAX_FIELD_CHARS: usize = 80;

pub(super) fn run(bytes: &[u8]) {
    ask(bytes);
    let Ok(reply) = Reply::decode(bytes) else { return };
    let fields = match &reply {
        Reply::Challenge(_) => Vec::new(),
        Reply::Info(info) => vec![&info.name, &info.map, &info.mode],
        Reply::Players(players) => players.iter().map(|player| &player.name).collect(),
        Reply::Rules(rules) => rules.iter().flat_map(|(name, value)| [name, value]).collect(),
    };
    for field in fields {
        assert_is_text(field, MAX_FIELD_CHARS);
    }
    let parts = reply.encode(0);
    for part in &parts {
        checked(part);
    }
    if let [whole] = &parts[..] {
        assert!(Reply::decode(whole).is_ok());
    }
}

/// Sends a server the datagram. If it is a request, repeats it with the challenge, and returns the answer.
fn ask(datagram: &[u8]) -> Option<Vec<u8>> {
    let room = RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).expect("it ships");
    let mut server = Server::new(Config::new(vec![room], 1)).expect("it has a seat");
    let mut exchange = |datagram: &[u8]| {
        let mut replies = Vec::new();
        let mut send = |to, reply: &[u8]| replies.push((to, checked(reply).to_vec()));
        server.coordinator.receive(ELSEWHERE, &mut datagram.to_vec(), &mut send);
        server.tick(&mut send);
        assert!(replies.len() <= 1 && replies.iter().all(|(to, _)| *to == ELSEWHERE));
        replies.pop().map(|(_, reply)| reply)
    };
    let request = Request::decode(datagram).ok();
    let reply = exchange(datagram);
    assert_eq!(request.is_some(), reply.is_some());
    let (request, reply) = request.zip(reply)?;
    assert!(reply.len() <= datagram.len(), "the reply amplifies a forged request");
    assert_eq!(Request::decode(&request.encode()), Ok(request));
    let Ok(Reply::Challenge(challenge)) = Reply::decode(&reply) else { panic!("no challenge was required") };
    let answer = exchange(&Request { challenge, ..request }.encode()).expect("the challenge was met");
    assert!(matches!(
        (request.topic, Reply::decode(&answer)),
        (Topic::Info, Ok(Reply::Info(_)))
            | (Topic::Players, Ok(Reply::Players(_)))
            | (Topic::Rules, Ok(Reply::Rules(_)))
    ));
    Some(answer)
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let request = |topic| Request { topic, challenge: NO_CHALLENGE }.encode();
    let requests = [Topic::Info, Topic::Players, Topic::Rules].map(request);
    let answers = requests.each_ref().map(|request| ask(request).expect("it is a request"));
    [requests, answers].concat()
}
