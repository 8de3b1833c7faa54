//! The light, the fog and the colours of the sky at each hour and in each weather.

use bevy::prelude::*;
use sortie_map::{Sky, Weather};

use crate::camera::Atmosphere;

/// A lower sun would light no floor, and its shadows would cover the map. This is the sine of its height.
const MIN_SUN_HEIGHT: f32 = 0.25;
const SHADOW_M: f32 = 45.0;
/// Where the fog begins and where it hides everything. Clear air lets a map's own backdrop show.
const CLEAR_FOG_M: (f32, f32) = (25.0, 800.0);
const OVERCAST_FOG_M: (f32, f32) = (15.0, 420.0);
/// In this, an enemy 60 m away still has over half of its colour.
const THICK_FOG_M: (f32, f32) = (4.0, 140.0);
/// The built-in maps' skylines are made to fade out over this distance.
const BUILTIN_VIEW_M: f32 = 290.0;

/// How one hour looks. The sky's colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Daylight {
    /// The direction toward the sun, or at night the moon.
    pub(super) toward_sun: Vec3,
    sun: Color,
    sun_lux: f32,
    shade: Color,
    shade_brightness: f32,
    /// The colour of the horizon, and of the fog.
    pub(super) haze: Color,
    fog_m: (f32, f32),
    pub(super) low_sky: Vec3,
    pub(super) zenith: Vec3,
    /// The colour of the sky on the sun's side.
    pub(super) glow: Vec3,
    pub(super) cloud: Vec3,
    /// From 0 for a few clouds to 1 for no gap between them.
    pub(super) cloud_cover: f32,
    /// From 0 for solid clouds to 1 for streaked ones, which suit a bright sky.
    pub(super) cloud_streaks: f32,
    /// The light that is added to the sky close round the sun.
    pub(super) halo: Vec3,
    pub(super) disc: Vec3,
    /// How much of the disc shows through the weather, from 0 to 1.
    pub(super) disc_opacity: f32,
    /// The brightness of the stars, from 0 to 1.
    pub(super) stars: f32,
}

const DUSK: Daylight = Daylight {
    toward_sun: vec3(-0.76, 0.42, -0.5),
    sun: Color::srgb(1.0, 0.79, 0.58),
    sun_lux: 4600.0,
    shade: Color::srgb(0.74, 0.78, 1.0),
    shade_brightness: 950.0,
    haze: Color::srgb(0.80, 0.55, 0.52),
    fog_m: CLEAR_FOG_M,
    low_sky: vec3(0.36, 0.19, 0.36),
    zenith: vec3(0.035, 0.06, 0.22),
    glow: vec3(1.0, 0.42, 0.12),
    cloud: vec3(0.72, 0.30, 0.30),
    cloud_cover: 0.0,
    cloud_streaks: 0.0,
    halo: vec3(0.6, 0.4, 0.15),
    disc: vec3(2.4, 1.9, 1.1),
    disc_opacity: 1.0,
    stars: 0.0,
};
const DAWN: Daylight = Daylight {
    toward_sun: vec3(0.82, 0.34, -0.46),
    sun: Color::srgb(1.0, 0.85, 0.72),
    sun_lux: 4000.0,
    shade: Color::srgb(0.76, 0.82, 1.0),
    shade_brightness: 1000.0,
    haze: Color::srgb(0.86, 0.76, 0.76),
    low_sky: vec3(0.36, 0.40, 0.60),
    zenith: vec3(0.08, 0.17, 0.42),
    glow: vec3(1.0, 0.70, 0.38),
    cloud: vec3(0.90, 0.58, 0.60),
    cloud_streaks: 0.7,
    ..DUSK
};
const NOON: Daylight = Daylight {
    toward_sun: vec3(0.2, 0.92, 0.34),
    sun: Color::srgb(1.0, 0.97, 0.91),
    sun_lux: 3400.0,
    shade: Color::srgb(0.84, 0.91, 1.0),
    shade_brightness: 1050.0,
    haze: Color::srgb(0.76, 0.85, 0.93),
    low_sky: vec3(0.22, 0.46, 0.85),
    zenith: vec3(0.06, 0.21, 0.64),
    glow: vec3(0.62, 0.76, 0.92),
    cloud: vec3(1.25, 1.15, 1.0),
    cloud_streaks: 1.0,
    halo: vec3(0.6, 0.55, 0.4),
    disc: vec3(2.6, 2.5, 2.1),
    ..DUSK
};
const MORNING: Daylight = Daylight {
    toward_sun: vec3(0.66, 0.66, 0.36),
    sun: Color::srgb(1.0, 0.95, 0.85),
    sun_lux: 3800.0,
    ..NOON
};
const AFTERNOON: Daylight = Daylight {
    toward_sun: vec3(-0.58, 0.72, 0.38),
    sun: Color::srgb(1.0, 0.93, 0.80),
    sun_lux: 4000.0,
    haze: Color::srgb(0.80, 0.85, 0.90),
    glow: vec3(0.86, 0.82, 0.72),
    ..NOON
};
/// Night is blue and not black, as a player must still find the way.
const NIGHT: Daylight = Daylight {
    toward_sun: vec3(-0.45, 0.55, -0.7),
    sun: Color::srgb(0.70, 0.81, 1.0),
    sun_lux: 1400.0,
    shade: Color::srgb(0.60, 0.70, 1.0),
    shade_brightness: 600.0,
    haze: Color::srgb(0.13, 0.18, 0.30),
    low_sky: vec3(0.007, 0.013, 0.042),
    zenith: vec3(0.002, 0.004, 0.016),
    glow: vec3(0.02, 0.036, 0.085),
    cloud: vec3(0.03, 0.042, 0.08),
    halo: vec3(0.06, 0.08, 0.13),
    disc: vec3(0.95, 1.0, 1.1),
    stars: 1.0,
    ..DUSK
};
/// The sun is down, and the last of its colour lies along the horizon.
const TWILIGHT: Daylight = Daylight {
    toward_sun: vec3(-0.8, 0.3, -0.52),
    sun: Color::srgb(1.0, 0.78, 0.80),
    sun_lux: 1600.0,
    shade_brightness: 850.0,
    haze: Color::srgb(0.42, 0.37, 0.56),
    low_sky: vec3(0.045, 0.06, 0.22),
    zenith: vec3(0.008, 0.018, 0.09),
    glow: vec3(0.34, 0.14, 0.28),
    cloud: vec3(0.14, 0.09, 0.22),
    halo: Vec3::ZERO,
    disc_opacity: 0.0,
    stars: 0.5,
    ..NIGHT
};
/// The hours between these are mixed from the two on either side.
const HOURS: [(u8, Daylight); 11] = [
    (0, NIGHT),
    (4, NIGHT),
    (5, Daylight { toward_sun: DAWN.toward_sun, ..TWILIGHT }),
    (6, DAWN),
    (9, MORNING),
    (12, NOON),
    (15, AFTERNOON),
    (18, DUSK),
    (19, TWILIGHT),
    (20, NIGHT),
    (24, NIGHT),
];

