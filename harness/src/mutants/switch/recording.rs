//! The copy of a body that notes which of its mutants would have made a difference.

use std::collections::BTreeMap;

use super::{
    outline::{Bytes, Comparison, Function},
    weave::Strand,
};
use crate::mutants::{Mutant, Origin};

/// When a mutant can matter.
pub(super) struct Mark {
    /// The place in the file that control must pass.
    place: usize,
    /// If it only puts one comparison for another, the two must also disagree there.
    other_comparison: Option<(Comparison, String)>,
}

impl Mark {
    /// `span` is what the mutant replaces.
    pub fn of(mutant: &Mutant, span: &Bytes, function: &Function) -> Mark {
        // A patch may open and close blocks, and so act where the text that it replaces is not reached.
        if mutant.origin == Origin::Named {
            return Mark { place: function.entry(), other_comparison: None };
        }
        let comparison = function.comparison(span).filter(|_| mutant.is_comparison());
        Mark {
            place: function.place_before(span),
            other_comparison: comparison.map(|it| (it.clone(), mutant.replacement.clone())),
        }
    }
}

/// Text that takes the place of some bytes. Of those at one place, the least `rank` goes first.
struct Edit {
    bytes: Bytes,
    rank: (u8, isize),
    text: String,
}

/// The function's own body, with a call for each variant. `path` is the switch's module.
pub(super) fn body(
    source: &str,
    function: &Function,
    strand: &Strand,
    path: &str,
    first_slot: usize,
) -> String {
    let (mut edits, mut watches) = (Vec::new(), BTreeMap::new());
    for (slot, variant) in (first_slot..).zip(&strand.variants) {
        let Mark { place, other_comparison } = &variant.mark;
        let call = format!(" {path}::reach({slot}, {}); ", variant.position);
        match other_comparison.as_ref().filter(|_| !strand.is_plain) {
            None => edits.push(Edit { bytes: *place..*place, rank: (1, 0), text: call }),
            Some((comparison, other)) => {
                let entry = watches.entry(comparison.operator.start);
                entry.or_insert((comparison, String::new())).1 +=
                    &format!("if (*switch_left {other} *switch_right) != switch_answer {{{call}}}");
            }
        }
    }
    edits.extend(watches.into_values().flat_map(|(it, calls)| watched(source, it, &calls)));
    edits.sort_by_key(|edit| (edit.bytes.start, edit.rank));

    let (mut text, mut copied) = (String::new(), function.body.start);
    for edit in edits {
        text.extend([&source[copied..edit.bytes.start], &edit.text]);
        copied = edit.bytes.end;
    }
    text + &source[copied..function.body.end]
}

/// Each side is still worked out once, and in its turn.
fn watched(source: &str, Comparison { whole, operator }: &Comparison, calls: &str) -> [Edit; 3] {
    let (length, sign) = (whole.len() as isize, &source[operator.clone()]);
    let end = format!(
        ")) {{ (switch_left, switch_right) => {{ \
         let switch_answer = *switch_left {sign} *switch_right; {calls} switch_answer }} }})"
    );
    [
        Edit { bytes: whole.start..whole.start, rank: (2, -length), text: "(match (&(".into() },
        Edit { bytes: operator.clone(), rank: (3, 0), text: "), &(".into() },
        Edit { bytes: whole.end..whole.end, rank: (0, length), text: end },
    ]
}
