//! Config files, variables and flags as people type them, on Windows too.

use std::fs;

use sortie_netclient::DialError;
use sortie_tests::{Finished, Guest, Served, server_command};
use tempfile::TempDir;

use crate::{dialler, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0";
const LEVEL: &str = "name = 'Tomb'\ngrid = '>.D'";

fn check(folder: &TempDir, text: impl AsRef<[u8]>) -> Finished {
    Finished::of(server_command("check --config").arg(write(folder, "s.toml", text)))
}

/// What PowerShell's `>` makes of the text.
fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn join_with(served: &Served, password: &str) -> Result<(), DialError> {
    let mut request = Guest::person("Ada").request;
    request.password = Some(password.into());
    dialler(served.address).join(&request).map(drop)
}

#[track_caller]
fn assert_names_no_rust_type(message: &str) {
    let jargon = "u8 u16 u32 u64 usize i64 f32 f64 nonzero struct enum sequence variant type float Duration";
    let mut words = message.split(|c: char| !c.is_alphanumeric());
    assert!(!words.any(|word| jargon.split(' ').any(|it| it == word)), "{message}");
}

#[test]
fn a_config_has_its_plain_meaning() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    write(&folder, "levels/tomb.toml", LEVEL);
    for (text, rooms) in [
        ("difficulty = 'HARD'\nlog_format = 'Json'\nmode = ' Flight'", "flight: flight on sky, 16 seats\n"),
        (
            "version = '1'\nmax_players = \"8\"\nbots = 2.0\nmode = 'flight'",
            "flight: flight on sky, 8 seats\n",
        ),
        ("mode = 'crypt'\nmap = \"levels\\\\tomb.toml\"", "crypt: crypt on Tomb, 16 seats\n"),
        ("[[room]]\nplaylist = [{ mode = 'CRYPT', map = '.\\levels' }]", "crypt: crypt on Tomb, 16 seats\n"),
        ("[[room]]\nplaylist = ['Flight', 'crypt']\ncampaign = 'True'", "flight: flight on sky, 16 seats\n"),
        ("bind = '127.0.0.2'\nport = 7778\nmode = 'flight'", "flight: flight on sky, 16 seats\n"),
    ] {
        let finished = check(&folder, text);
        assert_eq!(finished.stdout, rooms, "{text}: {finished:?}");
    }
}

#[test]
fn a_rooms_mode_plays_each_map_of_its_playlist() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "tomb.toml", LEVEL);
    let text =
        "[[room]]\nmode = 'crypt'\nplaylist = ['tomb.toml', { map = './tomb.toml' }, { mode = 'flight' }]";
    let served = Served::by(server_command(SERVE).arg("--config").arg(write(&folder, "s.toml", text)));
    assert_eq!(dialler(served.address).info().unwrap().rooms[0].map, "Tomb");
    assert!(served.admin("next").stdout.ends_with("crypt on \"Tomb\".\n"));
    assert!(served.admin("next").stdout.ends_with("flight on \"sky\".\n"));
}

#[test]
fn text_that_looks_like_a_number_stays_as_it_is_typed() {
    let folder = tempfile::tempdir().unwrap();
    let file =
        write(&folder, "s.toml", "name = '1.50'\npassword = '007'\n[[room]]\nname = '08'\nmode = 'flight'");
    let served = Served::by(server_command(SERVE).arg("--config").arg(file));
    let info = dialler(served.address).info().unwrap();
    assert_eq!([info.name.as_str(), &info.rooms[0].name], ["1.50", "08"]);
    assert!(matches!(join_with(&served, "7"), Err(DialError::Refused(_))));
    join_with(&served, "007").unwrap();
}

#[test]
fn a_config_a_level_and_a_token_may_be_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let padding = format!("# {}\n", "x".repeat(60_000));
    write(&folder, "tomb.toml", utf_16(&format!("{padding}{LEVEL}")));
    let text = format!("{}name = 'Soirée'\nmode = 'crypt'\nmap = 'tomb.toml'", padding.repeat(4));
    let served =
        Served::by(server_command(SERVE).arg("--config").arg(write(&folder, "s.toml", utf_16(&text))));
    let token = served.data_dir.join("admin.token");
    fs::write(&token, utf_16(&fs::read_to_string(&token).unwrap())).unwrap();
    let status = served.admin("status --json").json(0);
    assert_eq!([&status["name"], &status["rooms"][0]["map"]], ["Soirée", "Tomb"]);
}

