//! What water does to a body: Archimedes' force, and drag.
//!
//! The force is `−ρ V g`, at the centroid of the displaced volume `V`, and holds for a whole tick.
//! Drag has three parts:
//!
//! - form drag, `½ ρ C A v²`, where `A` is the body's wet cross-section;
//! - the waves that it makes by bobbing and rocking, as a share of critical damping;
//! - more damping where it would bob or rock faster than the ticks can follow.
//!
//! The last two leave alone what no stiffness resists: its drift on the level, and its yaw.

use glam::{DMat3, DVec3};

use super::{Bodies, WorldSettings};
use crate::body::{Body, Part, Wet};
use crate::geometry::{Convex, Solid, volume_under};
use crate::map::{Map, Water};
use crate::math::{Aabb, max, min, rounding};
use crate::tolerance::TOUCH;

/// Kilograms in a cubic metre.
const DENSITY: f64 = 1_000.0;
/// Between a ball's 0.47 and a cube's 1.05.
const DRAG_COEFFICIENT: f64 = 0.8;
/// Of critical damping. A crate's bobbing halves in under one swing.
const WAVE_DAMPING: f64 = 0.15;
/// Per second, for a body as dense as water. Form drag alone never brings anything to rest.
const SLOW_DRAG: f64 = 0.2;
/// Radians of bobbing in a tick, past which a force that holds for the tick would overshoot.
const FASTEST_BOBBING: f64 = 0.3;
/// The same, past which a damper's force that holds for the tick cannot steady it either.
const FASTEST_DAMPED: f64 = 0.75;
/// Drag allows for a float to gain so many times its upward speed in a tick.
const RISING: f64 = 8.0;

