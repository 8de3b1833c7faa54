//! What a frame holds of one player.

use sortie_core::{Field, Record, Recorded, Score, Team};

/// The view lag is stored in this many steps to a tick.
const LAG_STEPS_PER_TICK: f32 = 4.0;

/// One player in one frame.
pub struct Seat<G: Recorded> {
    /// Their own state.
    pub own: G::Own,
    /// Where they look.
    pub aim: G::Aim,
    /// How many ticks in the past they see the others. It is stored to the nearest quarter.
    pub view_lag_ticks: f32,
    /// Their line on the scoreboard.
    pub score: Score,
}

/// The numbers of a seat that every game has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Common {
    view_lag_quarter_ticks: u8,
    points: i32,
    tallies: [u32; 2],
    campaign_score: u8,
    /// The team's place in [`Team::ALL`], from 1. It is 0 in a round with no teams.
    team: u8,
}
sortie_core::record!(Common { view_lag_quarter_ticks, points, tallies, campaign_score, team });

impl<G: Recorded> Seat<G> {
    /// The names of a seat's numbers, in the order of [`Self::store`].
    pub(crate) fn describe() -> Vec<Field> {
        let mut fields = Vec::new();
        Common::default().describe("", &mut fields);
        G::Aim::default().describe("aim", &mut fields);
        G::Own::default().describe("own", &mut fields);
        fields
    }

    pub(super) fn store(&self, numbers: &mut Vec<i32>) {
        let Score { points, tallies, campaign_score, team } = self.score;
        let common = Common {
            view_lag_quarter_ticks: (self.view_lag_ticks * LAG_STEPS_PER_TICK).round() as u8,
            points,
            tallies,
            campaign_score,
            team: Team::ALL.iter().position(|&it| Some(it) == team).map_or(0, |index| index as u8 + 1),
        };
        for fields in [common.fields(), self.aim.fields(), self.own.fields()] {
            numbers.extend_from_slice(&fields);
        }
    }

    pub(super) fn load(numbers: &mut impl Iterator<Item = i32>) -> Self {
        let Common { view_lag_quarter_ticks, points, tallies, campaign_score, team } = Common::load(numbers);
        let team = Team::ALL.get(usize::from(team).wrapping_sub(1)).copied();
        Self {
            view_lag_ticks: f32::from(view_lag_quarter_ticks) / LAG_STEPS_PER_TICK,
            score: Score { points, tallies, campaign_score, team },
            aim: Record::load(numbers),
            own: Record::load(numbers),
        }
    }
}

impl<G: Recorded> Default for Seat<G> {
    fn default() -> Self {
        Self { own: G::Own::default(), aim: G::Aim::default(), view_lag_ticks: 0.0, score: Score::default() }
    }
}

impl<G: Recorded> Clone for Seat<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Recorded> Copy for Seat<G> {}
