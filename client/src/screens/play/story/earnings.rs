//! What a scene says the party has earned: upgrades for stars, a relic, or the campaign's totals.

use sortie_core::PlayerKind;
use sortie_flight::{PICK_PRICES, picks_bought};
use sortie_games::{CampaignStage, Part};
use sortie_protocol::Story;

use crate::session::Room;
use crate::ui::{clock, shortlist};

/// The ending names at most this many players.
const MAX_NAMED: usize = 4;

/// A heading, and a line under it.
#[derive(PartialEq)]
pub(super) struct Earnings {
    pub(super) heading: String,
    pub(super) detail: String,
}

/// What the stage before this one has brought, if anything.
pub(super) fn before(stage: CampaignStage, story: &Story) -> Option<Earnings> {
    match stage.part {
        Part::Flight => stage.chapter.relics().last().map(|relic| Earnings {
            heading: format!("Relic: the {}", relic.name()),
            detail: relic.description().into(),
        }),
        Part::Assault => Some(bought_with(story.stars)),
        Part::Crypt => None,
    }
}

fn bought_with(stars: u32) -> Earnings {
    let picks = picks_bought(stars);
    let heading = match picks {
        0 => format!("{}: too few for an upgrade", count(stars, "star")),
        _ => format!("{} buy {} for everyone", count(stars, "star"), count(picks.into(), "upgrade")),
    };
    let detail = match PICK_PRICES.get(usize::from(picks)) {
        Some(price) if picks == 0 => format!("The first costs {price}. You earn more between waves."),
        Some(price) => format!("They last for this chapter. {price} stars would have bought another."),
        None => "They last for this chapter. No flight buys more.".into(),
    };
    Earnings { heading, detail }
}

pub(super) fn totals(story: &Story, room: &Room, is_new_best: bool) -> Earnings {
    let mut clients = room.standings();
    clients.retain(|(member, _)| member.kind != PlayerKind::FillIn);
    clients.sort_by_key(|(_, standing)| std::cmp::Reverse(standing.total));
    let named = shortlist(clients, MAX_NAMED, |(member, _)| member.id == room.me);
    let mut scores: Vec<_> =
        named.iter().map(|(member, it)| format!("{} {}", member.name, it.total)).collect();
    scores.extend(is_new_best.then(|| "A new best!".into()));
    let figures = [clock(story.seconds), count(story.total_stars, "star"), count(story.defeats, "defeat")];
    Earnings { heading: figures.join("  •  "), detail: format!("Score: {}", scores.join("  •  ")) }
}

fn count(number: u32, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use sortie_shooter::Relic;

    use super::*;

    #[test]
    fn a_scene_names_what_the_stars_bought_or_the_relic_of_the_last_crypt() {
        let heading = |number, stars| {
            let story = Story { stars, ..Story::default() };
            before(CampaignStage::numbered(number).unwrap(), &story).map(|it| it.heading)
        };
        assert_eq!([heading(1, 0), heading(3, 20)], [None, None]);
        assert_eq!(heading(2, 1).unwrap(), "1 star: too few for an upgrade");
        assert!(heading(2, PICK_PRICES[1]).unwrap().ends_with("stars buy 2 upgrades for everyone"));
        for (number, relic) in [4, 7].into_iter().zip(Relic::ALL) {
            assert!(heading(number, 0).unwrap().ends_with(relic.name()));
        }
    }
}
