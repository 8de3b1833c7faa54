//! Matches as text. A player's name comes last on its line, so that it cannot pass for another column.

use sortie_core::{PlayerKind, Team};
use sortie_server::{ListedMatch, MatchRecord};

/// Each match with its replay and its scoreboard.
pub(super) fn list(matches: &[ListedMatch]) -> String {
    let describe = |ListedMatch { record, replay_deleted }: &ListedMatch| {
        let replay = match &record.replay {
            Some(name) if *replay_deleted => format!("replay {name}, which has since been deleted"),
            Some(name) => format!("replay {name}"),
            None => "no replay was stored".into(),
        };
        format!("{}  {replay}\n{}", heading(record), scoreboard(record))
    };
    if matches.is_empty() {
        return "No round has been played yet.\n".into();
    }
    matches.iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// One line that says when, what and with what result.
pub(super) fn heading(record: &MatchRecord) -> String {
    let MatchRecord { started, room, mode, map, .. } = record;
    let seconds = record.seconds as u64;
    let length = format!("{}:{:02}", seconds / 60, seconds % 60);
    format!("{started}  {room}: {mode} on {map}, {length}. {}\n", record.verdict())
}

pub(super) fn scoreboard(record: &MatchRecord) -> String {
    let has_teams = record.players.iter().any(|line| line.team.is_some());
    let row = |kind: &str, figures: [String; 3], team: &str, stayed: &str, name: &str| {
        let [points, first, second] = figures;
        let team = if has_teams { format!("{team:<4}  ") } else { String::new() };
        format!("  {kind:<7} {points:>7} {first:>7} {second:>7}  {team}{stayed:<6}  {name}\n")
    };
    let [first, second] = record.tally_names();
    let mut text = row("kind", ["points", first, second].map(String::from), "team", "stayed", "name");
    for line in &record.players {
        let tally = |name| line.tallies.get(name).map_or("-".into(), u32::to_string);
        let figures = [line.points.to_string(), tally(first), tally(second)];
        let stayed = if line.left_early { "no" } else { "yes" };
        text += &row(kind_name(line.kind), figures, line.team.map_or("-", Team::name), stayed, &line.name);
    }
    text
}

pub(super) fn kind_name(kind: PlayerKind) -> &'static str {
    match kind {
        PlayerKind::Person => "person",
        PlayerKind::Bot => "bot",
        PlayerKind::FillIn => "fill-in",
    }
}
