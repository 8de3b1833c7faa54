use std::fs;
use std::rc::Rc;

use sortie_games::{ChapterNumber, ModeName};
use sortie_shooter::Difficulty;
use tempfile::TempDir;

use super::*;

/// One running copy of the game: its store for a file, and the warnings that its player has had.
struct GameWindow<T> {
    folder: Rc<TempDir>,
    store: FileStore<T>,
    warnings: Vec<String>,
}

type SettingsWindow = GameWindow<Settings>;

impl<T: Persisted> GameWindow<T> {
    fn with(contents: impl AsRef<[u8]>) -> Self {
        let folder = Rc::new(TempDir::new().unwrap());
        fs::write(folder.path().join(T::FILE), contents).unwrap();
        Self { store: FileStore::new(folder.path()), folder, warnings: Vec::new() }
    }

    fn second_window(&self) -> Self {
        Self { store: FileStore::new(self.folder.path()), folder: self.folder.clone(), warnings: Vec::new() }
    }

    fn load(&mut self) -> T {
        self.store.load(&mut self.warnings)
    }

    fn save(&mut self, value: &T) {
        self.store.save(value, &mut self.warnings);
    }

    fn bytes_of(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name)).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8(self.bytes_of(T::FILE)).unwrap()
    }
}

fn bindings(text: &str) -> Bindings {
    toml::from_str(text).unwrap()
}

fn olga() -> Settings {
    Settings { name: "Ольга 李".into(), sensitivity: 2.0, ..default() }
}

#[test]
fn what_is_saved_comes_back_and_leaves_only_its_lock_beside_it() {
    let mut game = SettingsWindow::with("");
    let settings = Settings { colour: Some(3), music_volume: 0.35, ..olga() };
    game.save(&settings);
    assert_eq!((game.load(), &game.warnings), (settings, &vec![]));
    assert!(game.bytes_of(Settings::FILE).starts_with(b"version = 1\n"));
    let mut names: Vec<_> =
        game.folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".settings.toml.lock", "settings.toml"]);
}

/// Asserts that a file of version 1 opens with no warning, is saved unchanged, and loses nothing if written
/// afresh.
/// `added` is the lines of the newer keys, with their defaults. Saving adds those, and changes nothing else.
fn assert_opens_whole<T: Persisted>(text: &str, added: &[&str]) {
    let mut game = GameWindow::<T>::with(text);
    let value = game.load();
    game.save(&value);
    assert_eq!(added.iter().fold(game.text(), |saved, lines| saved.replace(lines, "")), text);
    fs::remove_file(game.folder.path().join(T::FILE)).unwrap();
    game.save(&value);
    let mut expected: toml::Table = text.parse().unwrap();
    expected.extend(added.concat().parse::<toml::Table>().unwrap());
    assert_eq!(game.text().parse(), Ok(expected));
    assert_eq!(game.warnings, [""; 0]);
}

#[test]
fn the_files_of_version_1_open_whole() {
    assert_opens_whole::<Settings>(
        include_str!("../../../tests/version-1/client/settings.toml"),
        &[
            "touch_sensitivity = 1.0\n",
            "zoom_sensitivity = 1.0\nsprint_mode = \"auto\"\ncrouch_mode = \"auto\"\n",
            "crosshair_style = \"cross\"\ncrosshair_size = 1.0\ncrosshair_colour = \"white\"\n",
            "ghosts = true\n",
            "kill_cam = true\n",
            "replay_megabytes = 500\n",
        ],
    );
    assert_opens_whole::<Progress>(
        include_str!("../../../tests/version-1/client/progress.toml"),
        &["\n[best_waves]\n", "\n[solo_games]\n", "\n[hosted_games]\n"],
    );
}

