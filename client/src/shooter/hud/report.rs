//! Tells the shared scoreboard the teams' scores, and at the end each player's performance and the awards.

use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_shooter::Award;

use super::HudSystems;
use super::bindings::HudState;
use crate::round::{AwardLine, PlayerReport, RoundReport, reset};
use crate::shooter::GAME;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, report.in_set(HudSystems::Panels));
    app.add_systems(OnExit(GAME), reset::<RoundReport>);
}

fn report(hud: HudState, mut report: ResMut<RoundReport>) {
    let replica = &hud.round.live().replica;
    *report = RoundReport {
        team_scores: replica.team_of(replica.me).map(|_| replica.setup.teams.scores),
        ..default()
    };
    let Some(summary) = &replica.setup.summary else { return };
    for (member, _) in hud.room.standings() {
        if let Some(performance) = summary.of(member.id) {
            let accuracy_percent = performance.accuracy_percent();
            report
                .players
                .insert(member.id, PlayerReport { accuracy_percent, best_streak: performance.best_streak });
        }
    }
    let awards = summary.awards().filter(|&(_, winner, _)| hud.room.member(winner).is_some());
    report.awards = spread_out(awards.map(describe).collect(), replica.me);
}

fn describe((award, winner, figure): (Award, PlayerId, u32)) -> AwardLine {
    let counted = |thing: &str| format!("{figure} {thing}{}", if figure == 1 { "" } else { "s" });
    let (title, reason) = match award {
        Award::FlagRunner => ("Flag runner", counted("capture")),
        Award::Defender => ("Defender", counted("return")),
        Award::Medic => ("Medic", counted("revive")),
        Award::Unstoppable => ("Unstoppable", format!("{figure} in a row")),
        Award::Sharpshooter => ("Sharpshooter", format!("{figure}% hit")),
        Award::Demolisher => ("Demolisher", counted("blast kill")),
        Award::Headhunter => ("Headhunter", counted("head shot")),
        Award::Brawler => ("Brawler", counted("melee kill")),
    };
    AwardLine { title, winner, reason }
}

/// Only the first few awards fit on the results. So the player's best comes first, and nobody has a second before
/// every winner has one.
fn spread_out(awards: Vec<AwardLine>, me: PlayerId) -> Vec<AwardLine> {
    let mut ranked: Vec<(usize, AwardLine)> = Vec::new();
    for award in awards {
        let earlier = ranked.iter().filter(|(_, other)| other.winner == award.winner).count();
        ranked.push((earlier, award));
    }
    ranked.sort_by_key(|(earlier, award)| (*earlier, award.winner != me));
    ranked.into_iter().map(|(_, award)| award).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_players_own_award_comes_first_and_no_winner_crowds_out_the_others() {
        let [me, star, other] = [0, 1, 2].map(PlayerId);
        let awards = [
            (Award::FlagRunner, star, 1),
            (Award::Unstoppable, star, 9),
            (Award::Demolisher, other, 2),
            (Award::Brawler, me, 1),
        ];
        let shown = spread_out(awards.map(describe).into(), me);
        let reasons: Vec<_> = shown.iter().map(|award| award.reason.as_str()).collect();
        assert_eq!(reasons, ["1 melee kill", "1 capture", "2 blast kills", "9 in a row"]);
    }
}
