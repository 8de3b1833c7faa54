//! The games that a client can play.

use sortie_core::{FileId, Game, Loaded, Loader, PlayerId, SetupError};
use sortie_protocol::{RoundStart, decode};

use super::{AnyRound, Round};

type Read = fn(&RoundStart, PlayerId, Option<u64>) -> Result<Announced, SetupError>;
type Open = Box<dyn FnOnce(Option<Loaded>) -> Result<Box<dyn AnyRound>, SetupError> + Send>;

/// A list of games, from which a client picks the one that the server names.
#[derive(Clone, Default)]
pub struct Games(Vec<(&'static str, Read)>);

/// A file that a round cannot open without.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// Which.
    pub id: FileId,
    /// What to do with its bytes.
    pub load: Loader,
}

/// A round whose set-up document has been read.
pub(crate) struct Announced {
    pub(crate) game: &'static str,
    pub(crate) wanted: Option<Wanted>,
    /// Takes what was wanted.
    pub(crate) open: Open,
}

impl Games {
    /// Adds a game.
    pub fn with<G: Game>(mut self) -> Self {
        self.0.push((G::NAME, read::<G>));
        self
    }

    pub(crate) fn read(
        &self,
        start: &RoundStart,
        me: PlayerId,
        bot_seed: Option<u64>,
    ) -> Result<Announced, SetupError> {
        let unknown = || SetupError(format!("it has no game called {:?}; update it", start.game));
        let (_, read) = self.0.iter().find(|(name, _)| *name == start.game).ok_or_else(unknown)?;
        read(start, me, bot_seed)
    }
}

fn read<G: Game>(start: &RoundStart, me: PlayerId, bot_seed: Option<u64>) -> Result<Announced, SetupError> {
    let mut setup: G::Setup = decode(&start.setup).map_err(|error| SetupError(error.to_string()))?;
    let wanted = G::attachment(&mut setup).map(|(file, load)| Wanted { id: file.id(), load });
    if let Some(size) = wanted.map(|wanted| wanted.id.size).filter(|&size| size > FileId::MAX_SIZE) {
        return Err(SetupError(format!("its map has {size} bytes, over the limit of {}", FileId::MAX_SIZE)));
    }
    let number = start.number;
    let open: Open = Box::new(move |loaded| {
        if let Some(((file, _), loaded)) = G::attachment(&mut setup).zip(loaded) {
            file.fill(loaded);
        }
        Ok(Box::new(Round::<G>::open(number, setup, me, bot_seed)?))
    });
    Ok(Announced { game: G::NAME, wanted, open })
}
