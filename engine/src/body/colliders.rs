//! All of a body's colliders, and what they come to together.
//!
//! A `frame` here has the body's axes, and its centre of mass for an origin.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::box_tree::BoxTree;
use super::mass::{MassProperties, Overrides};
use super::{Collider, ColliderId};
use crate::filter::Filter;
use crate::geometry::{Convex, Cuboid, Solid};
use crate::math::{Aabb, Frame, MovingBox, max, min};
use crate::shape::{Form, Shape, Symmetry};

#[derive(Clone, Debug)]
pub struct Colliders {
    layout: Layout,
    /// Admits whatever any of the solid ones does.
    solid: Filter,
    pub has_sensor: bool,
    pub symmetry: Symmetry,
    /// From the centre of mass to the farthest point.
    pub reach: f64,
    /// Of the thinnest solid collider.
    pub inner_radius: f64,
    /// The most that a radian of tumbling moves the surface. A ball's does not move.
    pub lever: f64,
    pub spine: Option<Spine>,
    /// Whether any of them is far longer than it is thick.
    pub is_spindly: bool,
    /// For one round shape whose weight is off its middle: that distance over its least unit moment.
    /// Times gravity, it bounds the square of the rate at which it rocks.
    pub imbalance: f32,
}

/// The long axis of a slender body that is not round, and how far its surface is from that at most.
#[derive(Clone, Copy, Debug)]
pub struct Spine {
    pub along: Vec3,
    pub girth: f32,
}

#[derive(Clone, Debug)]
enum Layout {
    /// One shape at the body's origin, which alone gives its mass properties.
    Plain(Collider),
    Compound(Arc<Compound>),
}

#[derive(Debug)]
pub struct Compound {
    /// In order of id.
    pub colliders: Vec<Collider>,
    pub next_id: ColliderId,
    pub overrides: Overrides,
    mass: MassProperties,
    /// Of each one's centroid.
    frames: Vec<Frame>,
    tree: BoxTree,
}

/// A collider at its pose.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// In its body's list, until that changes.
    pub place: u16,
    pub collider: &'a Collider,
    pub shape: Convex<'a>,
}

/// A body is slender if its other moments are so many times its least.
const SLENDER: f64 = 8.0;

/// Parts are on one axis if they are off it by no more than this share of their body's reach, which is rounding.
const COAXIAL: f64 = 1e-6;

const MEETS_NOTHING: Filter = Filter::new(0, 0);

fn is_spindly(shape: &Shape) -> bool {
    shape.reach() > 12.0 * shape.inner_radius()
}

fn lever_of(shape: &Shape) -> f64 {
    if let Form::Round { half_length, .. } = shape.0 { half_length } else { shape.reach() }.into()
}

/// Of shapes at frames about their centre of mass. Round ones on one axis, such as a tyre and its hub,
/// roll as one does, and need no short steps for it.
fn symmetry_of<'a>(
    parts: impl Iterator<Item = (&'a Shape, &'a Frame)> + Clone,
    reach: f64,
) -> Symmetry {
    if parts.clone().any(|(shape, _)| shape.symmetry() == Symmetry::None) {
        return Symmetry::None;
    }
    // Each part's centre must be on the axis, and so must the way that it lies.
    let ways = parts.flat_map(|(shape, at)| {
        let length = if shape.symmetry() == Symmetry::Ball { 0.0 } else { reach };
        [at.axes.y_axis * length, at.origin]
    });
    let longer = |a: DVec3, b: DVec3| if b.length() > a.length() { b } else { a };
    let longest = ways.clone().fold(DVec3::ZERO, longer);
    match longest.normalize() {
        _ if longest.length() <= COAXIAL * reach => Symmetry::Ball,
        axis if ways.clone().all(|way| way.cross(axis).length() <= COAXIAL * reach) => {
            Symmetry::About(axis.as_vec3())
        }
        _ => Symmetry::None,
    }
}

