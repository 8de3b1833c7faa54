//! The sounds that tell how the round goes: pickups, waves, flags, pings and streaks.

use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter, FlagChange};

use crate::audio::Sound;
use crate::shooter::cuts::reset_on_seek;
use crate::shooter::due_effects::{PickupCollected, WaveBegan};
use crate::shooter::news::News;
use crate::shooter::{ShooterRound, ShooterSystems};

/// When someone else takes the overdrive, its sound is played at this speed, which makes it a warning.
const RIVALS_OVERDRIVE_SPEED: f32 = 0.7;
/// News that a kill cam has held back for longer than this makes no sound.
const MAX_LATE_S: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_seek::<LastStatus>);
    app.add_systems(
        Update,
        (play_pickups_and_waves, play_news, play_status_changes).in_set(ShooterSystems::Draw),
    );
}

/// The player's streak, and how many overdrives were there to be taken, in the last frame.
#[derive(Resource, Default)]
struct LastStatus(Option<(u8, usize)>);

fn play_pickups_and_waves(
    mut collected: MessageReader<PickupCollected>,
    mut waves: MessageReader<WaveBegan>,
    mut sounds: MessageWriter<Sound>,
) {
    let pickups = collected.read().map(|pickup| match pickup.supply {
        Supply::Health => "pickup_health",
        Supply::Ammo => "pickup_ammo",
        Supply::Shotgun | Supply::Marksman | Supply::Launcher => "pickup_weapon",
        Supply::Armour => "pickup_armour",
        Supply::Overdrive => "pickup_overdrive",
    });
    sounds.write_batch(pickups.chain(waves.read().map(|_| "wave")).map(Sound::new));
}

/// The sound of a change to a flag, which says whether that is good for the listener's team.
fn flag_sound(change: FlagChange, is_own_flag: bool) -> &'static str {
    match (change, is_own_flag) {
        (FlagChange::Taken(_), true) => "flag_taken_bad",
        (FlagChange::Taken(_), false) => "flag_taken_good",
        (FlagChange::Dropped(_), _) => "flag_dropped",
        (FlagChange::Returned(_), true) => "flag_returned_good",
        (FlagChange::Returned(_), false) => "flag_returned_bad",
        (FlagChange::Captured(_), true) => "flag_captured_bad",
        (FlagChange::Captured(_), false) => "flag_captured_good",
    }
}

fn play_news(round: Res<ShooterRound>, mut news: MessageReader<News>, mut sounds: MessageWriter<Sound>) {
    let replica = &round.replica;
    let is_overdrive =
        |index| matches!(replica.map.markers.pickups.get(usize::from(index)), Some((Supply::Overdrive, _)));
    // All that a kill cam has held back comes at once, and like sounds would add up and clip.
    let mut played = Vec::new();
    for news in news.read().filter(|news| news.late_s < MAX_LATE_S) {
        let sound = match news.effect {
            Effect::Flag(team, change) => {
                Sound::new(flag_sound(change, replica.team_of(replica.me) == Some(team)))
            }
            Effect::Mark(mark) if mark.is_call => Sound::new("call_help"),
            Effect::Answer(..) => Sound::new("answer"),
            Effect::Mark(mark) => Sound::new(if mark.enemy.is_some() { "ping_enemy" } else { "ping_place" }),
            Effect::Pickup(by, index) if !round.is_me(Fighter::Player(by)) && is_overdrive(index) => {
                Sound { speed: RIVALS_OVERDRIVE_SPEED, ..Sound::new("pickup_overdrive") }
            }
            _ => continue,
        };
        if !played.contains(&sound.name) {
            played.push(sound.name);
            sounds.write(sound);
        }
    }
}

fn is_notable_streak(kills: u8) -> bool {
    kills == 3 || kills.is_multiple_of(5)
}

fn play_status_changes(
    round: Res<ShooterRound>,
    mut last: ResMut<LastStatus>,
    mut sounds: MessageWriter<Sound>,
) {
    let round = round.live();
    let status = &round.own().status;
    let pickups = round.replica.map.markers.pickups.iter().enumerate();
    let overdrives =
        pickups.filter(|&(index, &(supply, _))| supply == Supply::Overdrive && status.has_pickup(index));
    let overdrives = overdrives.count();
    let Some((last_streak, last_overdrives)) = last.0.replace((status.streak, overdrives)) else { return };
    if round.rules().has_hostile_players()
        && !round.is_free_camera
        && (last_streak..status.streak).any(|kills| is_notable_streak(kills + 1))
    {
        sounds.write(Sound::new("streak"));
    }
    if overdrives > last_overdrives {
        sounds.write(Sound::new("overdrive_appear"));
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;

    use super::*;

    #[test]
    fn what_is_good_for_one_team_is_bad_for_the_other() {
        let player = PlayerId(0);
        for (change, is_good_for_owner) in [
            (FlagChange::Taken(player), false),
            (FlagChange::Returned(None), true),
            (FlagChange::Captured(player), false),
        ] {
            let are_good = [true, false].map(|is_own_flag| flag_sound(change, is_own_flag).ends_with("good"));
            assert_eq!(are_good, [is_good_for_owner, !is_good_for_owner], "{change:?}");
        }
    }
}
