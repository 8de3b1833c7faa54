//! A round as a client knows it: what the server has confirmed, with the player's own commands on top.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie_core::{PlayerId, PlayerKind, Replica, SetupError, Tick};

use crate::table::{Ruling, Table};
use crate::wire::{Change, News};
use crate::{
    Action, Attempt, Board, Command, Crypt, Effect, Event, Holder, Level, Move, Progress, Setup, Solver,
    Status,
};

/// How many commands may await an answer: two seconds of a held key.
const MAX_PENDING: usize = 60;

/// One player's view of a round, and the builder of their commands.
#[derive(Clone, Debug)]
pub struct CryptReplica {
    me: PlayerId,
    kind: PlayerKind,
    confirmed: Table,
    /// The confirmed table after the pending commands, up to the first that looks set to be refused.
    shown: Table,
    pending: VecDeque<Pending>,
    refusals: u8,
    last_change: Option<(PlayerId, Change)>,
    has_moved: bool,
    holders: Vec<Option<Holder>>,
    racers: BTreeMap<PlayerId, Progress>,
    deadline: Option<Tick>,
}

#[derive(Clone, Debug)]
struct Pending {
    command: Command,
    /// Whether its effects have been given out.
    narrated: bool,
}

impl CryptReplica {
    /// The board to draw, with this player's own commands already on it.
    pub fn board(&self) -> &Board {
        self.shown.board()
    }

    /// The level, for its name, idea and par.
    pub fn level(&self) -> &Arc<Level> {
        self.board().level()
    }

    /// Whether each player has a board of their own.
    pub fn is_race(&self) -> bool {
        self.level().hero_count() == 1
    }

    /// The heroes that this player may move. A watcher has none.
    pub fn my_heroes(&self) -> impl Iterator<Item = u8> {
        (0..self.level().hero_count() as u8).filter(|hero| self.holds(*hero))
    }

    /// Who has been dealt `hero`.
    pub fn holder(&self, hero: u8) -> Option<Holder> {
        self.holders.get(usize::from(hero)).copied().flatten()
    }

    /// Everyone in the race, this player too, with the leader first. Empty on a co-operative level.
    pub fn standings(&self) -> Vec<(PlayerId, Progress)> {
        let mut racers: Vec<_> = self.racers.iter().map(|(player, progress)| (*player, *progress)).collect();
        racers.sort_by_key(|(_, progress)| (progress.rank(), progress.enemies_left));
        racers
    }

    /// When the race ends for those who have not finished.
    pub fn deadline(&self) -> Option<Tick> {
        self.deadline
    }

    /// Whether a hint has been taken for this board.
    pub fn hinted(&self) -> bool {
        self.shown.hinted()
    }

    /// Whether the server has taken a move from this player since this replica was opened.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    /// Whether the server has answered every command.
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// The command for `action`, if this player may move `hero`. Send it even if the way is blocked: that
    /// gives the bump, and shows that the player is still there.
    pub fn command_for(&self, hero: u8, action: Action) -> Option<Command> {
        self.command(Change::Play(Move { hero, action })).filter(|_| self.holds(hero))
    }

    /// The command to take back a turn, if there is one and this player is playing.
    pub fn undo_command(&self) -> Option<Command> {
        self.command(Change::Undo).filter(|_| self.board().turns() > 0)
    }

    /// The command to start again, if there is anything to lose and this player is playing.
    pub fn restart_command(&self) -> Option<Command> {
        self.command(Change::Restart).filter(|_| self.board().turns() > 0)
    }

    /// The command that owns up to a hint, and the search that finds it. [Advance](Solver::advance) the
    /// search a little each frame, and drop it if the board changes.
    pub fn hint(&self) -> Option<(Command, Solver)> {
        let command = self.command(Change::Hint)?;
        let limit = Solver::state_limit(self.level());
        Some((command, Solver::tuned(self.shown.attempt(), |hero| self.holds(hero), limit)))
    }

    pub(crate) fn command(&self, change: Change) -> Option<Command> {
        let kind = if let Change::Play(made) = change { self.board().classify(made) } else { None };
        let playing = self.board().status() != Status::Won && self.my_heroes().next().is_some();
        let command = Command { change, kind, seen: self.confirmed.revision(), refusals: self.refusals };
        (playing && self.pending.len() < MAX_PENDING).then_some(command)
    }

    pub(crate) fn me(&self) -> PlayerId {
        self.me
    }

    pub(crate) fn confirmed(&self) -> &Table {
        &self.confirmed
    }

    /// Who made the latest revision of the confirmed board, and how.
    pub(crate) fn last_change(&self) -> Option<(PlayerId, Change)> {
        self.last_change
    }

