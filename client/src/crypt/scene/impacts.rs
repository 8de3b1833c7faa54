//! Which effects raise dust, and which shake the view.

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt, Death, Effect};

use super::particles::{Puff, Stuff};
use crate::camera::Shake;
use crate::crypt::aftermath::Landed;
use crate::crypt::{Step, centre};
use crate::round::{Happened, Round};

const SHAKE_S: f32 = 0.2;
const BUMP: Shake = Shake { strength: 0.07, seconds: SHAKE_S };
const BLOW: Shake = Shake { strength: 0.18, seconds: SHAKE_S };
const CHEST_M: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (at_start, on_landing).in_set(Step::Pose));
}

fn place_of(hero: u8, board: &Board) -> Vec3 {
    centre(board.heroes()[usize::from(hero)].cell)
}

fn at_start(
    mut happened: MessageReader<Happened<Crypt>>,
    (mut puffs, mut shakes): (MessageWriter<Puff>, MessageWriter<Shake>),
) {
    for happened in happened.read() {
        match happened.effect {
            Effect::Stepped { from, .. } => {
                puffs.write(Puff { stuff: Stuff::Dust, place: centre(from), count: 7 });
            }
            Effect::Blocked { .. } => {
                shakes.write(BUMP);
            }
            _ => {}
        }
    }
}

fn on_landing(
    round: Res<Round<Crypt>>,
    mut landed: MessageReader<Landed>,
    (mut puffs, mut shakes): (MessageWriter<Puff>, MessageWriter<Shake>),
) {
    let board = round.replica.board();
    let mut puff = |stuff, place, count| {
        puffs.write(Puff { stuff, place, count });
    };
    for &Landed(effect) in landed.read() {
        if matches!(effect, Effect::Attacked { .. } | Effect::Collapsed(_) | Effect::Died { .. }) {
            shakes.write(BLOW);
        }
        match effect {
            Effect::Attacked { target, .. } => {
                puff(Stuff::Spark, centre(target).with_y(CHEST_M), 12);
                puff(Stuff::Chip, centre(target).with_y(CHEST_M), 8);
            }
            Effect::Died { hero, death: Death::Spikes | Death::Skeleton(_) } => {
                puff(Stuff::Spark, place_of(hero, board).with_y(CHEST_M), 14);
            }
            Effect::Cracked(cell) => puff(Stuff::Chip, centre(cell), 4),
            Effect::Collapsed(cell) => puff(Stuff::Chip, centre(cell), 10),
            Effect::DoorOpened => puff(Stuff::Dust, centre(board.level().door()).with_y(CHEST_M), 12),
            Effect::Exited { hero } => puff(Stuff::Mote, place_of(hero, board), 24),
            Effect::Restarted { .. } => {
                board.heroes().iter().for_each(|hero| puff(Stuff::Dust, centre(hero.cell), 10));
            }
            _ => {}
        }
    }
}
