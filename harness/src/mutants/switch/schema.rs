//! The copy of a body that holds its small mutants, each a choice at its own site, and that notes
//! which of all its mutants would have made a difference.
//!
//! A whole copy for each mutant would have closures of its own. Every generic function that they
//! are passed to is compiled again for each, with all of its own copies, and so on without bound.

use std::collections::BTreeMap;

use super::{
    outline::Function,
    steps::{Bytes, Comparison, Site},
    variant::{Choice, Mark, RECORDING, Strand},
};

/// Text that takes the place of some bytes. Of those at one place, the least `rank` goes first.
struct Edit {
    bytes: Bytes,
    rank: (u8, isize, i8),
    text: String,
    /// Of the mutant whose text it is.
    position: Option<u32>,
}

/// Of two wrappings of the same bytes, that of the greater layer is outside.
const WATCH: i8 = 0;
const SITE: i8 = 1;

impl Edit {
    fn at(place: usize, rank: (u8, isize, i8), text: String) -> Edit {
        Edit { bytes: place..place, rank, text, position: None }
    }

    fn opening(round: &Bytes, layer: i8, text: String) -> Edit {
        Edit::at(round.start, (2, -(round.len() as isize), -layer), text)
    }

    fn closing(round: &Bytes, layer: i8, text: String) -> Edit {
        Edit::at(round.end, (0, round.len() as isize, layer), text)
    }
}

/// Text, and the position of the mutant that it is, if any.
pub(super) type Piece = (String, Option<u32>);

/// The function's own body, with its choices and its notes. `path` is the switch's module.
pub(super) fn body(
    source: &str,
    function: &Function,
    strand: &Strand,
    path: &str,
    first_slot: usize,
) -> Vec<Piece> {
    let mut edits = recording(source, strand, path, first_slot);
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    for &(position, choice) in &strand.choices {
        let Bytes { start, end } = choice.site.bytes;
        sites.entry((start, end)).or_default().push((position, choice));
    }
    edits.extend(sites.values().flat_map(|choices| chosen(choices, path)));
    edits.sort_by_key(|edit| (edit.bytes.start, edit.rank));

    let (mut pieces, mut copied) = (Vec::new(), function.body.start);
    for edit in edits {
        pieces.push((source[copied..edit.bytes.start].into(), None));
        pieces.push((edit.text, edit.position));
        copied = edit.bytes.end;
    }
    pieces.push((source[copied..function.body.end].into(), None));
    pieces
}

/// For the mutants of one site. The original comes first, so that one of another type is blamed.
fn chosen(choices: &[(u32, &Choice)], path: &str) -> Vec<Edit> {
    let Site { bytes, is_statement } = &choices[0].1.site;
    let test = String::from_iter(choices.iter().map(|it| format!(" && switch_at != {}", it.0)));
    let start = format!("(match {path}::position() {{ switch_at if true{test} => {{ ");
    let closing = |text| Edit::closing(bytes, SITE, text);
    let mut edits = vec![Edit::opening(bytes, SITE, start), closing(" }".into())];
    edits.extend(choices.iter().map(|&(position, Choice { text, .. })| Edit {
        position: Some(position),
        ..closing(format!(" {position} => {{ {text} }}"))
    }));
    let end = if *is_statement { ";" } else { "" };
    edits.push(closing(format!(" _ => {path}::never() }}){end}")));
    edits
}

/// A call for each variant, where it is reached.
fn recording(source: &str, strand: &Strand, path: &str, first_slot: usize) -> Vec<Edit> {
    let (mut edits, mut watches) = (Vec::new(), BTreeMap::new());
    for (slot, variant) in (first_slot..).zip(&strand.variants) {
        let Mark { place, other_comparison } = &variant.mark;
        let call = format!(" {path}::reach({slot}, {}); ", variant.position);
        match other_comparison.as_ref().filter(|_| !strand.is_plain) {
            None => edits.push(Edit::at(*place, (1, 0, 0), call)),
            Some((comparison, other)) => {
                let entry = watches.entry(comparison.operator.start);
                entry.or_insert((comparison, String::new())).1 +=
                    &format!("if (*switch_left {other} *switch_right) != switch_answer {{{call}}}");
            }
        }
    }
    // Under a mutant, another comparison could call code that the original never does.
    let guarded = |calls| format!("if {path}::position() == {RECORDING} {{ {calls} }}");
    let watches = watches.into_values();
    edits.extend(watches.flat_map(|(it, calls)| watched(source, it, &guarded(calls))));
    edits
}

/// Each side is still worked out once, and in its turn.
fn watched(source: &str, Comparison { whole, operator }: &Comparison, calls: &str) -> [Edit; 3] {
    let sign = &source[operator.clone()];
    let end = format!(
        ")) {{ (switch_left, switch_right) => {{ \
         let switch_answer = *switch_left {sign} *switch_right; {calls} switch_answer }} }})"
    );
    [
        Edit::opening(whole, WATCH, "(match (&(".into()),
        Edit { bytes: operator.clone(), rank: (3, 0, 0), text: "), &(".into(), position: None },
        Edit::closing(whole, WATCH, end),
    ]
}