/// Visits the water about a `shape` as columns: the share of its footprint that each has, how far
/// that is from the footprint's middle, and the heights that it lies between. Boxes that meet are one water.
fn each_column(
    waters: &[Water],
    shape: &Convex,
    spare: f64,
    mut visit: impl FnMut(f64, DVec3, [f64; 2]),
) {
    let [x, y, z] = DVec3::AXES.map(|axis| shape.extents(axis));
    let low = shape.centre() - DVec3::new(x[0], y[0] + spare, z[0]);
    let high = shape.centre() + DVec3::new(x[1], y[1] + spare, z[1]);
    let near = || waters.iter().filter(move |it| it[0].cmplt(high).all() && it[1].cmpgt(low).all());
    // From side to side of the boxes, along one axis.
    let strips = |axis: usize| {
        let after = move |from: f64| {
            let sides = near().flatten().map(|corner| corner[axis]).filter(|&side| side > from);
            (from < high[axis]).then(|| [from, sides.fold(high[axis], min)])
        };
        std::iter::successors(after(low[axis]), move |strip| after(strip[1]))
    };
    for (x, z) in strips(0).flat_map(|x| strips(2).map(move |z| (x, z))) {
        let middle = DVec3::new(x[0].midpoint(x[1]), 0.0, z[0].midpoint(z[1]));
        let is_over = |it: &&Water| {
            [0, 2].iter().all(|&axis| (it[0][axis]..it[1][axis]).contains(&middle[axis]))
        };
        let heights = || near().filter(is_over).map(|it| it.map(|corner| corner.y));
        let top_over = |&height: &f64| {
            // Rounding can leave a crack between two boxes.
            let across = height + TOUCH + rounding(middle.with_y(height));
            heights().filter(|it| it[0] <= across && height < it[1]).map(|it| it[1]).reduce(max)
        };
        let span_over = |height: f64| {
            let bottom = heights().map(|it| it[0]).filter(|&it| it > height).reduce(min)?;
            Some([bottom, std::iter::successors(Some(bottom), top_over).last()?])
        };
        for span in std::iter::successors(span_over(f64::MIN), |span| span_over(span[1])) {
            let share = (x[1] - x[0]) * (z[1] - z[0]) / ((high.x - low.x) * (high.z - low.z));
            let whole = DVec3::new(low.x.midpoint(high.x), 0.0, low.z.midpoint(high.z));
            visit(share, middle - whole, span);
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
    let parts = (0..body.colliders().len() as u16).map(|place| body.part(place));
    for Part { shape, collider, .. } in parts.filter(|part| !part.collider.is_sensor) {
        each_column(waters, &shape, spare, |share, aside, [bottom, top]| {
            let [(over, high), (under, low)] = [top, bottom].map(|it| volume_under(&shape, it));
            let (volume, [below, above]) = (share * (over - under), shape.extents(DVec3::Y));
            let cuts =
                |spare: f64| (-below - spare..above + spare).contains(&(top - shape.centre().y));
            sum.volume += volume;
            sum.moment += (high - low) * share + (shape.centre() - centre + aside) * volume;
            let mean_area = share * f64::from(collider.shape.volume()) / (below + above);
            for (area, spare) in sum.waterline.iter_mut().zip([spare, 0.0]) {
                *area += if cuts(spare) { mean_area } else { 0.0 };
            }
            sum.section += volume / shape.extents(way).iter().sum::<f64>();
        });
    }
    sum
}

/// The rate `k u` of a drag `k u²`, at the speed `u` that it leaves of `free` after `time`.
fn quadratic_rate(k: f64, free: f64, time: f64) -> f64 {
    2.0 * k * free / (1.0 + (1.0 + 4.0 * k * free * time).sqrt())
}

/// A body's velocity or its spin, in the water.
struct Motion {
    /// The whole, and the *free* part of it, which no stiffness resists.
    now: [DVec3; 2],
    /// What steady forces add to that part in a second.
    pushed: DVec3,
    /// For a unit of mass: as it may be within the tick, and as it is.
    stiffness: [f64; 2],
    /// The rate of the drag on all of it.
    drag: f64,
}

impl Motion {
    /// An acceleration to hold for the tick, and a rate of damping. The body is its `own_share` of
    /// the mass that it bears up.
    fn damped(&self, own_damping: f64, own_share: f64, dt: f64) -> (DVec3, f64) {
        let ([whole, free], pushed) = (self.now, self.pushed);
        let past = |fastest: f64| max(2.0 * (self.stiffness[0] * dt - fastest * fastest / dt), 0.0);
        let waves = 2.0 * WAVE_DAMPING * self.stiffness[1].sqrt();
        let damper = (whole - free) * libm::expm1(-(waves + past(FASTEST_BOBBING)) * dt) / dt;
        // A rate brakes every way alike, so the free part is given back what that would take from it.
        let (steadying, drag) = (past(FASTEST_DAMPED), self.drag + own_damping);
        let left = |rate: f64| if rate > 0.0 { -libm::expm1(-rate * dt) / rate } else { dt };
        let lost = (left(drag) / left(drag + steadying) - 1.0) * own_share;
        (damper + free * steadying + (pushed - free * drag) * lost, self.drag + steadying)
    }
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
    // A turn about an axis moves the centroid sideways only as far as that is off the axis.
    let swaying = |axis: usize| {
        let [arm, tilt] = [moment, DVec3::Y].map(|it| axes.col(axis).cross(it).length());
        stiffness * arm * tilt / own.moments[axis]
    };
    let righting = (0..3).map(swaying).fold(0.0, max);
    let bobbing = waterline.map(|area| stiffness * area);
    let rocking =
        bobbing.map(|it| max(3.0 * it, min(righting, 100.0 * stiffness * volume / reach)));
    let form = 0.5 * density * DRAG_COEFFICIENT * section;
    let drag = |speed: f64| SLOW_DRAG * density * volume + quadratic_rate(form, speed, dt);
    let (spin, [force, torque]) = (body.spin.as_dvec3(), body.drive.map(|it| it.as_dvec3()));
    // Its yaw has all of its angular momentum about the vertical, so damping the rest takes energy.
    let upright = axes * (axes.transpose() * DVec3::Y * own.moments);
    let yaw = |spin: DVec3| DVec3::Y * (upright.dot(spin) / upright.y);
    // What displaces more than its own mass and has not begun to rise is held down by a load.
    let own_share = 1.0 / max(density * volume, 1.0);
    let rise = (weight + lift) * dt;
    let rise =
        rise.clamp_length_max(rise.length() * own_share * own_share + RISING * velocity.y.abs());
    let motions = [
        Motion {
            now: [velocity, velocity.with_y(0.0)],
            pushed: (force + weight + lift).with_y(0.0),
            stiffness: bobbing,
            drag: drag((velocity + rise).length()),
        },
        Motion {
            now: [spin, yaw(spin)],
            pushed: yaw(torque),
            stiffness: rocking,
            drag: drag((spin + turn * dt).length() * body.colliders.lever),
        },
    ];
    let [linear, angular] =
        [0, 1].map(|kind| motions[kind].damped(body.damping[kind].into(), own_share, dt));
    Wet {
        lift: [lift + linear.0, turn + angular.0].map(|it| it.as_vec3()),
        drag: [linear.1 as f32, angular.1 as f32],
    }
}

impl Bodies {
    /// For water that has come or gone within `bounds`. A sleeper feels it from as far as it would fall in a tick.
    pub(super) fn immerse_sleepers_near(
        &mut self,
        bounds: &Aabb,
        map: &Map,
        settings: &WorldSettings,
    ) {
        let (pull, dt) = (settings.gravity.length() * self.strongest_gravity, settings.dt() as f32);
        let mut near = Vec::new();
        self.list_near(&bounds.grown(1.01 * pull * dt * dt), &mut near);
        for index in near {
            if self.all[index].is_asleep() {
                self.immerse(index, map, settings);
            }
        }
    }

    /// Finds what water will do to a body in the next tick.
    #[inline]
    pub(super) fn immerse(&mut self, index: u32, map: &Map, settings: &WorldSettings) {
        let (body, gravity) = (&mut self.all[index], settings.gravity);
        body.wet = Wet::default();
        if !map.waters().is_empty() && body.is_dynamic() && body.buoyancy > 0.0 {
            body.wet = wetness(body, map.waters(), gravity.as_dvec3(), settings.dt());
        }
        // One that is awake searches for itself. A balloon's lift would widen every search for good.
        if body.is_asleep() {
            let lift = body.wet.lift[0].length() / max(gravity.length(), f32::MIN_POSITIVE);
            self.strongest_gravity =
                max(self.strongest_gravity, body.gravity_scale.abs() + 1.01 * lift);
        }
    }
}
