//! How the round stands, at the top; and what the player should know just now, at the bottom.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Effect, Fighter, Gun, Rules};

use super::readout::{Facts, Fills, ShownIf, gauge, readout};
use super::{Brief, Layer, name_of, sheet, stack, weapon_name};
use crate::controls::Action;
use crate::round::Room;
use crate::shooter::cues::{Cue, WaveBegan};
use crate::shooter::{Fight, GAME, Step};
use crate::theme::{self, BODY, GOLD, HUGE, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{clock, row};

const BANNER_S: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn).add_systems(Update, (announce, name_killer).in_set(Step::Draw));
}

#[derive(Component)]
struct Top;

/// Who last killed the player. The feed says so too, but in small type among everyone's kills.
#[derive(Component)]
struct Killer;

fn spawn(mut commands: Commands) {
    let standing =
        (theme::panel(row(14.0)), children![readout(BODY, GOLD, headline), readout(BODY, WHITE, detail)]);
    // It stays over an assault's results, which do not say how far the party got.
    let is_shown =
        ShownIf(|it| it.room.is_playing() || (it.room.is_over() && it.fight.rules() == Rules::Assault));
    let top = sheet(Layer::Panels, AlignItems::Center, JustifyContent::Start);
    commands.spawn((Top, top, children![standing])).insert(is_shown);

    let revive = gauge(200.0, 8.0, TEAL, Fills(|facts| f32::from(facts.status().revive_percent) / 100.0));
    let advice = (
        theme::panel(Node { margin: UiRect::bottom(px(76)), ..stack(AlignItems::Center) }),
        ShownIf(|facts| advice(facts).is_some()),
        children![
            (
                Killer,
                theme::label("", BODY, GOLD),
                ShownIf(|it| !it.is_alive() && it.status().respawn_at != Tick(0))
            ),
            readout(BODY, WHITE, |facts| advice(facts).unwrap_or_default()),
            (
                readout(SMALL, SILVER, |it| watching(it).unwrap_or_default()),
                ShownIf(|it| watching(it).is_some())
            ),
            (revive, ShownIf(|facts| facts.status().revive_percent > 0)),
        ],
    );
    commands.spawn((sheet(Layer::Panels, AlignItems::Center, JustifyContent::End), children![advice]));
}

fn whole_seconds(facts: &Facts, until: Tick) -> u32 {
    facts.fight.seconds_until(until).ceil() as u32
}

fn headline(facts: &Facts) -> String {
    let arena = &facts.fight.replica;
    match facts.fight.rules() {
        Rules::Assault => format!("WAVE {} / {}", facts.status().wave.max(1), arena.waves()),
        Rules::Deathmatch => clock(whole_seconds(facts, arena.limits().1)),
        Rules::Endless { .. } => "ENDLESS".into(),
    }
}

fn detail(facts: &Facts) -> String {
    let (status, arena) = (facts.status(), &facts.fight.replica);
    let kills = facts.room.standing(arena.me).map_or(0, |line| line.score.tallies[0]);
    match facts.fight.rules() {
        Rules::Assault if facts.room.is_over() && status.guards_left == 0 => "Cleared!".into(),
        Rules::Assault if status.next_wave_at != Tick(0) && status.wave > 0 => {
            format!("Cleared! Next in {}", whole_seconds(facts, status.next_wave_at))
        }
        Rules::Assault if status.guards_left == 1 => "1 guard left".into(),
        Rules::Assault => format!("{} guards left", status.guards_left),
        Rules::Deathmatch => {
            let rivals = facts.room.standings().into_iter().filter(|(member, _)| member.id != arena.me);
            let best = rivals.map(|(_, line)| line.score.tallies[0]).max().unwrap_or(0);
            format!("You {kills}  ·  Best rival {best}  ·  Goal {}", arena.limits().0)
        }
        Rules::Endless { .. } => format!("Kills: {kills}"),
    }
}

fn advice(facts: &Facts) -> Option<String> {
    let (status, arsenal) = (facts.status(), facts.arsenal());
    Some(match facts.is_alive() {
        _ if !facts.room.is_playing() => return None,
        false if status.revive_percent > 0 => "A team-mate is helping you up".into(),
        false if status.respawn_at != Tick(0) => {
            format!("Back in {}", whole_seconds(facts, status.respawn_at).max(1))
        }
        false => "Down until helped up, or the wave ends".into(),
        true if status.revive_percent > 0 => "Reviving: stay close".into(),
        true if whole_seconds(facts, status.protected_until) > 0 => "Protected".into(),
        true if arsenal.rounds(arsenal.held()) == Some((0, 0)) => {
            "Out of ammunition: find a gold ring".into()
        }
        true => return None,
    })
}

fn watching(facts: &Facts) -> Option<String> {
    let (_, who) = facts.rig.subject.filter(|&(_, who)| who != Fighter::Player(facts.fight.replica.me))?;
    Some(format!(
        "Watching {}  ·  {} for another",
        name_of(who, &facts.room),
        facts.controls.prompt(Action::Fire)
    ))
}

fn name_killer(room: Res<Room>, mut cues: MessageReader<Cue>, mut text: Single<&mut Text, With<Killer>>) {
    if let Some(words) = cues.read().filter_map(|cue| cause_of_death(cue.effect, &room)).last() {
        text.0 = words;
    }
}

fn cause_of_death(effect: Effect, room: &Room) -> Option<String> {
    let Effect::Kill { by, victim, gun } = effect else { return None };
    (victim == Fighter::Player(room.me)).then(|| match gun {
        Some(Gun::Weapon(weapon)) => format!("Killed by {}  ·  {}", name_of(by, room), weapon_name(weapon)),
        Some(Gun::Guard(_)) => "Killed by a guard".into(),
        None => "You fell".into(),
    })
}

/// The first wave comes with the countdown's own word in the same place.
fn announce(
    fight: Res<Fight>,
    mut waves: MessageReader<WaveBegan>,
    top: Single<Entity, With<Top>>,
    mut commands: Commands,
) {
    for &WaveBegan(wave) in waves.read().filter(|wave| wave.0 > 1) {
        let words = if wave == fight.replica.waves() { "LAST WAVE".into() } else { format!("WAVE {wave}") };
        let place = Node { margin: UiRect::top(vh(8)), ..default() };
        commands.spawn((theme::label(words, HUGE, GOLD), place, Brief(BANNER_S), ChildOf(*top)));
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;
    use sortie_shooter::Weapon;

    use super::*;

    #[test]
    fn only_the_players_own_death_is_given_a_cause() {
        let room = Room::default();
        let [me, rival] = [room.me, PlayerId(room.me.0 + 1)].map(Fighter::Player);
        let cause = |by, victim, gun| cause_of_death(Effect::Kill { by, victim, gun }, &room);
        let shotgun = Some(Gun::Weapon(Weapon::Shotgun));
        assert_eq!(cause(rival, me, shotgun).as_deref(), Some("Killed by Someone  ·  Shotgun"));
        assert_eq!(cause(me, me, None).as_deref(), Some("You fell"));
        assert_eq!(cause(me, rival, shotgun), None);
    }
}
