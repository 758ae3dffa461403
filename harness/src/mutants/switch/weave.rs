//! Writes a file with its mutants behind the switch.
//!
//! Most are a choice in their function's [schema]. The rest are each a copy of the
//! whole body. There the types are fixed by the signature: the copy means just what the mutant
//! would mean alone, and fails to compile only if the mutant would.

use std::{collections::BTreeMap, path::Path};

use super::{
    outline::Function,
    schema::{self, Piece},
    steps::Bytes,
    variant::{RECORDING, REHEARSAL, Strand, Variant},
};

/// How a test program and the harness talk, if the program has no descriptors for it.
pub(super) struct Wires<'a> {
    pub position: &'a Path,
    pub reached: &'a Path,
    /// Follows the position in its file, which is thus told from any other.
    pub stamp: u64,
}

/// The name of the switch's module, in the file with this `tag`.
fn module_of(tag: usize) -> String {
    format!("switch_of_mutants_{tag}")
}

/// The path to that module, from inside so many `mod { .. }` of the file.
pub(super) fn path_to(tag: usize, depth: usize) -> String {
    format!("self::{}{}", "super::".repeat(depth), module_of(tag))
}

/// That module, for so many mutants and so many functions that hold them.
pub(super) fn runtime(tag: usize, [slots, functions]: [usize; 2], wires: &Wires) -> String {
    include_str!("runtime.rs.in")
        .replace("$MODULE", &module_of(tag))
        .replace("$SLOTS", &slots.to_string())
        .replace("$FUNCTIONS", &functions.to_string())
        .replace("$RECORDING", &RECORDING.to_string())
        .replace("$STAMP", &wires.stamp.to_string())
        .replace("$POSITION", &format!("{:?}", wires.position.to_string_lossy()))
        .replace("$REACHED", &format!("{:?}", wires.reached.to_string_lossy()))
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
    /// A function with no variants still gets its schema. `tag` is unique to the file.
    pub fn new(
        source: &str,
        functions: &[Function],
        strands: &BTreeMap<usize, Strand>,
        tag: usize,
        wires: &Wires,
    ) -> Woven {
        let (mut woven, mut copied) = (Woven::default(), 0);
        for (&index, strand) in strands {
            let function = &functions[index];
            woven.text += &source[copied..function.start];
            let start = woven.text.len();
            // Or else the copies of a caller would each hold all that it calls.
            let always = function.always.clone().unwrap_or(function.start..function.start);
            woven.text += &source[function.start..always.start];
            woven.text += &source[always.end..function.body.start];
            let path = path_to(tag, function.depth);
            woven.write_body(source, function, strand, &path);
            woven.functions.push((start..woven.text.len(), index));
            woven.slots += strand.variants.len();
            copied = function.body.end;
        }
        woven.text += &source[copied..];
        woven.text += &runtime(tag, [woven.slots, strands.len()], wires);
        woven
    }

    fn write_body(&mut self, source: &str, function: &Function, strand: &Strand, path: &str) {
        let frame = Frame { source, function, path };
        let is_a_choice = |it: &&Variant| strand.choices.iter().any(|(at, _)| *at == it.position);
        let copies = Vec::from_iter(strand.variants.iter().copied().filter(|it| !is_a_choice(it)));
        let schema = schema::body(source, function, strand, path, self.slots);
        self.text += "{\n#[allow(unreachable_code, unused_braces, unused_parens)]\n";
        // Two bodies here would double the closures at each link of a chain of such functions.
        if function.takes_closures && function.steps.has_closures && function.item.is_none() {
            self.write_in_place(&frame, &copies, schema);
        } else {
            self.write_beside_the_original(&frame, strand, &copies, schema);
        }
    }

    fn write_in_place(&mut self, frame: &Frame, copies: &[&Variant], mut schema: Vec<Piece>) {
        self.text += &format!("match {}::position() {{\n", frame.path);
        self.write_copies(frame, copies, "return ");
        self.text += "_ => {}\n};";
        // Its own closing brace ends the function.
        schema[0].0.remove(0);
        schema.iter().for_each(|(text, position)| self.push(text, *position));
    }

    /// The original runs, at its own speed, once the function is known to be idle.
    fn write_beside_the_original(
        &mut self,
        frame: &Frame,
        strand: &Strand,
        copies: &[&Variant],
        schema: Vec<Piece>,
    ) {
        let (Frame { source, function, path }, number) = (frame, self.functions.len());
        let ([open, close], [this, other]) = (frame.out_of_line("rarely"), frame.either());
        self.text += &format!(
            "match {path}::is_idle({number}) {{ true => {{}}\n\
             false => return {this}({open}{{ match {path}::position() {{\n"
        );
        self.write_copies(frame, copies, "");
        let own = strand.variants.iter().map(|it| format!("{} => true, ", it.position));
        let own = String::from_iter(own);
        let is_chosen = format!("match {path}::position() & !{REHEARSAL} {{ {own}_ => false }}");
        let (first, end) = (self.slots, self.slots + strand.variants.len());
        let [before, after] = frame.arm(copies.len(), true);
        self.text +=
            &format!("_ => {{ {path}::settle({number}, {first}, {end}, {is_chosen}); {before}");
        schema.iter().for_each(|(text, position)| self.push(text, *position));
        self.text += &format!("{after} }}\n}} }}{close}),\n}};");
        let original = &source[function.body.clone()];
        self.text += &match function.item {
            None => original[1..].to_owned(),
            Some(_) => format!("{other}({}({original}))\n}}", frame.yielding()),
        };
    }

    fn write_copies(&mut self, frame: &Frame, copies: &[&Variant], keyword: &str) {
        for (nth, Variant { position, body, .. }) in copies.iter().enumerate() {
            let [before, after] = frame.arm(nth, false);
            self.push(&format!("{position} => {keyword}{before}{body}{after},\n"), Some(*position));
        }
    }

    fn push(&mut self, text: &str, position: Option<u32>) {
        let bytes = self.text.len()..self.text.len() + text.len();
        self.variants.extend(position.map(|position| (bytes, position)));
        self.text += text;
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

    /// A function that pins the type of an iterator's items.
    fn yielding(&self) -> String {
        let item = self.function.item.clone().map_or("", |item| &self.source[item]);
        format!("{}::yielding::<{item}, _>", self.path)
    }

    /// What goes before and after the `nth` body, to make it a value.
    fn arm(&self, nth: usize, is_last: bool) -> [String; 2] {
        let [open, close] = self.out_of_line("apart");
        if self.function.item.is_none() {
            return [open, close];
        }
        let [this, other] = self.either();
        let (others, this) = (format!("{other}(").repeat(nth), if is_last { "" } else { &this });
        [format!("{others}{this}({}({open}", self.yielding()), close + &")".repeat(nth + 2)]
    }
}
