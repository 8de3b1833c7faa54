//! The shooter's playlists.

use sortie_shooter::{Endless, Rules, Setup, Shooter};

use super::maps::{HostedMap, choose_maps};
use super::modes::in_turn;
use crate::{ConfigError, MapImporter, MapRequest, Playlist, Tunings};

impl Playlist {
    /// An endless fight against that many guards in the yard, for benchmarks.
    pub fn endless(guards: u16) -> Result<Self, ConfigError> {
        let endless = Endless::new(guards).map_err(|error| ConfigError::Setting(error.0))?;
        let (difficulty, tuning) = Default::default();
        let setup = Setup {
            bot_skill: Default::default(),
            map: "yard".into(),
            rules: Rules::Assault,
            difficulty,
            tuning,
        };
        let map = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
        Ok(Self::of("assault", "yard", move |round| {
            Shooter::endless(map.clone(), setup.clone(), endless, round.seed)
        }))
    }
}

/// A round on each of the maps that are asked for, in turn.
pub(super) fn playlist(
    rules: Rules,
    map: MapRequest,
    tunings: &Tunings,
    importer: &MapImporter,
) -> Result<Playlist, ConfigError> {
    let mode = if rules == Rules::Deathmatch { "deathmatch" } else { "assault" };
    let on_map = |HostedMap { choice, download }| {
        let name = choice.name.clone();
        let setup = Setup {
            bot_skill: Default::default(),
            map: choice,
            rules,
            difficulty: tunings.difficulty,
            tuning: tunings.shooter.clone(),
        };
        let map = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
        let playlist =
            Playlist::of(mode, &name, move |round| Shooter::new(map.clone(), setup.clone(), round.seed));
        Ok(match download {
            Some((id, bytes)) => playlist.serving(id, bytes),
            None => playlist,
        })
    };
    in_turn(choose_maps(map, importer)?.into_iter().map(on_map))
}
