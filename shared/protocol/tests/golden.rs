//! The protocol, byte for byte. Once a version is released, a change that fails here must raise `VERSION`.
#![cfg(test)]

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use sortie_core::{EntityId, Interest, Outcome, PlayerId, PlayerKind, Rng, Score, Team, TeamRefusal, Tick};
use sortie_protocol::feed::{FeedDecoder, FeedMessage, FeedRequest, FeedStatus, WatchDocument};
use sortie_protocol::{
    Acks, Attempts, ClientMessage, EncodedEffect, EntityHistory, InputPacket, JoinAnswer, JoinRequest, Link,
    Member, NETCODE_ID, Phase, Reason, Receipt, Refusal, RefusalCode, RoomInfo, RoundStart, ServerInfo,
    ServerMessage, Snapshot, SnapshotDecoder, SnapshotEncoder, Standing, VERSION, decode, encode,
};

/// The digits of a listing, in which `#` begins a note.
fn digits(listing: &str) -> String {
    listing.lines().flat_map(|line| line.split('#').take(1)).flat_map(str::split_whitespace).collect()
}

/// The bytes of a listing of bits, with zeros to fill the last.
fn bits(listing: &str) -> Vec<u8> {
    let byte =
        |bits: &[u8]| (0..8).fold(0, |byte, index| byte << 1 | u8::from(bits.get(index) == Some(&b'1')));
    digits(listing).as_bytes().chunks(8).map(byte).collect()
}

#[track_caller]
fn assert_bytes<T: Serialize + DeserializeOwned + PartialEq + Debug>(message: T, listing: &str) {
    assert_eq!(hex::encode(encode(&message)), digits(listing));
    assert_eq!(decode(&hex::decode(digits(listing)).unwrap()), Ok(message));
}

#[track_caller]
fn assert_json<T: Serialize + DeserializeOwned + PartialEq>(document: T, json: serde_json::Value) {
    assert_eq!(serde_json::to_value(&document).unwrap(), json);
    assert!(serde_json::from_value::<T>(json).unwrap() == document);
}

#[test]
fn reasons_keep_their_bytes() {
    use Reason::*;
    let text = || "a".to_owned();
    for (reason, listing) in [
        (ShuttingDown, "00"),
        (Kicked { note: text() }, "01 01 61"),
        (Banned { until: Some(text()), note: text() }, "02 01 01 61 01 61"),
        (ReplacedWhileIdle, "03"),
        (ReplacedByPerson, "04"),
        (UnreadableMessage, "05"),
        (RoomFailed, "06"),
        (TokenRevoked, "07"),
        (RoomFull { room: text(), seats: 16 }, "08 01 61 10"),
        (ServerFull, "09"),
        (RoomUnresponsive, "0a"),
        (AddressFull { seats: 8 }, "0b 08"),
        (Version { client: 1, server: 2 }, "0c 01 02"),
        (PasswordNeeded, "0d"),
        (PasswordWrong, "0e"),
        (NoSuchRoom { name: text(), rooms: vec![text()] }, "0f 01 61 01 01 61"),
        (RateLimited { attempts: Attempts::Resumes, wait_s: 5 }, "10 02 05"),
        (TooManyConnections, "11"),
        (ServerRestarted, "12"),
        (SeatExpired, "13"),
        (MalformedRequest { cause: text() }, "14 01 61"),
        (RequestTooLong { max_bytes: 9 }, "15 09"),
        (RequestTooSlow { max_s: 5 }, "16 05"),
        (NotEncrypted, "17"),
        (OtherSite, "18"),
    ] {
        assert_bytes(reason, listing);
    }
}

