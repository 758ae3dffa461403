//! The `same-anywhere` law: a scene is run beside a twin that is turned, reordered or far away.
//!
//! Twins part in any chaotic scene. So a parting counts only if the scene, perturbed at random by far
//! more than a twin's rounding, stays close to itself every time.

use std::f64::consts::FRAC_PI_2;

use firkin_engine::{Error, Map};
use firkin_harness::Draw;
use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::Law;
use super::part::Part;
use super::site::Site;
use super::state::turn_by;
use super::verdict::{Finding, Kind, Verdict};
use crate::oracle::{Bounds, Limited};
use crate::scene::{
    Body, Change, PlayerSettings, Scene, Stay, limits::MAX_COORDINATE, names, numbers,
};
use crate::simulation::{Engine, Sample};
use crate::wording::length;

/// Of a thing's path so far and its own size; and in metres, the depth of a rest.
const SAME: [f64; 2] = [0.01, 0.0005];
/// Metres from the origin, along x and along z.
const FAR: f64 = 16_000.0;
/// Radians: no simple share of a turn.
const YAW: f64 = 2.1;
/// A scene is not chaotic if so many perturbed runs all keep within this share of what a twin is allowed.
const PERTURBATIONS: u64 = 16;
const CALM: f64 = 0.25;
/// And the twin itself is perturbed so many times.
const TWIN_PERTURBATIONS: u64 = 7;
/// The largest perturbation: in metres, in radians and as a share of a velocity.
const PERTURBATION: f64 = 2e-5;

/// Two scenes that should move alike.
struct Twins {
    scenes: [Scene; 2],
    clause: &'static str,
    /// From the second's space to the first's.
    back: DAffine3,
    /// Whether both have the map of the scene that is judged.
    share_the_map: bool,
}

/// Runs a scene beside others.
struct Comparer<'a> {
    scene: &'a Scene,
    parts: &'a [Part<'a>],
    map: Option<&'a Map>,
    engine: &'a dyn Engine,
}

/// How far a twin has strayed at one tick, at worst.
#[derive(Clone, Copy, Default)]
struct Straying {
    share: f64,
    thing: usize,
    apart: f64,
    allowed: f64,
    place: DVec3,
}

/// Judges the first so many `ticks`.
pub fn judge(
    scene: &Scene,
    site: &Site,
    engine: &dyn Engine,
    ticks: u32,
    verdict: &mut Verdict,
) -> Result<(), Error> {
    verdict.twin_ticks = ticks;
    if ticks == 0 {
        return Ok(());
    }
    let parts: Vec<_> = scene.things().map(|thing| Part::new(scene, thing)).collect();
    let (home, all) = twins(scene, site);
    for twins in all {
        let ([first, second], map) = (&twins.scenes, twins.share_the_map.then_some(&site.map));
        let comparer = Comparer { scene: first, parts: &parts, map, engine };
        let curve =
            comparer.compare(std::slice::from_ref(second), twins.back, ticks as usize, 2.0)?;
        let parted = curve.iter().position(|it| it.share > 1.0);
        let mut judged = curve.len();
        // One perturbation is enough to show most chaos.
        for perturbations in [0..1, 1..PERTURBATIONS] {
            if parted.is_some_and(|parted| parted < judged) {
                let scenes: Vec<_> =
                    perturbations.map(|perturbation| perturbed(first, perturbation)).collect();
                let own = comparer.compare(&scenes, DAffine3::IDENTITY, judged, CALM)?;
                judged = own.iter().position(|it| it.share > CALM).unwrap_or(own.len());
            }
        }
        if let Some(parted) = parted.filter(|&parted| parted < judged)
            && !comparer.parts_again(second, twins.back, judged)?
        {
            judged = parted;
        }
        let has_ended_early =
            curve.len() < ticks as usize && curve.last().is_none_or(|it| it.share <= 1.0);
        if judged < curve.len() || has_ended_early {
            verdict.twin_ticks = verdict.twin_ticks.min(judged as u32);
        }
        for (tick, &Straying { share, thing, apart, allowed, place }) in (1..).zip(&curve[..judged])
        {
            verdict.tick = tick;
            verdict.note(Law::SameAnywhere, share, || Finding {
                kind: Kind::new(Law::SameAnywhere, parts[thing].label, twins.clause),
                thing,
                place: place + if twins.share_the_map { DVec3::ZERO } else { home },
                says: format!(
                    "`{}` {}: by {}, where {} is allowed and the scene is not chaotic",
                    parts[thing].name,
                    twins.clause,
                    length(apart),
                    length(allowed)
                ),
            });
        }
    }
    Ok(())
}

