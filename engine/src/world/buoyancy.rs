//! What water does to a body: Archimedes' force, and drag.
//!
//! The force is `−ρ V g`, at the centroid of the displaced volume `V`, and holds for a whole tick.
//! Drag is given to the integrator as a rate of damping, which cannot add energy at any tick rate:
//!
//! - form drag, `½ ρ C A v²`, where `A` is the body's wet cross-section;
//! - the waves that a floating body makes, as a share of critical damping for its bobbing;
//! - more of that where it would bob faster than the ticks can follow.

use glam::{DMat3, DVec3};

use super::{Bodies, WorldSettings};
use crate::body::{Body, Wet};
use crate::geometry::{Convex, Solid, volume_under};
use crate::map::{Map, Water};
use crate::math::{max, min, rounding};
use crate::tolerance::TOUCH;

/// Kilograms in a cubic metre.
const DENSITY: f64 = 1_000.0;
/// Between a ball's 0.47 and a cube's 1.05.
const DRAG_COEFFICIENT: f64 = 0.8;
/// Of critical damping. A crate's bobbing halves in under one swing.
const WAVE_DAMPING: f64 = 0.15;
/// Per second, for a body as dense as water. Form drag alone never brings anything to rest.
const SLOW_DRAG: f64 = 0.5;
/// Radians of bobbing in a tick, past which a force that holds for the tick would overshoot.
const FASTEST_BOBBING: f64 = 0.3;

/// The heights between which there is water at the `shape`, unless none is within `spare` of it.
/// Boxes that meet are one water.
fn column(waters: &[Water], shape: &Convex, spare: f64) -> Option<[f64; 2]> {
    let (centre, seam) = (shape.centre(), TOUCH + rounding(shape.centre()));
    let is_over = |[low, high]: &&Water| {
        let at = centre.with_y(low.y);
        at.cmpge(*low - seam).all() && at.cmple(*high + seam).all()
    };
    let meeting = |[bottom, top]: [f64; 2]| {
        let near = waters
            .iter()
            .filter(is_over)
            .filter(|it| it[0].y <= top + seam && it[1].y >= bottom - seam);
        near.map(|it| it.map(|corner| corner.y)).reduce(|a, b| [min(a[0], b[0]), max(a[1], b[1])])
    };
    let [below, above] = shape.extents(DVec3::Y);
    let mut span = meeting([centre.y - below - spare, centre.y + above + spare])?;
    loop {
        match meeting(span) {
            Some(wider) if wider != span => span = wider,
            _ => return Some(span),
        }
    }
}

/// Summed over a body's solid colliders.
#[derive(Default)]
struct Displaced {
    volume: f64,
    /// About the body's centre of mass.
    moment: DVec3,
    /// The mean area at which those near a surface cut it, and the same for only those that do.
    waterline: [f64; 2],
    /// The area that the wet part shows to the body's motion.
    section: f64,
}

fn displaced(body: &Body, waters: &[Water], spare: f64) -> Displaced {
    let (centre, mut sum) = (body.centre(), Displaced::default());
    let way = body.velocity.as_dvec3().try_normalize().unwrap_or(DVec3::Y);
    for place in 0..body.colliders().len() as u16 {
        let part = body.part(place);
        let (shape, whole) = (&part.shape, f64::from(part.collider.shape.volume()));
        let Some([bottom, top]) = column(waters, shape, spare).filter(|_| !part.collider.is_sensor)
        else {
            continue;
        };
        let [(over, high), (under, low)] = [top, bottom].map(|it| volume_under(shape, it));
        let (volume, [below, above]) = (over - under, shape.extents(DVec3::Y));
        let cuts = |spare: f64| (-below - spare..above + spare).contains(&(top - shape.centre().y));
        sum.volume += volume;
        sum.moment += high - low + (shape.centre() - centre) * volume;
        for (area, spare) in sum.waterline.iter_mut().zip([spare, 0.0]) {
            *area += if cuts(spare) { whole / (below + above) } else { 0.0 };
        }
        sum.section += volume / shape.extents(way).iter().sum::<f64>();
    }
    sum
}

/// The rate `k u` of a drag `k u²`, at the speed `u` that it leaves of `free` after `time`.
fn quadratic_rate(k: f64, free: f64, time: f64) -> f64 {
    2.0 * k * free / (1.0 + (1.0 + 4.0 * k * free * time).sqrt())
}

fn wetness(body: &Body, waters: &[Water], gravity: DVec3, dt: f64) -> Wet {
    let (velocity, reach) = (body.velocity.as_dvec3(), body.colliders.reach);
    let weight = gravity * f64::from(body.gravity_scale);
    let spare = (velocity.y.abs() + weight.y.abs() * dt) * dt;
    let Displaced { volume, moment, waterline, section } = displaced(body, waters, spare);
    if volume <= 0.0 && waterline[0] == 0.0 {
        return Wet::default();
    }
    // Per kilogram of the body, as are its moments.
    let density = DENSITY * f64::from(body.buoyancy) / f64::from(body.mass);
    let own = body.colliders.mass_properties();
    let axes = body.frame().axes * DMat3::from_quat(own.principal.unwrap_or_default());
    let lift = -gravity * density * volume;
    let turn = axes * (axes.transpose() * moment.cross(-gravity * density) / own.moments);

    let stiffness = density * gravity.length();
    let righting = stiffness * moment.length() / own.moments.min_element();
    let bobbing = waterline.map(|area| stiffness * area);
    let rocking =
        bobbing.map(|it| max(3.0 * it, min(righting, 100.0 * stiffness * volume / reach)));
    let settling = |[foreseen, now]: [f64; 2]| {
        let too_fast = foreseen * dt - FASTEST_BOBBING * FASTEST_BOBBING / dt;
        max(2.0 * WAVE_DAMPING * now.sqrt(), 2.0 * too_fast) + SLOW_DRAG * density * volume
    };
    let form = 0.5 * density * DRAG_COEFFICIENT * section;
    let free = [
        velocity + (weight + lift) * dt,
        (body.spin.as_dvec3() + turn * dt) * body.colliders.lever,
    ];
    let drag = [(bobbing, free[0]), (rocking, free[1])]
        .map(|(stiffness, free)| settling(stiffness) + quadratic_rate(form, free.length(), dt));
    Wet { lift: [lift, turn].map(|it| it.as_vec3()), drag: drag.map(|it| it as f32) }
}

impl Bodies {
    /// Finds what water will do to a body in the next tick.
    #[inline]
    pub(super) fn immerse(&mut self, index: u32, map: &Map, settings: &WorldSettings) {
        let (body, gravity) = (&mut self.all[index], settings.gravity);
        body.wet = Wet::default();
        if !map.waters().is_empty() && body.is_dynamic() && body.buoyancy > 0.0 {
            body.wet = wetness(body, map.waters(), gravity.as_dvec3(), settings.dt());
            let lift = body.wet.lift[0].length() / max(gravity.length(), f32::MIN_POSITIVE);
            self.strongest_gravity =
                max(self.strongest_gravity, body.gravity_scale.abs() + 1.01 * lift);
        }
    }
}
