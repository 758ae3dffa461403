//! Generated bodies of several shapes, and the rest that a body can be told of its mass and its freedom.

use firkin_harness::Draw;
use glam::{DVec3, Vec3};

use super::features::Feature;
use super::things::{Maker, THINNEST};
use crate::oracle::{Bounds, Limited, Solid};
use crate::probes::kit::{Draws, cuboid};
use crate::scene::{Body, Collider, Combine, Filter, Material, Shape, limits};

const MOST_PARTS: f64 = 12.0;

/// Round a shape, in its own axes.
pub fn bounds(shape: &Shape) -> Bounds {
    let solids = Solid::all_of(&Body::new("", shape.clone()));
    solids.iter().map(Solid::bounds).reduce(Bounds::with).expect("a shape has a part")
}

impl Maker {
    /// One shape, or several.
    pub fn any_shape(&mut self, draw: &mut Draw) -> Shape {
        if self.uses(draw, Feature::Compounds, 0.7) {
            let mut parts = vec![Collider::new(self.shape(draw))];
            for _ in 1..draw.scale(2.0, MOST_PARTS + 1.0) as usize {
                parts.push(self.part_beside(draw, &parts));
            }
            Shape::Compound(parts)
        } else if self.uses(draw, Feature::FlushParts, 0.7) {
            self.tiles(draw)
        } else {
            self.shape(draw)
        }
    }

    /// On the surface of one of the `parts`, deep in it, or a little way off.
    pub fn part_beside(&mut self, draw: &mut Draw, parts: &[Collider]) -> Collider {
        let host = &parts[draw.below(parts.len())];
        let tip =
            Solid::of_shape(&host.shape, host.position, host.rotation).support(draw.direction());
        let place = host.position.as_dvec3().lerp(tip, draw.pick(&[0.3, 1.0, 1.0, 2.0]));
        let part = Collider::new(self.shape(draw)).at(place);
        if draw.chance(0.5) { part.turned(draw.rotation()) } else { part }
    }

    /// Boxes that lie face to face in a grid. Some may be left out, which makes steps, notches and cups.
    fn tiles(&mut self, draw: &mut Draw) -> Shape {
        let size = [(); 3].map(|()| (self.scale * draw.scale(0.3, 2.0)).at_least(2.0 * THINNEST));
        let (size, [across, up, along]) =
            (DVec3::from(size), [2, 1, 1].map(|it| it + draw.below(2)));
        let cell =
            |at: usize| [at % across, at / across % up, at / across / up].map(|it| it as f64);
        let gaps = draw.pick(&[0.0, 0.3]);
        let cells = (0..across * up * along).filter(|&at| at < 2 || !draw.chance(gaps));
        let tile = |at| Collider::new(cuboid(size)).at((DVec3::from(cell(at)) - 0.5) * size);
        Shape::Compound(cells.map(tile).collect())
    }

    pub fn rules(&mut self, draw: &mut Draw, material: Material) -> Material {
        if !self.uses(draw, Feature::CombineRules, 0.7) {
            return material;
        }
        let [friction_rule, restitution_rule] = [(); 2].map(|()| draw.pick(&Combine::NAMED).0);
        Material { friction_rule, restitution_rule, ..material }
    }

    /// `body` has its shape, its mass and its material.
    pub fn refine(&mut self, draw: &mut Draw, body: &mut Body) {
        let (mass, material) = (body.kilograms(), self.rules(draw, body.material()));
        let (mean_density, Bounds { low, high }) =
            (mass / body.shape.volume(), bounds(&body.shape));
        body.set_material(material);
        // The first part stays plain, so that the body is solid and has a mass.
        let parts =
            if let Shape::Compound(parts) = &mut body.shape { &mut parts[1..] } else { &mut [] };
        for part in parts {
            if self.uses(draw, Feature::UnlikeParts, 0.6) {
                let [friction, restitution] = self.surface(draw);
                part.material =
                    Some(self.rules(draw, Material { friction, restitution, ..material }));
                let density = (mean_density * draw.scale(0.05, 1.0)) as f32;
                part.density = limits::PART_DENSITY.contains(&density).then_some(density);
                let meets = draw.pick(&[!2, !1, !Filter::MAP.groups]);
                part.filter = draw.chance(0.2).then_some(Filter { groups: 2, meets });
                part.sensor = draw.chance(0.15).then_some(true);
                body.mass = Some(mass as f32);
            }
        }
        if self.uses(draw, Feature::StatedMass, 0.6) {
            let centre = low.midpoint(high) + draw.point_within((high - low) / 2.0);
            body.centre_of_mass = Some(centre.as_vec3());
        }
        if self.uses(draw, Feature::StatedMass, 0.6) {
            // From second moments, so that some real body could have them.
            let spread = [(); 3].map(|()| low.distance(high) * draw.scale(0.05, 0.5));
            let squares = DVec3::from(spread) * DVec3::from(spread) * mass;
            let least = Vec3::splat(*limits::INERTIA.start());
            body.inertia = Some((squares.element_sum() - squares).as_vec3().max(least));
            body.inertia_axes = draw.rotation().as_quat();
        }
        if self.uses(draw, Feature::GravityScale, 0.6) {
            body.gravity_scale = draw.pick(&[-1.0, 0.0, 1.0, 1.0]) * draw.scale(0.1, 4.0) as f32;
        }
        if self.uses(draw, Feature::Locks, 0.6) {
            body.locked_position = [(); 3].map(|()| draw.chance(0.25));
            body.locked_rotation = [(); 3].map(|()| draw.chance(0.55));
        }
    }
}
