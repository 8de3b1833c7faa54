//! The points of interest of co-operative play: the objective's sites, downed team-mates and supply drops.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::{Cargo, Fighter, Objective, Zone};

use super::orders::symbol;
use super::party::{Condition, Party};
use crate::round::{to_bevy, to_rules};
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::{Icon, Plate, Symbol};
use crate::shooter::hud::points_of_interest::{PointOfInterest, Prominence, with_distance};
use crate::theme::{GOLD, ORANGE, TEAL};

/// A marker is this far above a zone's middle, above the feet of the boss, and above what lies on the floor.
const ABOVE_ZONE_M: f32 = 3.0;
const ABOVE_BOSS_M: f32 = 4.0;
const ABOVE_FLOOR_M: f32 = 0.9;
/// The boss needs no marker while it is this near and in sight.
const BOSS_PLAIN_M: f32 = 45.0;
/// Only the nearest few of the downed and of the drops are marked.
const MAX_DOWNED: usize = 3;
const MAX_DROPS: usize = 3;
/// A drop is named within this distance.
const DROP_NAMED_M: f32 = 20.0;

/// A place to which the objective sends the party.
#[derive(Debug, PartialEq)]
struct Site {
    floor: Vec3,
    above_m: f32,
    /// What to do there. It is empty for a place that needs no prompt now.
    verb: &'static str,
}

/// The objective's sites, for a player whose feet are at `feet`. The boss moves, so it is not among them.
fn sites(objective: &Objective, feet: Vec3) -> Vec<Site> {
    let of_zone = |zone: Zone, verb| Site {
        floor: to_bevy(zone.centre.get()),
        above_m: ABOVE_ZONE_M,
        verb: if zone.contains(to_rules(feet)) { "" } else { verb },
    };
    match objective {
        Objective::Hold(task) => vec![of_zone(task.zone, "Hold")],
        Objective::Sabotage(tasks) => tasks
            .iter()
            .filter(|task| task.percent < 100)
            .map(|task| of_zone(task.zone, "Sabotage"))
            .collect(),
        &Objective::Carry { cargo: Cargo::Lying(at), .. } => {
            vec![Site { floor: to_bevy(at.get()), above_m: 2.0 * ABOVE_FLOOR_M, verb: "Pick up" }]
        }
        &Objective::Carry { cargo: Cargo::Carried(_), to } => vec![of_zone(to, "Deliver")],
        Objective::Extract { task, .. } => vec![of_zone(task.zone, "Extract")],
        Objective::Boss(_) | Objective::Clear => Vec::new(),
    }
}

/// `feet_of` gives where a living fighter is.
pub(in crate::shooter::hud) fn objective_points(
    hud: &HudState,
    feet_of: impl Fn(Fighter) -> Option<Vec3>,
    is_seen: impl Fn(Fighter) -> bool,
) -> Vec<PointOfInterest> {
    let Some(objective) = hud.round.objective() else { return Vec::new() };
    let point = |site: Site, icon, colour| PointOfInterest {
        place: site.floor + Vec3::Y * site.above_m,
        icon,
        colour,
        caption: with_distance(site.verb, site.floor, hud),
        prominence: if site.verb.is_empty() { Prominence::RadarOnly } else { Prominence::Goal },
    };
    let icon = Icon(Plate::Square, symbol(objective));
    let mut points =
        Vec::from_iter(sites(objective, hud.camera.feet).into_iter().map(|site| point(site, icon, GOLD)));
    match *objective {
        Objective::Carry { cargo: Cargo::Carried(by), .. } if by != hud.round.replica.me => {
            points.extend(feet_of(Fighter::Player(by)).map(|floor| {
                let site = Site { floor, above_m: ABOVE_ZONE_M, verb: "Escort" };
                PointOfInterest {
                    prominence: Prominence::Urgent,
                    ..point(site, Icon(Plate::Round, Symbol::Bolt), TEAL)
                }
            }));
        }
        Objective::Boss(boss) => {
            let boss = Fighter::Guard(boss.guard);
            points.extend(feet_of(boss).map(|floor| {
                let is_plain = is_seen(boss) && floor.distance(hud.camera.feet) <= BOSS_PLAIN_M;
                let site = Site { floor, above_m: ABOVE_BOSS_M, verb: if is_plain { "" } else { "Warden" } };
                point(site, Icon(Plate::Diamond, Symbol::Skull), ORANGE)
            }));
        }
        _ => {}
    }
    points
}

