use sortie_core::Rng;

use super::info::SYSTEM;
use super::*;

fn info() -> Info {
    Info {
        name: "Zoë's".into(),
        map: "yard".into(),
        mode: "assault".into(),
        players: 3,
        max_players: 16,
        bots: 2,
        password: true,
        protocol: 1,
        instance: 0xc0ffee,
    }
}

fn player(name: &str) -> Player {
    Player { name: name.into(), score: -2, seconds: 1.5 }
}

#[track_caller]
fn assert_is(reply: Reply, fields: &[&[u8]]) {
    let bytes = [b"\xff\xff\xff\xff", &fields.concat()[..]].concat();
    assert_eq!(reply.encode(0), [&bytes[..]]);
    assert_eq!(Reply::decode(&bytes), Ok(reply));
}

#[test]
fn requests_have_valves_bytes() {
    for (topic, challenge, bytes) in [
        (Topic::Info, NO_CHALLENGE, &b"\xff\xff\xff\xffTSource Engine Query\0"[..]),
        (Topic::Info, 0x0403_0201, b"\xff\xff\xff\xffTSource Engine Query\0\x01\x02\x03\x04"),
        (Topic::Players, NO_CHALLENGE, b"\xff\xff\xff\xffU\xff\xff\xff\xff"),
        (Topic::Rules, 0x0403_0201, b"\xff\xff\xff\xffV\x01\x02\x03\x04"),
    ] {
        let request = Request { topic, challenge };
        assert_eq!((&request.encode()[..], Request::decode(bytes)), (bytes, Ok(request)));
        assert_eq!(Request::decode(&[bytes, &[0xff; 1200]].concat()), Ok(request));
    }
}

#[test]
fn replies_have_valves_bytes() {
    assert_is(Reply::Challenge(0x0403_0201), &[b"A", &[1, 2, 3, 4]]);
    assert_is(
        Reply::Info(info()),
        &[
            b"I\x11",                                // the layout is number 17
            b"Zo\xc3\xab's\0yard\0sortie\0Sortie\0", // name, map, folder, game
            &[0xff, 0xff, 3, 16, 2],                 // app id; players, seats, bots
            &[b'd', SYSTEM, 1, 0],                   // dedicated, system, password, anti-cheat
            env!("CARGO_PKG_VERSION").as_bytes(),    // the release
            b"\0\x20",                               // keywords follow
            b"protocol:1,instance:c0ffee,mode:assault\0",
        ],
    );
    assert_is(
        Reply::Players(vec![player("Ada")]),
        &[
            b"D\x01",                  // one player
            b"\0Ada\0",                // index, name
            &[0xfe, 0xff, 0xff, 0xff], // -2 points
            &[0, 0, 0xc0, 0x3f],       // 1.5 s
        ],
    );
    assert_is(Reply::Rules(vec![("key".into(), "value".into())]), &[b"E\x01\0", b"key\0value\0"]);
}

#[test]
fn a_long_reply_goes_in_numbered_parts_and_lists_255() {
    let longest = "🦀".repeat(80);
    let rules = |count| Reply::Rules(vec![(longest.clone(), longest.clone()); count]);
    let players = |count| Reply::Players(vec![player(&longest); count]);
    for (sent, received) in [(players(1024), players(255)), (rules(1024), rules(255))] {
        let parts = sent.encode(0x8102);
        for (index, part) in parts.iter().enumerate() {
            let [count, index] = [parts.len(), index].map(|it| u8::try_from(it).unwrap());
            assert_eq!(part[..12], [0xfe, 0xff, 0xff, 0xff, 2, 1, 0, 0, count, index, 0xd0, 4]);
            assert!(part.len() <= 1232);
        }
        let joined: Vec<u8> = parts.iter().flat_map(|part| &part[12..]).copied().collect();
        assert_eq!(Reply::decode(&joined), Ok(received));
    }
}

#[test]
fn the_longest_info_is_one_datagram() {
    let [name, map, mode] = [(); 3].map(|()| "🦀".repeat(999));
    let info = Info { name, map, mode, protocol: u32::MAX, instance: u64::MAX, ..info() };
    let datagrams = Reply::Info(info).encode(0);
    assert!(matches!(&datagrams[..], [whole] if Reply::decode(whole).is_ok()));
}

#[test]
fn text_neither_ends_its_field_nor_carries_an_escape_either_way() {
    let written = Reply::Players(vec![player("A\0d\x1b[2Ja\n")]).encode(0);
    assert_eq!(written, Reply::Players(vec![player("Ad[2Ja")]).encode(0));
    let read = Reply::decode(b"\xff\xff\xff\xffE\x01\0\x1b[2J\0\xff\n\0");
    assert_eq!(read, Ok(Reply::Rules(vec![("[2J".into(), "\u{fffd}".into())])));
}

#[test]
fn another_games_info_is_not_read_as_ours() {
    let mut bytes = Reply::Info(info()).encode_whole();
    let folder = bytes.windows(6).position(|it| it == b"sortie").unwrap();
    bytes[folder] = b'x';
    assert_eq!(Reply::decode(&bytes), Err(Malformed));
}

#[test]
fn no_request_is_shorter_than_a_challenge_and_no_reply_is_a_request() {
    let challenge = Reply::Challenge(7).encode_whole();
    for topic in [Topic::Info, Topic::Players, Topic::Rules] {
        let request = Request { topic, challenge: 7 }.encode();
        assert!((0..challenge.len()).all(|length| Request::decode(&request[..length]).is_err()));
    }
    assert_eq!(Request::decode(&challenge), Err(Malformed));
}

#[test]
fn a_reply_that_is_cut_short_is_refused_and_a_damaged_one_stays_text() {
    let mut rng = Rng::new(1);
    let rules = Reply::Rules(vec![("key".into(), "value".into())]);
    for reply in [Reply::Challenge(7), Reply::Info(info()), Reply::Players(vec![player("Ada"); 3]), rules] {
        let bytes = reply.encode_whole();
        assert!((0..bytes.len()).all(|length| Reply::decode(&bytes[..length]).is_err()));
        for _ in 0..2000 {
            let mut damaged = bytes.clone();
            damaged[rng.below(bytes.len() as u32) as usize] = rng.below(256) as u8;
            if let Ok(Reply::Info(Info { name, map, mode, .. })) = Reply::decode(&damaged) {
                assert!(![name, map, mode].concat().contains(char::is_control));
            }
        }
    }
}
