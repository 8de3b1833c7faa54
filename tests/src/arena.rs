//! A shooter's map that a test builds from boxes, with its markers exactly where the test puts them.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, Attachment, FileId};
use sortie_games::ModeName;
use sortie_map::{Map, MapFile, Markers, Spawn, Supply};
use sortie_map_import::Blockout;
use sortie_server::{Playlist, RoomConfig, Tunings};
use sortie_shooter::{MapChoice, Setup, Shooter};

use crate::Guest;

/// A map that the server and its [guests](Self::guest) all have already, so nobody downloads it.
#[derive(Clone)]
pub struct Arena(Arc<MapFile>);

impl Arena {
    /// Bakes the map. It has those spawns, one health pickup far below the floor, and whatever `place` adds.
    pub fn new(blockout: Blockout, spawns: &[Vec3], place: impl FnOnce(&mut Markers)) -> Self {
        let mut prepared = blockout.prepare().expect("the blockout has a floor");
        prepared.markers = Markers {
            spawns: spawns.iter().map(|&position| Spawn { position, yaw: Angle(0) }).collect(),
            waypoints: spawns.into(),
            pickups: vec![(Supply::Health, Vec3::NEG_Y * 100.0)],
            ..Markers::default()
        };
        place(&mut prepared.markers);
        let bytes: Arc<[u8]> = prepared.encode().into();
        let map = Map::new(prepared).expect("the markers are in range");
        map.occluders.build();
        Self(Arc::new(MapFile { map: Arc::new(map), render_glb: bytes.clone(), bytes }))
    }

    /// The map.
    pub fn map(&self) -> &Arc<Map> {
        &self.0.map
    }

    /// A room with no bots that plays one of the shooter's modes here.
    pub fn room(&self, mode: ModeName, tunings: &Tunings) -> RoomConfig {
        let file = Attachment::new(FileId::of(&self.0.bytes), self.0.clone());
        let setup = Setup {
            map: MapChoice::from_file("arena".into(), file),
            rules: mode.rules().expect("the mode is one of the shooter's"),
            difficulty: tunings.difficulty,
            bot_skill: tunings.bot_skill,
            tuning: tunings.shooter.clone(),
            chapter: None,
        };
        let map = setup.load().expect("the tuning is valid");
        let start = move |seed| Shooter::new(map.clone(), setup.clone(), seed);
        RoomConfig::new("arena", Playlist::of(mode.as_str(), "arena", move |round| start(round.seed)))
    }

    /// A person who has the map.
    pub fn guest(&self, name: &str) -> Guest {
        Guest { cached_file: Some(self.0.clone()), ..Guest::person(name) }
    }
}
