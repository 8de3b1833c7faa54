//! What travels every tick: the button, a pilot's own state, and the plane that others see.

use sortie_core::{Input, record};

use crate::course::{Column, to_m};

/// The whole of a pilot's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    /// Climbs while true, and falls while false.
    pub held: bool,
}
record!(Button { held });

impl Input for Button {
    fn released(self) -> Self {
        Self { held: false }
    }
}

/// One player's own state, in whole numbers so that prediction is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pilot {
    pub(crate) height_mm: i32,
    pub(crate) climb_mm_s: i32,
    pub(crate) held: bool,
    pub(crate) grace_ticks: u16,
    pub(crate) lives: u8,
    pub(crate) stars: u32,
    /// The first column that is still to be judged.
    pub(crate) next: Column,
    /// What was touched in the column before the [coming](Self::coming) one.
    pub(crate) last: Touch,
    /// The rearmost column of the pool. It moves on after the pilot is out, for watching.
    pub(crate) rear: Column,
    /// Stands in for `next` during practice, which leaves the result as it is. At other times it is
    /// [`Column::FIRST`], which is over before anyone can practise.
    pub(crate) practice: Column,
}
record!(Pilot { height_mm, climb_mm_s, held, grace_ticks, lives, stars, next, last, rear, practice });

impl Pilot {
    /// Height above the start.
    pub fn height_m(&self) -> f32 {
        to_m(self.height_mm) as f32
    }

    /// Upward speed.
    pub fn climb_mps(&self) -> f32 {
        to_m(self.climb_mm_s) as f32
    }

    /// Whether the button was held in the last tick.
    pub fn held(&self) -> bool {
        self.held
    }

    /// How much longer a late joiner's plane keeps level by itself. A press ends it.
    pub fn grace_ticks(&self) -> u16 {
        self.grace_ticks
    }

    /// Lives left.
    pub fn lives(&self) -> u8 {
        self.lives
    }

    /// Stars taken. [`Tuning::points`](crate::Tuning::points) makes a score of them.
    pub fn stars(&self) -> u32 {
        self.stars
    }

    /// The number of the next column that counts for this pilot.
    pub fn next_column(&self) -> u32 {
        self.next.number
    }

    /// False for one who is out, or came too late to fly, and watches the others.
    pub fn is_flying(&self) -> bool {
        self.has_lives() || self.is_practising()
    }

    /// Whether they are out, and flying on unseen and for nothing. A press begins that, and a miss ends it.
    pub fn is_practising(&self) -> bool {
        self.practice != Column::FIRST
    }

    pub(crate) fn has_lives(&self) -> bool {
        self.lives > 0
    }

    /// The column that the plane meets next.
    pub(crate) fn coming(&self) -> Column {
        if self.is_practising() { self.practice } else { self.next }
    }
}

/// An optional rung, in a form that is a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Touch {
    any: bool,
    rung: i8,
}
record!(Touch { any, rung });

impl Touch {
    pub(crate) fn new(rung: Option<i8>) -> Self {
        Self { any: rung.is_some(), rung: rung.unwrap_or(0) }
    }

    pub(crate) fn rung(self) -> Option<i8> {
        self.any.then_some(self.rung)
    }
}

/// Someone else's plane. Its entity's index is its player's id, and it is gone once that player is out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plane {
    height_cm: i32,
    climb_dm_s: i32,
    held: bool,
}
record!(Plane { height_cm, climb_dm_s, held } moving { height_cm, climb_dm_s });

impl Plane {
    pub(crate) fn of(pilot: &Pilot) -> Self {
        Self { height_cm: pilot.height_mm / 10, climb_dm_s: pilot.climb_mm_s / 100, held: pilot.held }
    }

    /// Height above the start.
    pub fn height_m(&self) -> f32 {
        self.height_cm as f32 / 100.0
    }

    /// Upward speed.
    pub fn climb_mps(&self) -> f32 {
        self.climb_dm_s as f32 / 10.0
    }

    /// Whether its pilot holds the button.
    pub fn held(&self) -> bool {
        self.held
    }
}
