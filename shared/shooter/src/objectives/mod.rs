//! What a party must do to end a wave. `docs/assault.md` describes each objective.
//!
//! | module | job |
//! | --- | --- |
//! | `plan` | Which objective each wave has |
//! | `assignment`, `work`, `carry` | The objectives that have a place on the map |
//! | `boss_fight` | Bringing the boss in, and keeping it within reach |
//! | `sites`, `watchdog` | Choosing a place, and noticing that another is needed |

mod assignment;
mod boss_fight;
mod carry;
mod plan;
mod sites;
mod watchdog;
mod work;

pub(crate) use assignment::Assignment;
pub(crate) use boss_fight::BossFight;
pub(crate) use plan::{ObjectiveKind, Plan};
pub(crate) use sites::SiteFinder;