#[test]
fn the_progress_of_version_1_is_still_shown_after_the_longer_games_have_been_played() {
    let text = include_str!("../../../tests/version-1/client/progress.toml");
    let mut game = GameWindow::<Progress>::with(text);
    let mut progress = game.load();
    assert_eq!(progress.chapter_reached(), ChapterNumber::FIRST);
    assert!(progress.record_score(ModeName::Assault, Difficulty::Normal, 9000));
    assert!(progress.record_score(ModeName::Campaign, Difficulty::Easy, 700));
    progress.record_wave(Difficulty::Hard, 6);
    progress.record_chapter(ChapterNumber::ALL[1], Difficulty::Easy);
    game.save(&progress);

    assert_eq!((game.load(), &game.warnings), (progress.clone(), &vec![]));
    assert!(text.lines().all(|line| game.text().lines().any(|saved| saved == line)), "{}", game.text());
    let bests = |mode, difficulty| {
        (progress.best_score(mode, difficulty), progress.best_short_score(mode, difficulty))
    };
    assert_eq!(bests(ModeName::Assault, Difficulty::Normal), (Some(9000), Some(5200)));
    assert_eq!(bests(ModeName::Assault, Difficulty::Hard), (None, Some(900)));
    assert_eq!(bests(ModeName::Campaign, Difficulty::Easy), (Some(700), Some(12000)));
    assert_eq!(bests(ModeName::Flight, Difficulty::Normal), (Some(31), None));
}

#[test]
fn two_windows_keep_the_furthest_chapter_and_wave_and_the_chapter_last_played() {
    let mut first = GameWindow::<Progress>::with("chapter_reached = 7");
    let mut second = first.second_window();
    let mut progress = [first.load(), second.load()];
    assert!(first.warnings[0].contains("chapter_reached must be 1, 2 or 3"), "{:?}", first.warnings);
    progress[0].record_chapter(ChapterNumber::ALL[2], Difficulty::Hard);
    progress[0].record_wave(Difficulty::Easy, 9);
    first.save(&progress[0]);
    progress[1].record_chapter(ChapterNumber::ALL[1], Difficulty::Easy);
    progress[1].record_wave(Difficulty::Easy, 4);
    second.save(&progress[1]);
    let expected =
        "chapter_reached = 3\ncurrent_chapter = 2\ncampaign_difficulty = 'easy'\nbest_waves.easy = 9";
    assert_eq!(first.load(), toml::from_str(expected).unwrap());
}

#[test]
fn a_key_from_a_file_of_version_1_does_only_what_it_did_then() {
    let settings = SettingsWindow::with(include_str!("../../../tests/version-1/client/settings.toml")).load();
    let is_on_y =
        |&it: &Action| settings.bindings.triggers(it, InputSource::Key(KeyCode::KeyY), settings.scheme);
    assert_eq!(Vec::from_iter(Action::ALL.into_iter().filter(is_on_y)), [Action::Chat]);
}

#[test]
fn a_file_as_an_editor_saves_it_reads_like_a_clean_one() {
    for text in [
        "version = 1\nname = \"Ольга 李\"\nsensitivity = 2.0\n",
        "\u{feff}version = 1\r\nname = \"Ольга 李\"\r\nsensitivity = 2.0\r\n",
        "# mine\n  sensitivity = 2  \n\nname = ' Ольга 李 '",
        "version = '1'\nname = 'Ольга 李'\nsensitivity = '2'\nquality = 'Medium'\nfullscreen = 'False'",
    ] {
        let mut game = SettingsWindow::with(text);
        assert_eq!((game.load(), &game.warnings), (olga(), &vec![]), "{text:?}");
    }
}

