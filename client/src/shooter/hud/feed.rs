//! The feed in the top right corner: kills, revives, calls and answers, news of the flags, and what the player picked up.

use bevy::prelude::*;
use sortie_core::{PlayerId, Team};
use sortie_map::Supply;
use sortie_shooter::{Answer, Cause, Effect, Fighter, FlagChange, Gun};

use super::bindings::HudState;
use super::icons::{Icon, Icons, Symbol, side_style};
use super::{HudAudience, HudLayer, Lifetime, below_objective_px, cause_name, hud_root, overdrive, stack};
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::due_effects::PickupCollected;
use crate::shooter::news::News;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{self, GOLD, PANEL, SILVER, SMALL, VIOLET, WHITE};
use crate::ui::{Responsive, UiViewport, clipped, row};

const LINE_S: f32 = 4.5;
const MAX_LINES: usize = 5;
const MAX_COMPACT_LINES: usize = 3;
/// In a short window the highest touch buttons reach the feed's corner, and take this much of its width.
const TOUCH_BUTTONS_PX: f32 = 114.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn)
        .add_systems(Update, (add_lines, remove_old_lines).chain().in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct Feed;

/// Marks a line that concerns the player or the whole round. In a crowd, other lines give way first.
#[derive(Component)]
struct Important;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    Name(Fighter),
    Words(&'static str, Color),
    /// What one fighter killed another with.
    Means(Cause),
}

fn spawn(round: Res<ShooterRound>, mut commands: Commands) {
    let rules = round.rules();
    // The feed leaves the other top corner to the radar.
    let place = Responsive::node(move |viewport, node| {
        node.margin.top = px(below_objective_px(viewport, rules));
        node.margin.right = px(if viewport.is_touch && viewport.is_short() { TOUCH_BUTTONS_PX } else { 0.0 });
        node.max_width = percent(if viewport.is_narrow() { 70 } else { 42 });
    });
    commands.spawn((
        hud_root(HudLayer::Panels, HudAudience::Everyone, AlignItems::End, JustifyContent::Start),
        children![(Feed, stack(AlignItems::End), place)],
    ));
}

fn plain(words: &'static str) -> Piece {
    Piece::Words(words, SILVER)
}

fn player(id: PlayerId) -> Piece {
    Piece::Name(Fighter::Player(id))
}

fn kill_line(by: Fighter, victim: Fighter, cause: Cause) -> Vec<Piece> {
    match cause {
        Cause::Gun(Gun::Guard(_)) | Cause::Boss => {
            vec![Piece::Words(cause_name(cause), side_style(false).1), plain("downed"), Piece::Name(victim)]
        }
        Cause::Fall if by == victim => vec![Piece::Name(victim), plain("fell")],
        Cause::Conceded => vec![Piece::Name(victim), plain("conceded a kill to"), Piece::Name(by)],
        _ if by == victim => vec![Piece::Name(victim), plain("blew up")],
        _ if matches!((by, victim), (Fighter::Guard(_), Fighter::Player(_))) => {
            vec![Piece::Name(by), plain("downed"), Piece::Name(victim)]
        }
        _ => vec![Piece::Name(by), Piece::Means(cause), Piece::Name(victim)],
    }
}

/// What the feed calls a team's flag, at the start of a line and at its end. A watcher is in neither team.
fn flag_names(team: Team, hud: &HudState) -> [&'static str; 2] {
    match team {
        Team::Sun if hud.round.is_watched() => ["The Sun flag", "the Sun flag"],
        Team::Moon if hud.round.is_watched() => ["The Moon flag", "the Moon flag"],
        _ if hud.team() == Some(team) => ["Your flag", "your flag"],
        _ => ["The enemy flag", "the enemy flag"],
    }
}

fn flag_line(change: FlagChange, [subject, object]: [&'static str; 2]) -> Vec<Piece> {
    let (by, verb) = match change {
        FlagChange::Taken(by) => (by, "took"),
        FlagChange::Dropped(by) => (by, "dropped"),
        FlagChange::Returned(Some(by)) => (by, "returned"),
        FlagChange::Captured(by) => (by, "captured"),
        FlagChange::Returned(None) => return vec![Piece::Words(subject, GOLD), plain("is home")],
    };
    vec![player(by), plain(verb), Piece::Words(object, GOLD)]
}

fn answer_words(answer: Answer) -> &'static str {
    match answer {
        Answer::OnMyWay => "“On my way”",
        Answer::Attacking => "“On that target”",
        Answer::Reviving => "“Coming to revive”",
    }
}

fn line(effect: Effect, hud: &HudState) -> Option<Vec<Piece>> {
    Some(match effect {
        Effect::Kill { victim, .. } if hud.guard_kinds.is_swarmer(victim) => return None,
        Effect::Kill { by, victim, cause } => kill_line(by, victim, cause),
        Effect::Revive { by, player: revived } => vec![player(by), plain("revived"), player(revived)],
        Effect::Mark(mark) if mark.is_call => vec![player(mark.by), Piece::Words("“Help!”", GOLD)],
        Effect::Answer(by, answer) => vec![player(by), Piece::Words(answer_words(answer), WHITE)],
        Effect::Flag(team, change) => flag_line(change, flag_names(team, hud)),
        _ => {
            vec![player(overdrive::taker(effect, hud)?), plain("took"), Piece::Words("the overdrive", VIOLET)]
        }
    })
}

/// The overdrive has no such line, as everyone is told who took it.
fn pickup_line(supply: Supply) -> Option<Vec<Piece>> {
    let words = match supply {
        Supply::Health => "+ Health",
        Supply::Ammo => "+ Ammunition",
        Supply::Shotgun => "+ Shotgun",
        Supply::Marksman => "+ Marksman rifle",
        Supply::Launcher => "+ Launcher",
        Supply::Armour => "+ Armour",
        Supply::Overdrive => return None,
    };
    Some(vec![Piece::Words(words, GOLD)])
}

fn spawn_piece(piece: Piece, hud: &HudState, icons: &mut Icons, line: &mut ChildSpawnerCommands) {
    let text =
        |words: &str, colour| (theme::word(words, SMALL, colour), Responsive::font(SMALL, SMALL - 2.0));
    match piece {
        Piece::Words(words, colour) => line.spawn(text(words, colour)),
        Piece::Means(cause) => line.spawn(text(&format!("› {} ›", cause_name(cause)), SILVER)),
        Piece::Name(who) => {
            let is_friendly = !hud.round.replica.is_hostile(who);
            let (plate, side_colour) = side_style(is_friendly);
            if hud.team().is_some() {
                let shape = ImageNode::new(icons.image(Icon(plate, Symbol::Blank))).with_color(side_colour);
                let margin = UiRect::right(px(-3));
                line.spawn((
                    shape,
                    Node { width: px(12), height: px(12), flex_shrink: 0.0, margin, ..default() },
                ));
            }
            let colour = match who {
                Fighter::Player(id) if is_friendly && hud.team().is_none() => hud.room.colour_of(id),
                _ => side_colour.mix(&WHITE, 0.2),
            };
            line.spawn(clipped(text(hud.name_of(who), colour)))
        }
    };
}

fn add_lines(
    hud: HudState,
    mut news: MessageReader<News>,
    mut collected: MessageReader<PickupCollected>,
    feed: Single<Entity, With<Feed>>,
    mut icons: Icons,
    mut commands: Commands,
) {
    let news = news.read().filter(|news| news.late_s < LINE_S).filter_map(|news| {
        let is_for_everyone =
            matches!(news.effect, Effect::Flag(..) | Effect::Pickup(..) | Effect::Answer(..));
        Some((line(news.effect, &hud)?, is_for_everyone, news.late_s))
    });
    let pickups = collected.read().filter(|_| !hud.round.is_clip());
    let pickups = pickups.filter_map(|pickup| Some((pickup_line(pickup.supply)?, false, 0.0)));
    for (pieces, is_for_everyone, late_s) in news.chain(pickups) {
        let is_mine = pieces.contains(&player(hud.round.replica.me));
        let node = Node {
            max_width: percent(100),
            padding: UiRect::axes(px(9), px(2)),
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::all(px(6)),
            ..row(6.0)
        };
        let border = BorderColor::all(if is_mine { SILVER } else { PANEL });
        commands
            .spawn((node, BackgroundColor(PANEL), border, Lifetime(LINE_S - late_s), ChildOf(*feed)))
            // A player's lines outlast a clip.
            .insert_if(DespawnOnCut, || hud.round.is_watched())
            .insert_if(Important, || is_mine || is_for_everyone)
            .with_children(|line| {
                for piece in pieces {
                    spawn_piece(piece, &hud, &mut icons, line);
                }
            });
    }
}

/// The lines to remove from a list, oldest first, so that `most` are left. Important lines are the last to go.
fn excess<T>(mut lines: Vec<T>, most: usize, is_important: impl Fn(&T) -> bool) -> Vec<T> {
    lines.sort_by_key(is_important);
    lines.truncate(lines.len().saturating_sub(most));
    lines
}

fn remove_old_lines(
    lines: Single<&Children, With<Feed>>,
    important: Query<(), With<Important>>,
    viewport: Res<UiViewport>,
    mut commands: Commands,
) {
    let most = if viewport.is_compact() { MAX_COMPACT_LINES } else { MAX_LINES };
    for line in excess(lines.to_vec(), most, |&line| important.contains(line)) {
        commands.entity(line).despawn();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADA: Fighter = Fighter::Player(PlayerId(0));
    const BOB: Fighter = Fighter::Player(PlayerId(1));

    #[test]
    fn a_death_names_a_killer_only_if_it_was_someone_else() {
        assert_eq!(kill_line(ADA, ADA, Cause::Barrel), [Piece::Name(ADA), plain("blew up")]);
        assert_eq!(kill_line(ADA, ADA, Cause::Fall), [Piece::Name(ADA), plain("fell")]);
        for cause in [Cause::Fall, Cause::Melee] {
            assert_eq!(kill_line(BOB, ADA, cause), [Piece::Name(BOB), Piece::Means(cause), Piece::Name(ADA)]);
        }
    }

    #[test]
    fn a_guard_downs_a_player_whatever_it_uses() {
        for cause in [Cause::Grenade, Cause::Melee, Cause::Boss] {
            assert_eq!(kill_line(Fighter::Guard(3), ADA, cause)[1..], [plain("downed"), Piece::Name(ADA)]);
        }
    }

    #[test]
    fn a_flood_of_kills_does_not_push_out_the_news_of_a_flag() {
        let lines = vec!["flag", "a", "b", "flag again", "c"];
        let removed = |most| excess(lines.clone(), most, |line| line.starts_with("flag"));
        assert_eq!(removed(3), ["a", "b"]);
        assert_eq!(removed(1), ["a", "b", "c", "flag"]);
        assert!(removed(5).is_empty());
    }
}
