//! The same scene somewhere else, or with less of its map.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::{Action, Change, MapForm, MapPiece, Mesh, PieceAction, Scene};

impl Scene {
    /// Moved by `offset`, with every coordinate rounded once.
    #[must_use]
    pub fn moved(&self, offset: DVec3) -> Self {
        let mut scene = self.clone();
        let shift = |point: &mut Vec3| *point = (point.as_dvec3() + offset).as_vec3();
        scene.map.iter_mut().for_each(|piece| shift(&mut piece.position));
        scene.poses_of_pieces().for_each(|(position, _)| shift(position));
        scene.each_point(shift);
        scene
    }

    /// The same, but the map is moved vertex by vertex. If the move rounds nothing, as from far out
    /// to the origin, the engine is given just the same shapes.
    #[must_use]
    pub fn moved_exactly(&self, offset: DVec3) -> Self {
        let placed = self.with_pieces_placed(0);
        let mut scene = placed.moved(offset);
        let shifted = |old: &MapPiece| {
            let mut mesh = old.mesh();
            mesh.vertices.iter_mut().for_each(|it| *it = (it.as_dvec3() + offset).as_vec3());
            old.with_mesh(mesh)
        };
        for (piece, old) in
            scene.map.iter_mut().zip(&self.map).filter(|it| it.0.bound_normal().is_none())
        {
            *piece = shifted(old);
        }
        for piece in &mut scene.pieces {
            (piece.map, piece.position) = (piece.map.iter().map(shifted).collect(), Vec3::ZERO);
            piece
                .water
                .iter_mut()
                .for_each(|it| it.position = (it.position.as_dvec3() + offset).as_vec3());
        }
        scene
    }

    /// Turned about +Y through the origin. Movers, water and the locked axes of bodies cannot turn, so
    /// they are only moved.
    #[must_use]
    pub fn turned(&self, yaw: f64) -> Self {
        let (sine, cosine) = libm::sincos(yaw / 2.0);
        let (mut scene, turn) = (self.clone(), DQuat::from_xyzw(0.0, sine, 0.0, cosine));
        let vector = |vector: &mut Vec3| *vector = (turn * vector.as_dvec3()).as_vec3();
        let rotation = |rotation: &mut Quat| *rotation = (turn * rotation.as_dquat()).as_quat();
        let level = |level: &mut Vec2| {
            *level = (turn * DVec3::new(level.x.into(), 0.0, level.y.into())).as_vec3().xz()
        };
        scene.each_point(vector);
        let later = scene.events.iter_mut().filter_map(|event| match &mut event.action {
            Action::Gravity(gravity) => Some(gravity),
            _ => None,
        });
        later.chain([&mut scene.gravity]).filter(|it| it.xz() != Vec2::ZERO).for_each(vector);
        for (position, turned) in scene.poses_of_pieces() {
            vector(position);
            rotation(turned);
        }
        for piece in &mut scene.map {
            vector(&mut piece.position);
            rotation(&mut piece.rotation);
        }
        for body in &mut scene.bodies {
            [&mut body.velocity, &mut body.spin].into_iter().for_each(vector);
            rotation(&mut body.rotation);
        }
        for joint in &mut scene.joints {
            [&mut joint.rotation].into_iter().chain(&mut joint.second_rotation).for_each(rotation);
        }
        let commands = scene.players.iter_mut().flat_map(|player| &mut player.commands);
        commands.for_each(|timed| level(&mut timed.command.movement));
        scene.movers.iter_mut().for_each(|mover| vector(&mut mover.velocity));
        for change in scene.changes() {
            let Change { velocity, spin, impulse, angular_impulse, force, torque, throw, .. } =
                change;
            [velocity, spin, impulse, angular_impulse, force, torque, throw]
                .into_iter()
                .flatten()
                .for_each(vector);
            change
                .rotation
                .iter_mut()
                .chain(change.target.iter_mut().map(|it| &mut it.1))
                .for_each(rotation);
            change.steer.iter_mut().for_each(level);
            for hold in change.hold.iter_mut().flatten() {
                vector(&mut hold.offset);
                hold.rotation.iter_mut().for_each(rotation);
            }
        }
        scene
    }

