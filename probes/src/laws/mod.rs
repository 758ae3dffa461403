//! What must hold in any scene, judged from its trace by the oracle. `docs/laws.md` states each law.
//!
//! A breach must be a proof. Where the ticks leave it open what happened between them, a law says
//! nothing, so a law can miss a fault but should never invent one.

mod actors;
mod anywhere;
mod assemblies;
mod bits;
#[cfg(test)]
mod canaries;
mod course;
mod crush;
mod deflection;
mod energy;
mod group;
mod joints;
mod judge;
mod law;
mod momentum;
mod overlaps;
mod part;
mod passing;
mod piece;
mod rest;
mod sets;
mod site;
mod springs;
mod stage;
mod state;
mod statics;
mod step;
mod trial;
mod verdict;
mod ways;

pub use law::Law;
pub use site::Site;
pub use state::turn_by;
pub use trial::Trial;
pub use verdict::{Breach, Kind, Verdict};