impl Daylight {
    /// A sky over a built-in map, whose fog hides the far edge of the map's skyline.
    pub(super) fn builtin(sky: Sky) -> Self {
        let open = Self::of(sky);
        Self { fog_m: (open.fog_m.0, open.fog_m.1.min(BUILTIN_VIEW_M)), ..open }
    }

    pub(super) fn of(sky: Sky) -> Self {
        let next = HOURS.partition_point(|&(hour, _)| hour <= sky.hour).min(HOURS.len() - 1);
        let (from_hour, from) = HOURS[next - 1];
        let (to_hour, to) = HOURS[next];
        let clear = from.mixed(&to, f32::from(sky.hour - from_hour) / f32::from(to_hour - from_hour));
        match sky.weather {
            Weather::Clear => clear,
            Weather::Overcast => clear.overcast(),
            Weather::Fog => clear.foggy(),
            Weather::Snow => clear.snowy(),
        }
    }

    /// Moves the sun to where a map's own directional light is, but keeps it above the horizon.
    pub(super) fn with_sun_toward(self, direction: Vec3) -> Self {
        let Some(direction) = direction.try_normalize() else { return self };
        let height = direction.y.clamp(MIN_SUN_HEIGHT, 1.0);
        let bearing = direction.xz().normalize_or(Vec2::X) * (1.0 - height * height).sqrt();
        Self { toward_sun: vec3(bearing.x, height, bearing.y), ..self }
    }

    pub(super) fn atmosphere(&self) -> Atmosphere {
        Atmosphere {
            background: self.haze,
            sun: self.sun,
            sun_lux: self.sun_lux,
            sun_direction: -self.toward_sun,
            shadow_m: SHADOW_M,
            shade: self.shade,
            shade_brightness: self.shade_brightness,
            fog: self.haze,
            fog_m: self.fog_m,
        }
    }

    /// The linear colour of a white surface that sees no sky. A map with lamps gets less, so that they show,
    /// but never so little that a room without one cannot be played in.
    pub(super) fn indoor_light(&self, has_lamps: bool) -> Vec3 {
        let by_day = vec3(0.34, 0.345, 0.38);
        let by_night = vec3(0.13, 0.15, 0.23);
        by_day.lerp(by_night, self.stars) * if has_lamps { 0.55 } else { 1.0 }
    }

    fn mixed(&self, other: &Self, share: f32) -> Self {
        Self {
            toward_sun: self.toward_sun.lerp(other.toward_sun, share).normalize(),
            sun: self.sun.mix(&other.sun, share),
            sun_lux: self.sun_lux.lerp(other.sun_lux, share),
            shade: self.shade.mix(&other.shade, share),
            shade_brightness: self.shade_brightness.lerp(other.shade_brightness, share),
            haze: self.haze.mix(&other.haze, share),
            low_sky: self.low_sky.lerp(other.low_sky, share),
            zenith: self.zenith.lerp(other.zenith, share),
            glow: self.glow.lerp(other.glow, share),
            cloud: self.cloud.lerp(other.cloud, share),
            cloud_streaks: self.cloud_streaks.lerp(other.cloud_streaks, share),
            halo: self.halo.lerp(other.halo, share),
            disc: self.disc.lerp(other.disc, share),
            stars: self.stars.lerp(other.stars, share),
            ..*self
        }
    }

