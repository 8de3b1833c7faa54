//! The hour and weather that a map chooses by the name of an empty, such as `sky_overcast_dawn`.

/// The words for an hour, each with its hour on the clock.
const HOUR_WORDS: [(&str, u8); 11] = [
    ("dawn", 6),
    ("sunrise", 6),
    ("morning", 9),
    ("noon", 12),
    ("midday", 12),
    ("afternoon", 15),
    ("dusk", 18),
    ("sunset", 18),
    ("evening", 19),
    ("night", 0),
    ("midnight", 0),
];
const WEATHER_WORDS: [(&str, Weather); 9] = [
    ("clear", Weather::Clear),
    ("sunny", Weather::Clear),
    ("overcast", Weather::Overcast),
    ("cloudy", Weather::Overcast),
    ("fog", Weather::Fog),
    ("foggy", Weather::Fog),
    ("mist", Weather::Fog),
    ("snow", Weather::Snow),
    ("snowy", Weather::Snow),
];

/// The hour and weather under which a map is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sky {
    /// The hour on the clock, from 0 to 23. Dawn is at 6, and dusk at 18.
    pub hour: u8,
    /// How much of the sky shows.
    pub weather: Weather,
}

/// The weather of a [`Sky`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weather {
    /// A few clouds, and sharp shadows.
    Clear,
    /// Cloud from one horizon to the other, and soft light.
    Overcast,
    /// A pale sun, and a short view.
    Fog,
    /// A clear sky over fallen snow, which lights the shade.
    Snow,
}

impl Sky {
    /// The sky of a host's own map that chooses none. Its light is high and nearly white, so a level keeps its
    /// own colours and its streets are not all in shadow.
    pub const DEFAULT: Self = Self { hour: 15, weather: Weather::Clear };

    /// The usual names, from which to suggest one for a name that is nearly right.
    pub const NAMES: &[&str] = &[
        "sky_dawn",
        "sky_morning",
        "sky_noon",
        "sky_afternoon",
        "sky_dusk",
        "sky_evening",
        "sky_night",
        "sky_clear",
        "sky_overcast",
        "sky_fog",
        "sky_snow",
    ];

    /// Reads an empty's name: `sky`, and then an hour, a weather or both, in either order. An hour is a word or
    /// a number from 0 to 24. The case of letters, what parts the words, and the number that an editor gives
    /// to a copy make no difference.
    pub fn from_node_name(name: &str) -> Option<Self> {
        let name = without_copy_number(name.trim()).to_ascii_lowercase();
        let mut rest = name.strip_prefix("sky")?;
        // "Sky2" is a copy of something called "Sky", and says nothing of the hour.
        if rest.starts_with(|next: char| next.is_ascii_digit()) {
            return None;
        }
        let mut hour = None;
        let mut weather = None;
        loop {
            rest = rest.trim_start_matches(['_', '.', '-', ' ']);
            // Some editors number a copy with a plain count, as in "sky_night2".
            let is_copy_number = hour.is_some() && rest.bytes().all(|byte| byte.is_ascii_digit());
            if rest.is_empty() || is_copy_number {
                break;
            }
            let is_repeated = if let Some(named) = take_word(&mut rest, &WEATHER_WORDS) {
                weather.replace(named).is_some()
            } else {
                let named = take_word(&mut rest, &HOUR_WORDS).or_else(|| take_clock_hour(&mut rest))?;
                hour.replace(named).is_some()
            };
            if is_repeated {
                return None;
            }
        }
        (hour.is_some() || weather.is_some()).then(|| Self {
            hour: hour.unwrap_or(Self::DEFAULT.hour),
            weather: weather.unwrap_or(Self::DEFAULT.weather),
        })
    }
}

/// Removes Blender's `.001`, or Unity's ` (1)`, from the end of a name.
fn without_copy_number(name: &str) -> &str {
    if let Some((stem, _)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')) {
        return stem;
    }
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    if name.len() - stem.len() == 3 { stem } else { name }
}

/// Removes the longest of `words` that `text` begins with, and returns its meaning.
fn take_word<T: Copy>(text: &mut &str, words: &[(&str, T)]) -> Option<T> {
    let matches = words.iter().filter(|(word, _)| text.starts_with(word));
    let &(word, meaning) = matches.max_by_key(|(word, _)| word.len())?;
    *text = &text[word.len()..];
    Some(meaning)
}

/// Removes a number from 0 to 24 from the start of `text`, and returns it as an hour from 0 to 23.
fn take_clock_hour(text: &mut &str) -> Option<u8> {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_digit());
    let hour: u8 = text[..text.len() - rest.len()].parse().ok()?;
    *text = rest;
    (hour <= 24).then_some(hour % 24)
}

#[cfg(test)]
mod tests {
    use super::Weather::{Clear, Fog, Overcast, Snow};
    use super::*;

    #[test]
    fn a_name_gives_its_hour_and_weather_however_it_is_written() {
        for (name, hour, weather) in [
            ("sky_noon", 12, Clear),
            ("SKY-NIGHT", 0, Clear),
            ("SkyAfternoon", 15, Clear),
            (" sky.dusk.001", 18, Clear),
            ("Sky Dawn (2)", 6, Clear),
            ("sky_night2", 0, Clear),
            ("sky_overcast_dawn", 6, Overcast),
            ("sky_dawn_overcast.012", 6, Overcast),
            ("sky_foggy", 15, Fog),
            ("sky_morning_snow", 9, Snow),
            ("Sky 14", 14, Clear),
            ("sky.07.003", 7, Clear),
            ("sky_24_fog", 0, Fog),
        ] {
            assert_eq!(Sky::from_node_name(name), Some(Sky { hour, weather }), "{name}");
        }
    }

    #[test]
    fn other_names_choose_no_sky() {
        let others = ["", "Sky", "Sky.001", "Sky2", "sky_box", "skyline", "sky_nite", "night", "sky_nöon"];
        let contradictions = ["sky_25", "sky_99999", "sky_noon_night", "sky_fog_clear", "sky_night_club"];
        for name in others.into_iter().chain(contradictions) {
            assert_eq!(Sky::from_node_name(name), None, "{name}");
        }
    }

    #[test]
    fn every_suggested_name_is_read() {
        for name in Sky::NAMES {
            assert!(Sky::from_node_name(name).is_some(), "{name}");
        }
    }
}
