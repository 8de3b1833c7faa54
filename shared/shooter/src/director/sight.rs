//! Whether the players would see something appear or vanish.

use glam::Vec3;

use crate::aim::Cone;
use crate::budget::DIRECTOR_CAMERAS;
use crate::combat::HEAD_M;
use crate::shortlist::cheapest_first;
use crate::world::World;
use crate::{ShoulderCamera, Stance, is_in_sight};

/// The whole angle of a wide screen's view, with a margin for a turn.
const VIEW_DEG: f32 = 150.0;

/// Whether a body at `feet` is out of every player's sight, whichever way they face. Downed players see too. The
/// nearest players are tested from their cameras as well, and the rest only from head to head.
pub(crate) fn is_hidden(world: &World, feet: Vec3) -> bool {
    let solid = &world.map.solid;
    let head = Vec3::Y * HEAD_M;
    if world.players.values().any(|player| solid.is_clear(player.feet() + head, feet + head)) {
        return false;
    }
    let players = world.players.values().map(|player| (player.feet().distance_squared(feet), player));
    !cheapest_first(players).take(DIRECTOR_CAMERAS).any(|player| {
        let shoulder = Stance::of_player(&player.avatar, false).shoulder();
        is_in_sight(solid, &ShoulderCamera::new(solid, player.feet(), player.look, shoulder), feet)
    })
}

/// Whether every player who has a line of sight to a body at `feet` faces away from it.
pub(crate) fn is_off_screen(world: &World, feet: Vec3) -> bool {
    let head = Vec3::Y * HEAD_M;
    !world.players.values().any(|player| {
        Cone::new(player.look.yaw, VIEW_DEG).contains(feet - player.feet())
            && world.map.solid.is_clear(player.feet() + head, feet + head)
    })
}