impl Colliders {
    pub fn plain(collider: Collider) -> Self {
        let Collider { ref shape, filter, is_sensor, .. } = collider;
        Self {
            solid: if is_sensor { MEETS_NOTHING } else { filter },
            has_sensor: is_sensor,
            symmetry: shape.symmetry(),
            reach: shape.reach().into(),
            inner_radius: shape.inner_radius().into(),
            lever: lever_of(shape),
            spine: None,
            is_spindly: is_spindly(shape),
            imbalance: 0.0,
            layout: Layout::Plain(collider),
        }
        .with_its_spine()
    }

    /// Of one collider or more, which have some mass among them.
    pub fn new(colliders: Vec<Collider>, next_id: ColliderId, overrides: Overrides) -> Self {
        let first = Self::plain(colliders[0].clone());
        let is_unturned = colliders.len() == 1 && colliders[0].rotation == Quat::IDENTITY;
        let is_plain = is_unturned && colliders[0].position == Vec3::ZERO && next_id.0 == 1;
        if is_plain && overrides == Overrides::default() {
            return first;
        }
        let mass = MassProperties::of(&colliders, &overrides);
        let from_the_centre = |frame: Frame| Frame { origin: frame.origin - mass.centre, ..frame };
        let frames: Vec<_> = colliders.iter().map(|it| from_the_centre(it.frame())).collect();
        let each = || colliders.iter().zip(&frames);
        let tree = BoxTree::new(each().map(|(it, &at)| Convex::about(&it.shape, at).bounds()));
        let reach = each().map(|(it, at)| at.origin.length() + f64::from(it.shape.reach()));
        let reach = reach.fold(0.0, max);
        let solid = || colliders.iter().filter(|it| !it.is_sensor);
        let thinnest = solid().map(|it| it.shape.inner_radius().into()).reduce(min);
        let symmetry = symmetry_of(each().map(|(it, at)| (&it.shape, at)), reach);
        let levers = each().map(|(it, at)| at.origin.length() + lever_of(&it.shape));
        Self {
            solid: solid().fold(MEETS_NOTHING, |all, it| all.union(it.filter)),
            has_sensor: colliders.iter().any(|it| it.is_sensor),
            symmetry,
            reach,
            inner_radius: thinnest.unwrap_or(first.inner_radius),
            lever: match symmetry {
                Symmetry::None => reach,
                Symmetry::About(_) => levers.fold(0.0, max),
                Symmetry::Ball => 0.0,
            },
            spine: None,
            is_spindly: colliders.iter().any(|it| is_spindly(&it.shape)),
            imbalance: match frames[..] {
                [lone] if first.symmetry != Symmetry::None => {
                    (lone.origin.length() / mass.moments.min_element()) as f32
                }
                _ => 0.0,
            },
            layout: Layout::Compound(Arc::new(Compound {
                colliders,
                next_id,
                overrides,
                mass,
                frames,
                tree,
            })),
        }
        .with_its_spine()
    }

    /// It is the axis of the least moment, since a spin about that stays near it.
    fn with_its_spine(self) -> Self {
        let MassProperties { principal, moments, .. } = self.mass_properties();
        let least = moments.min_position();
        let others = [1, 2].map(|next| (least + next) % 3);
        if self.symmetry != Symmetry::None
            || others.iter().any(|&it| moments[it] < SLENDER * moments[least])
        {
            return self;
        }
        let axis = |axis: usize| principal.unwrap_or_default() * DVec3::AXES[axis];
        let shapes =
            || (0..self.list().len()).map(|place| self.part(&Frame::WORLD, place as u16).shape);
        let [a, b] = others.map(axis).map(|way| {
            let furthest = |it: Convex| {
                it.centre().dot(way).abs() + it.extents(way).into_iter().fold(0.0, max)
            };
            shapes().map(furthest).fold(0.0, max)
        });
        let spine = Spine { along: axis(least).as_vec3(), girth: (a * a + b * b).sqrt() as f32 };
        Self { spine: Some(spine), ..self }
    }

