//! A scene and its film, as the JSON that `takes.js` reads.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Quat, Vec3};
use serde::{Serialize, Serializer};

use super::{Focus, Ghost};
use crate::scene::{
    Action, Body, Collider, JointKind, MapPiece, PlayerSettings, Scene, Shape, Water, names,
};
use crate::simulation::{Film, Frame, JointMark, Sample, Touch};

/// A diff draws an older commit's take on a newer one's page: raise this if that would go wrong.
const FORMAT: u32 = 1;
/// The page draws without a graphics card.
const MOST_TRIANGLES: usize = 60_000;
/// Of the places that things were in, so many decide which triangles are near.
const MOST_PLACES: usize = 64;

#[derive(Serialize)]
pub struct Take<'a> {
    format: u32,
    rate: u32,
    ticks: Vec<u32>,
    notes: Vec<String>,
    /// Nine numbers a triangle.
    map: Floats,
    /// A point and a normal.
    bounds: Vec<[Vec3; 2]>,
    /// A centre and a size.
    waters: Vec<[Vec3; 2]>,
    pieces: Vec<Piece>,
    things: Vec<Thing<'a>>,
    joints: Vec<Joint<'a>>,
    ghosts: Vec<Ghost>,
    focus: Option<Focus>,
}

/// A piece of map, at one of its places.
#[derive(Serialize)]
struct Piece {
    map: Floats,
    waters: Vec<[Vec3; 2]>,
    /// The first and the last tick at which it is there.
    ticks: [u32; 2],
}

#[derive(Serialize)]
struct Thing<'a> {
    name: &'a str,
    role: &'static str,
    shape: Form,
    /// A row for each frame in which it changed: tick, position, rotation, speed, depth, flags, and
    /// how many of `touches` are that row's.
    track: Floats,
    /// Point, normal and separation.
    touches: Floats,
    /// The last tick at which it was there.
    until: Option<u32>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
    /// Whether it turns or slides on one axis, which is then drawn.
    has_an_axis: bool,
    /// A row for each frame in which it changed: tick, two anchors, axis, gap and misalignment.
    track: Floats,
    until: Option<u32>,
}

/// One collider of a body.
#[derive(Serialize)]
struct Part {
    shape: Form,
    position: Vec3,
    rotation: Quat,
    /// The first and the last tick at which the body has it.
    ticks: [u32; 2],
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Form {
    Capsule { radius: f32, half: f32 },
    Cylinder { radius: f32, half: f32 },
    Box { size: Vec3 },
    Hull { triangles: Floats },
    Compound { parts: Vec<Part> },
    Player { radius: f32, heights: [f32; 2] },
}

/// As base64, which is half the size of decimals and has room for NaN.
#[derive(Default)]
struct Floats(Vec<f32>);

impl Serialize for Floats {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = self.0.iter().flat_map(|number| number.to_le_bytes()).collect();
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }
}

impl FromIterator<[Vec3; 3]> for Floats {
    fn from_iter<I: IntoIterator<Item = [Vec3; 3]>>(triangles: I) -> Self {
        Self(triangles.into_iter().flatten().flat_map(|corner| corner.to_array()).collect())
    }
}

impl<'a> Take<'a> {
    pub fn new(scene: &'a Scene, film: &Film, ghosts: Vec<Ghost>, mut notes: Vec<String>) -> Self {
        if film.stride > 1 {
            notes.push(format!("One tick in {} is shown, and the deepest of all.", film.stride));
        }
        if film.has_lost_touches {
            notes.push(format!(
                "Only the {} deepest contacts of a tick are shown.",
                film.most_touches
            ));
        }
        let bound = |piece: &MapPiece| Some([piece.position, piece.bound_normal()?]);
        let waters = |all: &[Water]| all.iter().map(|it| [it.position, it.size]).collect();
        let stays = scene.stays();
        // Few are there at once, but the page holds them all.
        let most = 4 * MOST_TRIANGLES / stays.len().max(4);
        let pieces = stays.iter().map(|stay| {
            let (piece, [from, until]) = (stay.placed(), stay.ticks);
            let ticks = [from.map_or(0, |it| it + 1), until.unwrap_or(u32::MAX)];
            Piece {
                map: map(&piece.map, most, film, &mut notes),
                waters: waters(&piece.water),
                ticks,
            }
        });
        let pieces = pieces.collect();
        notes.dedup();
        Self {
            pieces,
            format: FORMAT,
            rate: scene.rate,
            ticks: film.frames.iter().map(|frame| frame.tick).collect(),
            map: map(&scene.map, MOST_TRIANGLES, film, &mut notes),
            notes,
            bounds: scene.map.iter().filter_map(bound).collect(),
            waters: waters(&scene.water),
            things: things(scene, film),
            joints: joints(scene, film),
            ghosts,
            focus: None,
        }
    }

    pub fn with_focus(self, focus: Option<Focus>) -> Self {
        Self { focus, ..self }
    }
}