/// The twins, and where the origin of those with maps of their own lies in the scene.
fn twins(scene: &Scene, site: &Site) -> (DVec3, Vec<Twins>) {
    let mut reordered = scene.clone();
    reordered.bodies.reverse();
    reordered.joints.reverse();
    // Of two solid players that make for one place, the first gets it.
    let is_solid = |it: &PlayerSettings| it.abilities.solid;
    let has_solids = scene.players.iter().any(|it| is_solid(scene.settings_of(it, None)))
        || reordered.changes().flat_map(|it| &it.settings).any(is_solid);
    if !has_solids {
        reordered.players.reverse();
    }
    if scene.movers.iter().all(|mover| mover.seat.is_none()) {
        reordered.movers.reverse();
    }
    let clause = "moves otherwise when listed in another order";
    let has_an_order = reordered != *scene;
    let listed = Twins {
        scenes: [scene.clone(), reordered],
        clause,
        back: DAffine3::IDENTITY,
        share_the_map: true,
    };
    let mut all = Vec::from_iter(has_an_order.then_some(listed));
    let mut points = Vec::new();
    scene.clone().each_point(|point| points.push(point.as_dvec3()));
    for piece in scene.stays().iter().map(Stay::placed) {
        points.extend(piece.map.iter().flat_map(|it| it.mesh().vertices).map(DVec3::from));
        points.extend(piece.water.iter().map(|it| it.position.as_dvec3()));
    }
    if site.is_shared || points.is_empty() {
        return (DVec3::ZERO, all);
    }
    let extent = site.walls.extent.into_iter().fold(Bounds::of_points(points), Bounds::with);
    let (middle, half) = (extent.low.midpoint(extent.high), (extent.high - extent.low) / 2.0);
    // A scene that is far out already is brought home first, which rounds nothing.
    let is_far = middle.abs().cmpgt(4.0 * half + 100.0);
    let home = DVec3::select(is_far, middle.round(), DVec3::ZERO);
    let near = scene.moved_exactly(-home);
    let reach = (middle - home).abs() + half;

    if reach.with_y(0.0).length() < FAR {
        let has_a_crowd = scene.player_push_mass.is_some() && scene.players.len() > 1;
        let has_water =
            !scene.water.is_empty() || scene.pieces.iter().any(|it| !it.water.is_empty());
        let has_locks = scene.bodies.iter().any(Body::has_locks);
        let is_square = has_locks || !scene.movers.is_empty() || has_water || has_a_crowd;
        let (turned, yaw) =
            if is_square { (near.turned_square(), FRAC_PI_2) } else { (near.turned(YAW), YAW) };
        let (clause, back) =
            ("moves otherwise when turned", DAffine3::from_quat(turn_by(DVec3::Y * -yaw)));
        all.push(Twins { scenes: [near.clone(), turned], clause, back, share_the_map: false });
    }
    let away = (DVec3::splat(FAR) - reach).with_y(0.0).max(DVec3::ZERO).floor();
    if away.max_element() > 4.0 * reach.max_element() {
        // The move rounds the scene, so it is the rounded one that is brought back and compared.
        let far = near.moved_exactly(away);
        let (scenes, clause) = ([far.moved_exactly(-away), far], "moves otherwise 16 km away");
        all.push(Twins {
            scenes,
            clause,
            back: DAffine3::from_translation(-away),
            share_the_map: false,
        });
    }
    (home, all)
}

fn perturbed(scene: &Scene, perturbation: u64) -> Scene {
    let (mut scene, mut draw) = (scene.clone(), Draw::new(0, "jog", perturbation));
    let size = PERTURBATION / f64::from(1 << (perturbation % 4));
    let mut noise = || DVec3::from_array([(); 3].map(|()| draw.range(-size, size)));
    // A point far out has no digits to spare for so small a perturbation.
    scene.each_point(|point| {
        let coarseness = point.abs().as_dvec3() * f64::from(f32::EPSILON) / size;
        *point = (point.as_dvec3() + noise() * coarseness.max(DVec3::ONE)).as_vec3();
    });
    for body in &mut scene.bodies {
        body.rotation = (turn_by(noise()) * body.rotation.as_dquat()).as_quat();
        for motion in [&mut body.velocity, &mut body.spin] {
            let perturbed = motion.as_dvec3() + noise() * motion.as_dvec3().length();
            *motion = perturbed.clamp_length_max(motion.as_dvec3().length()).as_vec3();
        }
    }
    // Else a rider that is let go would always be dead over its carrier.
    let mut perturb = |it: &mut Vec3| *it += noise().as_vec3() * it.length().clamp(1.0, f32::MAX);
    scene
        .movers
        .iter_mut()
        .flat_map(|mover| &mut mover.seat)
        .for_each(|seat| perturb(&mut seat.offset));
    scene
        .changes()
        .flat_map(|it| it.seat.iter_mut().flatten())
        .for_each(|seat| perturb(&mut seat.offset));
    let mut perturb =
        |it: &mut Vec3| *it = (*it + noise().as_vec3() * it.length()).clamp_length_max(it.length());
    scene.movers.iter_mut().for_each(|mover| perturb(&mut mover.velocity));
    for Change { velocity, spin, impulse, angular_impulse, force, torque, .. } in scene.changes() {
        [velocity, spin, impulse, angular_impulse, force, torque]
            .into_iter()
            .flatten()
            .for_each(&mut perturb);
    }
    let commands = scene.players.iter_mut().flat_map(|player| &mut player.commands);
    for movement in commands.map(|timed| &mut timed.command.movement) {
        *movement += noise().truncate().as_vec2() * movement.length();
    }
    scene
}

