//! The hour and the weather of a flight. Each chapter of the campaign has its own, which suits its map.

use bevy::prelude::*;

use crate::camera::Atmosphere;

/// The light and the fog, and the colours that the sky's shaders use. Those are linear, and may be over 1.
#[derive(Clone, Copy)]
pub(in crate::flight) struct Weather {
    pub(in crate::flight) atmosphere: Atmosphere,
    /// Near the horizon, and overhead.
    pub(super) sky: [Vec3; 2],
    /// Where it is deep, and where it is shallow.
    pub(super) sea: [Vec3; 2],
    /// In shade, and in the sun.
    pub(super) cloud: [Vec3; 2],
}

impl Weather {
    pub(in crate::flight) const MORNING: Self = Self {
        atmosphere: atmosphere(
            Color::srgb(0.87, 0.93, 0.98),
            Color::srgb(1.0, 0.94, 0.82),
            Color::srgb(0.82, 0.88, 1.0),
        ),
        sky: [vec3(0.22, 0.58, 0.95), vec3(0.03, 0.23, 0.76)],
        sea: [vec3(0.012, 0.17, 0.50), vec3(0.03, 0.40, 0.66)],
        cloud: [vec3(0.5, 0.62, 0.88), vec3(1.05, 1.0, 0.93)],
    };

    const SUNSET: Self = Self {
        atmosphere: atmosphere(
            Color::srgb(0.98, 0.76, 0.68),
            Color::srgb(1.0, 0.78, 0.6),
            Color::srgb(0.84, 0.76, 1.0),
        ),
        sky: [vec3(0.62, 0.3, 0.5), vec3(0.1, 0.09, 0.42)],
        sea: [vec3(0.05, 0.05, 0.25), vec3(0.2, 0.14, 0.42)],
        cloud: [vec3(0.34, 0.24, 0.55), vec3(1.05, 0.62, 0.55)],
    };

    const WINTER: Self = Self {
        atmosphere: atmosphere(
            Color::srgb(0.84, 0.89, 0.92),
            Color::srgb(0.94, 0.97, 1.0),
            Color::srgb(0.8, 0.9, 1.0),
        ),
        sky: [vec3(0.36, 0.52, 0.62), vec3(0.11, 0.22, 0.36)],
        sea: [vec3(0.015, 0.09, 0.15), vec3(0.12, 0.3, 0.37)],
        cloud: [vec3(0.36, 0.45, 0.56), vec3(0.92, 0.97, 1.0)],
    };

    pub(in crate::flight) fn of_chapter(chapter: u8) -> Self {
        match chapter {
            1 => Self::SUNSET,
            3 => Self::WINTER,
            _ => Self::MORNING,
        }
    }
}

impl Default for Weather {
    fn default() -> Self {
        Self::MORNING
    }
}

const fn atmosphere(haze: Color, sun: Color, shade: Color) -> Atmosphere {
    Atmosphere {
        background: haze,
        sun,
        sun_lux: 3100.0,
        sun_direction: Vec3::new(-0.62, -0.66, -0.42),
        shadow_m: 0.0,
        shade,
        shade_brightness: 800.0,
        fog: haze,
        fog_m: (200.0, 2300.0),
    }
}
