//! The state that is sent every tick: the button, a pilot's own state, and the plane that others see.

use sortie_core::{Input, record};

use crate::course::{Column, to_m};

/// A pilot's input, which is one button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    /// The plane climbs while this is true, and falls while it is false.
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
    /// The first column that has not yet counted as a star, a bomb or a miss.
    pub(crate) next: Column,
    /// What the plane touched in the column before the [upcoming](Self::upcoming_column) one.
    pub(crate) last: RungContact,
    /// The rearmost column of the pool. It keeps advancing after the pilot is out, so that they can spectate.
    pub(crate) rear: Column,
    /// Takes the place of `next` during practice, so that practice does not change the result. At other times
    /// it is [`Column::FIRST`], which has passed before anyone can practise.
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

    /// Stars taken. [`Tuning::points`](crate::Tuning::points) converts them to a score.
    pub fn stars(&self) -> u32 {
        self.stars
    }

    /// The number of the next column that counts for this pilot.
    pub fn next_column(&self) -> u32 {
        self.next.number
    }

    /// Whether the pilot has a plane in the air. One who is out, or joined too late to fly, spectates.
    pub fn is_flying(&self) -> bool {
        self.has_lives() || self.is_practising()
    }

    /// Whether the pilot is out but flying on, unseen and for no points. A press begins practice, and a miss
    /// ends it.
    pub fn is_practising(&self) -> bool {
        self.practice != Column::FIRST
    }

    pub(crate) fn has_lives(&self) -> bool {
        self.lives > 0
    }

    /// The column that the plane meets next.
    pub(crate) fn upcoming_column(&self) -> Column {
        if self.is_practising() { self.practice } else { self.next }
    }
}

/// An `Option<i8>` for the rung that was touched, in a form that a snapshot record can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RungContact {
    any: bool,
    rung: i8,
}
record!(RungContact { any, rung });

impl RungContact {
    pub(crate) fn new(rung: Option<i8>) -> Self {
        Self { any: rung.is_some(), rung: rung.unwrap_or(0) }
    }

    pub(crate) fn rung(self) -> Option<i8> {
        self.any.then_some(self.rung)
    }
}

/// Another player's plane. Its entity's index is that player's id, and the entity is removed once they are
/// out.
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

    /// Whether the plane's pilot holds the button.
    pub fn held(&self) -> bool {
        self.held
    }
}