#[test]
fn a_list_of_bans_that_is_typed_by_hand_is_shown_as_it_was_typed() {
    let folder = tempfile::tempdir().unwrap();
    let name = "สมศักดิ์ 👩\u{200d}🎨";
    let text = format!("version = '1'\n[[ban]]\naddress = '192.0.2.1'\nname = '{name}'");
    write(&folder, "bans.toml", utf_16(&text));
    let mut served =
        Served::by(server_command(SERVE).args(["--mode=flight", "--data-dir"]).arg(folder.path()));
    served.data_dir = folder.path().into();
    let listed = served.admin("bans").stdout;
    assert!(listed.starts_with("192.0.2.1/32") && listed.ends_with(&format!("\"{name}\"\n")), "{listed}");
}

#[test]
fn a_mistake_is_refused_with_how_to_fix_it() {
    let folder = tempfile::tempdir().unwrap();
    let backslash = "a backslash in double quotes is an escape, so write a path with / or in single quotes";
    for (text, words) in [
        ("mode = 'assault'\nmap = \"maps\\town.glb\"", &*format!("line 2: map: {backslash}")),
        ("data_dir = \"D:\\temp\\new\"", &format!("line 1: data_dir: {backslash}")),
        ("data_dir = \"C:\\Users\\Ada\"", backslash),
        ("data_dir = \"data\\\"", backslash),
        #[cfg(unix)]
        ("data_dir = 'D:\\temp'", "line 1: data_dir: the path begins with a drive's letter"),
        ("[room]\nmode = 'flight'", "line 1: room: it is a list, so write [[room]]"),
        ("[room]\nmode = 'flight'\n[room]\nmode = 'crypt'", "write [[room]] each time"),
        ("[[room]]\n[room.playlist]\nmode = 'flight'", "write [[room.playlist]]"),
        ("[[tuning.flight]]\nlives = 2", "line 1: tuning.flight: it must be one table of keys"),
        ("port = 7778", "line 1: port: the game port and the admin port are the same, 7778"),
        ("\nadmin_port = 7777", "line 2: admin_port: the game port and the admin port are the same, 7777"),
        ("[[room]]\nplaylist = ['yard']", "room[0].playlist[0]: it names no mode; for a list of maps, give"),
        ("[[room]]\nplaylist = [7]", "room[0].playlist[0]: it must be a name in quotes, or a table"),
        ("[[room]]\nplaylist = 'flight'", "room[0].playlist: it must be a list"),
        (
            "[[room]]\nmode = 'crypt'\nplaylist = [{ mode = 'flight' }]",
            "either a mode and map, or a playlist",
        ),
        ("[[room]]\nmode = 'flight'\ncampaign = 'yes'", "room[0].campaign: it must be true or false"),
        ("room = ['flight']", "room[0]: it must be a table of keys"),
        ("map = ['yard']", "map: it must be one piece of text, and not a list"),
        ("mode = 3", "mode: it must be one of \"assault\", \"deathmatch\""),
        ("version = '2'\nlater = 1", "version: the file is from a newer Sortie"),
        ("max_players = 'many'", "max_players: it must be a whole number"),
        ("max_players = 0", "max_players: it is 0, but must be at least 1"),
        ("threads = -1", "threads: it is -1, but must be at least 1"),
        ("bots = 1.5", "bots: it must be a whole number"),
        ("bind = 7", "bind: it must be text, in quotes"),
        ("tuning = 7", "tuning: it must be a table of keys"),
        ("[tuning.shooter.player]\nrun_mps = '6,5'", "run_mps: it must be a number"),
        ("[tuning.shooter.player]\nrun_mps = '900'", "run_mps: it is 900, but must be from 0.5 to 20"),
        ("p\0o\0r\0t\0", "UTF-16 with no byte-order mark"),
    ] {
        let finished = check(&folder, text);
        assert!(finished.complaint().contains(words), "{text}: {finished:?}");
        assert_names_no_rust_type(finished.stderr.split_once("s.toml").unwrap().1);
    }
}