#[test]
fn server_messages_keep_their_bytes() {
    use ServerMessage::*;
    let ada = PlayerId(3);
    assert_bytes(
        Welcome { you: ada, room: "den".into(), snapshot_interval: 2 },
        "00           # Welcome
         03           # you
         03 64 65 6e  # room: its length, and UTF-8
         02           # snapshot_interval",
    );
    assert_bytes(
        Round(RoundStart { number: 255, game: "go".into(), stage: Some((1, 3)), setup: vec![7, 8] }),
        "01        # Round
         ff        # number: a u8 is always one byte
         02 67 6f  # game
         01 01 03  # stage: some, 1 of 3
         02 07 08  # setup",
    );
    for (kind, byte) in [(PlayerKind::FillIn, "00"), (PlayerKind::Bot, "01"), (PlayerKind::Person, "02")] {
        assert_bytes(
            Joined(Member { id: ada, name: "Aé".into(), kind, colour: 5 }),
            &format!(
                "03           # Joined
                 03           # id
                 03 41 c3 a9  # name
                 {byte}       # kind
                 05           # colour"
            ),
        );
    }
    assert_bytes(Left(ada), "04 03  # Left, who");
    assert_bytes(
        Standings(vec![Standing {
            player: ada,
            score: Score { points: -2, tallies: [4, 1], campaign_score: 80, team: Some(Team::Moon) },
            total: 251,
        }]),
        "05 01     # Standings, one line
         03        # player
         03        # points: -2, zigzagged
         04 01     # tallies
         50        # campaign_score
         01 01     # team: some, Moon
         fb fb 00  # total: from 251 on, a marker and two bytes, lowest first",
    );
    assert_bytes(Event(vec![9]), "06 01 09  # Event, its length and bytes");
    assert_bytes(Chat(ada, "hi".into()), "07 03 02 68 69  # Chat, who, text");
    assert_bytes(Goodbye(Reason::ShuttingDown), "08 00  # Goodbye, reason");
    assert_bytes(Announcement("hi".into()), "09 02 68 69  # Announcement, text");
    assert_bytes(Refused(Reason::ServerFull), "0a 09  # Refused, reason");
    assert_bytes(SnapshotInterval(4), "0b 04  # SnapshotInterval, ticks");
    assert_bytes(RoundChanged, "0d  # RoundChanged");
    assert_bytes(
        Lobby(sortie_protocol::Lobby {
            mode: "go".into(),
            map: "den".into(),
            rotates: true,
            bots: 6,
            bot_skill: "ok".into(),
            score_limit: Some(20),
            chapter: Some(2),
            ready: vec![ada, PlayerId(4)],
            idle: vec![PlayerId(0)],
        }),
        "0e           # Lobby
         02 67 6f     # mode
         03 64 65 6e  # map
         01           # rotates
         06           # bots
         02 6f 6b     # bot_skill
         01 14        # score_limit: some, 20
         01 02        # chapter: some, 2
         02 03 04     # ready: two seats
         01 00        # idle: one seat",
    );
    assert_bytes(TeamChat(ada, "hi".into()), "0f 03 02 68 69  # TeamChat, who, text");
    let refusals =
        [TeamRefusal::NoTeams, TeamRefusal::Unbalanced, TeamRefusal::TooSoon, TeamRefusal::RoundOver];
    for (index, refusal) in refusals.into_iter().enumerate() {
        assert_bytes(TeamRefused(refusal), &format!("10 0{index}  # TeamRefused, why"));
    }
    assert_bytes(
        Pings(vec![(ada, 40), (PlayerId(4), 300)]),
        "11 02        # Pings, two seats
         03 28        # seat, 40 ms
         04 fb 2c 01  # seat, 300 ms",
    );
    let activities = [
        sortie_protocol::Activity::Active,
        sortie_protocol::Activity::Warned,
        sortie_protocol::Activity::Idle,
    ];
    for (index, activity) in activities.into_iter().enumerate() {
        assert_bytes(Activity(activity), &format!("0c 0{index}  # Activity, which"));
    }
}

#[test]
fn phases_keep_their_bytes() {
    let assert_phase = |phase, listing: &str| assert_bytes(ServerMessage::Phase(phase), listing);
    assert_phase(Phase::Waiting, "02 00  # Phase, Waiting");
    assert_phase(Phase::Lobby, "02 04  # Phase, Lobby");
    assert_phase(Phase::Countdown { start: Tick(180) }, "02 01 b4  # Phase, Countdown, start");
    assert_phase(
        Phase::Playing { start: Tick(1 << 16) },
        "02 02 fc 00 00 01 00  # Phase, Playing, a marker and four bytes",
    );
    for (outcome, bytes) in [
        (Outcome::Won, "00"),
        (Outcome::Lost, "01"),
        (Outcome::Ranked, "02"),
        (Outcome::TeamWon(Team::Sun), "03 00"),
        (Outcome::TeamWon(Team::Moon), "03 01"),
        (Outcome::Drawn, "04"),
    ] {
        let results = Phase::Results { outcome, length: Tick(9), until: Tick(10) };
        assert_phase(results, &format!("02 03 {bytes} 09 0a  # Phase, Results, outcome, length, until"));
    }
}

