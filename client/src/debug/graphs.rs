//! The last few seconds of the frame rate and the connection.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_netclient::Stats;

use super::Overlay;
use crate::session::Session;
use crate::theme::{self, GOLD, ORANGE, SILVER, SLATE, TEAL};
use crate::ui::{column, set_text};

const SAMPLE_S: f32 = 0.25;
const BARS: usize = 48;
const TYPE_PX: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<History>().add_systems(OnEnter(Overlay::On), spawn);
    let is_due = in_state(Overlay::On).and_then(resource_changed::<History>);
    app.add_systems(Update, (sample, draw.run_if(is_due)).chain());
}

/// What happened between two samples.
#[derive(Clone, Copy, Default)]
struct Span {
    seconds: f32,
    worst_frame_s: f32,
    before: Stats,
    after: Stats,
}

impl Span {
    /// A new connection's counts start again, which reads as nothing.
    fn gain(&self, of: fn(&Stats) -> u64) -> f32 {
        of(&self.after).saturating_sub(of(&self.before)) as f32
    }
}

#[derive(Clone, Copy)]
struct Measure {
    name: &'static str,
    unit: &'static str,
    /// The top of the graph, unless a value is greater.
    usual_most: f32,
    colour: Color,
    of: fn(&Span) -> f32,
}

#[rustfmt::skip]
const MEASURES: [Measure; 6] = [
    Measure { name: "Frame", unit: " ms", usual_most: 33.0, colour: GOLD, of: |it| it.worst_frame_s * 1000.0 },
    Measure { name: "Round trip", unit: " ms", usual_most: 100.0, colour: TEAL, of: |it| it.after.round_trip_ms },
    Measure { name: "Loss", unit: "%", usual_most: 10.0, colour: ORANGE, of: |it| it.after.loss * 100.0 },
    Measure { name: "Down", unit: " kB/s", usual_most: 10.0, colour: TEAL, of: |it| it.gain(|s| s.down_bytes) / it.seconds / 1000.0 },
    Measure { name: "Up", unit: " kB/s", usual_most: 10.0, colour: TEAL, of: |it| it.gain(|s| s.up_bytes) / it.seconds / 1000.0 },
    Measure { name: "Corrections", unit: "", usual_most: 4.0, colour: ORANGE, of: |it| it.gain(|s| s.corrections) },
];

/// Newest first. It is kept while the overlay is off, so that a hitch can be looked at afterwards.
#[derive(Resource, Default)]
struct History(VecDeque<Span>);

#[derive(Component)]
struct Plot {
    measure: Measure,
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
    // It lies over a game's HUD, and under the scoreboard.
    let root = (theme::panel(layout), GlobalZIndex(99), DespawnOnExit(Overlay::On));
    commands.spawn(root).with_children(|panel| {
        for measure in MEASURES {
            panel.spawn(column(0.0)).with_children(|cell| {
                let caption = cell.spawn(theme::word(measure.name, TYPE_PX, SILVER)).id();
                let strip = Node {
                    height: px(14),
                    flex_direction: FlexDirection::RowReverse,
                    align_items: AlignItems::End,
                    ..default()
                };
                let bar = (Node { width: px(3), ..default() }, BackgroundColor(measure.colour));
                let bars = Children::spawn(SpawnIter(std::iter::repeat_n(bar, BARS)));
                cell.spawn((strip, BackgroundColor(SLATE), Plot { measure, caption }, bars));
            });
        }
    });
}

fn sample(
    time: Res<Time<Real>>,
    session: Option<Res<Session>>,
    mut span: Local<Span>,
    mut history: ResMut<History>,
) {
    span.seconds += time.delta_secs();
    span.worst_frame_s = span.worst_frame_s.max(time.delta_secs());
    if span.seconds >= SAMPLE_S {
        span.after =
            session.map(|session| session.online.with(|client, _| client.stats())).unwrap_or_default();
        history.0.push_front(*span);
        history.0.truncate(BARS);
        *span = Span { before: span.after, ..default() };
    }
}

fn draw(
    history: Res<History>,
    plots: Query<(&Plot, &Children)>,
    mut texts: Query<&mut Text>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (Plot { measure, caption }, bars) in &plots {
        let values: Vec<f32> = history.0.iter().map(measure.of).collect();
        let most = values.iter().copied().fold(measure.usual_most, f32::max);
        for (bar, value) in bars.iter().zip(&values) {
            nodes.get_mut(bar)?.height = percent(100.0 * value / most);
        }
        let newest = values.first().copied().unwrap_or_default();
        set_text(&mut texts.get_mut(*caption)?, &format!("{}  {newest:.1}{}", measure.name, measure.unit));
    }
    Ok(())
}
