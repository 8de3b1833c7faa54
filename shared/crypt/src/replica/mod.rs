//! A round on a client: the board that the server has confirmed, with the player's pending commands predicted
//! on top of it.

mod watching;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sortie_core::{PlayerId, PlayerKind, Replica, SetupError, Tick};

use crate::synced_board::{CommandResult, SyncedBoard};
use crate::wire::{Change, EventKind, SetupBoards};
use crate::{
    Action, Attempt, Board, Command, Crypt, Effect, Event, Holder, Level, Move, RaceProgress, RunProgress,
    Setup, Solver, Status,
};

/// How many commands may await an answer. It is two seconds of a held key.
const MAX_PENDING: usize = 60;

/// One player's view of a round, and the builder of their commands. A watcher's replica shows what the player in
/// one seat saw, and builds no command.
#[derive(Clone, Debug)]
pub struct CryptReplica {
    me: PlayerId,
    kind: PlayerKind,
    is_watcher: bool,
    confirmed: SyncedBoard,
    /// The confirmed board after the pending commands, up to the first that the server is expected to refuse.
    predicted: SyncedBoard,
    pending: VecDeque<PendingCommand>,
    /// How many refusals this player has received, wrapping.
    refusals: u8,
    last_change: Option<(PlayerId, Change)>,
    has_moved: bool,
    holders: Vec<Option<Holder>>,
    racers: BTreeMap<PlayerId, RaceProgress>,
    deadline: Option<Tick>,
    run: Option<RunProgress>,
}

#[derive(Clone, Debug)]
struct PendingCommand {
    command: Command,
    /// Whether the command's effects have already been emitted, by prediction.
    effects_emitted: bool,
}

impl CryptReplica {
    /// The board to draw, with this player's own commands already on it.
    pub fn board(&self) -> &Board {
        self.predicted.board()
    }

    /// The level, for its name, idea and par.
    pub fn level(&self) -> &Arc<Level> {
        self.board().level()
    }

    /// Whether each player has a board of their own.
    pub fn is_race(&self) -> bool {
        self.level().hero_count() == 1
    }

    /// The heroes that this player may move. An idle player and a spare fill-in bot have none.
    pub fn my_heroes(&self) -> impl Iterator<Item = u8> {
        (0..self.level().hero_count() as u8).filter(|hero| self.holds(*hero))
    }

    /// The player that `hero` is assigned to.
    pub fn holder(&self, hero: u8) -> Option<Holder> {
        self.holders.get(usize::from(hero)).copied().flatten()
    }

    /// Everyone who has a board, this player too, with the leader first.
    pub fn standings(&self) -> Vec<(PlayerId, RaceProgress)> {
        let mut racers: Vec<_> = self.racers.iter().map(|(player, progress)| (*player, *progress)).collect();
        racers.sort_by_key(|(_, progress)| (progress.rank(), progress.enemies_left));
        racers
    }

    /// How far a player's board has come, if they have one.
    pub fn progress_of(&self, player: PlayerId) -> Option<RaceProgress> {
        self.racers.get(&player).copied()
    }

    /// When the level ends for those who have not finished.
    pub fn deadline(&self) -> Option<Tick> {
        self.deadline
    }

    /// How far the party has come, in a run of rooms.
    pub fn run(&self) -> Option<RunProgress> {
        self.run
    }

    /// When the party leaves this room of a run, once it is over.
    pub fn leaves_at(&self) -> Option<Tick> {
        self.run?.leaves_at
    }

    /// Whether this player is alone in a round of one level, which is then [seamless](sortie_core::Game::is_seamless).
    pub fn is_alone(&self) -> bool {
        self.run.is_none() && self.racers.len() == 1
    }

    /// The turns in which this player's board was won, once the server has confirmed it.
    pub fn winning_turns(&self) -> Option<u32> {
        let board = self.confirmed.board();
        (board.status() == Status::Won).then(|| board.turns())
    }

    /// Whether a hint has been taken for this board.
    pub fn hinted(&self) -> bool {
        self.predicted.hinted()
    }

