//! The positions of the switch, and the forms in which a mutant stands behind it.

use super::{
    outline::Function,
    steps::{Bytes, Comparison, Site},
};
use crate::mutants::{Mutant, Origin};

/// The switch's position with nothing mutated.
pub(super) const OFF: u32 = 0;
/// Nothing is mutated, and each mutant's position is noted when it would have made a difference.
pub(super) const RECORDING: u32 = 1;
pub(super) const FIRST_MUTANT: u32 = 2;
/// Added to a mutant's position: nothing is mutated, but its function is as slow as if it were.
pub(super) const REHEARSAL: u32 = 1 << 30;

/// A mutant as another body for its function, and if it is small enough, as a choice.
pub(super) struct Variant {
    /// Of the switch.
    pub position: u32,
    /// Its function's place among those of the file.
    pub function: usize,
    pub body: String,
    pub choice: Option<Choice>,
    pub mark: Mark,
}

/// A mutant as other text for a site.
pub(super) struct Choice {
    pub site: Site,
    pub text: String,
}

impl Choice {
    pub fn of(mutant: &Mutant, span: &Bytes, function: &Function, source: &str) -> Option<Choice> {
        // A patch may open and close brackets.
        let site = function.steps.site_round(span).filter(|_| mutant.origin != Origin::Named)?;
        let (before, after) = (site.bytes.start..span.start, span.end..site.bytes.end);
        let text = [&source[before], &mutant.inserted(), &source[after]].concat();
        Some(Choice { site: site.clone(), text })
    }
}

/// When a mutant can matter.
pub(super) struct Mark {
    /// The place in the file that control must pass.
    pub place: usize,
    /// If it only puts one comparison for another, the two must also disagree there.
    pub other_comparison: Option<(Comparison, String)>,
}

impl Mark {
    /// `span` is what the mutant replaces.
    pub fn of(mutant: &Mutant, span: &Bytes, function: &Function) -> Mark {
        // A patch may open and close blocks, and so act where the text that it replaces is not reached.
        if mutant.origin == Origin::Named {
            return Mark { place: function.entry(), other_comparison: None };
        }
        let comparison = function.steps.comparison(span).filter(|_| mutant.is_comparison());
        Mark {
            place: function.place_before(span),
            other_comparison: comparison.map(|it| (it.clone(), mutant.replacement.clone())),
        }
    }
}

/// The mutants of one function.
#[derive(Default)]
pub(super) struct Strand<'a> {
    pub variants: Vec<&'a Variant>,
    /// Those of them that are woven as choices, with their positions.
    pub choices: Vec<(u32, &'a Choice)>,
    /// Set once the compiler has refused its choices, or to let its comparisons be watched.
    pub is_plain: bool,
}
