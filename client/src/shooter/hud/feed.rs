//! The top right corner: who killed or helped whom, and what the player picked up.

use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter, GuardKind, Gun, Rules};

use super::readout::Facts;
use super::{Brief, Layer, name_of, sheet, stack, weapon_name};
use crate::shooter::cues::{Collected, Cue};
use crate::shooter::{GAME, Step};
use crate::theme::{self, GOLD, ORANGE, PANEL, SILVER, SMALL};
use crate::ui::row;

const LINE_S: f32 = 4.5;
const MAX_LINES: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn).add_systems(Update, (report, trim).chain().in_set(Step::Draw));
}

#[derive(Component)]
struct Feed;

/// Words, each run in its own colour.
type Line = Vec<(String, Color)>;

fn spawn(mut commands: Commands) {
    // Under the objective, which in a small window reaches this corner.
    let lines = Node { margin: UiRect::top(px(48)), ..stack(AlignItems::End) };
    commands.spawn((sheet(Layer::Panels, AlignItems::End, JustifyContent::Start), children![(Feed, lines)]));
}

fn named(who: Fighter, facts: &Facts) -> (String, Color) {
    let colour = match who {
        Fighter::Player(it) if it == facts.room.me || facts.fight.rules() != Rules::Deathmatch => {
            facts.room.colour_of(it)
        }
        _ => ORANGE,
    };
    (name_of(who, &facts.room).into(), colour)
}

fn line(effect: Effect, facts: &Facts) -> Option<Line> {
    let plain = |words: &str| (words.to_owned(), SILVER);
    Some(match effect {
        Effect::Kill { victim, gun: None, .. } => vec![named(victim, facts), plain("fell")],
        Effect::Kill { by, victim, gun: Some(Gun::Weapon(weapon)) } => {
            vec![named(by, facts), plain(&format!("› {} ›", weapon_name(weapon))), named(victim, facts)]
        }
        Effect::Kill { victim, gun: Some(Gun::Guard(kind)), .. } => {
            let guard = match kind {
                GuardKind::Rifleman => "Rifleman",
                GuardKind::Rusher => "Rusher",
                GuardKind::Heavy => "Heavy",
            };
            vec![(guard.into(), ORANGE), plain("downed"), named(victim, facts)]
        }
        Effect::Revive { by, player } => {
            vec![named(Fighter::Player(by), facts), plain("revived"), named(Fighter::Player(player), facts)]
        }
        Effect::Shot(_) | Effect::Gunfire(_) | Effect::Hit { .. } | Effect::Pickup(..) => return None,
    })
}

fn report(
    facts: Facts,
    (mut cues, mut collected): (MessageReader<Cue>, MessageReader<Collected>),
    feed: Single<Entity, With<Feed>>,
    mut commands: Commands,
) {
    let pickups = collected.read().map(|pickup| match pickup.supply {
        Supply::Health => "+ Health",
        Supply::Ammo => "+ Ammunition",
        Supply::Shotgun => "+ Shotgun",
        Supply::Marksman => "+ Marksman rifle",
    });
    let pickups = pickups.map(|words| vec![(words.to_owned(), GOLD)]);
    for line in cues.read().filter_map(|cue| line(cue.effect, &facts)).chain(pickups) {
        let node = Node {
            padding: UiRect::axes(px(10), px(3)),
            border_radius: BorderRadius::all(px(6)),
            ..row(6.0)
        };
        let words = line.into_iter().map(|(words, colour)| theme::label(words, SMALL, colour));
        commands.spawn((
            node,
            BackgroundColor(PANEL),
            Brief(LINE_S),
            ChildOf(*feed),
            Children::spawn(SpawnIter(words)),
        ));
    }
}

fn trim(lines: Single<&Children, With<Feed>>, mut commands: Commands) {
    lines.iter().rev().skip(MAX_LINES).for_each(|line| commands.entity(line).despawn());
}
