//! Answering a person's ping, and anyone's call for help.

use glam::Vec3;
use sortie_core::{Coarse, Observation, PlayerId, TICK_HZ, Tick};

use super::duty::Duty;
use super::party::Party;
use super::targets::find_guard;
use crate::{Answer, Fighter, Mark, Shooter, Zone};

/// This many bots act on a ping, and go to a downed team-mate.
pub(super) const RESPONDERS: usize = 2;
/// A bot goes back to its duty this long after a ping.
const ERRAND_TICKS: u32 = 20 * TICK_HZ;
/// It stays within this distance of a marked place, in tenths of a metre.
const PLACE_DM: u8 = 30;
/// A mark on a wall stands for the floor under it, if that is within this distance.
const MAX_MARK_HEIGHT_M: f32 = 12.0;

/// What a ping has asked of the bot.
#[derive(Clone, Copy)]
enum Request {
    GoTo(Vec3),
    Attack(u16),
    Revive,
}

#[derive(Clone, Copy)]
struct Errand {
    request: Request,
    by: PlayerId,
    until: Tick,
}

#[derive(Default)]
pub(super) struct Pings {
    /// When the latest mark that the bot has considered was made, and by whom.
    considered: Option<(Tick, PlayerId)>,
    errand: Option<Errand>,
}

impl Pings {
    /// Considers the next new mark, and returns the bot's answer if it takes that on.
    pub(super) fn listen(&mut self, seen: &Observation<'_, Shooter>, party: &Party) -> Option<Answer> {
        self.errand.take_if(|errand| is_over(errand, seen, party));
        let is_heeded = |mark: &&Mark| {
            Some((mark.made_at, mark.by)) > self.considered
                && party.mate(mark.by).is_some_and(|mate| mate.is_person || mark.is_call)
        };
        let mark = *seen.replica.marks(seen.tick).filter(is_heeded).min_by_key(|it| (it.made_at, it.by))?;
        self.considered = Some((mark.made_at, mark.by));
        // A player's new mark replaces their last, whichever bots take it on.
        self.errand.take_if(|errand| errand.by == mark.by);
        let is_person = party.mate(mark.by)?.is_person;
        let is_busy = self.caller().is_some() || (party.is_carrying() && !mark.is_call);
        if is_busy || !party.is_among_nearest(if is_person { RESPONDERS } else { 1 }, mark.at.get()) {
            return None;
        }
        let (request, answer) = match mark.enemy {
            _ if mark.is_call => (Request::Revive, Answer::Reviving),
            Some(Fighter::Guard(number)) => (Request::Attack(number), Answer::Attacking),
            _ => (Request::GoTo(floor_at(seen, mark.at.get())?), Answer::OnMyWay),
        };
        let errand = Errand { request, by: mark.by, until: seen.tick + ERRAND_TICKS };
        self.errand = Some(errand).filter(|errand| !is_over(errand, seen, party));
        self.errand.map(|_| answer)
    }

    /// The downed player whose call the bot has answered.
    pub(super) fn caller(&self) -> Option<PlayerId> {
        self.errand.filter(|errand| matches!(errand.request, Request::Revive)).map(|errand| errand.by)
    }

    /// The guard that the bot has been asked to attack.
    pub(super) fn marked_guard(&self) -> Option<u16> {
        if let Request::Attack(number) = self.errand?.request { Some(number) } else { None }
    }

    /// The duty that a ping has given the bot, unless it was a call for help.
    pub(super) fn duty(&self, seen: &Observation<'_, Shooter>) -> Option<Duty> {
        match self.errand?.request {
            Request::GoTo(place) => {
                Some(Duty::Attend(Zone { centre: Coarse::new(place), radius_dm: PLACE_DM }))
            }
            Request::Attack(number) => Some(Duty::Hunt(find_guard(seen, number)?.position.get())),
            Request::Revive => None,
        }
    }
}

fn is_over(errand: &Errand, seen: &Observation<'_, Shooter>, party: &Party) -> bool {
    seen.tick >= errand.until
        || match errand.request {
            Request::GoTo(_) => false,
            Request::Attack(number) => find_guard(seen, number).is_none(),
            Request::Revive => party.mate(errand.by).is_none_or(|mate| mate.is_alive),
        }
}

/// The place on the navmesh that a mark stands for.
fn floor_at(seen: &Observation<'_, Shooter>, mark: Vec3) -> Option<Vec3> {
    let mut depths_m = (0..=MAX_MARK_HEIGHT_M as u8).step_by(2).map(f32::from);
    depths_m.find_map(|depth_m| seen.replica.map.navmesh.nearest(mark - Vec3::Y * depth_m))
}
