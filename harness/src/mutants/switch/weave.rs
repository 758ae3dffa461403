//! Writes a file in which each mutant is a copy of its function's body, behind the switch.
//!
//! The whole body is copied because there the types are fixed by the signature: the copy means just
//! what the mutant would mean alone, and fails to compile only if the mutant would.

use std::{collections::BTreeMap, path::Path};

use super::outline::{Bytes, Function};

/// The switch's position with nothing mutated.
pub(super) const OFF: u32 = 0;
/// Nothing is mutated, and each mutant's position is noted when control comes to its place.
pub(super) const RECORDING: u32 = 1;
pub(super) const FIRST_MUTANT: u32 = 2;

/// A mutant as another body for its function.
pub(super) struct Variant {
    /// Of the switch.
    pub position: u32,
    /// Its function's place among those of the file.
    pub function: usize,
    pub body: String,
    /// The place in the file that control must pass for the mutant to matter.
    pub mark: usize,
}

/// The files through which a test program and the harness talk.
pub(super) struct Wires<'a> {
    pub position: &'a Path,
    pub reached: &'a Path,
}

/// What a byte of a woven file belongs to.
#[derive(Debug, PartialEq)]
pub(super) enum Part {
    /// By its position.
    Variant(u32),
    Function(usize),
    File,
}

#[derive(Default)]
pub(super) struct Woven {
    pub text: String,
    variants: Vec<(Bytes, u32)>,
    functions: Vec<(Bytes, usize)>,
}

impl Woven {
    /// A function with no variants still gets its recording copy. `tag` is unique to the file.
    pub fn new(
        source: &str,
        functions: &[Function],
        variants: &BTreeMap<usize, Vec<&Variant>>,
        tag: usize,
        wires: &Wires,
    ) -> Woven {
        let module = format!("switch_of_mutants_{tag}");
        let (mut woven, mut copied, mut slots) = (Woven::default(), 0, 0);
        for (&index, variants) in variants {
            let function = &functions[index];
            woven.text += &source[copied..function.start];
            let start = woven.text.len();
            // Or else the copies of a caller would each hold all the copies of its callees.
            let always = function.always.clone().unwrap_or(function.start..function.start);
            woven.text += &source[function.start..always.start];
            woven.text += &source[always.end..function.body.start];
            let path = format!("self::{}{module}", "super::".repeat(function.depth));
            woven.write_body(source, function, variants, &path, slots);
            woven.functions.push((start..woven.text.len(), index));
            (copied, slots) = (function.body.end, slots + variants.len());
        }
        woven.text += &source[copied..];
        woven.text += &include_str!("runtime.rs.in")
            .replace("$MODULE", &module)
            .replace("$COUNT", &slots.to_string())
            .replace("$POSITION", &format!("{:?}", wires.position.to_string_lossy()))
            .replace("$REACHED", &format!("{:?}", wires.reached.to_string_lossy()));
        woven
    }

    fn write_body(
        &mut self,
        source: &str,
        function: &Function,
        variants: &[&Variant],
        path: &str,
        first_slot: usize,
    ) {
        let recording = marked(source, function, variants, path, first_slot);
        let arms = variants.iter().map(|variant| (variant.position, &variant.body));
        // What goes before and after the `nth` body, or the last.
        let wrapping = |nth: usize, is_last: bool| {
            let Some(item) = function.item.clone() else { return Default::default() };
            let this = if is_last { String::new() } else { format!("{path}::Either::This(") };
            let others = format!("{path}::Either::Other(").repeat(nth);
            let before = format!("{others}{this}{path}::yielding::<{}, _>(", &source[item]);
            (before, ")".repeat(nth + 2 - usize::from(is_last)))
        };
        self.text += &format!(
            "{{\n#[allow(unreachable_code, unused_braces)]\nmatch {path}::position() {{\n"
        );
        for (nth, (position, body)) in arms.chain([(RECORDING, &recording)]).enumerate() {
            let ((before, after), start) = (wrapping(nth, false), self.text.len());
            self.text += &format!("{position} => return {before}{body}{after},\n");
            self.variants
                .extend((position != RECORDING).then_some((start..self.text.len(), position)));
        }
        let original = &source[function.body.clone()];
        self.text += &match wrapping(variants.len() + 1, true) {
            // Its own closing brace ends the function.
            (before, _) if before.is_empty() => format!("_ => {{}}\n}};{}", &original[1..]),
            (before, after) => format!("_ => {{}}\n}};\n{before}{original}{after}\n}}"),
        };
    }

    pub fn part_at(&self, byte: usize) -> Part {
        let variant = self.variants.iter().find(|(bytes, _)| bytes.contains(&byte));
        let function = self.functions.iter().find(|(bytes, _)| bytes.contains(&byte));
        match (variant, function) {
            (Some((_, position)), _) => Part::Variant(*position),
            (None, Some((_, index))) => Part::Function(*index),
            (None, None) => Part::File,
        }
    }
}

/// The original body, with a call at each variant's mark.
fn marked(
    source: &str,
    function: &Function,
    variants: &[&Variant],
    path: &str,
    first_slot: usize,
) -> String {
    let mut marks: Vec<_> = (first_slot..).zip(variants).collect();
    marks.sort_by_key(|(_, variant)| variant.mark);
    let (mut text, mut copied) = (String::new(), function.body.start);
    for (slot, Variant { position, mark, .. }) in marks {
        text += &format!("{} {path}::reach({slot}, {position}); ", &source[copied..*mark]);
        copied = *mark;
    }
    text + &source[copied..function.body.end]
}
