//! The lights of `KHR_lights_punctual`. No light makes a map unplayable, so one that is out of range is
//! brought into it, and one that cannot be understood is left out.

use std::f32::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use super::{Model, Node};

/// The brightest this many point and spot lights are kept.
const MAX_LAMPS: usize = 256;
/// The brightest this many directional lights are kept.
const MAX_SUNS: usize = 4;
/// These leave room for a model in millimetres, and keep a renderer's products finite.
const MAX_INTENSITY: f32 = 1e12;
const MAX_RANGE: f32 = 1e6;
const MIN_RANGE: f32 = 1e-3;
/// A renderer takes the tangent of the outer angle, so that stays under a right angle.
const MAX_CONE_RADIANS: f32 = 1.55;
/// A renderer divides by the difference between the cosines of the two angles.
const MIN_CONE_EDGE_RADIANS: f32 = 0.01;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Light {
    #[serde(rename = "type")]
    kind: LightKind,
    /// Linear red, green and blue.
    #[serde(default = "white")]
    color: [f32; 3],
    /// In lux for a directional light, and in candela for the others.
    #[serde(default = "one")]
    intensity: f32,
    /// The distance past which it lights nothing. A node's scale does not affect it.
    range: Option<f32>,
    spot: Option<Cone>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LightKind {
    Directional,
    Point,
    Spot,
}

/// The angles from a spot light's axis at which it starts and finishes fading.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cone {
    inner_cone_angle: f32,
    outer_cone_angle: f32,
}

impl Default for Cone {
    fn default() -> Self {
        Self { inner_cone_angle: 0.0, outer_cone_angle: FRAC_PI_4 }
    }
}

fn white() -> [f32; 3] {
    [1.0; 3]
}

fn one() -> f32 {
    1.0
}

impl Light {
    /// Brings every number into range. Returns `None` if the light is dark.
    pub(super) fn sanitised(self) -> Option<Self> {
        let range = self.range.filter(|&range| range > 0.0 && !self.is_sun());
        let light = Self {
            kind: self.kind,
            color: self.color.map(|channel| channel.clamp(0.0, 1.0)),
            intensity: self.intensity.min(MAX_INTENSITY),
            range: range.map(|range| range.clamp(MIN_RANGE, MAX_RANGE)),
            spot: (self.kind == LightKind::Spot).then(|| self.spot.unwrap_or_default().sanitised()),
        };
        (light.brightness() > 0.0).then_some(light)
    }

    /// Makes the light give the same picture in a model of `factor` times the size.
    pub(super) fn scale(&mut self, factor: f32) {
        if !self.is_sun() {
            self.intensity = (self.intensity * factor * factor).min(MAX_INTENSITY);
            self.range = self.range.map(|range| (range * factor).clamp(MIN_RANGE, MAX_RANGE));
        }
    }

    fn is_sun(&self) -> bool {
        self.kind == LightKind::Directional
    }

    fn brightness(&self) -> f32 {
        self.intensity * self.color.into_iter().fold(0.0, f32::max)
    }
}

impl Cone {
    fn sanitised(self) -> Self {
        let outer_cone_angle = self.outer_cone_angle.clamp(MIN_CONE_EDGE_RADIANS, MAX_CONE_RADIANS);
        let inner_cone_angle = self.inner_cone_angle.clamp(0.0, outer_cone_angle - MIN_CONE_EDGE_RADIANS);
        Self { inner_cone_angle, outer_cone_angle }
    }
}

impl Node {
    /// Takes the node's light away. A node that was nothing more loses its name too, or a lamp called
    /// "Spawn light" would pass for a marker's empty.
    pub(super) fn remove_light(&mut self) {
        self.light = None;
        if self.mesh.is_none() && self.children.is_empty() {
            self.name = "#light".into();
        }
    }
}

impl Model {
    /// Leaves out the dimmest lights if there are too many, with a warning.
    pub(super) fn keep_brightest_lights(&mut self) {
        for (is_sun, max, kind) in [(true, MAX_SUNS, "directional"), (false, MAX_LAMPS, "point and spot")] {
            let mut lit_nodes = Vec::new();
            for (index, node) in self.nodes.iter().enumerate() {
                if let Some(light) = node.light.filter(|light| light.is_sun() == is_sun) {
                    lit_nodes.push((light.brightness(), index));
                }
            }
            lit_nodes.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            let Some(&(_, first_left_out)) = lit_nodes.get(max) else { continue };
            self.warnings.push(format!(
                "only the brightest {max} of the {} {kind} lights are kept; {:?} is the first left out",
                lit_nodes.len(),
                self.nodes[first_left_out].name,
            ));
            for &(_, index) in &lit_nodes[max..] {
                self.nodes[index].remove_light();
            }
        }
    }
}
