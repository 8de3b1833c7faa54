//! A run has peaks and rests.

use std::fmt::Write;

use sortie_core::{Game, PlayerId, TICK_HZ};

use super::runs::{play_with, regulars};
use crate::director::StressMeter;
use crate::tables::write_figure;
use crate::{Difficulty, Objective, Pace, Rules};

/// The plot's size, and the margins that hold its labels.
const WIDTH: f32 = 860.0;
const HEIGHT: f32 = 250.0;
const LEFT: f32 = 44.0;
const RIGHT: f32 = WIDTH - 12.0;
const TOP: f32 = 46.0;
const BOTTOM: f32 = HEIGHT - 28.0;

/// One second of a run.
struct Sample {
    intensity: f32,
    pace: Pace,
    wave: u8,
    objective: Option<&'static str>,
}

/// The samples of an assault on the yard, and whether it was won.
fn record(players: u8, seed: u64) -> (Vec<Sample>, bool) {
    let mut meter = StressMeter::default();
    let mut samples = Vec::new();
    let round = regulars("yard", Rules::Assault, Difficulty::Normal, players, seed);
    let run = play_with(
        round,
        |_| {},
        |round| {
            meter.step(&round.game.world);
            if round.now.0.is_multiple_of(TICK_HZ) {
                let mission = &round.bots[0].0.setup.mission;
                samples.push(Sample {
                    intensity: meter.intensity(),
                    pace: mission.pace,
                    wave: round.game.own(PlayerId(0)).status.wave,
                    objective: mission.objective.as_ref().map(name),
                });
            }
        },
    );
    (samples, run.is_won)
}

fn name(objective: &Objective) -> &'static str {
    match objective {
        Objective::Hold(_) => "hold",
        Objective::Sabotage(_) => "sabotage",
        Objective::Carry { .. } => "carry",
        Objective::Extract { .. } => "extract",
        Objective::Boss(_) => "boss",
        Objective::Clear => "clear",
    }
}

/// The mean of the highest intensity of each peak, and of the last intensity of each rest.
fn peaks_and_rests(samples: &[Sample]) -> [f32; 2] {
    let spells = |pace| samples.chunk_by(|a, b| a.pace == b.pace).filter(move |spell| spell[0].pace == pace);
    let peaks = spells(Pace::Peak).map(|spell| spell.iter().map(|it| it.intensity).fold(0.0, f32::max));
    let rests = spells(Pace::Rest).map(|spell| spell[spell.len() - 1].intensity);
    [peaks.collect::<Vec<_>>(), rests.collect()].map(|all| all.iter().sum::<f32>() / all.len() as f32)
}

fn svg(samples: &[Sample]) -> Result<String, std::fmt::Error> {
    let x = |second: usize| LEFT + (RIGHT - LEFT) * second as f32 / samples.len() as f32;
    let y = |intensity: f32| BOTTOM - (BOTTOM - TOP) * intensity;
    let fill = |pace| match pace {
        Pace::BuildUp => "#fdf1d0",
        Pace::Peak => "#f6bfb2",
        Pace::Rest => "#cde6f5",
    };
    let mut out = String::new();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(out, r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#)?;
    writeln!(
        out,
        r#"<text x="{LEFT}" y="17" font-weight="bold">The party's intensity in one assault</text>"#
    )?;
    for (left, pace, label) in
        [(620, Pace::BuildUp, "build-up"), (710, Pace::Peak, "peak"), (780, Pace::Rest, "rest")]
    {
        writeln!(out, r#"<rect x="{left}" y="7" width="12" height="12" fill="{}"/>"#, fill(pace))?;
        writeln!(out, r#"<text x="{}" y="17">{label}</text>"#, left + 17)?;
    }
    let mut second = 0;
    for spell in samples.chunk_by(|a, b| a.pace == b.pace) {
        let [left, right] = [second, second + spell.len()].map(x);
        let size = format!(r#"width="{:.1}" height="{}""#, right - left, BOTTOM - TOP);
        writeln!(out, r#"<rect x="{left:.1}" y="{TOP}" {size} fill="{}"/>"#, fill(spell[0].pace))?;
        second += spell.len();
    }
    second = 0;
    for wave in samples.chunk_by(|a, b| a.wave == b.wave) {
        let left = x(second);
        let objective = wave.iter().find_map(|it| it.objective).unwrap_or_default();
        writeln!(out, r#"<path d="M{left:.1} {}V{BOTTOM}" stroke="gray"/>"#, TOP - 16.0)?;
        writeln!(
            out,
            r#"<text x="{:.1}" y="{}">{}: {objective}</text>"#,
            left + 4.0,
            TOP - 5.0,
            wave[0].wave
        )?;
        second += wave.len();
    }
    for second in (0..samples.len()).step_by(60) {
        let place = format!(r#"x="{:.1}" y="{}""#, x(second), BOTTOM + 17.0);
        writeln!(out, r#"<text {place} text-anchor="middle">{} min</text>"#, second / 60)?;
    }
    for level in [0.0, 0.5, 1.0] {
        writeln!(out, r#"<text x="{}" y="{}" text-anchor="end">{level}</text>"#, LEFT - 6.0, y(level) + 4.0)?;
    }
    let points =
        samples.iter().enumerate().map(|(second, it)| format!("{:.0},{:.0}", x(second + 1), y(it.intensity)));
    let points = points.collect::<Vec<_>>().join(" ");
    writeln!(out, r#"<polyline points="{points}" fill="none" stroke="black" stroke-width="1.5"/>"#)?;
    Ok(out + "</svg>\n")
}

#[test]
fn a_rest_is_far_calmer_than_a_peak() {
    let [peak, rest] = peaks_and_rests(&record(2, 0).0);
    assert!(peak > 2.0 * rest && peak > 0.4, "{peak}, {rest}");
}

#[test]
#[ignore = "writes docs/intensity.svg"]
fn plot() {
    let mut runs = (0..).map(|seed| (seed, record(2, seed)));
    let (seed, (samples, _)) = runs.find(|(_, (_, is_won))| *is_won).unwrap();
    let [peak, rest] = peaks_and_rests(&samples);
    println!("\nSeed {seed}: a peak reaches {peak:.2} on average, and a rest ends at {rest:.2}.");
    write_figure("intensity.svg", &svg(&samples).unwrap());
}
