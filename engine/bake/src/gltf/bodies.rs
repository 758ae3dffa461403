//! Colliders into the level: static ones each by itself, and moving ones as their node's body.

use firkin_engine::BodyKind;
use firkin_engine::level::{Bound, Prop};
use firkin_engine::limits::{MAX_HALF_SIZE, MAX_INERTIA};
use glam::{DAffine3, DQuat, DVec3};

use super::Import;
use super::colliders::{Form, Part};
use super::physics::{Motion, Plane};
use crate::assembly::{Placed, assemble, balance_on};
use crate::decompose::{self, Piece};
use crate::draft::{Geometry, ghost};
use crate::placing::{Placing, narrowed};
use crate::{Fault, shapes};

/// What stands for an infinite mass or moment that no lock can: so many times the finite.
const IMMENSE: f64 = 1e4;

impl Import<'_> {
    pub(super) fn add_static(&mut self, node: usize, part: Part) -> Result<(), Fault> {
        let Part { name, transform, material, .. } = &part;
        let is_map = match &part.form {
            Form::Plane(_) => true,
            Form::Meshes { is_convex, .. } => {
                !is_convex || shapes::is_flat(&self.points(&part, *transform)?)
            }
            _ => false,
        };
        match &part.form {
            Form::Plane(plane) => self.add_plane(&part, plane),
            Form::Meshes { meshes, .. } if is_map => meshes.iter().try_for_each(|(mesh, place)| {
                self.draft.add_mesh(
                    name,
                    &mesh.geometry,
                    *transform * *place,
                    *material,
                    part.filter,
                )
            }),
            _ => self.add_body(node, part.transform, vec![part]),
        }
    }

    fn add_plane(&mut self, part: &Part, plane: &Plane) -> Result<(), Fault> {
        let Part { name, transform, material, .. } = part;
        let sizes = [plane.size_x, plane.size_z];
        if sizes == [None; 2] && !plane.double_sided {
            let up = transform.matrix3.z_axis.cross(transform.matrix3.x_axis);
            let up = (up * up.dot(transform.matrix3.y_axis).signum()).normalize_or_zero();
            let bound = Bound::new(narrowed(transform.translation), narrowed(up), *material);
            return self.draft.add_bound(name, bound, part.filter);
        }
        let longest = f64::from(MAX_HALF_SIZE);
        if sizes.contains(&None) {
            self.draft.warn(
                name,
                format!("only a plane of one side can be endless: it is cut to {longest} m"),
            );
        }
        let [x, z] = sizes.map(|size| (size.unwrap_or(longest) / 2.0) as f32);
        let vertices = [[-x, 0.0, -z], [-x, 0.0, z], [x, 0.0, z], [x, 0.0, -z]].map(Into::into);
        let quad = Geometry { vertices: vertices.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] };
        self.draft.add_mesh(name, &quad, *transform, *material, part.filter)
    }

    /// It is fixed unless its node has `motion`.
    pub(super) fn add_body(
        &mut self,
        node: usize,
        transform: DAffine3,
        mut parts: Vec<Part>,
    ) -> Result<(), Fault> {
        let (name, placing) = (self.name(node), Placing::of(transform));
        let motion = self.document.nodes[node].extensions.physics.motion.as_ref();
        let is_endless = |part: &mut Part| matches!(part.form, Form::Plane(plane) if plane.size_x.and(plane.size_z).is_none());
        for part in parts.extract_if(.., is_endless) {
            self.draft.warn(&part.name, "an endless plane cannot move or sense: it is left out");
        }
        let mut placed = Vec::new();
        for part in &parts {
            placed.extend(self.colliders_of(part)?);
        }
        let mut prop = match motion {
            _ if !placed.is_empty() => assemble(&name, &placing, placed),
            None => return Ok(()),
            Some(_) => {
                self.draft.note(&name, "it has motion but no collider, so it meets nothing");
                let mut prop = ghost(&name);
                (prop.position, prop.rotation) = crate::assembly::split(placing.pose());
                prop
            }
        };
        match motion {
            Some(motion) => {
                set_motion(&mut prop, motion, transform).map_err(|why| Fault::of(&name, why))?
            }
            None => prop.kind = BodyKind::Fixed,
        }
        let index = self.draft.add_prop(prop)?;
        self.props.entry(node).or_insert(index);
        Ok(())
    }

    fn colliders_of(&mut self, part: &Part) -> Result<Vec<Placed>, Fault> {
        let (name, placing) = (&part.name, Placing::of(part.transform));
        let shapes = match (part.form.exact(&placing), &part.form) {
            (Ok(shape), _) => vec![shape],
            (Err(why), form) => {
                let error = match form {
                    Form::Cylinder(_) => shapes::RING_ERROR,
                    _ => shapes::BALL_ERROR,
                };
                why.into_iter().for_each(|why| self.draft.note(name, shapes::faceted(why, error)));
                let points = self.points(part, DAffine3::from_mat3(placing.stretch))?;
                match form {
                    Form::Meshes { meshes, is_convex: false } => {
                        let (mut triangles, mut first) = (Vec::new(), 0);
                        for Geometry { vertices, triangles: own } in
                            meshes.iter().map(|it| &it.0.geometry)
                        {
                            self.draft.spend(own.len()).map_err(|why| Fault::of(name, why))?;
                            triangles
                                .extend(own.iter().map(|corners| corners.map(|at| first + at)));
                            first += vertices.len() as u32;
                        }
                        decompose::hulls(name, &Piece { points, triangles }, &mut self.draft)?
                    }
                    _ => vec![shapes::hull(name, &points, &mut self.draft)?],
                }
            }
        };
        let dressed = shapes.into_iter().map(|shape| {
            let mut placed = Placed::new(shape, &placing);
            let own = &mut placed.part;
            (own.material, own.filter, own.is_sensor) =
                (part.material, part.filter, part.is_sensor);
            placed
        });
        Ok(dressed.collect())
    }

    fn points(&mut self, part: &Part, transform: DAffine3) -> Result<Vec<DVec3>, Fault> {
        self.draft.spend(part.form.point_count()).map_err(|why| Fault::of(&part.name, why))?;
        Ok(part.form.points().into_iter().map(|at| transform.transform_point3(at)).collect())
    }
}