#[test]
fn a_file_in_utf_16_opens() {
    let text = "\u{feff}name = \"Ольга 李\"\r\nsensitivity = 2\r\n";
    let mut game = SettingsWindow::with(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!((game.load(), &game.warnings), (olga(), &vec![]));
}

#[test]
fn one_bad_line_costs_that_setting_alone_is_named_once_and_outlives_a_save() {
    let cases = [
        ("music_volume = \"loud\"", "music_volume must be a number from 0 to 1, not \"loud\"."),
        ("quality = \"ultra\"", "quality must be \"low\", \"medium\" or \"high\", not \"ultra\"."),
        ("colour = 2.5", "colour must be a whole number from 0 to 7, not 2.5."),
        ("fullscreen = yes", "Line 2 is not valid TOML: fullscreen = yes."),
        ("music_volume = 0,5", "Line 2 is not valid TOML: music_volume = 0,5."),
        ("scheme = \"class", "Line 2 is not valid TOML: scheme = \"class."),
        ("name = \"Twice\"", "Line 2 is not valid TOML: name = \"Twice\"."),
        ("bindings = 5", "bindings must be a table of actions, not 5."),
        ("fulscreen = true", "The key \"fulscreen\" means nothing to the game."),
    ];
    for (line, warning) in cases {
        let mut game = SettingsWindow::with(format!("name = \"Ольга 李\"\n{line}\nsensitivity = 2\n"));
        assert_eq!(game.load(), olga(), "{line}");
        let changed = Settings { invert_look: true, ..olga() };
        game.save(&changed);
        assert!(matches!(&game.warnings[..], [it] if it.ends_with(warning)), "{:?}", game.warnings);
        assert!(game.text().contains(line), "{}", game.text());
        assert_eq!(game.load(), changed);
    }
}

#[test]
fn every_setting_says_what_it_must_be() {
    let all = toml::Table::try_from(Settings { colour: Some(0), ..default() }).unwrap();
    for key in all.keys() {
        let mut game = SettingsWindow::with(format!("{key} = [[]]"));
        game.load();
        assert!(game.warnings[0].contains(&format!("{key} must be ")), "{:?}", game.warnings);
    }
}

#[test]
fn one_bad_binding_costs_that_binding_alone() {
    let good = "hint = [\n  { key = \"F1\" },\n]";
    for (line, warning) in [
        ("jump = [{ key = \"J\" }]", "bindings.jump must be a list such as"),
        ("jump = [{ key = \"KeyJ\" }", "Line 2 "),
        ("jmup = []", "\"bindings.jmup\" means nothing"),
    ] {
        let mut game = SettingsWindow::with(format!("[bindings]\n{line}\n{good}"));
        assert_eq!(game.load().bindings, bindings(good));
        assert!(game.warnings[0].contains(warning), "{:?}", game.warnings);
    }
}

#[test]
fn one_bad_entry_of_progress_costs_that_entry_alone() {
    let text = "recent_servers = [7, 'a', 'no such']\n[best_scores]\nflight = 31\nassault = 'many'\n\
                [fewest_turns\nassault_hard = 7";
    let mut game = GameWindow::<Progress>::with(text);
    let mut progress = game.load();
    let expected: Progress = toml::from_str("recent_servers = ['a']\nbest_scores.flight = 31").unwrap();
    assert_eq!(progress, expected);
    assert!(game.warnings[0].contains("best_scores.assault must be a whole number, not \"many\""));

    progress.record_server(&"b".parse().unwrap());
    progress.record_score(ModeName::Assault, Difficulty::Normal, 9);
    game.save(&progress);
    assert_eq!(game.load(), progress);
    for typed in ["no such", "many", "assault_hard = 7"] {
        assert!(game.text().contains(typed), "{}", game.text());
    }
}

#[test]
fn a_save_keeps_comments_and_the_bad_value_that_it_replaces() {
    let text =
        "# Mine\nsensitivity = \"fast\" # for the big mouse\n[bindings]\n# Old habit\njump = [] # never\n";
    let mut game = SettingsWindow::with(text);
    game.load();
    game.save(&olga());
    for kept in [
        "# Mine\nsensitivity = 2.0 # for the big mouse\n",
        "# Replaced by the game: sensitivity = \"fast\"\n",
        "# Old habit\n",
        "# never\n",
    ] {
        assert!(game.text().contains(kept), "{}", game.text());
    }
    assert_eq!(game.load(), olga());
}

#[test]
fn bindings_that_were_saved_as_lists_of_tables_can_be_changed() {
    let mut game = SettingsWindow::with("[[bindings.jump]]\nkey = 'KeyJ'\n[[bindings.hint]]\nkey = 'F1'\n");
    let mut settings = game.load();
    settings.bindings = bindings("jump = [{ mouse = { Other = 9 } }]\nhint = [{ key = 'F1' }]\nundo = []");
    game.save(&settings);
    assert_eq!((game.load(), &game.warnings), (settings, &vec![]));
}

#[test]
fn two_windows_keep_each_others_progress() {
    let mut first =
        GameWindow::<Progress>::with("recent_servers = ['old', 'older']\nbest_scores.flight = 10");
    let mut second = first.second_window();
    let mut progress = [first.load(), second.load()];
    let play = |game: &mut GameWindow<Progress>, progress: &mut Progress, server: &str, turns, points| {
        progress.record_server(&server.parse().unwrap());
        progress.record_level(server, 5);
        progress.record_level("both", turns);
        progress.record_score(ModeName::Flight, Difficulty::Normal, points);
        game.save(progress);
    };
    play(&mut first, &mut progress[0], "a", 7, 30);
    play(&mut second, &mut progress[1], "b", 9, 20);
    let expected = "recent_servers = ['b', 'a', 'old', 'older']\nbest_scores.flight = 30\n\
                    fewest_turns = { a = 5, b = 5, both = 7 }";
    assert_eq!(first.load(), toml::from_str(expected).unwrap());
}

#[test]
fn the_last_game_of_each_mode_comes_back_and_a_bad_one_costs_only_itself() {
    let mut first = GameWindow::<Progress>::with("solo_games.assault = { bots = 3, score_limit = 0 }");
    let mut second = first.second_window();
    let game = |bots| RememberedGame { map: Some("citadel".into()), bots: Some(bots), ..default() };
    let mut progress = [first.load(), second.load()];
    assert!(first.warnings[0].contains("solo_games.assault must be a table such as"), "{:?}", first.warnings);
    progress[0].record_game(GameKind::Solo, ModeName::Ctf, game(12));
    progress[1].record_game(GameKind::Hosted, ModeName::TeamDeathmatch, game(10));
    first.save(&progress[0]);
    second.save(&progress[1]);

    let stored = first.load();
    assert_eq!(stored.last_mode(GameKind::Solo), Some(ModeName::Ctf));
    assert_eq!(stored.last_game(GameKind::Solo, ModeName::Ctf), Some(&game(12)));
    assert_eq!(stored.last_game(GameKind::Hosted, ModeName::TeamDeathmatch), Some(&game(10)));
    assert_eq!(stored.last_game(GameKind::Hosted, ModeName::Ctf), None);
}

#[test]
fn two_windows_keep_each_others_settings_and_keys() {
    let mut first = SettingsWindow::with("colour = 3\nbindings.undo = []");
    let mut second = first.second_window();
    let in_first = Settings { bindings: bindings("undo = []\njump = [{ key = 'KeyJ' }]"), ..first.load() };
    let in_second = Settings { colour: None, bindings: bindings("hint = [{ key = 'F1' }]"), ..second.load() };
    first.save(&Settings { sensitivity: 2.0, ..in_first.clone() });
    second.save(&in_second);
    first.save(&Settings { sensitivity: 2.0, fullscreen: true, ..in_first });
    let bindings = bindings("jump = [{ key = 'KeyJ' }]\nhint = [{ key = 'F1' }]");
    assert_eq!(second.load(), Settings { sensitivity: 2.0, fullscreen: true, bindings, ..default() });
}

#[test]
fn a_failed_save_is_reported_once_and_tried_again() {
    let folder = TempDir::new().unwrap();
    let mut app = App::new();
    app.insert_resource(DataDir(folder.path().into())).add_plugins(plugin).init_resource::<Time<Real>>();
    let wait = |app: &mut App| {
        app.world_mut().resource_mut::<Time<Real>>().advance_by(RETRY_AFTER);
        app.update();
    };
    // A folder in the lock file's place stops the write, as a full disk does.
    let obstacle = folder.path().join(".settings.toml.lock");
    fs::create_dir(&obstacle).unwrap();
    app.insert_resource(olga());
    wait(&mut app);
    wait(&mut app);
    assert!(!folder.path().join(Settings::FILE).exists());
    fs::remove_dir(obstacle).unwrap();
    wait(&mut app);
    assert_eq!(FileStore::<Settings>::new(folder.path()).load(&mut Vec::new()), olga());
    let warnings = &app.world().resource::<FileWarnings>().0;
    assert!(matches!(&warnings[..], [it] if it.contains("cannot be saved")), "{warnings:?}");
}

#[test]
fn values_out_of_range_are_brought_into_it() {
    let text =
        "colour = 300\nsensitivity = -4\nfield_of_view_deg = inf\nmaster_volume = nan\ninterface_scale = 0";
    let expected = Settings {
        colour: Some(7),
        sensitivity: 0.1,
        field_of_view_deg: 100.0,
        interface_scale: 0.7,
        ..default()
    };
    assert_eq!(SettingsWindow::with(text).load(), expected);
}

#[test]
fn a_misspelt_key_is_named_and_the_rest_is_used() {
    let mut game = SettingsWindow::with("fulscreen = true\ninvert_look = true");
    assert!(game.load().invert_look);
    assert!(game.warnings[0].contains("\"fulscreen\""), "{:?}", game.warnings);
}

#[test]
fn each_damaged_file_is_set_aside_under_a_fresh_name() {
    let prose = "Dear diary\n".repeat(11);
    let damaged: [(&[u8], _); 3] = [
        (prose.as_bytes(), "not a TOML file"),
        (b"name = \"Zo\xeb\"", "UTF-8"),
        (&[0; 300], "not a TOML file"),
    ];
    let mut game = SettingsWindow::with("");
    for (bytes, cause) in damaged {
        fs::write(game.folder.path().join(Settings::FILE), bytes).unwrap();
        assert_eq!(game.load(), Settings::default());
        assert!(game.warnings.last().unwrap().contains(cause), "{:?}", game.warnings);
        game.save(&olga());
    }
    for (index, (bytes, _)) in damaged.into_iter().enumerate() {
        let name = format!("settings.damaged-{}.toml", index + 1);
        assert_eq!(game.bytes_of(&name), bytes);
        assert!(game.warnings[index].contains(&name));
    }
    assert_eq!(game.load(), olga());
}

#[test]
fn a_file_damaged_while_the_game_runs_is_not_overwritten() {
    let mut game = SettingsWindow::with("");
    game.load();
    fs::write(game.folder.path().join(Settings::FILE), b"name = 'Zo\xeb'").unwrap();
    game.save(&olga());
    assert_eq!(game.bytes_of("settings.damaged-1.toml"), b"name = 'Zo\xeb'");
    assert_eq!(game.load(), olga());
}

#[test]
fn a_newer_versions_file_is_left_untouched_with_one_message() {
    for version in ["2", "2.0", "'2'"] {
        let text = format!("version = {version}\nquality = {{ shadows = 9 }}\n");
        let mut game = SettingsWindow::with(&text);
        assert_eq!(game.load(), Settings::default());
        game.save(&olga());
        assert_eq!(game.text(), text);
        assert!(matches!(&game.warnings[..], [it] if it.contains("newer version")), "{:?}", game.warnings);
    }
}

#[test]
fn a_change_just_before_quitting_is_found_at_the_next_start() {
    let folder = TempDir::new().unwrap();
    let start = || {
        let mut app = App::new();
        app.insert_resource(DataDir(folder.path().join("new"))).add_plugins((bevy::time::TimePlugin, plugin));
        app
    };
    let mut app = start();
    for turns in [9, 7] {
        app.world_mut().resource_mut::<Progress>().record_level("thin-ice", turns);
        app.update();
    }
    app.insert_resource(olga()).world_mut().write_message(AppExit::Success);
    app.update();

    let app = start();
    assert_eq!(*app.world().resource::<Settings>(), olga());
    assert_eq!(app.world().resource::<Progress>().fewest_turns("thin-ice"), Some(7));
}

#[test]
fn only_a_better_result_replaces_the_best_of_its_difficulty() {
    let mut progress = Progress::default();
    let scores =
        [50, 40, 50, 60].map(|points| progress.record_score(ModeName::Assault, Difficulty::Hard, points));
    assert_eq!(scores, [true, false, false, true]);
    assert_eq!(progress.best_score(ModeName::Assault, Difficulty::Hard), Some(60));
    assert_eq!(progress.best_score(ModeName::Assault, Difficulty::Easy), None);
    assert_eq!([9, 12, 8].map(|turns| progress.record_level("thin-ice", turns)), [true, false, true]);
}

#[test]
fn recent_servers_are_the_last_five_without_repeats() {
    let mut progress = Progress::default();
    for host in ["a", "b", "c", "d", "e", "f", "D:7777"] {
        progress.record_server(&host.parse().unwrap());
    }
    assert_eq!(progress.recent_servers(), ["d:7777", "f:7777", "e:7777", "c:7777", "b:7777"]);
}
