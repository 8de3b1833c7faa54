//! Turns a file's point and spot lights into lamps that suit the game's exposure, and picks those that shine.
//!
//! Exporters do not agree on a unit: one lamp may be written as 1, as 100 or as 5,435. So only the ratios
//! within a file are kept, and each lamp is made as strong as it must be to light what it points at.

use bevy::prelude::*;
use sortie_map::Solid;

use crate::round::to_rules;
use crate::shading::{LampCone, MapLamp};

/// How bright a file's middling lamp makes a white surface, at the distance of its throw.
const BRIGHTNESS: f32 = 0.75;
/// The bounds of a lamp's strength beside the middling one's, so that none is lost and none blinds.
const MIN_STRENGTH: f32 = 0.3;
const MAX_STRENGTH: f32 = 3.0;
const MIN_THROW_M: f32 = 2.5;
const MAX_THROW_M: f32 = 20.0;
/// The throw of a lamp that points at nothing.
const USUAL_THROW_M: f32 = 5.0;
/// A lamp's range is at most this many times its throw. Its light is faint by then.
const RANGE_IN_THROWS: f32 = 3.5;
/// What is this near to a lamp is taken for its own fitting, and not for what it lights.
const FITTING_M: f32 = 0.6;
/// Lamps are chosen by their distance from a point this far ahead of the camera, as those behind it matter
/// less.
const LOOK_AHEAD_M: f32 = 6.0;
/// A lamp fades out over this share of the distance at which another would take its place.
const FADE_SHARE: f32 = 0.25;

/// A point or spot light, as its file has it.
#[derive(Clone, Copy)]
pub(super) struct FileLight {
    pub(super) position: Vec3,
    /// The colour is linear.
    pub(super) colour: Vec3,
    /// The unit is unknown.
    pub(super) intensity: f32,
    pub(super) range_m: Option<f32>,
    pub(super) cone: Option<LampCone>,
}

impl FileLight {
    fn shines(&self) -> bool {
        self.intensity > 0.0
            && self.colour.max_element() > 0.0
            && self.position.is_finite()
            && self.range_m.is_none_or(|range_m| range_m > 0.01)
    }
}

/// How far a lamp's light goes in a direction before it meets the map, if it does.
pub(super) fn clear_distance_m(solid: &Solid, from: Vec3, toward: Vec3) -> Option<f32> {
    let beyond_m = solid.ray(to_rules(from + toward * FITTING_M), to_rules(toward), 2.0 * MAX_THROW_M)?;
    Some(FITTING_M + beyond_m)
}

/// Makes a lamp of each light that shines. `clear_distance_m` measures from a place along a direction.
pub(super) fn balance(
    lights: &[FileLight],
    clear_distance_m: impl Fn(Vec3, Vec3) -> Option<f32>,
) -> Vec<MapLamp> {
    let shining = || lights.iter().filter(|light| light.shines());
    let mut intensities: Vec<f32> = shining().map(|light| light.intensity.min(f32::MAX)).collect();
    intensities.sort_by(f32::total_cmp);
    let Some(&median) = intensities.get(intensities.len() / 2) else { return Vec::new() };
    let lamp = |light: &FileLight| {
        let strength = (light.intensity / median).sqrt().clamp(MIN_STRENGTH, MAX_STRENGTH);
        let aim = light.cone.map_or(Vec3::NEG_Y, |cone| cone.axis);
        let throw_m =
            clear_distance_m(light.position, aim).unwrap_or(USUAL_THROW_M).clamp(MIN_THROW_M, MAX_THROW_M);
        let range_m = (RANGE_IN_THROWS * throw_m * strength.sqrt()).min(light.range_m.unwrap_or(f32::MAX));
        MapLamp {
            position: light.position,
            colour: light.colour.max(Vec3::ZERO) / light.colour.max_element() * BRIGHTNESS * strength,
            throw_m: throw_m.min(0.75 * range_m),
            range_m,
            cone: light.cone,
        }
    };
    shining().map(lamp).collect()
}

