//! The search budget that a room's fill-in bots share.

use sortie_core::PlayerKind::FillIn;
use sortie_core::{Brain, Game, Observation, PlayerId, Replica, SearchBudget, TICK_HZ, Tick};
use sortie_crypt::{Crypt, CryptBrain, CryptReplica, builtin};

use crate::room::TestRoom;

/// The hardest shipped race.
const RACE: &str = "the-kings-tomb";
/// The shipped level with the most states, which has four heroes.
const COOP: &str = "mind-your-points";

/// Fill-in bots at the start of a level. Their commands are not sent, so the board never changes.
struct ThinkingBots {
    bots: Vec<(CryptBrain, CryptReplica)>,
    has_moved: Vec<bool>,
    now: Tick,
}

impl ThinkingBots {
    fn new(level_id: &str, count: u8) -> Self {
        let shipped = builtin().iter().find(|shipped| shipped.id == level_id).expect("a shipped level");
        let mut room = TestRoom::new(shipped.level.clone());
        for seat in 0..count {
            room.join(seat, FillIn, 0);
        }
        let open = |seat: u8| {
            let replica = CryptReplica::open(room.crypt.setup(PlayerId(seat)), PlayerId(seat));
            (CryptBrain::new(seat.into()), replica.expect("a valid set-up"))
        };
        Self { bots: (0..count).map(open).collect(), has_moved: vec![false; count.into()], now: Tick(0) }
    }

    /// Lets every bot think once on a shared budget, as a room does. Returns how much each spent, in the order
    /// of their turns.
    fn tick(&mut self, budget: u32) -> Vec<u32> {
        self.now = self.now + 1;
        let searches = SearchBudget::new(budget);
        let mut spent = Vec::new();
        for turn in 0..self.bots.len() {
            let index = (self.now.0 as usize + turn) % self.bots.len();
            let (brain, replica) = &mut self.bots[index];
            let before = searches.left();
            let observation = Observation {
                tick: self.now,
                replica: &*replica,
                own: &(),
                others: &[],
                searches: &searches,
            };
            self.has_moved[index] |= brain.think(&observation).command.is_some();
            spent.push(before - searches.left());
        }
        spent
    }

    fn run_seconds(&mut self, seconds: u32, budget: u32) {
        for _ in 0..seconds * TICK_HZ {
            self.tick(budget);
        }
    }
}

#[test]
fn a_bot_does_not_search_without_budget_and_spends_none_once_it_has_a_plan() {
    let mut bots = ThinkingBots::new(RACE, 1);
    bots.run_seconds(20, 0);
    assert_eq!(bots.has_moved, [false]);
    bots.run_seconds(5, Crypt::BOT_SEARCH_BUDGET);
    assert_eq!(bots.has_moved, [true]);
    assert_eq!(bots.tick(Crypt::BOT_SEARCH_BUDGET), [0]);
}

#[test]
fn the_budget_never_slows_the_bots_on_a_shared_board() {
    let limited = ThinkingBots::new(COOP, 4).tick(Crypt::BOT_SEARCH_BUDGET);
    assert_eq!(limited, [384; 4]);
    assert_eq!(limited, ThinkingBots::new(COOP, 4).tick(u32::MAX));
}

#[test]
fn a_hundred_racing_bots_search_twelve_at_a_time_and_all_get_to_move() {
    let mut bots = ThinkingBots::new(RACE, 100);
    assert_eq!(bots.tick(Crypt::BOT_SEARCH_BUDGET), [vec![128; 12], vec![0; 88]].concat());
    bots.run_seconds(10, Crypt::BOT_SEARCH_BUDGET);
    assert_eq!(bots.has_moved, [true; 100]);
}