#[test]
fn client_messages_keep_their_bytes() {
    assert_bytes(ClientMessage::Ready { round: 4 }, "00 04  # Ready, round");
    assert_bytes(
        ClientMessage::Command { round: 4, command: vec![9] },
        "01 04 01 09  # Command, round, bytes",
    );
    assert_bytes(ClientMessage::Chat("hi".into()), "02 02 68 69  # Chat, text");
    assert_bytes(ClientMessage::Active, "03  # Active");
    assert_bytes(ClientMessage::ReadyUp { round: 4, is_ready: true }, "04 04 01  # ReadyUp, round, is_ready");
    assert_bytes(ClientMessage::TeamChat("hi".into()), "05 02 68 69  # TeamChat, text");
    assert_bytes(ClientMessage::ChooseTeam(Team::Moon), "06 01  # ChooseTeam, team");
    assert_bytes(ClientMessage::SkipScene { round: 4 }, "07 04  # SkipScene, round");
}

#[test]
fn the_story_keeps_its_bytes() {
    use sortie_protocol::{Scene, Story};

    assert_bytes(ServerMessage::Story(None), "12 00  # Story, none");
    for (scene, byte) in [(Scene::BeforeStage, "00"), (Scene::Ending, "01")] {
        let story = Story {
            stage: 9,
            map: "den".into(),
            stars: 30,
            total_stars: 80,
            seconds: 300,
            defeats: 2,
            scene: Some(scene),
            watching: vec![PlayerId(3)],
        };
        let listing = format!(
            "12 01        # Story, some
             09           # stage
             03 64 65 6e  # map
             1e 50        # stars, total_stars
             fb 2c 01     # seconds
             02           # defeats
             01 {byte}    # scene: some, which
             01 03        # watching: one seat"
        );
        assert_bytes(ServerMessage::Story(Some(story)), &listing);
    }
}

#[test]
fn a_clip_keeps_its_bytes() {
    use sortie_core::HighlightKind::*;
    use sortie_protocol::{ClipKind, EncodedClip};

    for (kind, kind_byte) in [(ClipKind::KillCam, "00"), (ClipKind::BestMoment, "01")] {
        let highlight_kinds = [Kill, GuardKill, Death, Revive, FlagTaken, Capture, Bonus, Finish];
        for (index, highlight_kind) in highlight_kinds.into_iter().enumerate() {
            let other = Some(PlayerId(4));
            let clip = EncodedClip { kind, highlight_kind, player: PlayerId(3), other, replay: vec![7, 8] };
            let listing = format!(
                "13           # Clip
                 {kind_byte}  # kind
                 {index:02x}  # highlight_kind
                 03           # player
                 01 04        # other: some, who
                 02 07 08     # replay"
            );
            assert_bytes(ServerMessage::Clip(clip), &listing);
        }
    }
}

#[test]
fn an_input_packet_keeps_its_bits() {
    let acks = Acks { newest: Tick(250), earlier: 0b1010 };
    let packet = InputPacket {
        round: 4,
        newest: Tick(258),
        acks,
        view_lag_ticks: 2.5,
        inputs: vec![[1, 0], [1, 0], [1, -5]],
    };
    let bytes = bits(
        "00000100                             # round
         00000000 00000000 00000001 00000010  # newest: 258
         0 11000                              # newest less the acknowledged tick: 8
         00000000 00001010                    # snapshots 2 and 4 ticks before that one
         1101000                              # view lag: 40 sixteenths
         00 100                               # three inputs
         1  1 1001  0                         # changed from the default: by +1, and not
         0                                    # the same again
         1  0  1 0 10000                      # changed: not, and by -5",
    );
    assert_eq!(packet.encode(), bytes);
    assert_eq!(InputPacket::decode(&bytes, 4), Ok(packet));
}

#[test]
fn a_delta_ends_after_the_last_group_of_fields_with_a_change() {
    let inputs = vec![[0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]];
    let packet =
        InputPacket { round: 0, newest: Tick(0), acks: Acks::default(), view_lag_ticks: 0.0, inputs };
    let head = "0".repeat(8 + 32) + "1000" + &"0".repeat(16) + "1000000";
    let delta = "010                   # one input
                 1  0 0 0 0 0          # a change lies ahead, but not in the first five fields
                 1  0 1 1001 0 0 0     # it is in the second of the next five: +1
                 0                     # none in the rest";
    assert_eq!(packet.encode(), bits(&(head + delta)));
}