    /// Whether the server has accepted a move from this player in this room, since this replica was opened.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    /// Whether the server has answered every command.
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// The command for `action`, if this player may move `hero`. Send it even if the way is blocked: it
    /// produces the bump effect, and shows that the player is not idle.
    pub fn command_for(&self, hero: u8, action: Action) -> Option<Command> {
        self.command(Change::Play(Move { hero, action })).filter(|_| self.holds(hero))
    }

    /// The command to undo a turn, if there is one and this player is playing.
    pub fn undo_command(&self) -> Option<Command> {
        self.command(Change::Undo).filter(|_| self.board().turns() > 0)
    }

    /// The command to start again, if there is anything to lose and this player is playing.
    pub fn restart_command(&self) -> Option<Command> {
        self.command(Change::Restart).filter(|_| self.board().turns() > 0)
    }

    /// The command that reports taking a hint, and the search that finds the hint. [Advance](Solver::advance)
    /// the search a little each frame, and drop it if the board changes.
    pub fn hint(&self) -> Option<(Command, Solver)> {
        let command = self.command(Change::Hint)?;
        let limit = Solver::state_limit(self.level());
        Some((command, Solver::with_options(self.predicted.attempt(), |hero| self.holds(hero), limit)))
    }

    /// The command for `change`, unless this player is not playing or has too many commands pending.
    pub(crate) fn command(&self, change: Change) -> Option<Command> {
        let kind = if let Change::Play(hero_move) = change { self.board().classify(hero_move) } else { None };
        let is_over = self.board().status() == Status::Won || self.leaves_at().is_some();
        let playing = !self.is_watcher && !is_over && self.my_heroes().next().is_some();
        let command = Command { change, kind, seen: self.confirmed.revision(), refusals: self.refusals };
        (playing && self.pending.len() < MAX_PENDING).then_some(command)
    }

    pub(crate) fn me(&self) -> PlayerId {
        self.me
    }

    pub(crate) fn confirmed(&self) -> &SyncedBoard {
        &self.confirmed
    }

    /// Who made the latest revision of the confirmed board, and how.
    pub(crate) fn last_change(&self) -> Option<(PlayerId, Change)> {
        self.last_change
    }

    fn holds(&self, hero: u8) -> bool {
        self.holder(hero).is_some_and(|holder| holder.allows(self.me, self.kind))
    }

    /// Applies a change that the server has accepted.
    fn confirm(&mut self, by: PlayerId, change: Change, effects: &mut Vec<Effect>) {
        let effects_emitted =
            by == self.me && self.pending.pop_front().is_some_and(|own| own.effects_emitted);
        if !self.confirmed.apply(by, change) {
            return;
        }
        self.has_moved |= by == self.me && matches!(change, Change::Play(_));
        if change != Change::Hint {
            self.last_change = Some((by, change));
        }
        if !effects_emitted {
            self.confirmed.push_change_effects(by, change, effects);
        }
        // A win is announced only once it is certain.
        effects.extend((self.confirmed.board().status() == Status::Won).then_some(Effect::Won));
    }

    /// Handles a refusal, which also cancels every command sent after the refused one.
    fn roll_back(&mut self, effects: &mut Vec<Effect>) {
        self.refusals = self.refusals.wrapping_add(1);
        effects.push(Effect::Refused);
        effects.extend(self.pending.front().and_then(|refused| blocked_effect(refused.command.change)));
        self.pending.clear();
    }

    fn record_progress(&mut self, player: PlayerId, progress: RaceProgress, effects: &mut Vec<Effect>) {
        let before = self.racers.insert(player, progress);
        let is_new_finish = progress.finished.is_some() && before.is_none_or(|it| it.finished.is_none());
        let is_same_board = self.racers.get(&self.me).is_some_and(|mine| mine.board == progress.board);
        if is_new_finish && (self.is_race() || !is_same_board) {
            effects.push(Effect::Finished { player });
        }
    }

    /// Replays the pending commands on the confirmed board, with the same checks that the server will make.
    fn predict_pending(&mut self, effects: &mut Vec<Effect>) {
        let mut predicted = self.confirmed.clone();
        for index in 0..self.pending.len() {
            let command = self.pending[index].command;
            let result = predicted.submit(self.me, &command, |hero| self.holds(hero));
            if result == CommandResult::Refused {
                break;
            }
            if !std::mem::replace(&mut self.pending[index].effects_emitted, true) {
                match result {
                    CommandResult::Accepted => {
                        predicted.push_change_effects(self.me, command.change, effects);
                    }
                    CommandResult::Ignored | CommandResult::Refused => {
                        effects.extend(blocked_effect(command.change));
                    }
                }
            }
        }
        // The door is checked here and not in each turn's effects, since two players may kill the last two
        // enemies at the same moment.
        if predicted.board().door_is_open() && !self.board().door_is_open() {
            effects.push(Effect::DoorOpened);
        }
        self.predicted = predicted;
    }
}