/// A mass or a moment of zero is infinite.
fn set_motion(prop: &mut Prop, motion: &Motion, transform: DAffine3) -> Result<(), &'static str> {
    let axes = Placing::of(transform).axes;
    prop.velocity = narrowed(axes * motion.linear_velocity);
    prop.spin = narrowed(axes * motion.angular_velocity);
    if let Some(centre) = motion.center_of_mass {
        balance_on(prop, transform.transform_point3(centre));
    }
    let (is_immovable, moments) = (motion.mass == Some(0.0), motion.inertia_diagonal);
    if motion.is_driven() {
        prop.kind = BodyKind::Kinematic;
        return Ok(());
    }
    (prop.mass, prop.gravity_scale) = (motion.mass, motion.gravity_factor.unwrap_or(1.0));
    if is_immovable {
        let is_still = prop.velocity == glam::Vec3::ZERO;
        (prop.locked_position, prop.gravity_scale) = ([is_still; 3], 0.0);
        prop.mass = Some(if is_still { 1.0 } else { (IMMENSE * IMMENSE) as f32 });
    }
    match moments {
        Some(DVec3::ZERO) if prop.spin == glam::Vec3::ZERO => prop.locked_rotation = [true; 3],
        Some(moments) => {
            let immense =
                IMMENSE * if moments == DVec3::ZERO { IMMENSE } else { moments.max_element() };
            let finite =
                |it: f64| if it == 0.0 { immense.clamp(0.0, MAX_INERTIA.into()) } else { it };
            let own = motion.inertia_orientation.normalize();
            if !own.is_finite() {
                return Err("its `inertiaOrientation` is zero: write [0, 0, 0, 1] for none");
            }
            let turn = prop.rotation.as_dquat().conjugate() * DQuat::from_mat3(&axes) * own;
            (prop.inertia, prop.inertia_axes) =
                (Some(narrowed(moments.map(finite))), turn.normalize().as_quat());
        }
        None => {}
    }
    Ok(())
}