#[test]
fn a_first_snapshot_a_delta_and_a_guess_keep_their_bits() {
    let (mut frames, mut encoder) = (EntityHistory::default(), SnapshotEncoder::new(4));
    let mut decoder = SnapshotDecoder::new(4);
    let mut assert_snapshot = |snapshot: Snapshot<i32, [i32; 2], u8>, listing: &str| {
        frames.capture(snapshot.tick, snapshot.entities.iter().copied());
        for (tick, it) in &snapshot.effects {
            encoder.push_effect(EncodedEffect::new(*tick, it));
        }
        assert_eq!(
            encoder.encode(&mut frames, snapshot.own, snapshot.receipt, |_, _| Interest::Near),
            bits(listing)
        );
        assert_eq!(decoder.decode(&bits(listing)), Ok(Some(snapshot)));
        encoder.acknowledge(decoder.acks());
    };
    let (first, third) = (EntityId { index: 0, generation: 7 }, EntityId { index: 2, generation: 1 });

    let entities = vec![(first, [0, 0]), (third, [3, 0])];
    assert_snapshot(
        Snapshot { tick: Tick(10), receipt: None, own: 2, effects: vec![], removed: vec![], entities },
        "00000100                             # round
         00000000 00000000 00000000 00001010  # tick: 10
         0                                    # no receipt
         1                                    # own state: against the default
         1 1 1011                             #   changed, by +2
         0                                    # no effect
         1                                    # no leaver
         011                                  # two entities
         1    00 00000111  0                  # slot 0; no baseline; generation 7; the default
         010  00 00000001  1 1 1101 0         # skip a slot; no baseline; generation 1; by +3, and not",
    );

    let receipt = Some(Receipt { newest: Tick(15), arrived: Tick(11) });
    let (effects, entities) = (vec![(Tick(11), 9)], vec![(third, [3, -1])]);
    assert_snapshot(
        Snapshot { tick: Tick(12), receipt, own: 2, effects, removed: vec![0], entities },
        "00000100                             # round
         00000000 00000000 00000000 00001100  # tick: 12
         1 1110 1001                          # receipt: for tick +3, which arrived at -1
         011 0                                # own state: against 2 ticks ago, unchanged
         1 1000000000000                      # an effect, number 0
         010 10001 00001001                   #   a tick ago; one byte; 9
         0                                    # no more effects
         010 1                                # one leaver: slot 0
         010                                  # one entity
         011  01  1 0 1 1000                  # skip two slots; one baseline; not, and by -1",
    );

    let entities = vec![(third, [4, -3])];
    assert_snapshot(
        Snapshot { tick: Tick(16), receipt: None, own: 2, effects: vec![], removed: vec![], entities },
        "00000100                             # round
         00000000 00000000 00000000 00010000  # tick: 16
         0                                    # no receipt
         00101 0                              # own state: against 4 ticks ago, unchanged
         0 1                                  # no effect; no leaver
         010                                  # one entity
         011  1  1 1 11 0                     # skip two slots; two baselines lead to 3, -3; +1, and as guessed",
    );
}

#[test]
fn the_channels_keep_their_framing() {
    let mut link = Link::new(0);
    link.send_unreliable(vec![0xaa]);
    link.send_reliable(&[0xbb]);
    let unreliable = "05 0002  # a packet of 2 bytes, and then more
                      01 aa    # unreliable; its bytes";
    let reliable = "00 00 00 0001  # reliable; packet 0; channel 0; one piece
                    00 02          # its id and length
                    00 bb          # no more pieces; its bytes";
    let payloads: Vec<String> = link.flush().iter().map(hex::encode).collect();
    assert_eq!(payloads, [digits(unreliable) + &digits(reliable)]);
    assert_eq!((VERSION, NETCODE_ID), (2, 0x534f_5254_4945_0000));
}

#[test]
fn a_long_message_and_its_acknowledgement_keep_their_framing() {
    let (mut sender, mut receiver) = (Link::new(0), Link::new(2000));
    sender.send_reliable(&[0xcc; 1101]);
    let first = "00 00 00 0002  # reliable; packet 0; channel 0; two pieces
                 00 444d        # the first's id, and its length of 1,101
                 01             # more pieces follow";
    let second = "01 02  # the second's id and length
                  00 cc  # no more pieces; its bytes";
    let payloads = sender.flush();
    let listing = digits(first) + &"cc".repeat(1100) + &digits(second);
    assert_eq!(payloads.iter().map(hex::encode).collect::<Vec<_>>(), [listing]);

    receiver.receive(&payloads[0]);
    let acknowledgement = "04 00     # acknowledgements; packet 0
                           00 00 00  # a range that ends at 0, with none before that; no more ranges";
    assert_eq!(receiver.flush().iter().map(hex::encode).collect::<Vec<_>>(), [digits(acknowledgement)]);
}

