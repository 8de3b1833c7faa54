//! Which guard a bot fights first, and whether its fire would get through.

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie_core::{Angle, Between, EntityId, Observation};

use crate::aim::Cone;
use crate::boss::Surface;
use crate::bot::senses::{Contact, LONG_SIGHT_M, LOOK_EVERY_TICKS, SIGHT_M};
use crate::{Body, EntityKind, Fighter, GuardKind, Shooter, Stance};

/// At each look, a bot checks its line of sight to this many of the most pressing guards. If it sees none, it
/// checks this many of all the guards in turn, so that a crowd behind a wall does not blind it.
const PRESSING: usize = 8;
const IN_TURN: usize = 4;
/// A bot hears a guard that is fighting within this distance, whichever way it faces.
const HEARING_M: f32 = 20.0;
/// It takes a shield to cover this whole angle.
const SHIELD_DEG: f32 = 140.0;

/// What stands between a bot and the guard that it fights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::bot) enum Protection {
    Shield,
    Armour,
}

impl Protection {
    /// What would turn a bullet that is fired at that body from `from`.
    pub(in crate::bot) fn of(body: &Body, from: Vec3) -> Option<Self> {
        let offset = from - body.position.get();
        let yaw = Angle::from_coarse(body.yaw);
        if guard_kind(body) == Some(GuardKind::Warden) {
            (Surface::met_from(offset, yaw, body.stance) == Surface::Armour).then_some(Self::Armour)
        } else {
            let is_shielded = body.stance.contains(Stance::SHIELDED);
            (is_shielded && Cone::new(yaw, SHIELD_DEG).contains(offset)).then_some(Self::Shield)
        }
    }
}

pub(in crate::bot) fn guard_kind(body: &Body) -> Option<GuardKind> {
    if let EntityKind::Guard(_, kind) = body.kind { Some(kind) } else { None }
}

/// The living guard of that number.
pub(super) fn find_guard<'a>(seen: &Observation<'a, Shooter>, number: u16) -> Option<&'a Body> {
    let mut bodies = seen.others.iter().map(|(_, body)| &body.to);
    bodies.find(|body| body.fighter() == Some(Fighter::Guard(number)) && body.is_alive())
}

/// The most pressing guard in sight. `known` is the one that the bot is fighting, and `marked` the one that it has
/// been asked to.
pub(in crate::bot) fn best_guard(
    seen: &Observation<'_, Shooter>,
    eye: Vec3,
    known: Option<EntityId>,
    marked: Option<u16>,
    is_in_view: impl Fn(Vec3) -> bool,
) -> Option<Contact> {
    let cost_m = |(id, body): &(EntityId, Between<Body>)| {
        let body = &body.to;
        let EntityKind::Guard(number, kind) = body.kind else { return None };
        let distance_m = body.position.get().distance(eye);
        let stands_out = marked == Some(number) || body.stance.contains(Stance::AIMING);
        let is_known = known == Some(*id);
        let is_heard = distance_m < HEARING_M && body.stance.contains(Stance::ENGAGED);
        let is_noticed = if stands_out || is_known {
            distance_m < LONG_SIGHT_M
        } else {
            distance_m < SIGHT_M && (is_heard || is_in_view(body.position.get()))
        };
        (body.is_alive() && is_noticed).then(|| {
            let known_factor = if is_known { 0.5 } else { 1.0 };
            let marked_factor = if marked == Some(number) { 0.1 } else { 1.0 };
            distance_m * known_factor * marked_factor * kind_factor(kind, body, eye)
        })
    };
    let mut pressing = ArrayVec::<(f32, &(EntityId, Between<Body>)), PRESSING>::new();
    let mut noticed = 0;
    for entry in seen.others {
        let Some(cost_m) = cost_m(entry) else { continue };
        noticed += 1;
        let rank = pressing.partition_point(|&(other_m, _)| other_m <= cost_m);
        if rank < PRESSING {
            pressing.truncate(PRESSING - 1);
            pressing.insert(rank, (cost_m, entry));
        }
    }
    let sight = |(id, body): &(EntityId, Between<Body>)| Contact::sight(seen, eye, *id, body);
    pressing.into_iter().find_map(|(_, entry)| sight(entry)).or_else(|| {
        let turn = (seen.tick.0 / LOOK_EVERY_TICKS) as usize;
        let stride = (noticed > PRESSING).then(|| noticed.div_ceil(IN_TURN))?;
        let all = seen.others.iter().filter(|entry| cost_m(entry).is_some());
        all.skip(turn % stride).step_by(stride).find_map(sight)
    })
}

/// The factor on a guard's distance when a bot ranks it. A smaller factor is a higher priority.
fn kind_factor(kind: GuardKind, body: &Body, eye: Vec3) -> f32 {
    match (kind, Protection::of(body, eye)) {
        (_, Some(Protection::Armour)) => 6.0,
        (_, Some(Protection::Shield)) => 3.0,
        (GuardKind::Sniper, None) => 0.25,
        (GuardKind::Medic | GuardKind::Warden, None) => 0.4,
        _ => 1.0,
    }
}
