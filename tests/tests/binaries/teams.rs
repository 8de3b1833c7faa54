//! The modes that have teams, and the bots' skill and the score limit, as a host names and sees them.

use sortie_core::Team;
use sortie_shooter::{BotSkill, Rules, Shooter};
use sortie_tests::{Finished, Guest, Served, eventually, server_command};

use crate::{dialler, join, wait_for, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0";

/// The rules, the bots' skill and the score limit that a player in that room is sent.
fn match_in(served: &Served, room: &str) -> (Rules, BotSkill, Option<u16>) {
    join(served.address, Guest::person("Ada").room(room)).with(|client, _| {
        let replica = client.replica::<Shooter>().unwrap();
        (replica.setup.rules, replica.setup.bot_skill, replica.score_limit())
    })
}

#[test]
fn team_deathmatch_is_taken_with_a_hyphen_or_an_underscore_and_is_always_shown_with_a_hyphen() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[[room]]\nmode = 'Team_Deathmatch'\nmap = 'yard'\n\
                [[room]]\nname = 'b'\nplaylist = ['team_deathmatch', 'CTF']\n\
                [[room]]\nname = 'c'\nplaylist = [{ mode = 'team-deathmatch', map = 'foundry' }]";
    let checked = Finished::of(server_command("check --config").arg(write(&folder, "s.toml", text)));
    assert_eq!(
        checked.stdout,
        "team-deathmatch: team-deathmatch on yard, 16 seats\n\
         b: team-deathmatch on citadel, 16 seats\n\
         c: team-deathmatch on foundry, 16 seats\n"
    );
    let served = Served::start("--mode team_deathmatch --map yard");
    assert_eq!(dialler(served.address).info().unwrap().rooms[0].mode, "team-deathmatch");
    for (typed, shown) in [("ctf", "ctf"), ("TEAM_deathmatch", "team-deathmatch")] {
        let said = served.admin(&format!("mode {typed} --map foundry")).stdout;
        assert_eq!(said, format!("The room \"team-deathmatch\" now plays {shown} on \"foundry\".\n"));
    }
}

#[test]
fn the_status_gives_each_players_team() {
    let served = Served::start("--mode ctf --map foundry --bots 4");
    let ada = join(served.address, Guest::person("Ada"));
    ada.with(|client, _| client.choose_team(Team::Moon));
    wait_for(&ada, |client| client.room().team_of(client.room().me) == Some(Team::Moon));
    eventually(|| {
        let status = served.admin("status --json").json(0);
        let players = status["players"].as_array().unwrap();
        let count = |team: &str| players.iter().filter(|it| it["team"] == team).count();
        players.iter().any(|it| it["name"] == "Ada" && it["team"] == "moon")
            && count("sun") == 2
            && count("moon") == 2
    });
    let table = served.admin("status").stdout;
    assert!(table.contains("team  name\n") && table.contains("Moon  Ada\n"), "{table}");
}

#[test]
fn the_bots_skill_and_the_score_limit_come_from_a_flag_a_room_the_file_and_then_the_tuning() {
    let folder = tempfile::tempdir().unwrap();
    let text = "bots = 0\nbot_skill = 'Novice'\n[tuning.shooter.ctf]\ncapture_limit = 7\n\
                [[room]]\nmode = 'ctf'\nmap = 'yard'\n\
                [[room]]\nmode = 'deathmatch'\nmap = 'yard'\nbot_skill = 'veteran'\nscore_limit = '12'";
    let file = write(&folder, "s.toml", text);
    let serve = |args: &str| Served::by(server_command(&format!("{SERVE} {args} --config")).arg(&file));
    let served = serve("");
    assert_eq!(match_in(&served, "ctf"), (Rules::CaptureTheFlag, BotSkill::Novice, Some(7)));
    assert_eq!(match_in(&served, "deathmatch"), (Rules::Deathmatch, BotSkill::Veteran, Some(12)));
    let served = serve("--bot-skill REGULAR --score-limit 5");
    assert_eq!(match_in(&served, "ctf"), (Rules::CaptureTheFlag, BotSkill::Regular, Some(5)));
    assert_eq!(match_in(&served, "deathmatch"), (Rules::Deathmatch, BotSkill::Regular, Some(5)));
}

#[test]
fn an_operator_chooses_the_skill_and_the_limit_for_one_change_of_mode() {
    let served = Served::start("--mode flight --bots 0 --bot-skill novice");
    served.admin("mode ctf --map yard --bot-skill veteran --score-limit 9 --json").json(0);
    assert_eq!(match_in(&served, "flight"), (Rules::CaptureTheFlag, BotSkill::Veteran, Some(9)));
    served.admin("mode team-deathmatch --map yard --json").json(0);
    assert_eq!(match_in(&served, "flight"), (Rules::TeamDeathmatch, BotSkill::Novice, Some(50)));

    assert!(served.admin("mode assault --score-limit 9").complaint().ends_with("has no score limit."));
    for (args, cause) in
        [("--score-limit -1", "from 1 to 10000"), ("--bot-skill hard", "novice, regular or veteran")]
    {
        let refused = served.admin(&format!("mode ctf {args}"));
        assert!(refused.code == Some(2) && refused.stderr.contains(cause), "{refused:?}");
    }
}

#[test]
fn only_a_teams_usual_kill_limit_grows_with_the_map() {
    let served = Served::start("--mode flight --bots 0");
    for (args, limit) in [
        ("team-deathmatch --map citadel", 50),
        ("team-deathmatch --map harbour", 200),
        ("team-deathmatch --map harbour --score-limit 50", 50),
        ("deathmatch --map harbour", 20),
        ("ctf --map harbour", 3),
    ] {
        served.admin(&format!("mode {args} --json")).json(0);
        assert_eq!(match_in(&served, "flight").2, Some(limit), "{args}");
    }
}
