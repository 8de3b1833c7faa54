//! Graphs the last few seconds of the frame time and of the connection's statistics.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_netclient::Stats;

use super::Overlay;
use crate::session::Session;
use crate::theme::{self, GOLD, ORANGE, SILVER, SLATE, TEAL};
use crate::ui::{column, set_text};

const SAMPLE_S: f32 = 0.25;
const BARS: usize = 48;
const FONT_PX: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SampleHistory>().add_systems(OnEnter(Overlay::On), spawn);
    let is_due = in_state(Overlay::On).and_then(resource_changed::<SampleHistory>);
    app.add_systems(Update, (take_sample, draw.run_if(is_due)).chain());
}

/// The worst frame of one sampling interval, and the connection's statistics at its two ends.
#[derive(Clone, Copy, Default)]
struct Sample {
    seconds: f32,
    worst_frame_s: f32,
    before: Stats,
    after: Stats,
}

impl Sample {
    /// How much a counter rose. A new connection's counters restart from zero, which gives 0.
    fn increase(&self, of: fn(&Stats) -> u64) -> f32 {
        of(&self.after).saturating_sub(of(&self.before)) as f32
    }
}

#[derive(Clone, Copy)]
struct Metric {
    name: &'static str,
    unit: &'static str,
    /// The top of the graph, unless a value is greater.
    usual_max: f32,
    colour: Color,
    of: fn(&Sample) -> f32,
}

#[rustfmt::skip]
const METRICS: [Metric; 6] = [
    Metric { name: "Frame", unit: " ms", usual_max: 33.0, colour: GOLD, of: |it| it.worst_frame_s * 1000.0 },
    Metric { name: "Round trip", unit: " ms", usual_max: 100.0, colour: TEAL, of: |it| it.after.round_trip_ms },
    Metric { name: "Loss", unit: "%", usual_max: 10.0, colour: ORANGE, of: |it| it.after.loss * 100.0 },
    Metric { name: "Down", unit: " kB/s", usual_max: 10.0, colour: TEAL, of: |it| it.increase(|s| s.down_bytes) / it.seconds / 1000.0 },
    Metric { name: "Up", unit: " kB/s", usual_max: 10.0, colour: TEAL, of: |it| it.increase(|s| s.up_bytes) / it.seconds / 1000.0 },
    Metric { name: "Corrections", unit: "", usual_max: 4.0, colour: ORANGE, of: |it| it.increase(|s| s.corrections) },
];

/// The samples, newest first. They are taken while the overlay is off too, so a hitch can be inspected afterwards.
#[derive(Resource, Default)]
struct SampleHistory(VecDeque<Sample>);

#[derive(Component)]
struct Plot {
    metric: Metric,
    caption: Entity,
}

fn spawn(mut commands: Commands) {
    // In the smallest window, every game leaves this band free: under its heading and over the chat.
    let layout = Node {
        position_type: PositionType::Absolute,
        left: px(12),
        top: px(94),
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(2),
        column_gap: px(10),
        ..default()
    };
    // The panel lies over a game's HUD, and under the scoreboard.
    let root = (theme::panel(layout), GlobalZIndex(99), DespawnOnExit(Overlay::On));
    commands.spawn(root).with_children(|panel| {
        for metric in METRICS {
            panel.spawn(column(0.0)).with_children(|cell| {
                let caption = cell.spawn(theme::word(metric.name, FONT_PX, SILVER)).id();
                let strip = Node {
                    height: px(14),
                    flex_direction: FlexDirection::RowReverse,
                    align_items: AlignItems::End,
                    ..default()
                };
                let bar = (Node { width: px(3), ..default() }, BackgroundColor(metric.colour));
                let bars = Children::spawn(SpawnIter(std::iter::repeat_n(bar, BARS)));
                cell.spawn((strip, BackgroundColor(SLATE), Plot { metric, caption }, bars));
            });
        }
    });
}

fn take_sample(
    time: Res<Time<Real>>,
    session: Option<Res<Session>>,
    mut current: Local<Sample>,
    mut history: ResMut<SampleHistory>,
) {
    current.seconds += time.delta_secs();
    current.worst_frame_s = current.worst_frame_s.max(time.delta_secs());
    if current.seconds >= SAMPLE_S {
        current.after =
            session.map(|session| session.network.with(|client, _| client.stats())).unwrap_or_default();
        history.0.push_front(*current);
        history.0.truncate(BARS);
        *current = Sample { before: current.after, ..default() };
    }
}

fn draw(
    history: Res<SampleHistory>,
    plots: Query<(&Plot, &Children)>,
    mut texts: Query<&mut Text>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (Plot { metric, caption }, bars) in &plots {
        let values: Vec<f32> = history.0.iter().map(metric.of).collect();
        let max = values.iter().copied().fold(metric.usual_max, f32::max);
        for (bar, value) in bars.iter().zip(&values) {
            nodes.get_mut(bar)?.height = percent(100.0 * value / max);
        }
        let newest = values.first().copied().unwrap_or_default();
        set_text(&mut texts.get_mut(*caption)?, &format!("{}  {newest:.1}{}", metric.name, metric.unit));
    }
    Ok(())
}
