//! What a game changes as it goes: its map, its gravity, what its bodies are, and where its machines go.

use glam::{DQuat, DVec3};

use super::features::Feature;
use super::layout::Layout;
use crate::laws::turn_by;
use crate::probes::kit::Draws;
use crate::scene::{
    Action, BodyKind, Change, Event, Material, Mesh, Piece, PieceAction, Retuning, limits,
};

impl Layout<'_> {
    pub fn add_changes(&mut self) {
        self.make_pieces();
        let bodies = self.dynamic_bodies();
        let chance = 2.0 / (bodies.len() + 1) as f64;
        for index in bodies {
            if self.uses(Feature::Retunings, chance) {
                self.retune(index);
            }
        }
        for index in 0..self.scene.bodies.len() {
            if self.scene.bodies[index].kind == BodyKind::Kinematic
                && self.uses(Feature::Targets, 1.0)
            {
                self.lead(index);
            }
        }
        if self.uses(Feature::NewGravity, 1.0) {
            let tilt = self.draw.level_direction() * self.draw.pick(&[0.0, 0.3, 1.0]);
            let gravity = (tilt - DVec3::Y) * self.draw.scale(1.0, 20.0);
            self.event([0.2, 0.6], Action::Gravity(gravity.as_vec3()));
        }
    }

    /// Some of the map's meshes become pieces, of which some are cut in two along a seam.
    fn make_pieces(&mut self) {
        for whole in std::mem::take(&mut self.scene.map) {
            if whole.bound_normal().is_some() || !self.uses(Feature::Pieces, 0.7) {
                self.scene.map.push(whole);
                continue;
            }
            let Mesh { vertices, triangles } = whole.mesh();
            let cut = self.draw.below(triangles.len());
            for part in
                [&triangles[..cut], &triangles[cut..]].into_iter().filter(|it| !it.is_empty())
            {
                let mesh = Mesh { vertices: vertices.clone(), triangles: part.to_vec() };
                let name = format!("piece{}", self.scene.pieces.len());
                self.scene.pieces.push(Piece::new(&name, vec![whole.with_mesh(mesh)]));
                let shift =
                    (self.draw.direction() * self.half * self.draw.scale(0.001, 0.3)).as_vec3();
                let place = PieceAction::Place(shift, DQuat::IDENTITY.as_quat());
                for (when, action) in [
                    ([0.0, 0.2], PieceAction::Add),
                    ([0.3, 0.5], place),
                    ([0.6, 0.9], PieceAction::Remove),
                ] {
                    if self.draw.chance(0.15) {
                        self.event(when, Action::Piece(name.clone(), action));
                    }
                }
            }
        }
    }

    fn retune(&mut self, index: usize) {
        let (body, mut new) = (self.scene.bodies[index].clone(), Retuning::default());
        match self.draw.below(6) {
            0 => new.kind = Some(self.draw.pick(&[BodyKind::Kinematic, BodyKind::Fixed])),
            1 => {
                let mass = (body.kilograms() * self.draw.scale(0.3, 3.0)) as f32;
                new.mass = Some(mass.clamp(*limits::MASS.start(), *limits::MASS.end()));
            }
            2 => {
                let [friction, restitution] = self.maker.surface(self.draw);
                new.material = Some(Material { friction, restitution, ..body.material() });
            }
            3 => new.damping = [(); 2].map(|()| Some(self.draw.range(0.0, 3.0) as f32)),
            4 => new.gravity_scale = Some(self.draw.range(-1.0, 3.0) as f32),
            _ => new.buoyancy = Some(self.draw.pick(&[0.0, 0.5, 3.0])),
        }
        let change = |retuning| {
            Action::Change(body.name.clone(), Change { retuning, ..Change::default() }.into())
        };
        // After it is added, and before anything is done that only a dynamic body takes, or it is removed.
        let has_events = self.scene.events.iter().any(|it| it.action.names(&body.name));
        if new.kind.is_none() {
            self.event([0.3, 0.6], change(new));
        } else if !has_events {
            self.event([0.1, 0.5], change(new));
            self.event(
                [0.5, 1.2],
                change(Retuning { kind: Some(BodyKind::Dynamic), ..Retuning::default() }),
            );
        }
    }

    /// For a stretch, targets lead a machine along its course at another pace. Then it stops.
    fn lead(&mut self, index: usize) {
        let (body, dt) = (self.scene.bodies[index].clone(), 1.0 / f64::from(self.scene.rate));
        if self.scene.events.iter().any(|it| it.action.names(&body.name)) {
            return;
        }
        let first = (self.draw.range(0.0, 0.5) * f64::from(self.scene.ticks)) as u32;
        // A target is reached the short way round.
        let most = 3.0 / (f64::from(body.spin.length()) * dt + 3.0);
        let pace = self.draw.range(-1.0, 1.0) * most;
        for step in 0..1 + self.draw.below(30) as u32 {
            let time = (f64::from(first) + f64::from(step + 1) * pace) * dt;
            let position = body.position.as_dvec3() + body.velocity.as_dvec3() * time;
            let rotation =
                (turn_by(body.spin.as_dvec3() * time) * body.rotation.as_dquat()).normalize();
            let change = Change {
                target: Some((position.as_vec3(), rotation.as_quat())),
                ..Change::default()
            };
            self.scene.events.push(Event {
                tick: first + step,
                action: Action::Change(body.name.clone(), change.into()),
            });
        }
    }
}