#[test]
fn a_bad_flag_is_refused_in_plain_words() {
    for (args, words) in [
        ("--max-players 0", "'--max-players <N>': it must be at least 1"),
        ("--max-players 256", "it is too large"),
        ("--address-joins 0", "it must be at least 1"),
        ("--port 70000", "it must be from 0 to 65535"),
        ("--seed many", "it must be a whole number"),
        ("--snapshot-rate fast", "it must be 30 or 60"),
        ("--difficulty brutal", "it must be easy, normal or hard"),
        ("bench --threads 0", "it must be at least 1"),
        ("bots --connect localhost --loss some", "it must be a number"),
        ("bots --connect localhost --seconds=-1", "it must be a number"),
    ] {
        let finished = Finished::of(&mut server_command(args));
        assert!(finished.code == Some(2) && finished.stderr.contains(words), "{args}: {finished:?}");
        assert_names_no_rust_type(&finished.stderr);
    }
}

#[test]
fn a_variable_that_ends_in_a_line_break_means_the_same_as_without() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(&folder, "s.toml", "name = 'File'");
    let data = folder.path().join("data");
    for ending in ["\r", "\n", "\r\n"] {
        let variables = [
            ("SORTIE_CONFIG", config.to_str().unwrap()),
            ("SORTIE_DATA_DIR", data.to_str().unwrap()),
            ("SORTIE_NAME", ""),
            ("SORTIE_PASSWORD", "sesame "),
            ("SORTIE_PORT", "0"),
            ("SORTIE_MODE", "flight"),
            ("SORTIE_MAX_PLAYERS", "9"),
            ("SORTIE_BOTS", ""),
            ("SORTIE_LOG", "info"),
        ]
        .map(|(name, value)| (name, format!("{value}{ending}")));
        let run = |args: &str| Finished::of(server_command(args).envs(variables.clone()));
        let served = Served::by(server_command("--bind 127.0.0.1").envs(variables.clone()));
        let info = dialler(served.address).info().unwrap();
        assert_eq!((&*info.name, &*info.rooms[0].mode, info.rooms[0].max_players), ("File", "flight", 9));
        join_with(&served, "sesame ").unwrap();
        assert!(data.join("identity.pem").exists());
        let status = run(&format!("admin status --json --admin-port {}", served.admin.port()));
        assert_eq!(status.json(0)["name"], "File");
        let bots = run(&format!("bots --json --seconds 1 --connect {}", served.address));
        assert_eq!(bots.json(0)["joined"], 1);
        let help = run("--help");
        assert!(help.code == Some(0) && !help.stdout.contains("sesame"), "{help:?}");
    }
}

#[test]
fn the_variables_that_kubernetes_sets_for_a_service_are_not_settings() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "s.toml", "bind = '127.0.0.1'\nport = 0\nmode = 'flight'");
    let variables = [
        ("SORTIE_PORT", "udp://10.96.0.7:7777"),
        ("SORTIE_ADMIN_PORT", "tcp://10.96.0.8:7778"),
        ("SORTIE_NAME", "tcp://mine"),
    ];
    let served = Served::by(server_command("--config").arg(file).envs(variables));
    assert_eq!(dialler(served.address).info().unwrap().name, "tcp://mine");
    let mut health = server_command(&format!("admin health --json --admin-port {}", served.admin.port()));
    assert_eq!(Finished::of(health.envs(variables)).json(0)["healthy"], true);
}

#[test]
fn a_config_in_the_working_folder_is_mentioned_unless_it_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "other.toml", "");
    let is_mentioned = |args: &str| {
        let mut command = server_command(&format!("{SERVE} --mode flight {args}"));
        let served = Served::by(command.current_dir(folder.path()));
        let log = fs::read_to_string(served.process.home().join("stderr")).unwrap();
        log.contains("sortie.toml in the working folder is not in use")
    };
    assert!(!is_mentioned(""));
    write(&folder, "sortie.toml", "password = 'sesame'");
    assert_eq!(["", "--config other.toml", "--config ./sortie.toml"].map(is_mentioned), [true, true, false]);
}
