//! What the unit tests share.

mod dice;
mod near;
mod scenery;
mod work;

pub use dice::Dice;
pub use near::assert_near;
pub use scenery::*;
pub use work::{assert_work, spend};
