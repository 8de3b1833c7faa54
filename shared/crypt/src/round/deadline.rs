//! How long those who have finished a level wait for those who have not.

use sortie_core::{PlayerKind, Tick};

use super::tuning::{BotPatience, TUNING};

/// A player who counts toward the end of a level.
#[derive(Clone, Copy)]
pub(super) struct Contender {
    pub(super) kind: PlayerKind,
    /// When their board was won.
    pub(super) finished: Option<Tick>,
    /// The tick at which they are taken to be away, if they have sent no command yet.
    pub(super) away_at: Option<Tick>,
}

impl Contender {
    fn is_person(&self) -> bool {
        self.kind == PlayerKind::Person
    }
}

/// When the level ends for those who have not finished. It depends only on who is here now, so it is lifted when the
/// only finisher leaves.
pub(super) fn deadline(
    contenders: impl Iterator<Item = Contender> + Clone,
    patience: BotPatience,
) -> Option<Tick> {
    let people = contenders.clone().filter(Contender::is_person);
    let has_people = people.clone().next().is_some();
    let chase_deadline = |contender: Contender| {
        let is_bot_among_people = has_people && !contender.is_person();
        let ticks = if is_bot_among_people { patience.for_people_ticks? } else { TUNING.chase_ticks };
        Some(contender.finished? + ticks)
    };
    contenders.filter_map(chase_deadline).chain(straggler_deadline(people, patience)).min()
}

/// The short deadline that applies once a person has finished, and every other person has either finished or never
/// moved.
fn straggler_deadline(
    people: impl Iterator<Item = Contender> + Clone,
    patience: BotPatience,
) -> Option<Tick> {
    if people.clone().all(|person| person.finished.is_none()) {
        return None;
    }
    let mut deadline = Tick(0);
    for person in people {
        let awaited_until = match person.finished {
            Some(finished) => finished + patience.for_bots_ticks,
            None => person.away_at?,
        };
        deadline = deadline.max(awaited_until);
    }
    Some(deadline)
}
