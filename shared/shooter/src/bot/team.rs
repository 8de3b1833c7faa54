//! What every client is told of the teams: who is in its own, where they are, and who carries a flag.

use sortie_core::{Observation, PlayerId};

use crate::{Body, EntityKind, Fighter, Flag, Shooter};

/// The other players on the bot's side, dead or alive.
pub(super) fn team_mates<'a>(seen: &Observation<'a, Shooter>) -> impl Iterator<Item = (PlayerId, &'a Body)> {
    let replica = seen.replica;
    seen.others.iter().filter_map(move |(_, body)| match body.to.kind {
        EntityKind::Player(id) if !replica.is_hostile(Fighter::Player(id)) => Some((id, &body.to)),
        _ => None,
    })
}

/// How many of the bot's team-mates have a lower seat, if the round is played in teams. Bots share out levels and
/// roles by it, with no need to talk.
pub(super) fn rank_in_team(seen: &Observation<'_, Shooter>) -> Option<usize> {
    let me = seen.replica.me;
    seen.replica.team_of(me).map(|_| team_mates(seen).filter(|&(id, _)| id < me).count())
}

/// Whether that body carries a flag.
pub(super) fn is_carrier(seen: &Observation<'_, Shooter>, body: &Body) -> bool {
    let flags = seen.replica.setup.teams.flags.into_iter().flatten();
    flags.filter_map(Flag::carrier).any(|carrier| body.kind == EntityKind::Player(carrier))
}