#[test]
fn the_join_documents_keep_their_json_and_pass_over_what_a_later_version_adds() {
    let (name, room, password) = ("Ada".into(), Some("den".into()), Some("sesame".into()));
    assert_json(
        JoinRequest { version: 1, name, room, password, colour: Some(5), bot: true, resume: None },
        json!({"version": 1, "name": "Ada", "room": "den", "password": "sesame", "colour": 5, "bot": true}),
    );
    assert_json(
        JoinAnswer { token: vec![1, 0xfe], resume: "k".into() },
        json!({"token": "01fe", "resume": "k"}),
    );
    let resuming = serde_json::from_value::<JoinRequest>(json!({"version": 1, "resume": "k"})).unwrap();
    assert_eq!(resuming.resume.as_deref(), Some("k"));
    for (code, name) in [
        (RefusalCode::BadRequest, "bad_request"),
        (RefusalCode::Version, "version"),
        (RefusalCode::Password, "password"),
        (RefusalCode::NoSuchRoom, "no_such_room"),
        (RefusalCode::Full, "full"),
        (RefusalCode::Banned, "banned"),
        (RefusalCode::TooMany, "too_many"),
        (RefusalCode::Expired, "expired"),
        (RefusalCode::NoSuchReplay, "no_such_replay"),
    ] {
        assert_json(code, json!(name));
    }
    assert_json(
        Refusal::from(Reason::AddressFull { seats: 8 }),
        json!({
            "code": "too_many",
            "message": "Your address has all the seats that one may have here (8).",
            "reason": {"address_full": {"seats": 8}},
        }),
    );
    for from_another_version in [
        json!({"code": "version", "message": "No."}),
        json!({"code": "version", "message": "No.", "reason": {"asleep": {"until": 7}}}),
    ] {
        let refusal = Refusal { code: RefusalCode::Version, message: "No.".into(), reason: None };
        assert_eq!(serde_json::from_value::<Refusal>(from_another_version).unwrap(), refusal);
    }
    let room = RoomInfo {
        name: "den".into(),
        mode: "go".into(),
        map: "sky".into(),
        campaign: true,
        players: 1,
        max_players: 2,
        names: vec!["Ada".into()],
    };
    assert_json(
        ServerInfo { name: "Ours".into(), version: 1, password: false, rooms: vec![room] },
        json!({"name": "Ours", "version": 1, "password": false, "rooms": [
            {"name": "den", "mode": "go", "map": "sky", "campaign": true, "players": 1, "max_players": 2,
             "names": ["Ada"]},
        ]}),
    );
    assert_eq!(serde_json::from_value::<JoinRequest>(json!({"version": 9, "hat": 1})).unwrap().version, 9);
    assert_eq!(serde_json::from_value::<RefusalCode>(json!("asleep")).unwrap(), RefusalCode::Other);
}

#[test]
fn a_feed_keeps_its_framing_and_passes_over_what_a_later_version_adds() {
    let watch = FeedRequest { version: 2, replay: None, room: Some("den".into()), password: None };
    let request = json!({"watch": {"version": 2, "replay": null, "room": "den", "password": null}});
    assert_json(WatchDocument { watch }, request);
    assert_json(FeedStatus::StartsIn { seconds: 7 }, json!({"starts_in": {"seconds": 7}}));
    let mut decoder = FeedDecoder::default();
    for (message, listing) in [
        (FeedMessage::Status(FeedStatus::Paused), "53 08000000 2270617573656422  # S; 8 bytes; JSON"),
        (FeedMessage::Opening { delay_ms: 20_000, bytes: vec![0xaa] }, "4f 05000000 204e0000 aa  # O"),
        (FeedMessage::Part { has_keyframe: true, bytes: vec![0xaa] }, "4b 01000000 aa  # K"),
        (FeedMessage::Part { has_keyframe: false, bytes: vec![0xaa] }, "50 01000000 aa  # P"),
        (FeedMessage::Ending(vec![0xaa]), "45 01000000 aa  # E"),
        (FeedMessage::FileSize(1), "46 08000000 0100000000000000  # F"),
        (FeedMessage::FileData(vec![0xaa]), "44 01000000 aa  # D"),
    ] {
        assert_eq!(hex::encode(message.encode()), digits(listing));
        decoder.push(b"?\x01\0\0\0!S\x08\0\0\0\"asleep\"");
        decoder.push(&message.encode());
        assert_eq!(decoder.next_message().unwrap(), Some(message));
    }
    decoder.push(b"P\xff\xff\xff\xff");
    assert!(decoder.next_message().is_err());
}

/// Courses and bullet spread travel as seeds, so a new release of the generator must not change them.
#[test]
fn a_seed_keeps_its_numbers() {
    let mut rng = Rng::keyed(1, 2);
    assert_eq!(
        (rng.seed(), rng.below(1000), rng.between(0.0, 1.0)),
        (15_598_498_216_206_582_337, 324, 0.212_694_53)
    );
}