fn map(meshes: &[MapPiece], most: usize, film: &Film, notes: &mut Vec<String>) -> Floats {
    let mut triangles = Vec::new();
    for mesh in meshes.iter().map(MapPiece::mesh) {
        triangles.extend(mesh.triangles.iter().map(|it| it.map(|at| mesh.vertices[at as usize])));
    }
    if triangles.len() > most {
        notes.push(format!(
            "Of the map's {} triangles, the {most} nearest to what moves are shown.",
            triangles.len()
        ));
        let samples = film.frames.iter().flat_map(|frame| &frame.samples);
        let mut places: Vec<_> = samples.map(|(_, sample)| sample.position).collect();
        // An odd step, so that with two things it does not keep meeting the same one.
        places = places.iter().copied().step_by(places.len().div_ceil(MOST_PLACES) | 1).collect();
        places.extend(places.is_empty().then_some(Vec3::ZERO));
        // A distance is not negative, so its bits are in its order.
        triangles.sort_by_cached_key(|&[a, b, c]| {
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            places.iter().map(|&at| at.max(low).min(high).distance_squared(at).to_bits()).min()
        });
        triangles.truncate(most);
    }
    triangles.into_iter().collect()
}

fn things<'a>(scene: &'a Scene, film: &Film) -> Vec<Thing<'a>> {
    let bodies = scene.bodies.iter().map(|body| (body.kind.name(), form_of_body(scene, body)));
    let player = |player| {
        let PlayerSettings { radius, height, crouch_height, .. } = *scene.settings_of(player, None);
        ("player", Form::Player { radius, heights: [height, crouch_height] })
    };
    let players = scene.players.iter().map(player);
    let movers = scene.movers.iter().map(|mover| ("mover", Form::Box { size: mover.size }));
    let thing = |(name, (role, shape))| {
        let (track, touches) = Default::default();
        Thing { name, role, shape, track, touches, until: None }
    };
    let mut things: Vec<_> =
        names(scene).zip(bodies.chain(players).chain(movers)).map(thing).collect();
    for Frame { tick, samples, touches, .. } in &film.frames {
        for &(thing, ref sample) in samples {
            let before = |thing: usize| touches.partition_point(|touch| touch.thing < thing);
            things[thing].add(*tick, sample, &touches[before(thing)..before(thing + 1)]);
        }
    }
    things
}

fn joints<'a>(scene: &'a Scene, film: &Film) -> Vec<Joint<'a>> {
    let each = scene.joints.iter().map(|it| Joint {
        name: &it.name,
        has_an_axis: matches!(it.kind, JointKind::Hinge | JointKind::Slider),
        track: Floats::default(),
        until: None,
    });
    let mut joints: Vec<_> = each.collect();
    for Frame { tick, joints: marks, .. } in &film.frames {
        for &JointMark { joint, anchors: [first, second], axis, errors } in marks {
            let mut row = [first, second, axis].map(|it| it.to_array()).concat();
            row.extend(errors);
            let Joint { track, until, .. } = &mut joints[joint];
            *until = Some(*tick);
            if !track.0.ends_with(&row) {
                track.0.extend([*tick as f32].into_iter().chain(row));
            }
        }
    }
    joints
}

/// With every part that it has at any tick.
fn form_of_body(scene: &Scene, body: &Body) -> Form {
    let refits = scene.events.iter().filter_map(|event| match &event.action {
        Action::Change(name, it) if it.changes_the_parts() && *name == body.name => {
            Some((event.tick, it))
        }
        _ => None,
    });
    let mut refits: Vec<_> = refits.collect();
    refits.sort_by_key(|it| it.0);
    let mut parts = match form(&body.shape) {
        Form::Compound { parts } => parts,
        shape if refits.is_empty() => return shape,
        _ => vec![part(&Collider::new(body.shape.clone()), 0)],
    };
    for (tick, change) in refits {
        parts.extend(change.add_part.iter().map(|it| part(it, tick + 1)));
        change.remove_part.into_iter().for_each(|number| parts[number as usize].ticks[1] = tick);
    }
    Form::Compound { parts }
}

fn part(part: &Collider, from: u32) -> Part {
    let Collider { position, rotation, .. } = *part;
    Part { shape: form(&part.shape), position, rotation, ticks: [from, u32::MAX] }
}

fn form(shape: &Shape) -> Form {
    match *shape {
        Shape::Sphere { radius } => Form::Capsule { radius, half: 0.0 },
        Shape::Capsule { radius, half_length } => Form::Capsule { radius, half: half_length },
        Shape::Cylinder { radius, half_length } => Form::Cylinder { radius, half: half_length },
        Shape::Compound(ref parts) => {
            Form::Compound { parts: parts.iter().map(|it| part(it, 0)).collect() }
        }
        Shape::Box { size } => Form::Box { size },
        Shape::Hull(ref points) => {
            let triangles = points.wrapped().into_iter().flat_map(|hull| hull.triangles());
            Form::Hull { triangles: triangles.map(|it| it.map(|at| at.as_vec3())).collect() }
        }
    }
}

impl Thing<'_> {
    fn add(&mut self, tick: u32, sample: &Sample, touches: &[Touch]) {
        let Sample { position, rotation, asleep, grounded, crouched, swimming, crushed, .. } =
            *sample;
        let flags = [asleep, grounded, crouched, swimming, crushed];
        let flags = flags.iter().rev().fold(0_u8, |bits, &flag| bits << 1 | u8::from(flag));
        let rest =
            [sample.velocity.length(), sample.depth as f32, flags.into(), touches.len() as f32];
        let row = [&position.to_array()[..], &rotation.to_array(), &rest].concat();
        let touch = |it: &Touch| {
            it.point.to_array().into_iter().chain(it.normal.to_array()).chain([it.separation])
        };
        let touches: Vec<_> = touches.iter().flat_map(touch).collect();
        self.until = Some(tick);
        if !(self.track.0.ends_with(&row) && self.touches.0.ends_with(&touches)) {
            self.track.0.extend([tick as f32].into_iter().chain(row));
            self.touches.0.extend(touches);
        }
    }
}
