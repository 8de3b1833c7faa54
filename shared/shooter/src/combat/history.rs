//! The recent poses of a body, which lag compensation rewinds through.

use sortie_core::Tick;

use super::Pose;

/// The poses of one life over the last second, in a ring buffer.
#[derive(Clone, Debug)]
pub(crate) struct PoseHistory {
    poses: [Pose; Self::TICKS],
    /// The first tick of this life. Nothing rewinds to before it.
    born: Tick,
    newest: Tick,
    /// The longest horizontal distance that the body has moved in one tick.
    pub(crate) max_stride_m: f32,
}

impl PoseHistory {
    const TICKS: usize = 64;

    pub(crate) fn new(born: Tick, pose: Pose) -> Self {
        Self { poses: [pose; Self::TICKS], born, newest: born, max_stride_m: 0.0 }
    }

    /// Adds the pose at `tick`. It must be called for every tick.
    pub(crate) fn record(&mut self, tick: Tick, pose: Pose) {
        let stride_m = (pose.feet - self.newest().feet).with_y(0.0).length();
        self.max_stride_m = self.max_stride_m.max(stride_m);
        self.poses[tick.0 as usize % Self::TICKS] = pose;
        self.newest = tick;
    }

    pub(crate) fn newest(&self) -> Pose {
        self.poses[self.newest.0 as usize % Self::TICKS]
    }

    /// The pose that many ticks before the newest, or `None` if this life had not begun.
    #[inline]
    pub(crate) fn rewind(&self, ticks: f32) -> Option<Pose> {
        if ticks > self.newest.since(self.born) as f32 {
            return None;
        }
        let pose = |ticks_ago: u32| self.poses[self.newest.back(ticks_ago).0 as usize % Self::TICKS];
        let whole_ticks = ticks as u32;
        Some(pose(whole_ticks).lerp(pose(whole_ticks + 1), ticks - whole_ticks as f32))
    }
}
