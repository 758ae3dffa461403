//! The part of `same-anywhere` that needs no twin: a kinematic body goes where its velocity says.

use glam::DVec3;

use super::Law;
use super::part::Role;
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::Limited;
use crate::wording::length;

/// Of the way that it should have gone, and in metres.
const ALLOWED: [f64; 2] = [0.01, 0.0005];

pub struct Courses {
    /// For each thing, how far it is off its course, and how long that has been.
    errors: Vec<(DVec3, f64)>,
}

impl Courses {
    pub fn new(things: usize) -> Self {
        Self { errors: vec![Default::default(); things] }
    }

    pub fn judge(&mut self, step: &Step, verdict: &mut Verdict) {
        for thing in step.things().filter(|&it| step.part(it).role == Role::Kinematic) {
            let ([before, after], part) = (step.ends(thing), step.part(thing));
            let (travel, (error, course)) =
                (before.velocity * step.stage.dt, &mut self.errors[thing]);
            *error += after.centre - before.centre - travel;
            *course += travel.length();
            let allowed = ALLOWED[0] * (*course + part.reach) + ALLOWED[1];
            let share = (error.length() - 2.0 * after.rounding.length()).at_least(0.0) / allowed;
            verdict.note(Law::SameAnywhere, share, || {
                let [error, course] = [error.length(), *course].map(length);
                Finding {
                    kind: Kind::new(Law::SameAnywhere, "a kinematic body", "is off its course"),
                    thing,
                    place: after.centre,
                    says: format!(
                        "`{}` is {error} off the {course} that its velocity gives",
                        part.name
                    ),
                }
            });
        }
    }
}
