//! Compares the party's objective from frame to frame, and tells the HUD and the sound what has changed.

use std::mem::discriminant;

use bevy::prelude::*;
use sortie_shooter::{Cargo, Objective, Task, Tell, Zone};

use super::{GAME, ShooterRound, ShooterSystems};
use crate::easing_clock::EasingClock;
use crate::round::{Room, reset};

/// A single task reports its progress at each multiple of this.
const STEP_PERCENT: u8 = 25;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<MissionNews>();
    app.add_systems(OnEnter(GAME), reset::<LastObjective>);
    app.add_systems(Update, report_changes.in_set(ShooterSystems::Actors));
}

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MissionNews {
    /// The party has a new objective.
    Began,
    /// A machine has its charge, the cargo is picked up, or another quarter of a task is done.
    Advanced,
    /// The cargo's carrier has gone down or left.
    CargoDropped,
    /// The director has given the objective another place.
    Moved,
    Done,
    /// The boss has entered that phase.
    BossPhase(u8),
    /// The boss has begun to warn of an attack.
    Tell(Tell),
}

#[derive(Resource, Default)]
struct LastObjective(Option<Objective>);

/// How many of the tasks are finished.
pub(super) fn finished(tasks: &[Task]) -> usize {
    tasks.iter().filter(|task| task.percent >= 100).count()
}

fn changes(before: Option<&Objective>, after: Option<&Objective>) -> Vec<MissionNews> {
    match (before, after) {
        (Some(before), Some(after)) if discriminant(before) == discriminant(after) => progress(before, after),
        // Killing the guards who are left is the end of an objective's wave, not a new objective.
        (Some(_), Some(Objective::Clear)) => vec![MissionNews::Done],
        _ => before.map(|_| MissionNews::Done).into_iter().chain(after.map(|_| MissionNews::Began)).collect(),
    }
}

fn zones(objective: &Objective) -> Vec<Zone> {
    match objective {
        Objective::Hold(task) | Objective::Extract { task, .. } => vec![task.zone],
        Objective::Sabotage(tasks) => tasks.iter().map(|task| task.zone).collect(),
        Objective::Carry { to, .. } => vec![*to],
        Objective::Boss(_) | Objective::Clear => Vec::new(),
    }
}

/// The changes within one objective.
fn progress(before: &Objective, after: &Objective) -> Vec<MissionNews> {
    use Objective::{Boss, Carry, Extract, Hold, Sabotage};
    let news = match (before, after) {
        _ if zones(before) != zones(after) => Some(MissionNews::Moved),
        (Hold(old), Hold(new)) | (Extract { task: old, .. }, Extract { task: new, .. }) => {
            let has_stepped = new.percent / STEP_PERCENT > old.percent / STEP_PERCENT;
            (has_stepped && new.percent < 100).then_some(MissionNews::Advanced)
        }
        (Sabotage(old), Sabotage(new)) => (finished(new) > finished(old)).then_some(MissionNews::Advanced),
        (Carry { cargo: old, .. }, Carry { cargo: new, .. }) => match (old, new) {
            (Cargo::Lying(_), Cargo::Carried(_)) => Some(MissionNews::Advanced),
            (Cargo::Carried(_), Cargo::Lying(_)) => Some(MissionNews::CargoDropped),
            _ => None,
        },
        (Boss(old), Boss(new)) => {
            let phase = (new.phase > old.phase).then_some(MissionNews::BossPhase(new.phase));
            // A tell that is aimed anew is still the same warning.
            let tell = new.tell.filter(|tell| old.tell.is_none_or(|old| old.since != tell.since));
            return phase.into_iter().chain(tell.map(MissionNews::Tell)).collect();
        }
        _ => None,
    };
    Vec::from_iter(news)
}

/// Nothing is news before play begins or across a cut, and an objective that ends with a lost round is not done.
fn report_changes(
    round: Res<ShooterRound>,
    room: Res<Room>,
    easing: Res<EasingClock>,
    mut last: ResMut<LastObjective>,
    mut news: MessageWriter<MissionNews>,
) {
    if easing.has_jumped {
        last.0 = round.objective().cloned();
    }
    if room.is_playing() && last.0.as_ref() != round.objective() {
        news.write_batch(changes(last.0.as_ref(), round.objective()));
        last.0 = round.objective().cloned();
    }
}

#[cfg(test)]
mod tests {
    use MissionNews::{Advanced, Began, BossPhase, CargoDropped, Done};
    use sortie_core::{Coarse, PlayerId, Tick};
    use sortie_shooter::{BossAttack, BossState};

    use super::*;

    fn zone(radius_dm: u8) -> Zone {
        Zone { centre: Coarse::default(), radius_dm }
    }

    fn task(percent: u8) -> Task {
        Task { zone: zone(40), percent, is_advancing: true }
    }

    fn news_of(objectives: impl IntoIterator<Item = Option<Objective>>) -> Vec<MissionNews> {
        let objectives = Vec::from_iter(objectives);
        objectives.windows(2).flat_map(|pair| changes(pair[0].as_ref(), pair[1].as_ref())).collect()
    }

    #[test]
    fn a_hold_begins_reports_three_quarters_and_is_done() {
        let hold = (0..=100).map(|percent| Some(Objective::Hold(task(percent))));
        let news = news_of([None].into_iter().chain(hold).chain([None, None]));
        assert_eq!(news, [Began, Advanced, Advanced, Advanced, Done]);
    }

    #[test]
    fn each_machine_and_each_change_of_the_cargos_hands_is_news() {
        let sabotage =
            [[0, 0], [60, 0], [100, 0], [100, 30]].map(|it| Objective::Sabotage(it.map(task).into()));
        let lying = Cargo::Lying(Coarse::default());
        let carry =
            [lying, Cargo::Carried(PlayerId(1)), lying].map(|cargo| Objective::Carry { cargo, to: zone(40) });
        let news = news_of(sabotage.into_iter().chain(carry).map(Some));
        assert_eq!(news, [Advanced, Done, Began, Advanced, CargoDropped]);
    }

    #[test]
    fn an_objective_is_done_before_its_last_guards_are_dead_and_the_wave_after() {
        let wave = [Some(Objective::Hold(task(99))), Some(Objective::Clear), None, Some(Objective::Clear)];
        assert_eq!(news_of(wave), [Done, Done, Began]);
    }

    #[test]
    fn a_zone_that_is_replaced_is_news() {
        let holds = [task(10), Task { zone: zone(50), ..task(10) }].map(|task| Some(Objective::Hold(task)));
        assert_eq!(news_of(holds), [MissionNews::Moved]);
    }

    #[test]
    fn a_tell_is_reported_once_even_if_it_moves_and_beside_a_new_phase() {
        let tell = |since, radius_dm| Tell {
            attack: BossAttack::Slam(zone(radius_dm)),
            since: Tick(since),
            lands_at: Tick(since + 60),
        };
        let states = [(1, None), (1, Some(tell(5, 40))), (1, Some(tell(5, 50))), (2, Some(tell(90, 40)))];
        let news =
            news_of(states.map(|(phase, tell)| Some(Objective::Boss(BossState { guard: 0, phase, tell }))));
        assert_eq!(news, [MissionNews::Tell(tell(5, 40)), BossPhase(2), MissionNews::Tell(tell(90, 40))]);
    }
}