pub(in crate::shooter::hud) fn downed_points(party: &Party, hud: &HudState) -> Vec<PointOfInterest> {
    let points = party.downed().enumerate().map(|(nearer, mate)| {
        let name = hud.room.name_of(mate.player);
        let (caption, colour) = match mate.condition {
            Condition::BeingRevived => (format!("{name} is getting up"), TEAL),
            Condition::Calling => (with_distance(&format!("{name}: Help!"), mate.feet, hud), GOLD),
            _ if hud.is_alive() => (with_distance(&format!("Revive {name}"), mate.feet, hud), GOLD),
            _ => (format!("{name} is down"), GOLD),
        };
        PointOfInterest {
            place: mate.feet + Vec3::Y * ABOVE_FLOOR_M,
            icon: Icon(Plate::Round, Symbol::Cross),
            colour,
            caption,
            prominence: if nearer < MAX_DOWNED { Prominence::Goal } else { Prominence::RadarOnly },
        }
    });
    points.collect()
}

pub(in crate::shooter::hud) fn drop_points(hud: &HudState) -> Vec<PointOfInterest> {
    let drops = hud.round.replica.setup.mission.drops.iter();
    let mut drops = Vec::from_iter(drops.map(|drop| (drop.supply, to_bevy(drop.at.get()))));
    drops.sort_by_key(|(_, place)| FloatOrd(place.distance(hud.camera.feet)));
    let points = drops.into_iter().take(MAX_DROPS).map(|(supply, place)| {
        let (symbol, name) = match supply {
            Supply::Health => (Symbol::Cross, "+ Health"),
            Supply::Ammo => (Symbol::Cartridge, "+ Ammunition"),
            Supply::Shotgun => (Symbol::Cartridge, "+ Shotgun"),
            Supply::Marksman => (Symbol::Cartridge, "+ Marksman rifle"),
            Supply::Launcher => (Symbol::Cartridge, "+ Launcher"),
            Supply::Armour => (Symbol::Shield, "+ Armour"),
            Supply::Overdrive => (Symbol::Bolt, "+ Overdrive"),
        };
        let is_named = place.distance(hud.camera.feet) <= DROP_NAMED_M;
        PointOfInterest {
            place: place + Vec3::Y * ABOVE_FLOOR_M,
            icon: Icon(Plate::Bare, symbol),
            colour: GOLD,
            caption: with_distance(if is_named { name } else { "" }, place, hud),
            prominence: Prominence::Minor,
        }
    });
    points.collect()
}

#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId};
    use sortie_shooter::Task;

    use super::*;

    fn zone(x: f32) -> Zone {
        Zone { centre: Coarse::new(glam::Vec3::X * x), radius_dm: 30 }
    }

    fn marked(objective: &Objective) -> Vec<(f32, &'static str)> {
        sites(objective, Vec3::ZERO).into_iter().map(|site| (site.floor.x, site.verb)).collect()
    }

    #[test]
    fn a_finished_machine_has_no_marker_and_the_one_underfoot_has_no_prompt() {
        let tasks = [(0.0, 40), (10.0, 100), (20.0, 0)].map(|(x, percent)| Task {
            zone: zone(x),
            percent,
            is_advancing: false,
        });
        assert_eq!(marked(&Objective::Sabotage(tasks.into())), [(0.0, ""), (20.0, "Sabotage")]);
    }

    #[test]
    fn the_cell_is_marked_until_it_is_carried_and_then_its_goal() {
        let carry = |cargo| marked(&Objective::Carry { cargo, to: zone(30.0) });
        assert_eq!(carry(Cargo::Lying(zone(10.0).centre)), [(10.0, "Pick up")]);
        assert_eq!(carry(Cargo::Carried(PlayerId(2))), [(30.0, "Deliver")]);
    }
}