/// The `count` lamps that are nearest to what the camera sees. The furthest of them are dimmed, so that none
/// goes on or off at once as the camera moves.
pub(super) fn nearest(lamps: &[MapLamp], camera: Transform, count: usize) -> Vec<MapLamp> {
    if lamps.len() <= count {
        return lamps.to_vec();
    }
    let centre = camera.translation + camera.forward() * LOOK_AHEAD_M;
    // The measure is in ranges, so that a floodlight shines from further off than a candle.
    let remoteness = |lamp: &MapLamp| lamp.position.distance(centre) / lamp.range_m;
    let mut ranked: Vec<_> = lamps.iter().map(|lamp| (remoteness(lamp), lamp)).collect();
    let (chosen, &mut (first_left_out, _), _) =
        ranked.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    let dimmed = |&(remoteness, lamp): &(f32, &MapLamp)| {
        let margin = 1.0 - remoteness / first_left_out.max(f32::EPSILON);
        MapLamp { colour: lamp.colour * (margin / FADE_SHARE).min(1.0), ..*lamp }
    };
    chosen.iter().map(dimmed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn light(position: Vec3, intensity: f32) -> FileLight {
        FileLight { position, colour: Vec3::ONE, intensity, range_m: None, cone: None }
    }

    /// Balances lights over a floor at a height of 0.
    fn over_floor(lights: &[FileLight]) -> Vec<MapLamp> {
        balance(lights, |from, toward| (toward.y < 0.0).then(|| from.y / -toward.y))
    }

    #[test]
    fn lamps_are_alike_in_any_unit_and_keep_their_order_of_brightness() {
        for unit in [0.001, 1.0, 54.35, 683_000.0] {
            let lights = [1e-6, 1.0, 4.0, 16.0, 1e9].map(|intensity| light(Vec3::Y * 3.0, intensity * unit));
            let lamps = over_floor(&lights);
            for (index, strength) in [MIN_STRENGTH, 0.5, 1.0, 2.0, MAX_STRENGTH].into_iter().enumerate() {
                assert!((lamps[index].colour.x - BRIGHTNESS * strength).abs() < 1e-4, "{unit}: {lamps:?}");
            }
        }
    }

    #[test]
    fn a_lamp_reaches_the_floor_unless_its_file_gives_a_shorter_range() {
        let high = light(Vec3::Y * 12.0, 1.0);
        let upward = LampCone { axis: Vec3::Y, inner_radians: 0.0, outer_radians: 0.5 };
        let lamps = over_floor(&[
            high,
            light(Vec3::Y * 0.1, 1.0),
            FileLight { range_m: Some(4.0), ..high },
            FileLight { range_m: Some(1e30), ..high },
            FileLight { cone: Some(upward), ..high },
        ]);
        let reaches: Vec<_> = lamps.iter().map(|lamp| (lamp.throw_m, lamp.range_m)).collect();
        assert_eq!(reaches, [(12.0, 42.0), (2.5, 8.75), (3.0, 4.0), (12.0, 42.0), (5.0, 17.5)]);
    }

    #[test]
    fn a_light_that_is_off_or_black_makes_no_lamp() {
        let on = light(Vec3::Y, 1.0);
        let black = FileLight { colour: Vec3::ZERO, ..on };
        assert!(
            over_floor(&[light(Vec3::Y, 0.0), light(Vec3::Y, -1.0), light(Vec3::NAN, 1.0), black]).is_empty()
        );
    }

    #[test]
    fn only_the_nearest_shine_and_none_pops_as_the_camera_moves() {
        let row: Vec<_> = (0..50).map(|number| light(vec3(number as f32 * 4.0, 3.0, 0.0), 1.0)).collect();
        let lamps = over_floor(&row);
        let brightness_from = |x: f32| {
            let shining = nearest(&lamps, Transform::from_xyz(x, 2.0, LOOK_AHEAD_M), 6);
            assert_eq!(shining.len(), 6);
            let mut brightness = [0.0; 50];
            for lamp in shining {
                brightness[lamp.position.x as usize / 4] = lamp.colour.x;
            }
            brightness
        };
        assert_eq!(brightness_from(100.0)[24..=26], [BRIGHTNESS; 3]);
        for step in 0..400 {
            let before = brightness_from(80.0 + 0.1 * step as f32);
            let after = brightness_from(80.1 + 0.1 * step as f32);
            assert!(before.iter().zip(after).all(|(before, after)| (before - after).abs() < 0.06), "{step}");
        }
    }
}
