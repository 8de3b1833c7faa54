//! Measures replays: what recording one adds to the tick, and how quickly one can be sought through.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use serde::Serialize;
use sortie_core::{Rng, TICK_HZ};
use sortie_netclient::Viewer;
use sortie_replay::{Ending, Replay, encode_ending, encode_opening};
use sortie_server::{RecordingItem, printable_path, recording_channel};

use super::{Args, Bench, WARM_UP_TICKS};
use crate::cli::rounded;

/// A replay gets a seek for each of its seconds, up to this many.
const MAX_SEEKS: u32 = 200;
/// The two matches take turns of this many ticks, so that a drift in the machine's speed reaches both alike.
const TURN_TICKS: u32 = 20;

#[derive(Serialize)]
pub(super) struct RecordReport {
    tick_ms_mean: f64,
    /// The same for a twin of the match that is not recorded.
    unrecorded_tick_ms_mean: f64,
    recording_adds_percent: f64,
    /// The time that another thread spends on encoding and writing each second of play.
    encode_ms_per_s: f64,
    replay_bytes: u64,
}

#[derive(Serialize)]
pub(super) struct SeekReport {
    seconds: f64,
    /// The time to check and index the file, and to show its first frame.
    open_ms: f64,
    seek_ms_mean: f64,
    seek_ms_max: f64,
    /// The time to play a second of it, with nothing drawn.
    play_ms_per_s: f64,
}

/// Plays a match twice, side by side, and records one of the two to `path`.
pub(super) fn record(args: &Args, path: &Path) -> anyhow::Result<RecordReport> {
    let file = File::create_new(path).with_context(|| printable_path(path))?;
    let (sender, from_room) = recording_channel();
    // The bench runs faster than real time, so it waits for the writer between ticks, where a server would drop parts.
    let (to_writer, items) = sync_channel(1);
    let writer = thread::spawn(move || write_replay(&items, file));
    let mut benches = [Bench::new(args, Some(sender))?, Bench::new(args, None)?];

    let ticks = args.seconds * TICK_HZ;
    let mut total_ms = [0.0; 2];
    for first_tick in (0..WARM_UP_TICKS + ticks).step_by(TURN_TICKS as usize) {
        for (bench, total_ms) in benches.iter_mut().zip(&mut total_ms) {
            let turn_ms: f64 = (0..TURN_TICKS).flat_map(|_| bench.tick()).map(|(_, ms)| ms).sum();
            if first_tick >= WARM_UP_TICKS {
                *total_ms += turn_ms;
            }
        }
        if from_room.try_iter().any(|(_, item)| to_writer.send(item).is_err()) {
            break;
        }
    }
    benches.iter().try_for_each(Bench::check_clients)?;
    drop(benches);
    _ = from_room.try_iter().try_for_each(|(_, item)| to_writer.send(item));
    drop(to_writer);
    let (busy, ending) = writer.join().map_err(|_| anyhow!("The replay's writer failed."))??;

    let [recorded_ms, unrecorded_ms] = total_ms.map(|ms| ms / f64::from(ticks));
    Ok(RecordReport {
        tick_ms_mean: rounded(recorded_ms),
        unrecorded_tick_ms_mean: rounded(unrecorded_ms),
        recording_adds_percent: rounded(100.0 * (recorded_ms / unrecorded_ms - 1.0)),
        encode_ms_per_s: rounded(milliseconds(busy) / ending.seconds()),
        replay_bytes: path.metadata()?.len(),
    })
}

/// Returns the time that it was busy for, and the round's ending.
fn write_replay(items: &Receiver<RecordingItem>, file: File) -> anyhow::Result<(Duration, Ending)> {
    let mut out = BufWriter::new(file);
    let mut busy = Duration::ZERO;
    for item in items {
        let began = Instant::now();
        match item {
            RecordingItem::Start(start) => out.write_all(&encode_opening(&start.header))?,
            RecordingItem::Part(part) => out.write_all(&part.into_raw().encode())?,
            RecordingItem::End(ending) => {
                out.write_all(&encode_ending(&ending))?;
                out.flush()?;
                return Ok((busy, ending));
            }
        }
        busy += began.elapsed();
    }
    Err(anyhow!("The round was never played."))
}

/// Opens a replay, jumps about in it, and plays all of it.
pub(super) fn seek(path: &Path, seed: u64) -> anyhow::Result<SeekReport> {
    let began = Instant::now();
    let replay = Replay::open(File::open(path)?)?;
    let ticks = replay.last_tick().unwrap_or_default().0;
    let mut viewer = Viewer::new(replay, &sortie_games::games())?;
    anyhow::ensure!(viewer.required_file().is_none(), "only a round on a built-in map can be measured");
    let open_ms = milliseconds(began.elapsed());

    let mut rng = Rng::new(seed);
    let mut seeks_ms = Vec::new();
    for _ in 0..(ticks / TICK_HZ).clamp(1, MAX_SEEKS) {
        let began = Instant::now();
        viewer.seek(rng.below(ticks.max(1)).into())?;
        seeks_ms.push(milliseconds(began.elapsed()));
    }

    viewer.seek(0.0)?;
    let began = Instant::now();
    while !viewer.is_at_end() {
        viewer.advance(Duration::from_secs(1))?;
    }
    let seconds = f64::from(ticks) / f64::from(TICK_HZ);
    Ok(SeekReport {
        seconds: rounded(seconds),
        open_ms: rounded(open_ms),
        seek_ms_mean: rounded(seeks_ms.iter().sum::<f64>() / seeks_ms.len() as f64),
        seek_ms_max: rounded(seeks_ms.into_iter().fold(0.0, f64::max)),
        play_ms_per_s: rounded(milliseconds(began.elapsed()) / seconds),
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