    /// Turned by a right angle about +Y, which movers, water and locked axes can follow.
    #[must_use]
    pub fn turned_square(&self) -> Self {
        let mut scene = self.turned(FRAC_PI_2);
        let turn = |offset: &mut Vec3| *offset = Vec3::new(offset.z, offset.y, -offset.x);
        scene.water.iter_mut().for_each(|water| water.size = water.size.zyx());
        for body in &mut scene.bodies {
            body.locked_position.swap(0, 2);
            body.locked_rotation.swap(0, 2);
        }
        for mover in &mut scene.movers {
            mover.size = mover.size.zyx();
            mover.seat.iter_mut().for_each(|seat| turn(&mut seat.offset));
        }
        scene
            .changes()
            .flat_map(|it| it.seat.iter_mut().flatten())
            .for_each(|seat| turn(&mut seat.offset));
        scene
    }

    /// With only those triangles of its meshes that `stays` takes, given each one's number among
    /// them all and its corners in the world. Other pieces stay whole.
    #[must_use]
    pub fn with_triangles(&self, mut stays: impl FnMut(usize, [DVec3; 3]) -> bool) -> Self {
        let (mut scene, mut numbers) = (self.clone(), 0..);
        let mut keeps_some = |piece: &mut MapPiece| {
            let place = piece.placement();
            let MapForm::Mesh(Mesh { vertices, triangles }) = &mut piece.form else { return true };
            triangles.retain(|it| {
                let corners = it.map(|at| place(vertices[at as usize].into()).into());
                numbers.next().is_some_and(|number| stays(number, corners))
            });
            let mut used = triangles.concat();
            used.sort_unstable();
            used.dedup();
            *vertices = used.iter().map(|&at| vertices[at as usize]).collect();
            for corner in triangles.as_flattened_mut() {
                *corner = used.partition_point(|at| at < corner) as u32;
            }
            !triangles.is_empty()
        };
        scene.map.retain_mut(&mut keeps_some);
        // The triangles of one that has a pose are not in the world.
        for piece in
            scene.pieces.iter_mut().filter(|it| (it.position, it.rotation) == Default::default())
        {
            piece.map.retain_mut(&mut keeps_some);
        }
        scene.pieces.retain(|piece| !piece.map.is_empty() || !piece.water.is_empty());
        scene.drop_loose_events();
        scene
    }

    fn poses_of_pieces(&mut self) -> impl Iterator<Item = (&mut Vec3, &mut Quat)> {
        let later = self.events.iter_mut().filter_map(|event| match &mut event.action {
            Action::Piece(_, PieceAction::Place(position, rotation)) => Some((position, rotation)),
            _ => None,
        });
        self.pieces.iter_mut().map(|it| (&mut it.position, &mut it.rotation)).chain(later)
    }

    pub fn changes(&mut self) -> impl Iterator<Item = &mut Change> {
        self.events.iter_mut().filter_map(|event| match &mut event.action {
            Action::Change(_, change) => Some(&mut **change),
            _ => None,
        })
    }

    /// Every place in the world that it names, but for those of its map.
    pub fn each_point(&mut self, mut visit: impl FnMut(&mut Vec3)) {
        self.water.iter_mut().for_each(|water| visit(&mut water.position));
        self.bodies.iter_mut().for_each(|body| visit(&mut body.position));
        for joint in &mut self.joints {
            [&mut joint.anchor].into_iter().chain(&mut joint.second_anchor).for_each(&mut visit);
        }
        self.players.iter_mut().for_each(|player| visit(&mut player.feet));
        self.movers.iter_mut().for_each(|mover| visit(&mut mover.position));
        for Change { position, point, target, .. } in self.changes() {
            [position.as_mut(), point.as_mut(), target.as_mut().map(|it| &mut it.0)]
                .into_iter()
                .flatten()
                .for_each(&mut visit);
        }
    }
}