impl Comparer<'_> {
    /// Whether most perturbations of the `twin` part from the scene too. If not, the twin had only met by
    /// chance a chaos that is too rare for the scene's own perturbations to find.
    fn parts_again(&self, twin: &Scene, back: DAffine3, ticks: usize) -> Result<bool, Error> {
        let mut partings = 0;
        for perturbation in 0..TWIN_PERTURBATIONS {
            let curve = self.compare(&[perturbed(twin, perturbation)], back, ticks, CALM)?;
            partings += u64::from(curve.iter().any(|it| it.share > CALM));
        }
        Ok(2 * partings > TWIN_PERTURBATIONS)
    }

    /// For each tick from 1, the worst straying of any of the `others`. It ends early once that is
    /// over `enough`, or when something leaves the world's limits.
    fn compare(
        &self,
        others: &[Scene],
        back: DAffine3,
        ticks: usize,
        enough: f64,
    ) -> Result<Vec<Straying>, Error> {
        let all = [self.scene].into_iter().chain(others).map(|it| self.engine.start(it, self.map));
        let mut runs = all.collect::<Result<Vec<_>, _>>()?;
        let (numbers, parts) = (numbers(self.scene), self.parts);
        let counterparts: Vec<_> = names(&others[0]).map(|name| numbers[name]).collect();
        let (mut samples, mut curve) = (Vec::new(), Vec::new());
        // Where each thing is in the first run, and how far its outline has gone.
        let mut tracks: Vec<Option<(DVec3, DQuat, f64)>> = vec![None; parts.len()];
        let turn = DQuat::from_mat3(&back.matrix3);
        let centre = |thing: usize, it: &Sample| {
            it.position.as_dvec3() + it.rotation.as_dquat() * parts[thing].centre
        };
        for tick in 0..=ticks {
            if tick > 0 {
                runs.iter_mut().try_for_each(|run| run.step())?;
            }
            runs[0].sample(&mut samples)?;
            for (thing, sample) in &samples {
                let now = centre(*thing, sample);
                let (last, _, gone) = tracks[*thing].unwrap_or((now, DQuat::IDENTITY, 0.0));
                let swing = sample.spin.as_dvec3().length() * parts[*thing].reach
                    / f64::from(self.scene.rate);
                tracks[*thing] =
                    Some((now, sample.rotation.as_dquat(), gone + last.distance(now) + swing));
            }
            let mut worst = Straying::default();
            for run in &runs[1..] {
                run.sample(&mut samples)?;
                for (twin, sample) in &samples {
                    let (thing, farthest) =
                        (counterparts[*twin], sample.position.abs().max_element());
                    let Some((place, rotation, gone)) = tracks[thing] else { continue };
                    if farthest >= MAX_COORDINATE || !sample.position.is_finite() {
                        return Ok(curve);
                    }
                    let rounding =
                        (f64::from(farthest) + place.abs().max_element()) * f64::from(f32::EPSILON);
                    let apart = place.distance(back.transform_point3(centre(thing, sample)))
                        + parts[thing].turned_by(rotation, turn * sample.rotation.as_dquat());
                    let allowed = SAME[0] * (gone + parts[thing].reach) + SAME[1];
                    let share = (apart - rounding).at_least(0.0) / allowed;
                    if share > worst.share {
                        worst = Straying { share, thing, apart, allowed, place };
                    }
                }
            }
            curve.extend((tick > 0).then_some(worst));
            if worst.share > enough {
                break;
            }
        }
        Ok(curve)
    }
}
