//! A round's fill-in bots. Each is a client in all but the network: it has a replica and a brain, and is shown
//! the entities that `Game::interest` gives its seat. A game may withhold less from such a bot than from a client, as
//! nothing leaves the server for it.

use std::collections::BTreeMap;

use sortie_core::{
    Audience, Between, Brain, EntityId, Game, Interest, Observation, PlayerId, Replica, SearchBudget, Tick,
    UserCommand,
};

pub(super) struct FillInBots<G: Game> {
    bots: BTreeMap<PlayerId, FillInBot<G>>,
    /// Every entity, and those that one bot is shown. They are kept so that a tick need not allocate.
    entities: Vec<(EntityId, G::Entity)>,
    shown: Vec<(EntityId, Between<G::Entity>)>,
    /// The bot that thinks first in the next tick. It is the one after the last to spend from the search budget,
    /// so a bot that found the budget empty gets its turn.
    first: PlayerId,
}

struct FillInBot<G: Game> {
    replica: G::Replica,
    brain: G::Brain,
    input: G::Input,
}

impl<G: Game> Default for FillInBots<G> {
    fn default() -> Self {
        Self { bots: BTreeMap::new(), entities: Vec::new(), shown: Vec::new(), first: PlayerId(0) }
    }
}

impl<G: Game> FillInBots<G> {
    pub(super) fn add(&mut self, player: PlayerId, setup: G::Setup, seed: u64) {
        let replica = G::Replica::open(setup, player).expect("a game can open its own set-up");
        self.bots
            .insert(player, FillInBot { replica, brain: G::Brain::new(seed), input: G::Input::default() });
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        self.bots.remove(&player);
    }

    pub(super) fn apply_event(&mut self, audience: Audience, event: &G::Event) {
        for (_, bot) in self.bots.iter_mut().filter(|(id, _)| audience.includes(**id)) {
            bot.replica.apply(event.clone(), &mut Vec::new());
        }
    }

    /// Has each bot choose its input for the game's tick `tick`. Returns the commands that they give, in order of id.
    pub(super) fn think(&mut self, game: &G, tick: Tick) -> Vec<(PlayerId, G::Command)> {
        let mut commands = Vec::new();
        if self.bots.is_empty() {
            return commands;
        }
        self.entities.clear();
        self.entities.extend(game.entities());
        self.entities.sort_unstable_by_key(|(id, _)| *id);

        let searches = SearchBudget::new(G::BOT_SEARCH_BUDGET);
        let mut bots: Vec<_> = self.bots.iter_mut().collect();
        let before_first = bots.partition_point(|(id, _)| **id < self.first);
        bots.rotate_left(before_first);
        for (&id, bot) in bots {
            let is_shown = |(entity, state): &&(EntityId, G::Entity)| {
                game.interest(id, *entity, state) != Interest::Hidden
            };
            self.shown.clear();
            self.shown.extend(
                self.entities.iter().filter(is_shown).map(|&(entity, state)| (entity, Between::at(state))),
            );

            let searches_before = searches.left();
            let decision = bot.brain.think(&Observation {
                tick,
                replica: &bot.replica,
                own: &game.own(id),
                others: &self.shown,
                searches: &searches,
            });
            if searches.left() < searches_before {
                self.first = PlayerId(id.0.wrapping_add(1));
            }
            bot.input = decision.input;
            if let Some(command) = decision.command {
                bot.replica.anticipate(&command, &mut Vec::new());
                commands.push((id, command));
            }
        }
        commands.sort_by_key(|(id, _)| *id);
        commands
    }

    /// What each bot last chose.
    pub(super) fn user_commands(&self) -> impl Iterator<Item = UserCommand<G::Input>> {
        self.bots.iter().map(|(&player, bot)| UserCommand { player, input: bot.input, view_lag_ticks: 0.0 })
    }
}