    fn holds(&self, hero: u8) -> bool {
        self.holder(hero).is_some_and(|holder| holder.admits(self.me, self.kind))
    }

    fn confirm(&mut self, by: PlayerId, change: Change, effects: &mut Vec<Effect>) {
        let narrated = by == self.me && self.pending.pop_front().is_some_and(|own| own.narrated);
        if !self.confirmed.apply(by, change) {
            return;
        }
        self.has_moved |= by == self.me && matches!(change, Change::Play(_));
        if change != Change::Hint {
            self.last_change = Some((by, change));
        }
        if !narrated {
            narrate(&self.confirmed, by, change, effects);
        }
        // A win is announced only once it is certain.
        effects.extend((self.confirmed.board().status() == Status::Won).then_some(Effect::Won));
    }

    fn roll_back(&mut self, effects: &mut Vec<Effect>) {
        self.refusals = self.refusals.wrapping_add(1);
        effects.push(Effect::Refused);
        effects.extend(self.pending.front().and_then(|refused| bump(refused.command.change)));
        self.pending.clear();
    }

    fn note_progress(&mut self, player: PlayerId, progress: Progress, effects: &mut Vec<Effect>) {
        let before = self.racers.insert(player, progress);
        if progress.finished.is_some() && before.is_none_or(|before| before.finished.is_none()) {
            effects.push(Effect::Finished { player });
        }
    }

    /// Lays the pending commands over the confirmed board again, judging each as the server will.
    fn foretell(&mut self, effects: &mut Vec<Effect>) {
        let mut shown = self.confirmed.clone();
        for index in 0..self.pending.len() {
            let command = self.pending[index].command;
            let ruling = shown.submit(self.me, &command, |hero| self.holds(hero));
            if ruling == Ruling::Refused {
                break;
            }
            if !std::mem::replace(&mut self.pending[index].narrated, true) {
                match ruling {
                    Ruling::Accepted => narrate(&shown, self.me, command.change, effects),
                    Ruling::Ignored | Ruling::Refused => effects.extend(bump(command.change)),
                }
            }
        }
        // Judged here and not by the turn, since the last two enemies may fall to two players at once.
        if shown.board().door_is_open() && !self.board().door_is_open() {
            effects.push(Effect::DoorOpened);
        }
        self.shown = shown;
    }
}

impl Replica<Crypt> for CryptReplica {
    fn open(setup: Setup, me: PlayerId) -> Result<Self, SetupError> {
        let level = Level::from_text(&setup.level)
            .map_err(|problem| SetupError(format!("the server's level is not valid: {problem}")))?;
        let attempt = Attempt::replay(Arc::new(level), &setup.moves)
            .ok_or_else(|| SetupError("the turns that the server sent do not fit its level".into()))?;
        let confirmed = Table::resume(attempt, setup.revision, setup.hinted);
        Ok(Self {
            me,
            kind: setup.kind,
            shown: confirmed.clone(),
            confirmed,
            pending: VecDeque::new(),
            refusals: setup.refusals,
            last_change: None,
            has_moved: false,
            holders: setup.holders,
            racers: setup.racers.into_iter().collect(),
            deadline: setup.deadline,
        })
    }

    fn anticipate(&mut self, command: &Command, effects: &mut Vec<Effect>) {
        // One that was built before the latest refusal came in is dropped by the server without an answer.
        if command.refusals == self.refusals {
            self.pending.push_back(Pending { command: *command, narrated: false });
            self.foretell(effects);
        }
    }

    fn apply(&mut self, Event(news): Event, effects: &mut Vec<Effect>) {
        match news {
            News::Changed { by, change } => self.confirm(by, change, effects),
            News::Ignored => drop(self.pending.pop_front()),
            News::Refused => self.roll_back(effects),
            News::Dealt(holders) => self.holders = holders,
            News::Progressed(racers) => {
                for (player, progress) in racers {
                    self.note_progress(player, progress, effects);
                }
            }
            News::Withdrew(player) => drop(self.racers.remove(&player)),
            News::Deadline(deadline) => self.deadline = deadline,
        }
        self.foretell(effects);
    }
}

/// Tells of a change that has just been made to `table`.
fn narrate(table: &Table, by: PlayerId, change: Change, effects: &mut Vec<Effect>) {
    match change {
        Change::Play(_) => table.attempt().narrate(effects),
        Change::Undo => effects.push(Effect::Undone { by }),
        Change::Restart => effects.push(Effect::Restarted { by }),
        Change::Hint => effects.push(Effect::Hinted { by }),
    }
}

fn bump(change: Change) -> Option<Effect> {
    match change {
        Change::Play(Move { hero, action }) => Some(Effect::Blocked { hero, action }),
        Change::Undo | Change::Restart | Change::Hint => None,
    }
}
