//! Writes a file in which each mutant is a copy of its function's body, behind the switch.
//!
//! The whole body is copied because there the types are fixed by the signature: the copy means just
//! what the mutant would mean alone, and fails to compile only if the mutant would.

use std::{collections::BTreeMap, path::Path};

use super::{
    outline::{Bytes, Function},
    recording::{self, Mark},
};

/// The switch's position with nothing mutated.
pub(super) const OFF: u32 = 0;
/// Nothing is mutated, and each mutant's position is noted when it would have made a difference.
pub(super) const RECORDING: u32 = 1;
pub(super) const FIRST_MUTANT: u32 = 2;

/// A mutant as another body for its function.
pub(super) struct Variant {
    /// Of the switch.
    pub position: u32,
    /// Its function's place among those of the file.
    pub function: usize,
    pub body: String,
    pub mark: Mark,
}

/// How a test program and the harness talk, if the program has no descriptors for it.
pub(super) struct Wires<'a> {
    pub position: &'a Path,
    pub reached: &'a Path,
    /// Follows the position in its file, which is thus told from any other.
    pub stamp: u64,
}

/// The mutants of one function.
#[derive(Default)]
pub(super) struct Strand<'a> {
    pub variants: Vec<&'a Variant>,
    /// Set once the compiler has refused to let its comparisons be watched.
    pub is_plain: bool,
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
    slots: usize,
}

impl Woven {
    /// A function with no variants still gets its recording copy. `tag` is unique to the file.
    pub fn new(
        source: &str,
        functions: &[Function],
        strands: &BTreeMap<usize, Strand>,
        tag: usize,
        wires: &Wires,
    ) -> Woven {
        let module = format!("switch_of_mutants_{tag}");
        let (mut woven, mut copied) = (Woven::default(), 0);
        for (&index, strand) in strands {
            let function = &functions[index];
            woven.text += &source[copied..function.start];
            let start = woven.text.len();
            // Or else the copies of a caller would each hold all that it calls.
            let always = function.always.clone().unwrap_or(function.start..function.start);
            woven.text += &source[function.start..always.start];
            woven.text += &source[always.end..function.body.start];
            let path = format!("self::{}{module}", "super::".repeat(function.depth));
            woven.write_body(source, function, strand, &path);
            woven.functions.push((start..woven.text.len(), index));
            woven.slots += strand.variants.len();
            copied = function.body.end;
        }
        woven.text += &source[copied..];
        woven.text += &include_str!("runtime.rs.in")
            .replace("$MODULE", &module)
            .replace("$SLOTS", &woven.slots.to_string())
            .replace("$FUNCTIONS", &strands.len().to_string())
            .replace("$RECORDING", &RECORDING.to_string())
            .replace("$STAMP", &wires.stamp.to_string())
            .replace("$POSITION", &format!("{:?}", wires.position.to_string_lossy()))
            .replace("$REACHED", &format!("{:?}", wires.reached.to_string_lossy()));
        woven
    }

    fn write_body(&mut self, source: &str, function: &Function, strand: &Strand, path: &str) {
        let (number, first, end) =
            (self.functions.len(), self.slots, self.slots + strand.variants.len());
        let frame = Frame { source, function, path };
        let [open, close] = frame.out_of_line("rarely");
        let [this, other] = frame.either();
        self.text += &format!(
            "{{\n#[allow(unreachable_code, unused_braces, unused_parens)]\n\
             match {path}::is_idle({number}) {{ true => {{}}\n\
             false => return {this}({open}{{ match {path}::position() {{\n"
        );
        for (nth, Variant { position, body, .. }) in strand.variants.iter().enumerate() {
            let start = self.text.len();
            self.text += &format!("{position} => {},\n", frame.arm(body, nth, false));
            self.variants.push((start..self.text.len(), *position));
        }
        let recording = recording::body(source, function, strand, path, first);
        let recording = frame.arm(&recording, strand.variants.len(), true);
        self.text += &format!(
            "_ => {{ {path}::settle({number}, {first}, {end}); {recording} }}\n}} }}{close}),\n}};"
        );
        let original = &source[function.body.clone()];
        self.text += &match function.item {
            // Its own closing brace ends the function.
            None => original[1..].to_owned(),
            Some(_) => format!("{other}({})\n}}", frame.yielding(original)),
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

/// The text that goes round the bodies of one function.
struct Frame<'a> {
    source: &'a str,
    function: &'a Function,
    /// Of the switch's module.
    path: &'a str,
}

impl Frame<'_> {
    /// What goes before and after a block, to run it in a closure. None can await.
    fn out_of_line(&self, helper: &str) -> [String; 2] {
        let output = match (&self.function.output, &self.function.item) {
            _ if self.function.is_async => return Default::default(),
            (_, Some(_)) => "",
            (Some(output), None) => &self.source[output.clone()],
            (None, None) => "-> ()",
        };
        [format!("{}::{helper}(move || {output} ", self.path), ")".into()]
    }

    /// The constructors that give two iterators one type. Other functions need none.
    fn either(&self) -> [String; 2] {
        ["This", "Other"].map(|side| match self.function.item {
            Some(_) => format!("{}::Either::{side}", self.path),
            None => String::new(),
        })
    }

    fn yielding(&self, iterator: &str) -> String {
        let item = self.function.item.clone().map_or("", |item| &self.source[item]);
        format!("{}::yielding::<{item}, _>({iterator})", self.path)
    }

    /// The value of the `nth` body.
    fn arm(&self, body: &str, nth: usize, is_last: bool) -> String {
        let [open, close] = self.out_of_line("apart");
        let call = format!("{open}{body}{close}");
        if self.function.item.is_none() {
            return call;
        }
        let [this, other] = self.either();
        let (others, this) = (format!("{other}(").repeat(nth), if is_last { "" } else { &this });
        format!("{others}{this}({}){}", self.yielding(&call), ")".repeat(nth))
    }
}
