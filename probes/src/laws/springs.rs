//! The energy that a joint's springs hold.

use glam::DVec3;

use super::part::Part;
use crate::oracle::{Link, greatest};
use crate::scene::{Axis, Motor};

/// Whether a motor of it can go on doing work, or it has a spring whose stretch is not known.
pub fn is_powered(link: &Link) -> bool {
    let is_a_spring = |it: Motor| !matches!(it, Motor::Speed { .. });
    link.freedoms.iter().filter_map(|it| it.motor).any(Motor::is_powered)
        || (!link.is_counted && link.freedom(link.twist_axis).motor.is_some_and(is_a_spring))
}

/// In joules.
pub fn energy(link: &Link, parts: &[Part]) -> f64 {
    energy_beyond(link, parts, 0.0)
}

/// How much more they would hold if their anchors were `blur` metres further off.
pub fn doubt(link: &Link, parts: &[Part], blur: f64) -> f64 {
    energy_beyond(link, parts, blur) - energy(link, parts)
}

fn energy_beyond(link: &Link, parts: &[Part], blur: f64) -> f64 {
    let of_axis = |axis: Axis| {
        let (target, play, stiffness, max) = match link.freedom(axis).motor? {
            Motor::Speed { .. } => return None,
            Motor::Drive { target, play, stiffness, per_mass, max, .. } => {
                let mass = if per_mass { reduced_mass(link, parts, axis) } else { 1.0 };
                (target, play, mass * f64::from(stiffness), max)
            }
            Motor::Position { target, hertz, max, .. } => {
                let rate = std::f64::consts::TAU * f64::from(hertz);
                (target, [0.0; 2], reduced_mass(link, parts, axis) * rate * rate, max)
            }
        };
        let blur = if axis.is_an_angle() { 0.0 } else { blur };
        let (off, [under, over]) = (link.coordinate(axis) - f64::from(target), play.map(f64::from));
        let stretch = greatest([off + blur - over, blur - off - under, 0.0]);
        Some(match max.map(f64::from) {
            // Past the stretch at which it gives its most, it pulls no harder.
            Some(max) if stiffness * stretch > max => max * (stretch - max / stiffness / 2.0),
            _ => stiffness * stretch * stretch / 2.0,
        })
    };
    Axis::all().filter_map(of_axis).sum()
}

/// For a turning axis, the reduced moment of inertia about it, through each body's anchor.
fn reduced_mass(link: &Link, parts: &[Part], axis: Axis) -> f64 {
    let inverse = |end: usize| {
        let (part, frame) = (&parts[link.bodies[end]?], link.ends[end]);
        let moment = |about: DVec3| {
            let (about, arm) = (frame.rotation * about, frame.position - part.centre);
            part.momentum_of(glam::DQuat::IDENTITY, about).dot(about)
                + arm.cross(about).length_squared()
        };
        let for_a_kilogram = match axis {
            Axis::AboutX => moment(DVec3::X),
            Axis::AboutY | Axis::Swing => moment(DVec3::Y),
            Axis::AboutZ => moment(DVec3::Z),
            _ => 1.0,
        };
        part.is_dynamic().then(|| 1.0 / (part.mass * for_a_kilogram))
    };
    1.0 / [0, 1].into_iter().filter_map(inverse).sum::<f64>()
}
