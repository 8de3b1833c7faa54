//! What the radar knows of enemies. It learns only from their noise, and places only a shooter who is in sight.

use bevy::prelude::*;
use sortie_shooter::{Bearing, Effect, Fighter};

use crate::round::{to_bevy, to_rules};

/// A contact fades away in this long.
const LASTS_S: f32 = 2.5;

/// The recent noises. A shooter or a bearing has at most one of each kind, which limits their number.
#[derive(Resource, Default)]
pub(super) struct Contacts(Vec<Contact>);

struct Contact {
    noise: Noise,
    age_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Noise {
    /// An enemy in sight fired from that place.
    Shot(Fighter, Vec3),
    /// A hidden enemy fired, that way.
    Gunfire(Bearing),
    /// Something exploded out of sight, that way.
    Rumble(Bearing),
}

impl Noise {
    fn replaces(self, older: Self) -> bool {
        match (self, older) {
            (Self::Shot(by, _), Self::Shot(older_by, _)) => by == older_by,
            _ => self == older,
        }
    }
}

impl Contacts {
    pub(super) fn hear(
        &mut self,
        effect: Effect,
        listener: Vec3,
        is_hostile: impl Fn(Fighter) -> bool,
        is_seen: impl Fn(Fighter) -> bool,
    ) {
        let noise = match effect {
            Effect::Shot(shot) if !is_hostile(shot.by) => return,
            Effect::Shot(shot) if is_seen(shot.by) => Noise::Shot(shot.by, to_bevy(shot.origin.get())),
            Effect::Shot(shot) => Noise::Gunfire(Bearing::along(shot.origin.get() - to_rules(listener))),
            Effect::Gunfire(gunfire) => Noise::Gunfire(gunfire.bearing),
            Effect::Rumble(bearing) => Noise::Rumble(bearing),
            Effect::Kill { victim, .. } => {
                self.0.retain(|contact| !matches!(contact.noise, Noise::Shot(by, _) if by == victim));
                return;
            }
            _ => return,
        };
        self.0.retain(|contact| !noise.replaces(contact.noise));
        self.0.push(Contact { noise, age_s: 0.0 });
    }

    pub(super) fn fade(&mut self, seconds: f32) {
        for contact in &mut self.0 {
            contact.age_s += seconds;
        }
        self.0.retain(|contact| contact.age_s < LASTS_S);
    }

    /// Each noise with its strength, which stays at 1 for half of its life and then falls to 0.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Noise, f32)> {
        self.0.iter().map(|contact| (contact.noise, (2.0 - 2.0 * contact.age_s / LASTS_S).min(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId};
    use sortie_shooter::{Cause, Gun, Shot, Weapon};

    use super::*;

    const FRIEND: Fighter = Fighter::Player(PlayerId(1));
    const ENEMY: Fighter = Fighter::Player(PlayerId(2));

    fn fire(contacts: &mut Contacts, by: Fighter, x: f32) {
        let origin = Coarse::new(glam::Vec3::X * x);
        let shot = Shot { by, gun: Gun::Weapon(Weapon::Rifle), seed: 0, origin, aim: default() };
        contacts.hear(Effect::Shot(shot), Vec3::ZERO, |who| who == ENEMY, |_| true);
    }

    #[test]
    fn an_enemy_has_one_blip_where_they_last_fired_which_fades_and_a_friend_has_none() {
        let mut contacts = Contacts::default();
        fire(&mut contacts, ENEMY, 4.0);
        contacts.fade(2.0);
        fire(&mut contacts, ENEMY, 8.0);
        fire(&mut contacts, FRIEND, 2.0);
        let blip = Noise::Shot(ENEMY, Vec3::X * 8.0);
        for (share_of_life, expected) in [(0.5, vec![(blip, 1.0)]), (0.25, vec![(blip, 0.5)]), (0.25, vec![])]
        {
            contacts.fade(share_of_life * LASTS_S);
            assert_eq!(Vec::from_iter(contacts.iter()), expected);
        }
    }

    #[test]
    fn a_shooter_out_of_sight_gives_only_a_rough_bearing() {
        let mut contacts = Contacts::default();
        for z in [-2.0, 0.0, 2.0] {
            let origin = Coarse::new(glam::vec3(8.0, 1.0, z));
            let shot = Shot { by: ENEMY, gun: Gun::Weapon(Weapon::Rifle), seed: 0, origin, aim: default() };
            contacts.hear(Effect::Shot(shot), Vec3::X * 20.0, |_| true, |_| false);
        }
        let noises = Vec::from_iter(contacts.iter());
        let [(Noise::Gunfire(bearing), _)] = noises[..] else { panic!("{noises:?}") };
        assert!(bearing.direction().abs_diff_eq(glam::Vec3::NEG_X, 1e-3));
    }

    #[test]
    fn a_blip_goes_when_its_shooter_dies() {
        let mut contacts = Contacts::default();
        fire(&mut contacts, ENEMY, 4.0);
        let left = [FRIEND, ENEMY].map(|victim| {
            contacts.hear(
                Effect::Kill { by: victim, victim, cause: Cause::Fall },
                Vec3::ZERO,
                |who| who == ENEMY,
                |_| true,
            );
            contacts.iter().count()
        });
        assert_eq!(left, [1, 0]);
    }
}
