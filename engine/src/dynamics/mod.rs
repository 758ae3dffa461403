//! Rigid bodies: finding their contacts, solving them, and putting them to sleep.

mod bodies;
mod body;
mod broad;
mod collide;
mod events;
mod flush;
mod forces;
mod impulses;
mod islands;
mod moving;
mod narrow;
mod rests;
mod roster;
mod saved;
mod second_look;
mod sensors;
mod shares;
mod solver;
mod statics;
mod tree;
mod warm_start;
mod world;

pub(crate) use bodies::Bodies;
pub use body::{Body, BodyDef, BodyId, BodyKind};
#[cfg(feature = "inspect")]
pub(crate) use collide::Contacts;
pub(crate) use collide::Pusher;
pub use events::{Against, ContactEvent};
pub use world::{World, WorldSettings};
