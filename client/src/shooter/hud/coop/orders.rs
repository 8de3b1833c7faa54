//! The words for the party's objective: its title, and the one line that says what to do now.

use bevy::prelude::*;
use sortie_shooter::{Cargo, Objective, Task};

use crate::round::{Room, to_rules};
use crate::shooter::hud::icons::Symbol;
use crate::shooter::mission_news::finished;

/// What the player should do now, and how far the party has got.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Order {
    pub(super) words: String,
    /// Such as "45%". It may be empty.
    pub(super) figure: String,
    /// The tasks whose progress is shown as bars.
    pub(super) tasks: Vec<Task>,
}

/// A wave that need only be killed has no title.
pub(super) fn title(objective: &Objective) -> Option<&'static str> {
    Some(match objective {
        Objective::Hold(_) => "HOLD THE ZONE",
        Objective::Sabotage(_) => "SABOTAGE THE MACHINES",
        Objective::Carry { .. } => "DELIVER THE POWER CELL",
        Objective::Extract { .. } => "REACH THE LANDING ZONE",
        Objective::Boss(_) => "DESTROY THE WARDEN",
        Objective::Clear => return None,
    })
}

/// The symbol that the objective has in its panel, over the scene and on the radar.
pub(super) fn symbol(objective: &Objective) -> Symbol {
    match objective {
        Objective::Hold(_) => Symbol::Flag,
        Objective::Sabotage(_) => Symbol::Cog,
        Objective::Carry { .. } => Symbol::Bolt,
        Objective::Extract { .. } => Symbol::Plane,
        Objective::Boss(_) => Symbol::Skull,
        Objective::Clear => Symbol::Target,
    }
}

/// The order for the room's own player, whose feet are at `feet`.
pub(super) fn order(objective: &Objective, feet: Vec3, guards_left: u16, room: &Room) -> Order {
    let is_in = |task: &Task| task.zone.contains(to_rules(feet));
    let plain = |words: &str| Order { words: words.into(), ..default() };
    let with_task = |words: &str, task: Task| Order {
        figure: format!("{}%", task.percent),
        tasks: vec![task],
        ..plain(words)
    };
    match objective {
        Objective::Hold(task) => {
            let words = match (is_in(task), task.is_advancing) {
                (true, _) => "Stay in the zone",
                (false, true) => "Help to hold the zone",
                (false, false) => "Go and stand in the zone",
            };
            with_task(words, *task)
        }
        Objective::Sabotage(tasks) => {
            let is_planting = tasks.iter().any(|task| task.percent < 100 && is_in(task));
            let words = if is_planting {
                "Stay close to plant the charge"
            } else {
                "Stand by each machine to sabotage it"
            };
            let figure = format!("{} / {}", finished(tasks), tasks.len());
            Order { figure, tasks: tasks.clone(), ..plain(words) }
        }
        Objective::Carry { cargo: Cargo::Lying(_), .. } => plain("Pick up the power cell"),
        &Objective::Carry { cargo: Cargo::Carried(by), .. } if by == room.me => {
            plain("Carry the cell to the zone")
        }
        &Objective::Carry { cargo: Cargo::Carried(by), .. } => {
            plain(&format!("Escort {} to the zone", room.name_of(by)))
        }
        Objective::Extract { task, .. } if !is_in(task) => with_task("Get to the landing zone", *task),
        Objective::Extract { task, missing: 0 } => with_task("Stay until the plane comes", *task),
        Objective::Extract { task, missing } => with_task(&format!("Wait here for {missing} more"), *task),
        Objective::Boss(_) => plain("Destroy the Warden"),
        Objective::Clear => Order { figure: format!("{guards_left} left"), ..plain("Kill the guards") },
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId};
    use sortie_shooter::Zone;

    use super::*;

    const INSIDE: Vec3 = Vec3::X;
    const OUTSIDE: Vec3 = vec3(9.0, 0.0, 0.0);

    fn task(x: f32, percent: u8) -> Task {
        let zone = Zone { centre: Coarse::new(glam::Vec3::X * x), radius_dm: 30 };
        Task { zone, percent, is_advancing: false }
    }

    fn said(objective: &Objective, feet: Vec3) -> String {
        let order = order(objective, feet, 7, &Room::default());
        format!("{}|{}", order.words, order.figure)
    }

    #[test]
    fn an_order_says_to_go_there_and_then_to_stay() {
        let hold = Objective::Hold(task(0.0, 40));
        assert_eq!(said(&hold, OUTSIDE), "Go and stand in the zone|40%");
        assert_eq!(said(&hold, INSIDE), "Stay in the zone|40%");
        let extract = |missing| Objective::Extract { task: task(0.0, 5), missing };
        assert_eq!(said(&extract(2), OUTSIDE), "Get to the landing zone|5%");
        assert_eq!(said(&extract(2), INSIDE), "Wait here for 2 more|5%");
        assert_eq!(said(&extract(0), INSIDE), "Stay until the plane comes|5%");
    }

    #[test]
    fn a_finished_machine_sends_the_player_on_to_the_next() {
        let sabotage = Objective::Sabotage(vec![task(0.0, 100), task(9.0, 20)]);
        assert_eq!(said(&sabotage, INSIDE), "Stand by each machine to sabotage it|1 / 2");
        assert_eq!(said(&sabotage, OUTSIDE), "Stay close to plant the charge|1 / 2");
    }

    #[test]
    fn the_carrier_carries_and_the_others_escort() {
        let me = Room::default().me;
        let carry = |by| Objective::Carry { cargo: Cargo::Carried(by), to: task(0.0, 0).zone };
        assert_eq!(said(&carry(me), OUTSIDE), "Carry the cell to the zone|");
        assert_eq!(said(&carry(PlayerId(me.0 + 1)), OUTSIDE), "Escort Someone to the zone|");
    }
}
