//! The positions that the camera can take behind a player's head.

use glam::{Vec3, vec3};

use crate::{Look, Shoulder};

/// Beside a wall, the camera moves in behind the head and then over the left shoulder. It comes closer as it
/// goes, so that it looks round no corner that the usual camera could not. The server's visibility filter
/// allows only for the usual offset.
const CENTRED: CameraOffset = CameraOffset(vec3(0.0, 0.4, 1.8));
const LEFT: CameraOffset = CameraOffset(vec3(-0.4, 0.3, 1.2));
/// Under a low ceiling, the camera ducks to the height of the head.
const DUCKED: CameraOffset = CameraOffset(vec3(0.45, 0.0, 1.5));
const DUCKED_LEFT: CameraOffset = CameraOffset(vec3(-0.4, 0.0, 1.2));
/// How many offsets are tried on the way from one of those to the next.
const STEPS: u8 = 8;
/// A helmet reaches this far from the middle of the head.
const HELMET_M: f32 = 0.21;
/// The crosshair's line is clear of a helmet if it passes this far to one side.
const ASIDE_M: f32 = 0.25;

/// How far the camera is to the right of the head, above it, and back along the line of sight, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraOffset(Vec3);

impl CameraOffset {
    /// The offset in open space, which is over the right shoulder.
    pub const USUAL: Self = Self(vec3(0.75, 0.4, 3.0));

    /// The same offset for that shoulder. Offsets are defined for the right one.
    pub fn over(self, shoulder: Shoulder) -> Self {
        Self(self.0.with_x(self.0.x * shoulder.sign()))
    }

    /// The offset that fraction of the way to another.
    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        Self(self.0.lerp(other.0, fraction))
    }

    /// Every offset that the camera may use, in order of preference.
    pub(crate) fn candidates() -> impl Iterator<Item = Self> {
        let path = |(from, to): (Self, Self)| {
            (1..=STEPS).map(move |step| from.lerp(to, f32::from(step) / f32::from(STEPS)))
        };
        let paths = [(Self::USUAL, CENTRED), (CENTRED, LEFT), (Self::USUAL, DUCKED), (LEFT, DUCKED_LEFT)];
        std::iter::once(Self::USUAL).chain(paths.into_iter().flat_map(path))
    }

    /// The vector from the head to the camera, in world space.
    pub(super) fn to_world(self, look: Look) -> Vec3 {
        look.right() * self.0.x + Vec3::Y * self.0.y - look.forward() * self.0.z
    }

    /// The inverse of [`Self::to_world`].
    pub(super) fn from_world(vector: Vec3, look: Look) -> Self {
        let forward = look.forward();
        let level = forward.with_y(0.0);
        let back_m = -vector.dot(level) / level.length_squared().max(f32::EPSILON);
        Self(vec3(vector.dot(look.right()), vector.y + forward.y * back_m, back_m))
    }

    /// Whether the crosshair's line passes beside the player's own helmet, or over it.
    pub(super) fn looks_past_the_head(self, look: Look) -> bool {
        let slope = libm::tanf(look.pitch.radians()).abs();
        self.0.x.abs() >= ASIDE_M || self.0.y >= HELMET_M * (1.0 + slope)
    }
}