    fn overcast(self) -> Self {
        let grey = greyed(self.haze) * 0.8;
        Self {
            sun: self.sun.mix(&Color::WHITE, 0.4),
            sun_lux: 0.18 * self.sun_lux,
            shade: self.shade.mix(&Color::WHITE, 0.45),
            shade_brightness: 1.25 * self.shade_brightness,
            haze: LinearRgba::from_vec3(grey).into(),
            fog_m: OVERCAST_FOG_M,
            low_sky: 0.85 * grey,
            zenith: 0.7 * grey,
            glow: grey.lerp(self.glow, 0.35),
            cloud: 0.25 * grey,
            cloud_cover: 1.0,
            halo: 0.2 * self.halo,
            disc_opacity: 0.0,
            ..self
        }
    }

    /// Snow throws the sun's light back into the shade, and cold air leaves the sky a deeper blue.
    fn snowy(self) -> Self {
        Self {
            sun_lux: 0.5 * self.sun_lux,
            shade: self.shade.mix(&Color::WHITE, 0.4),
            haze: LinearRgba::from_vec3(self.haze.to_linear().to_vec3() * vec3(0.88, 0.98, 1.12)).into(),
            shade_brightness: 1.55 * self.shade_brightness,
            low_sky: self.low_sky * vec3(0.8, 0.92, 1.0),
            zenith: self.zenith * vec3(0.55, 0.75, 0.95),
            ..self
        }
    }

    fn foggy(self) -> Self {
        let grey = greyed(self.haze) * 0.8;
        Self {
            sun_lux: 0.35 * self.sun_lux,
            fog_m: THICK_FOG_M,
            low_sky: grey,
            zenith: grey.lerp(self.zenith, 0.2),
            glow: grey,
            cloud: grey,
            cloud_cover: 0.5,
            disc_opacity: 0.15,
            ..self.overcast()
        }
    }
}

/// A linear colour that is most of the way from `colour` to a cool grey of the same brightness.
fn greyed(colour: Color) -> Vec3 {
    let colour = colour.to_linear();
    colour.to_vec3().lerp(vec3(0.93, 1.0, 1.12) * colour.luminance(), 0.65)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_built_in_map_has_the_light_of_its_hour_and_no_view_past_its_skyline() {
        let clear = Sky { hour: 9, weather: Weather::Clear };
        assert_eq!(Daylight::builtin(clear), Daylight { fog_m: (25.0, 290.0), ..Daylight::of(clear) });
        let foggy = Sky { hour: 6, weather: Weather::Fog };
        assert_eq!(Daylight::builtin(foggy), Daylight::of(foggy));
    }

    #[test]
    fn every_sky_has_a_sun_above_the_horizon_and_light_enough_to_play_by() {
        for hour in 0..24 {
            for weather in [Weather::Clear, Weather::Overcast, Weather::Fog, Weather::Snow] {
                let daylight = Daylight::of(Sky { hour, weather });
                assert!(
                    daylight.toward_sun.is_normalized() && daylight.toward_sun.y > MIN_SUN_HEIGHT,
                    "{hour}"
                );
                assert!(daylight.shade_brightness >= 400.0 && daylight.indoor_light(true).y > 0.07, "{hour}");
                let (from_m, to_m) = daylight.fog_m;
                assert!((60.0 - from_m) / (to_m - from_m) < 0.5, "{weather:?}");
            }
        }
    }

    #[test]
    fn an_hour_between_two_named_ones_looks_between_them() {
        let at = |hour| Daylight::of(Sky { hour, weather: Weather::Clear });
        assert_eq!([15, 16, 17, 18].map(|hour| at(hour).sun_lux.round()), [4000.0, 4200.0, 4400.0, 4600.0]);
        assert_eq!([12, 18, 19, 23, 0, 5, 6].map(|hour| at(hour).stars), [0.0, 0.0, 0.5, 1.0, 1.0, 0.5, 0.0]);
    }

    #[test]
    fn a_maps_light_aims_the_sun_but_not_from_under_the_ground() {
        let aimed = |direction| NOON.with_sun_toward(direction).toward_sun;
        assert!(aimed(vec3(0.0, 4.0, 3.0)).abs_diff_eq(vec3(0.0, 0.8, 0.6), 1e-5));
        assert!(aimed(Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5));
        for low in [Vec3::Z, Vec3::NEG_Y, vec3(1.0, -1.0, 0.0)] {
            assert!(aimed(low).is_normalized() && aimed(low).y == MIN_SUN_HEIGHT, "{low}");
        }
        assert_eq!(aimed(Vec3::NAN), NOON.toward_sun);
    }
}