impl Replica<Crypt> for CryptReplica {
    fn open(setup: Setup, me: PlayerId) -> Result<Self, SetupError> {
        let is_watcher = matches!(setup.boards, SetupBoards::Recorded(_));
        let (read, whose): (fn(_) -> _, _) =
            if is_watcher { (Level::from_recorded_text, "recorded") } else { (Level::from_text, "server's") };
        let level = read(&setup.level)
            .map_err(|problem| SetupError(format!("the {whose} level is not valid: {problem}")))?;
        let level = Arc::new(level);
        let start = SyncedBoard::new(Attempt::new(level.clone()));
        let mut replica = Self {
            me,
            kind: PlayerKind::FillIn,
            is_watcher,
            predicted: start.clone(),
            confirmed: start,
            pending: VecDeque::new(),
            refusals: 0,
            last_change: None,
            has_moved: false,
            holders: Vec::new(),
            racers: setup.racers.into_iter().collect(),
            deadline: setup.deadline,
            run: setup.run,
        };
        match setup.boards {
            SetupBoards::Own { kind, refusals, moves, revision, hinted, holders } => {
                let attempt = Attempt::replay(level, &moves).ok_or_else(|| {
                    SetupError("the turns that the server sent do not fit its level".into())
                })?;
                let confirmed = SyncedBoard::resume(attempt, revision, hinted);
                Ok(Self { kind, refusals, holders, predicted: confirmed.clone(), confirmed, ..replica })
            }
            SetupBoards::Recorded(boards) => {
                replica.show_own_among(boards)?;
                Ok(replica)
            }
        }
    }

    fn scene(&self) -> u32 {
        self.run.map_or(0, |run| run.room)
    }

    fn anticipate(&mut self, command: &Command, effects: &mut Vec<Effect>) {
        // The server drops, without an answer, a command that was built before the latest refusal arrived.
        if command.refusals == self.refusals {
            self.pending.push_back(PendingCommand { command: *command, effects_emitted: false });
            self.predict_pending(effects);
        }
    }

    fn apply(&mut self, Event(event): Event, effects: &mut Vec<Effect>) {
        match event {
            EventKind::Board(event) if self.is_watcher => self.watch(event, effects),
            EventKind::Changed { by, change } if !self.is_watcher => self.confirm(by, change, effects),
            EventKind::Board(_) | EventKind::Changed { .. } => {}
            EventKind::Ignored => drop(self.pending.pop_front()),
            EventKind::Refused => self.roll_back(effects),
            EventKind::HeroesAssigned(holders) => self.holders = holders,
            EventKind::Progressed(racers) => {
                for (player, progress) in racers {
                    self.record_progress(player, progress, effects);
                }
            }
            EventKind::Withdrew(player) => {
                self.racers.remove(&player);
                if self.is_watcher {
                    self.watch_withdrawal(player);
                }
            }
            EventKind::Deadline(deadline) => self.deadline = deadline,
            EventKind::Cleared { leaves_at } => {
                self.run = self.run.map(|run| RunProgress { leaves_at: Some(leaves_at), ..run });
            }
            EventKind::Entered(setup) => {
                // A renderer builds its scene anew only for a later room, so no other may change the level.
                if let Ok(entered) = Self::open(*setup, self.me)
                    && entered.scene() > self.scene()
                    && entered.is_watcher == self.is_watcher
                {
                    *self = entered;
                }
            }
        }
        if !self.is_watcher {
            self.predict_pending(effects);
        }
    }
}

/// The effect that shows a move as blocked.
fn blocked_effect(change: Change) -> Option<Effect> {
    match change {
        Change::Play(Move { hero, action }) => Some(Effect::Blocked { hero, action }),
        Change::Undo | Change::Restart | Change::Hint => None,
    }
}
