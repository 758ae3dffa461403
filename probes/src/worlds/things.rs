//! The shapes, masses and materials of generated bodies.

use firkin_harness::Draw;
use glam::DVec3;

use super::features::{Feature, Features};
use crate::oracle::Limited;
use crate::probes::kit::Draws;
use crate::scene::{Body, HullPoints, Shape, limits};

/// Metres: the half sizes of the thinnest and the longest things.
pub const THINNEST: f64 = 0.0005;
const LONGEST: f64 = 5.0;
/// Of the heaviest body to the lightest.
const MASS_RATIO: f64 = 100.0;

/// Makes the bodies of one world.
pub struct Maker {
    picked: Features,
    pub used: Features,
    /// A typical half size.
    pub scale: f64,
    first: Option<Body>,
    lightest: Option<f64>,
    made: usize,
}

impl Maker {
    pub fn new(draw: &mut Draw, picked: Features) -> Self {
        let [low, high] = match picked.of("size")[..] {
            [Feature::Small] => [0.001, 0.015],
            [Feature::Large] => [0.5, 2.0],
            _ => [0.015, 0.5],
        };
        let scale = draw.scale(low, high);
        Self { picked, used: Features::default(), scale, first: None, lightest: None, made: 0 }
    }

    /// Whether the world has the feature and, by this chance, uses it now.
    pub fn uses(&mut self, draw: &mut Draw, feature: Feature, chance: f64) -> bool {
        let uses = self.picked.has(feature) && draw.chance(chance);
        if uses {
            self.used.add(feature);
        }
        uses
    }

    /// The mass of the lightest body that the world may have.
    pub fn lightest(&self) -> f64 {
        self.lightest.unwrap_or(1.0)
    }

    /// A dynamic body at the origin.
    pub fn body(&mut self, draw: &mut Draw) -> Body {
        let name = format!("b{}", self.made);
        self.made += 1;
        if let Some(first) = self.first.clone().filter(|_| self.uses(draw, Feature::Alike, 1.0)) {
            return Body { name, ..first };
        }
        let mut body = Body::new(name, self.any_shape(draw));
        let own = body.kilograms();
        let least = f64::from(*limits::MASS.start());
        let lightest =
            *self.lightest.get_or_insert((own / MASS_RATIO.sqrt()).at_least(2.0 * least));
        let mass = match self.uses(draw, Feature::MassRatios, 1.0) {
            true => lightest * draw.scale(1.0, MASS_RATIO),
            false => own.clamp(lightest, lightest * MASS_RATIO),
        };
        body.mass = (mass != own).then_some(mass as f32);
        [body.friction, body.restitution] = self.surface(draw);
        if self.uses(draw, Feature::RollingResistance, 1.0) {
            body = body.rolling_resistance(draw.scale(0.01, 0.3));
        }
        if self.uses(draw, Feature::Damping, 0.7) {
            body = body.damping(draw.scale(0.01, 5.0), draw.scale(0.01, 5.0));
        }
        self.refine(draw, &mut body);
        self.first.get_or_insert_with(|| body.clone());
        body
    }

    /// A friction and a restitution.
    pub fn surface(&mut self, draw: &mut Draw) -> [f32; 2] {
        let friction = match () {
            () if self.uses(draw, Feature::NoFriction, 0.8) => 0.0,
            () if self.uses(draw, Feature::AnyFriction, 1.0) => draw.scale(0.02, 3.0),
            () => 0.5,
        };
        let bounces = self.uses(draw, Feature::Restitution, 0.8);
        [friction, if bounces { draw.range(0.0, 1.3).at_most(1.0) } else { 0.0 }]
            .map(|it| it as f32)
    }

    /// Uses one of those of a `group` that the world has.
    pub fn one_of(&mut self, draw: &mut Draw, group: &str) -> Feature {
        let feature = draw.pick(&self.picked.of(group));
        self.used.add(feature);
        feature
    }

    /// A convex one.
    pub fn shape(&mut self, draw: &mut Draw) -> Shape {
        let kind = self.one_of(draw, "shape");
        let mut half = DVec3::from_array([(); 3].map(|()| self.scale * draw.scale(0.5, 2.0)));
        if self.uses(draw, Feature::MixedSizes, 1.0) {
            half *= draw.scale(0.1, 3.0).at_most(LONGEST / half.max_element());
        }
        if kind != Feature::Sphere && self.uses(draw, Feature::Thin, 0.7) {
            // Mostly across its own Y, so that it stacks as a card or a coin does.
            half[draw.pick(&[1, 1, 0])] = draw.scale(THINNEST, 0.01);
        }
        if kind != Feature::Sphere && self.uses(draw, Feature::Long, 0.5) {
            half[draw.pick(&[1, 2])] = (self.scale * draw.scale(4.0, 40.0)).at_most(LONGEST);
        }
        let half = half.max(DVec3::splat(THINNEST));
        let (radius, half_length) = (half.x as f32, half.y as f32);
        match kind {
            Feature::Sphere => Shape::Sphere { radius },
            Feature::Capsule => Shape::Capsule { radius, half_length },
            Feature::Cylinder => Shape::Cylinder { radius, half_length },
            // A hull's corners may fall well short of its box, and it must still be 1 mm thick.
            Feature::Hull => self.hull(draw, half.max(DVec3::splat(3.0 * THINNEST))),
            _ => Shape::Box { size: (2.0 * half).as_vec3() },
        }
    }

    fn hull(&mut self, draw: &mut Draw, half: DVec3) -> Shape {
        // One draw seeds every point, so that a hunt has the rest of the world to vary.
        let mut points = Draw::new(0, "hull", draw.below(1 << 20) as u64);
        let corners: Vec<DVec3> = if self.uses(draw, Feature::NearlyFlat, 0.7) {
            let (rows, noise) =
                (2 + draw.below(4), draw.scale(1e-6, 1e-3).at_most(half.min_element() / 10.0));
            let along = |index: usize| 2.0 * (index % rows) as f64 / (rows - 1) as f64 - 1.0;
            let grid = (0..2 * rows * rows)
                .map(|it| DVec3::new(along(it / 2), [-1.0, 1.0][it % 2], along(it / 2 / rows)));
            grid.map(|at| at * half + points.point_within(DVec3::splat(noise))).collect()
        } else if self.uses(draw, Feature::ManyCorners, 0.7) {
            (0..draw.scale(24.0, 257.0) as usize).map(|_| points.direction() * half).collect()
        } else if draw.chance(0.2) {
            let tetrahedron =
                [[1.0, -1.0, 1.0], [-1.0, -1.0, 1.0], [0.0, -1.0, -1.0], [0.0, 1.0, 0.0]];
            tetrahedron
                .map(|at| (DVec3::from(at) + points.point_within(DVec3::splat(0.2))) * half)
                .to_vec()
        } else {
            return points.hull(half);
        };
        Shape::Hull(HullPoints::new(corners.iter().map(|at| at.as_vec3()).collect()))
    }
}
