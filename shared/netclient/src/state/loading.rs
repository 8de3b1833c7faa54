//! A round between its announcement and its opening, which may have to wait for a file such as a map.

use sortie_core::{FileId, Game, Loaded, Loader, PlayerId, SetupError};
use sortie_protocol::{RoundStart, decode};

use super::round::{AnyRound, Round};

/// The bytes of events buffered for a round that is loading. A shooter that reveals its guards sends about
/// this much in ten minutes.
const MAX_BUFFERED_EVENT_BYTES: usize = 8 << 20;

type ReadSetup = fn(&RoundStart, PlayerId) -> Result<LoadingRound, SetupError>;
type OpenRound = Box<dyn FnOnce(Option<Loaded>) -> Result<Box<dyn AnyRound>, SetupError> + Send>;
/// Encoded events, oldest first.
type BufferedEvents = Vec<Vec<u8>>;

/// For each game, by name, the function that reads its set-up document.
#[derive(Clone, Default)]
pub(crate) struct GameReaders(Vec<(&'static str, ReadSetup)>);

/// A file that a round cannot open without.
#[derive(Clone, Copy, Debug)]
pub struct RequiredFile {
    /// The file's hash and size.
    pub id: FileId,
    /// The game's function that turns the file's bytes into what the round uses.
    pub load: Loader,
}

/// A round whose set-up document has been read.
pub(super) struct LoadingRound {
    game: &'static str,
    required_file: Option<RequiredFile>,
    open: OpenRound,
    /// The replica must miss no event. Snapshots need no buffer, as the server sends whole ones until one is
    /// acknowledged.
    events: BufferedEvents,
    event_bytes: usize,
}

impl GameReaders {
    pub(crate) fn add<G: Game>(&mut self) {
        self.0.push((G::NAME, read_setup::<G>));
    }

    /// Reads a round's announcement, for the viewer `me`.
    pub(super) fn read(&self, start: &RoundStart, me: PlayerId) -> Result<LoadingRound, SetupError> {
        let unknown = || SetupError(format!("it has no game called {:?}; update it", start.game));
        let (_, read_setup) = self.0.iter().find(|(name, _)| *name == start.game).ok_or_else(unknown)?;
        read_setup(start, me)
    }
}

fn read_setup<G: Game>(start: &RoundStart, me: PlayerId) -> Result<LoadingRound, SetupError> {
    let mut setup: G::Setup = decode(&start.setup).map_err(|error| SetupError(error.to_string()))?;
    let required_file = G::attachment(&mut setup).map(|(file, load)| RequiredFile { id: file.id(), load });
    if let Some(size) = required_file.map(|file| file.id.size).filter(|&size| size > FileId::MAX_SIZE) {
        return Err(SetupError(format!("its map has {size} bytes, over the limit of {}", FileId::MAX_SIZE)));
    }
    let number = start.number;
    let open: OpenRound = Box::new(move |loaded| {
        if let Some(((file, _), loaded)) = G::attachment(&mut setup).zip(loaded) {
            file.fill(loaded);
        }
        Ok(Box::new(Round::<G>::open(number, setup, me)?))
    });
    Ok(LoadingRound { game: G::NAME, required_file, open, events: Vec::new(), event_bytes: 0 })
}

impl LoadingRound {
    pub(super) fn game(&self) -> &'static str {
        self.game
    }

    pub(super) fn required_file(&self) -> Option<RequiredFile> {
        self.required_file
    }

    pub(super) fn buffer_event(&mut self, event: &[u8]) -> Result<(), SetupError> {
        self.event_bytes += size_of::<Vec<u8>>() + event.len();
        if self.event_bytes > MAX_BUFFERED_EVENT_BYTES {
            return Err(SetupError("too much happened while its map was loading; join again".into()));
        }
        self.events.push(event.to_vec());
        Ok(())
    }

    /// Gives the round, and the events that are still to be applied to it.
    pub(super) fn open(
        self,
        file: Option<Loaded>,
    ) -> Result<(Box<dyn AnyRound>, BufferedEvents), SetupError> {
        Ok(((self.open)(file)?, self.events))
    }
}
