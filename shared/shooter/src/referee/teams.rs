//! Keeping two teams even: which one a player joins, who may change, and who is moved.

use sortie_core::{PlayerId, PlayerKind, TICK_HZ, Team, TeamRefusal, Tick};

use crate::player::Player;
use crate::world::World;

/// A player can change teams this often during play, since each change shows them where the other team is.
const CHANGE_EVERY_TICKS: u32 = 20 * TICK_HZ;

/// The team for a player who is about to join. People are spread evenly, and fill-in bots make up the numbers.
pub(crate) fn team_to_join(world: &mut World, kind: PlayerKind) -> Team {
    let rank = |team| {
        let size = members(world, team).count();
        let people = members(world, team).filter(|(_, player)| player.kind != PlayerKind::FillIn).count();
        if kind == PlayerKind::FillIn { (size, people) } else { (people, size) }
    };
    match rank(Team::Sun).cmp(&rank(Team::Moon)) {
        std::cmp::Ordering::Less => Team::Sun,
        std::cmp::Ordering::Greater => Team::Moon,
        std::cmp::Ordering::Equal => Team::ALL[world.rng.below(2) as usize],
    }
}

/// Checks that a player may change to the other team, `team`. A fill-in bot there can take their place, unless
/// it is among the `carriers`.
pub(crate) fn check_change(
    world: &World,
    id: PlayerId,
    team: Team,
    carriers: &[PlayerId],
) -> Result<(), TeamRefusal> {
    let changed_at = world.players[&id].changed_team_at;
    if changed_at != Tick(0) && world.now.since(changed_at) < CHANGE_EVERY_TICKS {
        return Err(TeamRefusal::TooSoon);
    }
    let has_bot = has_free_bot(world, team, carriers);
    let is_smaller = members(world, team).count() < members(world, team.other()).count();
    if has_bot || is_smaller { Ok(()) } else { Err(TeamRefusal::Unbalanced) }
}

/// If one team has two players more than the other, this is a player to move and their new team. A fill-in bot
/// goes at once, and a person only while dead or before play. `carriers` are never moved.
pub(crate) fn player_to_move(world: &World, carriers: &[PlayerId]) -> Option<(PlayerId, Team)> {
    let sizes = Team::ALL.map(|team| members(world, team).count());
    let larger = Team::ALL.into_iter().find(|&team| sizes[team] >= sizes[team.other()] + 2)?;
    let is_bot = |player: &Player| player.kind == PlayerKind::FillIn;
    let has_bot = has_free_bot(world, larger, carriers);
    let can_move =
        |player: &Player| if has_bot { is_bot(player) } else { !player.is_alive() || world.now == Tick(0) };
    let movable = members(world, larger).filter(|(id, player)| can_move(player) && !carriers.contains(id));
    let (id, _) = movable.min_by_key(|(_, player)| (player.is_alive(), player.points))?;
    Some((id, larger.other()))
}

fn has_free_bot(world: &World, team: Team, carriers: &[PlayerId]) -> bool {
    members(world, team).any(|(id, player)| player.kind == PlayerKind::FillIn && !carriers.contains(&id))
}

fn members(world: &World, team: Team) -> impl Iterator<Item = (PlayerId, &Player)> {
    let players = world.players.iter().map(|(&id, player)| (id, player));
    players.filter(move |&(id, _)| world.hostility.team_of(id) == Some(team))
}
