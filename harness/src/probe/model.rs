//! Checks sequences of operations against a model.

use std::{fmt::Debug, ops::RangeBounds};

use serde::Serialize;

use super::{Draw, Probe, Record, definition::ProbeBuilder};

/// A simple stand-in for a system, which must answer every operation as the system does.
///
/// Operations are drawn from the model's state, so a shrunk sequence still keeps their preconditions.
pub trait Model: Default + 'static {
    /// The code under test.
    type System;
    /// One thing to do to it.
    type Operation: Serialize + 'static;
    /// What an operation gives, in a form that both can give.
    type Answer: PartialEq + Debug;

    /// The system as it is when the model is its default.
    fn system() -> Self::System;

    /// An operation that is allowed in this state.
    fn draw(&self, draw: &mut Draw) -> Self::Operation;

    /// Does it to the model.
    fn expect(&mut self, operation: &Self::Operation) -> Self::Answer;

    /// Does it to the system.
    fn perform(system: &mut Self::System, operation: &Self::Operation) -> Self::Answer;

    /// Called after each operation, to hold the system's state against the model's by `assert!` or
    /// through the record.
    fn inspect(&self, _system: &Self::System, _record: &mut Record) {}
}

impl Probe {
    /// Starts a probe whose cases are so many operations. One fails at the first answer that is not
    /// the model's.
    #[track_caller]
    pub fn of_model<M: Model>(
        name: impl Into<String>,
        about: impl Into<String>,
        lengths: impl RangeBounds<usize> + Clone + Send + Sync + 'static,
    ) -> ProbeBuilder<Vec<M::Operation>> {
        let generate = move |draw: &mut Draw| {
            let mut model = M::default();
            draw.list(lengths.clone(), |draw| {
                let operation = model.draw(draw);
                model.expect(&operation);
                operation
            })
        };
        let run = |operations: &Vec<M::Operation>, record: &mut Record| {
            let (mut model, mut system) = (M::default(), M::system());
            for (place, operation) in operations.iter().enumerate() {
                let (found, expected) =
                    (M::perform(&mut system, operation), model.expect(operation));
                if found != expected {
                    return record.fail(format_args!(
                        "operation {place} gave {found:?}, and the model {expected:?}"
                    ));
                }
                model.inspect(&system, record);
            }
        };
        Probe::new(name, about, generate, run)
    }
}