    /// The same with another list of colliders, to which `added` new ids have been given.
    pub fn with(&self, colliders: Vec<Collider>, added: u32) -> Self {
        let overrides = self.compound().map(|it| it.overrides).unwrap_or_default();
        Self::new(colliders, ColliderId(self.next_id().0 + added), overrides)
    }

    pub fn next_id(&self) -> ColliderId {
        self.compound().map_or(ColliderId(1), |it| it.next_id)
    }

    #[inline]
    pub fn compound(&self) -> Option<&Compound> {
        if let Layout::Compound(compound) = &self.layout { Some(compound) } else { None }
    }

    #[inline]
    pub fn list(&self) -> &[Collider] {
        match &self.layout {
            Layout::Plain(collider) => std::slice::from_ref(collider),
            Layout::Compound(compound) => &compound.colliders,
        }
    }

    #[inline]
    pub fn mass_properties(&self) -> MassProperties {
        match &self.layout {
            Layout::Plain(collider) => MassProperties::of_shape(&collider.shape),
            Layout::Compound(compound) => compound.mass,
        }
    }

    /// From the body's origin to its centre of mass, in its own axes.
    #[inline]
    pub fn centre(&self) -> DVec3 {
        match &self.layout {
            Layout::Plain(collider) => collider.shape.centre(),
            Layout::Compound(compound) => compound.mass.centre,
        }
    }

    /// Whether any of them may stop any of the `other` body's.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        self.solid.admits(other.solid)
    }

    /// Any two of which this is true may meet.
    #[inline]
    pub fn is_unfiltered(&self) -> bool {
        self.solid == Filter::default()
    }

    /// A convex shape round them all, which turns with the body.
    #[inline]
    pub fn outline(&self, frame: &Frame) -> Convex<'_> {
        match &self.layout {
            Layout::Plain(collider) => Convex::about(&collider.shape, *frame),
            Layout::Compound(it) => Convex::Cuboid(Cuboid::of_box(it.tree.whole(), frame)),
        }
    }

    #[inline]
    pub fn bounds(&self, frame: &Frame) -> Aabb {
        self.outline(frame).bounds()
    }

    #[inline]
    pub fn part(&self, frame: &Frame, place: u16) -> Part<'_> {
        let (collider, frame) = match &self.layout {
            Layout::Plain(collider) => (collider, *frame),
            Layout::Compound(compound) => {
                let own = &compound.frames[usize::from(place)];
                let (origin, axes) = (frame.world_point(own.origin), frame.axes * own.axes);
                (&compound.colliders[usize::from(place)], Frame { origin, axes })
            }
        };
        Part { place, collider, shape: Convex::about(&collider.shape, frame) }
    }

    /// Visits at least those whose boxes pass `test`.
    #[inline]
    pub fn each_part<'a>(
        &'a self,
        frame: &Frame,
        test: impl Fn(&Cuboid) -> bool,
        mut visit: impl FnMut(Part<'a>),
    ) {
        match &self.layout {
            Layout::Plain(_) => visit(self.part(frame, 0)),
            Layout::Compound(compound) => {
                let test = |bounds: &Aabb| test(&Cuboid::of_box(bounds, frame));
                compound.tree.passing(test).for_each(|place| visit(self.part(frame, place)));
            }
        }
    }

    /// Whether the box of any of them is on a `path` in the body's own frame.
    #[inline]
    pub fn may_lie_on(&self, path: &MovingBox) -> bool {
        match &self.layout {
            Layout::Plain(_) => path.meets(&self.bounds(&Frame::WORLD), 1.0),
            Layout::Compound(compound) => {
                compound.tree.passing(|it| path.meets(it, 1.0)).next().is_some()
            }
        }
    }

    /// As `each_part`, in the body's own frame, where its boxes need no turning.
    #[inline]
    pub fn each_own_part<'a>(
        &'a self,
        test: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(Part<'a>),
    ) {
        let mut visit = |place| visit(self.part(&Frame::WORLD, place));
        match &self.layout {
            Layout::Plain(_) => visit(0),
            Layout::Compound(compound) => compound.tree.passing(test).for_each(visit),
        }
    }
}
