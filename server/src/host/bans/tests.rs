use super::*;

const VERSION_1: &str = r#"version = 1

[[ban]]
address = "192.0.2.7/32"
name = "Eve"
reason = "Spam"
until = "2030-01-01T00:00:00Z"

[[ban]]
address = "2001:db8::/64"
name = ""
reason = ""
"#;

fn open(text: &str) -> (tempfile::TempDir, Result<Bans, ConfigError>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file::NAME), text).unwrap();
    let bans = Bans::open(folder.path());
    (folder, bans)
}

#[test]
fn a_ban_covers_its_prefix_until_its_end_and_is_stored_as_it_was_read() {
    let (folder, bans) = open(&VERSION_1.replace("T00:00:00Z", "T05:30:00+05:30"));
    let bans = bans.unwrap();
    let end = Timestamp::constant(1_893_456_000, 0);
    let notice = |address: &str, now| {
        bans.list().find(address.parse().unwrap(), now).map(|ban| ban.as_reason().to_string())
    };
    let eves = "You are banned from this server until 2030-01-01T00:00:00Z: Spam";
    assert_eq!(notice("::ffff:192.0.2.7", end - Duration::from_secs(1)).unwrap(), eves);
    assert_eq!(notice("2001:db8::beef", end).unwrap(), "You are banned from this server.");
    assert_eq!([notice("192.0.2.7", end), notice("192.0.2.8", Timestamp::UNIX_EPOCH)], [None, None]);
    assert_eq!(notice("2001:db8:0:1::", end), None);
    file::update(&folder.path().join(file::NAME), |_| {}).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join(file::NAME)).unwrap(), VERSION_1);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_its_line() {
    for (text, words) in [
        ("", "missing field `version`"),
        ("version = 2\nlater = true", "line 1: version: the file is from a newer Sortie"),
        ("version = 1\n[[ban]]\naddress = \"Eve\"", "line 3: ban[0].address: this is no address"),
        (&VERSION_1[..40], "line 4"),
    ] {
        let error = open(text).1.err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn an_address_means_the_same_however_it_is_typed() {
    for typed in [" 192.0.2.7 ", "192.0.2.7:5000", "::ffff:192.0.2.7", "[::ffff:192.0.2.7]:1", "192.0.2.7/32"]
    {
        assert_eq!(parse_network(typed).unwrap().to_string(), "192.0.2.7/32");
    }
    assert_eq!(parse_network("[2001:db8::1]").unwrap().to_string(), "2001:db8::/64");
    assert_eq!(parse_network("10.1.2.3/8").unwrap().to_string(), "10.0.0.0/8");
    assert_eq!(parse_network("::ffff:10.1.2.3/104").unwrap().to_string(), "10.0.0.0/8");
    assert_eq!(parse_network("7"), None);
}

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn ban(address: &str, seconds: Option<i64>) -> Ban {
    let until = seconds.map(|seconds| Timestamp::from_second(seconds).unwrap());
    Ban { address: parse_network(address).unwrap(), name: String::new(), reason: String::new(), until }
}

#[test]
fn a_ban_only_ever_grows_whichever_of_two_servers_gives_it() {
    for seed in 0..8 {
        let mut rng = sortie_core::Rng::new(seed);
        let folder = tempfile::tempdir().unwrap();
        let servers = [(); 2].map(|()| Bans::open(folder.path()).unwrap());
        let mut longest = Some(0);
        for _ in 0..8 {
            let seconds = rng.chance(0.85).then(|| 1 + i64::from(rng.below(1000)));
            longest = longest.zip(seconds).map(|(longest, seconds)| longest.max(seconds));
            let server = &servers[rng.below(2) as usize];
            assert!(server.add(ban("192.0.2.1", seconds), NOW).file_error.is_none());
            assert_eq!(server.list().in_force(NOW), [ban("192.0.2.1", longest)], "seed {seed}");
        }
    }
}

#[test]
fn a_ban_that_cannot_be_stored_holds_and_is_stored_once_it_can_be() {
    let (folder, bans) = open("version = 1");
    let bans = bans.unwrap();
    let path = folder.path().join(file::NAME);
    std::fs::write(&path, "[[ban").unwrap();
    let [kept, lifted] = ["192.0.2.1", "192.0.2.2"].map(|address| ban(address, None));
    for ban in [&kept, &lifted] {
        let update = bans.add(ban.clone(), NOW);
        assert!(update.file_error.is_some() && update.added == [ban.clone()]);
    }
    assert!(bans.lift(lifted.address, NOW).file_error.is_none());
    assert!(bans.refresh(NOW).file_error.is_some());
    assert_eq!(bans.list().in_force(NOW), std::slice::from_ref(&kept));

    std::fs::write(&path, "version = 1\n[[ban]]\naddress = '192.0.2.3'").unwrap();
    assert_eq!(bans.refresh(NOW).added, [ban("192.0.2.3", None)]);
    assert_eq!(file::read(&path).unwrap().0, [ban("192.0.2.3", None), kept]);
}

#[test]
fn a_file_that_goes_missing_lifts_no_ban() {
    let (folder, bans) = open("version = 1\n[[ban]]\naddress = '192.0.2.1'");
    let bans = bans.unwrap();
    let path = folder.path().join(file::NAME);
    std::fs::remove_file(&path).unwrap();
    assert!(bans.refresh(NOW).file_error.is_none());
    let kept = [ban("192.0.2.1", None)];
    assert_eq!((bans.list().in_force(NOW), file::read(&path).unwrap().0), (kept.to_vec(), kept.to_vec()));
}
