//! Converts the values of `KHR_materials_pbrSpecularGlossiness` to glTF's own metal and roughness.

use glam::Vec3;

/// The share of light that a surface that is not metal reflects head on, in glTF's model.
const DIELECTRIC_SPECULAR: f32 = 0.04;
/// Keeps a divisor above zero.
const EPSILON: f32 = 1e-6;

/// A surface in the specular-glossiness model. Colours are linear, and every number is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpecularGlossiness {
    /// The colour that it scatters.
    pub diffuse: Vec3,
    /// The colour that it reflects head on.
    pub specular: Vec3,
    /// How sharp its reflections are.
    pub glossiness: f32,
}

impl SpecularGlossiness {
    /// The roughness that looks the same.
    pub fn roughness(self) -> f32 {
        1.0 - self.glossiness
    }

    /// The metalness that looks most alike.
    ///
    /// With a base colour `c` and a metalness `m`, glTF scatters `c (1 - 0.04) (1 - m)` and reflects
    /// `0.04 (1 - m) + c m`. Setting those equal to this surface's, and eliminating `c`, leaves a quadratic.
    #[inline]
    pub fn metallic(self) -> f32 {
        let specular = brightness(self.specular);
        if specular <= DIELECTRIC_SPECULAR {
            return 0.0;
        }
        let a = DIELECTRIC_SPECULAR;
        let b = brightness(self.scattered()) + specular - 2.0 * DIELECTRIC_SPECULAR;
        let c = DIELECTRIC_SPECULAR - specular;
        (((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * a)).clamp(0.0, 1.0)
    }

    /// The base colour that goes with [`Self::metallic`]. Each of the two equations gives one, and the
    /// more metallic the surface, the more that of the reflection counts.
    #[inline]
    pub fn base_color(self) -> Vec3 {
        let metallic = self.metallic();
        let from_diffuse = self.scattered() / (1.0 - metallic).max(EPSILON);
        let from_specular = (self.specular - DIELECTRIC_SPECULAR * (1.0 - metallic)) / metallic.max(EPSILON);
        from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE)
    }

    /// The light that is scattered, as a share of what a white surface of glTF's would scatter.
    #[inline]
    fn scattered(self) -> Vec3 {
        self.diffuse * (1.0 - self.specular.max_element()) / (1.0 - DIELECTRIC_SPECULAR)
    }
}

/// How bright a colour looks.
#[inline]
fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}
