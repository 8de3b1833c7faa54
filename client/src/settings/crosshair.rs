//! The looks that the shooter's crosshair can have.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::theme::WHITE;

/// The shape of the crosshair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CrosshairStyle {
    /// Four arms round a dot.
    Cross,
    /// Four arms round nothing.
    OpenCross,
    Dot,
    /// A ring round a dot.
    Ring,
}

impl CrosshairStyle {
    pub(crate) fn has_arms(self) -> bool {
        matches!(self, Self::Cross | Self::OpenCross)
    }

    pub(crate) fn has_dot(self) -> bool {
        self != Self::OpenCross
    }

    pub(crate) fn has_ring(self) -> bool {
        self == Self::Ring
    }
}

/// The crosshair's colour while it is on no enemy. None is near to the enemies' own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CrosshairColour {
    White,
    Green,
    Cyan,
    Yellow,
    Magenta,
}

impl CrosshairColour {
    pub(crate) fn colour(self) -> Color {
        match self {
            Self::White => WHITE,
            Self::Green => Color::srgb_u8(0x4C, 0xFF, 0x5A),
            Self::Cyan => Color::srgb_u8(0x3C, 0xF0, 0xFF),
            Self::Yellow => Color::srgb_u8(0xFF, 0xF5, 0x3C),
            Self::Magenta => Color::srgb_u8(0xFF, 0x5C, 0xF5),
        }
    }
}
