//! Colliders into the level: static ones each by itself, and moving ones as their node's body.

use firkin_engine::BodyKind;
use firkin_engine::level::{Bound, Prop, PropShape};
use firkin_engine::limits::MAX_HALF_SIZE;
use glam::{DAffine3, DVec3};

use super::Import;
use super::colliders::{Form, Part};
use super::physics::{Motion, Plane};
use crate::draft::Geometry;
use crate::placing::{Placing, narrowed};
use crate::{Fault, shapes};

/// Metres by which a stated centre of mass may miss the shape's own without a warning.
const OFF_CENTRE: f64 = 0.001;

impl Import<'_> {
    pub(super) fn add_static(&mut self, part: Part) -> Result<(), Fault> {
        let Part { name, transform, material, .. } = &part;
        match &part.form {
            Form::Plane(plane) => self.add_plane(&part, plane),
            Form::Meshes { meshes, is_convex }
                if !is_convex || shapes::is_flat(&self.points(&part, DAffine3::IDENTITY)?) =>
            {
                meshes.iter().try_for_each(|(mesh, place)| {
                    self.draft.add_mesh(name, &mesh.geometry, *transform * *place, *material)
                })
            }
            _ => {
                let mut prop = self.prop_of_one(&part)?;
                prop.kind = BodyKind::Fixed;
                self.draft.add_prop(prop)
            }
        }
    }

    fn add_plane(&mut self, part: &Part, plane: &Plane) -> Result<(), Fault> {
        let Part { name, transform, material, .. } = part;
        if plane.double_sided {
            self.draft.warn(name, "a plane has one side: bodies meet it only from its +Y");
        }
        let sizes = [plane.size_x, plane.size_z];
        if sizes == [None; 2] {
            let up = transform.matrix3.z_axis.cross(transform.matrix3.x_axis);
            let up = (up * up.dot(transform.matrix3.y_axis).signum()).normalize_or_zero();
            let bound = Bound::new(narrowed(transform.translation), narrowed(up), *material);
            return self.draft.add_bound(name, bound);
        }
        let longest = f64::from(MAX_HALF_SIZE);
        if sizes.contains(&None) {
            self.draft.warn(name, format!("a strip cannot be endless: it is cut to {longest} m"));
        }
        let [x, z] = sizes.map(|size| (size.unwrap_or(longest) / 2.0) as f32);
        let vertices = [[-x, 0.0, -z], [-x, 0.0, z], [x, 0.0, z], [x, 0.0, -z]].map(Into::into);
        let quad = Geometry { vertices: vertices.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] };
        self.draft.add_mesh(name, &quad, *transform, *material)
    }

    pub(super) fn add_moving(
        &mut self,
        node: usize,
        transform: DAffine3,
        mut parts: Vec<Part>,
    ) -> Result<(), Fault> {
        let (name, placing) = (self.name(node), Placing::of(transform));
        let is_endless = |part: &mut Part| matches!(part.form, Form::Plane(plane) if plane.size_x.and(plane.size_z).is_none());
        for part in parts.extract_if(.., is_endless) {
            self.draft.warn(&part.name, "an endless plane cannot move: it is left out");
        }
        let mut prop = match &parts[..] {
            [] => {
                self.draft.warn(&name, "it has motion but no collider: it is left out");
                return Ok(());
            }
            [only] => self.prop_of_one(only)?,
            several => self.prop_of_several(&name, &placing, several)?,
        };
        prop.name = name;
        if let Some(motion) = &self.document.nodes[node].extensions.physics.motion {
            prop.velocity = narrowed(placing.axes * motion.linear_velocity);
            prop.spin = narrowed(placing.axes * motion.angular_velocity);
            if motion.is_kinematic || motion.mass == Some(0.0) {
                prop.kind = BodyKind::Kinematic;
            } else {
                prop.mass = motion.mass;
            }
            self.warn_of_unused(&prop, motion, transform);
        }
        self.draft.add_prop(prop)
    }

    fn warn_of_unused(&mut self, prop: &Prop, motion: &Motion, transform: DAffine3) {
        let is_elsewhere = |stated: DVec3| {
            let own = prop.shape.shape().map(|shape| shape.centre_of_mass()).unwrap_or_default();
            let own = prop.position.as_dvec3() + prop.rotation.as_dquat() * own.as_dvec3();
            own.distance(transform.transform_point3(stated)) > OFF_CENTRE
        };
        let is_dynamic = prop.kind == BodyKind::Dynamic;
        for (applies, text) in [
            (
                motion.center_of_mass.is_some_and(is_elsewhere),
                "`centerOfMass` is not used: it turns about the centre of its shape",
            ),
            (
                is_dynamic && motion.inertia_diagonal.is_some(),
                "`inertiaDiagonal` is not used: its inertia is that of its shape",
            ),
            (
                is_dynamic && motion.gravity_factor.is_some_and(|factor| factor != 1.0),
                "`gravityFactor` is not used: it falls as all else does",
            ),
            (
                !is_dynamic && !motion.is_kinematic,
                "a mass of zero is infinite: it is kinematic, so nothing turns it or pulls it down",
            ),
        ] {
            if applies {
                self.draft.warn(&prop.name, text);
            }
        }
    }

    fn prop_of_one(&mut self, part: &Part) -> Result<Prop, Fault> {
        let placing = Placing::of(part.transform);
        let shape = match part.form.exact(&placing) {
            Ok(shape) => shape,
            Err(why) => {
                if let Some(why) = why {
                    self.draft.warn(&part.name, format!("{why}: it is baked as its convex hull"));
                }
                let points = self.points_by(part, DAffine3::from_mat3(placing.stretch))?;
                shapes::hull(&part.name, &points, &mut self.draft)?
            }
        };
        Ok(placed(part, shape, &placing))
    }

    fn prop_of_several(
        &mut self,
        name: &str,
        placing: &Placing,
        parts: &[Part],
    ) -> Result<Prop, Fault> {
        let text = format!("a body has one shape: its {} colliders are one hull", parts.len());
        self.draft.warn(name, text);
        let to_body = DAffine3::from_mat3_translation(placing.axes, placing.position).inverse();
        let mut points = Vec::new();
        for part in parts {
            points.extend(self.points(part, to_body)?);
        }
        Ok(placed(&parts[0], shapes::hull(name, &points, &mut self.draft)?, placing))
    }

    /// A part's points in the world, and then through `onward`.
    fn points(&mut self, part: &Part, onward: DAffine3) -> Result<Vec<DVec3>, Fault> {
        self.points_by(part, onward * part.transform)
    }

    fn points_by(&mut self, part: &Part, transform: DAffine3) -> Result<Vec<DVec3>, Fault> {
        self.draft.spend(part.form.point_count()).map_err(|why| Fault::of(&part.name, why))?;
        Ok(part.form.points().into_iter().map(|at| transform.transform_point3(at)).collect())
    }
}

fn placed(part: &Part, shape: PropShape, placing: &Placing) -> Prop {
    let mut prop = Prop::new(&part.name, shape);
    (prop.position, prop.rotation) = (narrowed(placing.position), placing.rotation());
    prop.material = part.material;
    prop
}
