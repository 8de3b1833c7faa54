//! The rules: which actions are legal, what a turn does, and how to undo one.

use super::{Board, Death, Hero, HeroState, Status};
use crate::action::ActionKind;
use crate::{Action, Cell, Direction, Effect, Move, Skeleton, Tile};

/// An accepted move, with enough of what it changed to reverse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) hero_move: Move,
    kind: ActionKind,
    before: Hero,
    collapsed: Option<Cell>,
}

impl Turn {
    /// The cell that an attack strikes: the one beyond the sword.
    fn target(&self) -> Cell {
        self.before.sword() + self.before.facing
    }
}

impl Board {
    /// Whether `wanted` is legal. A fatal move is legal, and a blocked one is not. None is, on a watcher's board.
    pub fn allows(&self, wanted: Move) -> bool {
        self.classify(wanted).is_some()
    }

    /// The kind of action that `wanted` would be, or `None` if it is blocked.
    pub(crate) fn classify(&self, wanted: Move) -> Option<ActionKind> {
        let index = usize::from(wanted.hero);
        let hero = self.heroes.get(index).filter(|hero| hero.state == HeroState::Standing)?;
        let sword = hero.sword();
        let can_face =
            |to| self.sword_can_enter(index, sword + to) && self.sword_can_enter(index, hero.cell + to);
        let (kind, legal) = match wanted.action {
            Action::Step(to) if to == hero.facing && matches!(self.tile(sword + to), Tile::Enemy(_)) => {
                (ActionKind::Attack, true)
            }
            Action::Step(to) => (
                ActionKind::Step,
                self.body_can_enter(index, hero.cell + to) && self.sword_can_enter(index, sword + to),
            ),
            Action::Left => (ActionKind::Turn, can_face(hero.facing.left())),
            Action::Right => (ActionKind::Turn, can_face(hero.facing.right())),
        };
        (legal && self.recorded_facts.is_none() && self.status() == Status::Playing).then_some(kind)
    }

    fn sword_can_enter(&self, hero: usize, cell: Cell) -> bool {
        let solid = match self.tile(cell) {
            Tile::Wall | Tile::Enemy(_) => true,
            Tile::Door => !self.door_is_open(),
            Tile::Floor | Tile::Pit | Tile::Spikes(_) | Tile::Burst => false,
        };
        !solid && !self.heroes.iter().enumerate().any(|(index, other)| index != hero && other.occupies(cell))
    }

    fn body_can_enter(&self, hero: usize, cell: Cell) -> bool {
        self.tile(cell) != Tile::Pit && self.sword_can_enter(hero, cell)
    }

    /// Plays a turn, or returns `None` if the move is blocked.
    pub(crate) fn play(&mut self, hero_move: Move) -> Option<Turn> {
        let kind = self.classify(hero_move)?;
        let turn = Turn {
            hero_move,
            kind,
            before: self.heroes[usize::from(hero_move.hero)],
            collapsed: self.cracked_cell(),
        };
        self.turns += 1;
        self.apply_action(&turn);
        if let Some(cell) = turn.collapsed {
            self.toggle_removed(cell);
        }
        for index in 0..self.heroes.len() {
            if self.heroes[index].state == HeroState::Standing {
                self.heroes[index].state = self.hero_state_on(self.heroes[index].cell);
            }
        }
        Some(turn)
    }

    fn apply_action(&mut self, turn: &Turn) {
        let hero = &mut self.heroes[usize::from(turn.hero_move.hero)];
        match turn.hero_move.action {
            Action::Step(_) if turn.kind == ActionKind::Attack => self.toggle_removed(turn.target()),
            Action::Step(to) => hero.cell = hero.cell + to,
            Action::Left => hero.facing = hero.facing.left(),
            Action::Right => hero.facing = hero.facing.right(),
        }
    }

    /// The state of a hero who ends the turn on `cell`. The door comes first, then a fall, spikes and
    /// skeletons.
    fn hero_state_on(&self, cell: Cell) -> HeroState {
        match self.tile(cell) {
            Tile::Door => HeroState::Exited,
            Tile::Pit => HeroState::Dead(Death::Fall),
            Tile::Spikes(period) if self.spikes_strike(period) => HeroState::Dead(Death::Spikes),
            _ => Direction::ALL
                .iter()
                .map(|side| cell + *side)
                .find(|beside| self.tile(*beside) == Tile::Enemy(Skeleton::Wooden))
                .map_or(HeroState::Standing, |killer| HeroState::Dead(Death::Skeleton(killer))),
        }
    }

    fn spikes_strike(&self, period: u8) -> bool {
        self.turns.is_multiple_of(period.into())
    }

    /// Reverses the latest turn.
    pub(crate) fn undo_turn(&mut self, turn: &Turn) {
        self.turns -= 1;
        if turn.kind == ActionKind::Attack {
            self.toggle_removed(turn.target());
        }
        if let Some(cell) = turn.collapsed {
            self.toggle_removed(cell);
        }
        // No turn follows a death, so whoever is dead died in this one.
        for hero in self.heroes.iter_mut().filter(|hero| matches!(hero.state, HeroState::Dead(_))) {
            hero.state = HeroState::Standing;
        }
        self.heroes[usize::from(turn.hero_move.hero)] = turn.before;
    }

    /// Appends the effects of `turn`, which must be the latest.
    pub(crate) fn push_turn_effects(&self, turn: &Turn, effects: &mut Vec<Effect>) {
        let hero = turn.hero_move.hero;
        let before = turn.before;
        let after = self.heroes[usize::from(hero)];
        effects.push(match turn.kind {
            ActionKind::Step => Effect::Stepped { hero, from: before.cell, to: after.cell },
            ActionKind::Turn => Effect::Turned { hero, from: before.facing, to: after.facing },
            ActionKind::Attack => Effect::Attacked { hero, target: turn.target() },
        });
        effects.extend((after.state == HeroState::Exited).then_some(Effect::Exited { hero }));
        effects.extend(turn.collapsed.map(Effect::Collapsed));
        effects.extend(self.cracked_cell().map(Effect::Cracked));
        let striking = self.level.periods().filter(|period| self.spikes_strike(*period));
        effects.extend(striking.map(|period| Effect::SpikesStruck { period }));
        for (hero, on_board) in (0..).zip(&self.heroes) {
            if let HeroState::Dead(death) = on_board.state {
                effects.push(Effect::Died { hero, death });
            }
        }
    }
}
