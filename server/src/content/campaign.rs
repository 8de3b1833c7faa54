//! The playlist of the built-in campaign: a flight, an assault and a crypt in each chapter.

use sortie_crypt::{Crypt, campaign_rooms};
use sortie_flight::{Destination, Flight, picks_bought};
use sortie_games::{ChapterNumber, ModeName};
use sortie_shooter::Chapter;

use super::maps::choose_maps;
use super::modes::{FLIGHT_MAP, in_turn};
use super::playlist::RoundParameters;
use super::shooter::Arena;
use crate::{ConfigError, MapImporter, MapRequest, Playlist, Tunings};

/// The campaign on its own maps, on one map in every chapter, or on a folder's maps in turn.
pub(super) fn playlist(
    map: MapRequest,
    tunings: &Tunings,
    importer: &MapImporter,
) -> Result<Playlist, ConfigError> {
    tunings.flight.validate().map_err(ConfigError::Setting)?;
    let requests = match map.name {
        Some(_) => vec![map],
        None => ChapterNumber::ALL.map(|chapter| MapRequest::unscaled(Some(chapter.usual_map()))).into(),
    };
    let mut arenas = Vec::new();
    for request in requests {
        for map in choose_maps(request, importer)? {
            arenas.push(Arena::load(map, ModeName::Assault, tunings)?);
        }
    }

    // The playlist goes through the campaign as often as it takes for the chapters and the maps to end together.
    let chapters = ChapterNumber::ALL.len();
    let length = if arenas.len().is_multiple_of(chapters) { arenas.len() } else { arenas.len() * chapters };
    let visits = ChapterNumber::ALL.into_iter().cycle().zip(arenas.iter().cycle()).take(length);
    let playlist = in_turn(visits.map(|(number, arena)| Ok(chapter(number, arena, tunings.flight))))?;
    Ok(playlist.story(tunings.chapter))
}

fn chapter(number: ChapterNumber, arena: &Arena, tuning: sortie_flight::Tuning) -> Playlist {
    let destination = Destination { map: arena.name().into(), chapter: number.get() };
    let flight = Playlist::of(ModeName::Flight.as_str(), FLIGHT_MAP, move |round| {
        Flight::mission(tuning, round.seed, destination.clone())
    });
    let assault = arena.playlist(move |round: RoundParameters| {
        Some(Chapter {
            number: number.get(),
            bought_picks: picks_bought(round.stars),
            relics: number.relics(),
        })
    });
    let crypt = Playlist::of(ModeName::Crypt.as_str(), "by party", move |round| {
        Crypt::run(campaign_rooms(number.get(), round.party, round.seed))
    });
    flight.then(assault).then(crypt)
}
