//! The parts of a scene's map that can come, move and go.

use glam::{DMat3, DQuat, Quat, Vec3};
use serde::Serialize;

use super::{Action, Event, MapForm, MapPiece, Mesh, Scene, Water};

/// Meshes and water that the engine is given as one piece.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Piece {
    pub name: String,
    /// In its own frame, as is its water. None is a bound.
    pub map: Vec<MapPiece>,
    pub water: Vec<Water>,
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum PieceAction {
    Add,
    Remove,
    Place(Vec3, Quat),
}

/// A piece for as long as it stays at one pose.
#[derive(Clone, Copy)]
pub struct Stay<'a> {
    pub piece: &'a Piece,
    pub pose: (Vec3, Quat),
    /// The ticks of the events that begin and end it, if any do.
    pub ticks: [Option<u32>; 2],
}

impl Piece {
    pub fn new(name: impl Into<String>, map: Vec<MapPiece>) -> Self {
        Self {
            name: name.into(),
            map,
            water: Vec::new(),
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
        }
    }
}

impl MapPiece {
    /// The same material on other triangles, which are given in the world.
    pub fn with_mesh(&self, mesh: Mesh) -> Self {
        Self { form: MapForm::Mesh(mesh), position: Vec3::ZERO, rotation: Quat::IDENTITY, ..*self }
    }
}

impl Stay<'_> {
    /// After the events of `tick`, or with `None` before any.
    pub fn holds_at(&self, tick: Option<u32>) -> bool {
        self.ticks[0] <= tick && self.ticks[1].is_none_or(|end| Some(end) > tick)
    }

    /// The piece with its triangles and its water given in the world.
    pub fn placed(&self) -> Piece {
        let axes = DMat3::from_quat(DQuat::normalize(self.pose.1.as_dquat()));
        let place = |point: &mut Vec3| {
            *point = (axes * point.as_dvec3() + self.pose.0.as_dvec3()).as_vec3()
        };
        let map = self.piece.map.iter().map(|own| {
            let mut mesh = own.mesh();
            mesh.vertices.iter_mut().for_each(place);
            own.with_mesh(mesh)
        });
        let mut piece = Piece {
            water: self.piece.water.clone(),
            ..Piece::new(&self.piece.name, map.collect())
        };
        for water in &mut piece.water {
            place(&mut water.position);
            water.size = (axes.abs() * water.size.as_dvec3()).as_vec3();
        }
        piece
    }
}

impl Scene {
    pub fn stays(&self) -> Vec<Stay<'_>> {
        let mut events = std::collections::BTreeMap::<&str, Vec<_>>::new();
        for event in self.events.iter().filter(|_| !self.pieces.is_empty()) {
            if let Action::Piece(name, action) = &event.action {
                events.entry(name).or_default().push((event.tick, *action));
            }
        }
        let mut stays = Vec::new();
        for piece in &self.pieces {
            let mut own = events.remove(piece.name.as_str()).unwrap_or_default();
            own.sort_by_key(|it| it.0);
            let first = Stay { piece, pose: (piece.position, piece.rotation), ticks: [None; 2] };
            let mut now = own.iter().all(|it| it.1 != PieceAction::Add).then_some(first);
            for (tick, action) in own {
                stays.extend(now.take().map(|it| Stay { ticks: [it.ticks[0], Some(tick)], ..it }));
                let next = Stay { ticks: [Some(tick), None], ..first };
                now = match action {
                    PieceAction::Add => Some(next),
                    PieceAction::Place(position, rotation) => {
                        Some(Stay { pose: (position, rotation), ..next })
                    }
                    PieceAction::Remove => None,
                };
            }
            stays.extend(now);
        }
        stays
    }

    /// The whole map and all the water after the events of `tick`, or with `None` before any.
    pub fn scenery_at(&self, tick: Option<u32>) -> (Vec<MapPiece>, Vec<Water>) {
        let (mut map, mut water) = (self.map.clone(), self.water.clone());
        for piece in self.stays().iter().filter(|it| it.holds_at(tick)).map(Stay::placed) {
            map.extend(piece.map);
            water.extend(piece.water);
        }
        (map, water)
    }

    /// Every mesh and bound that it ever has, each in its own frame.
    pub fn whole_map(&self) -> impl Iterator<Item = &MapPiece> + Clone {
        self.map.iter().chain(self.pieces.iter().flat_map(|piece| &piece.map))
    }

    /// The same scene with a piece for each stay, given in the world. Those that end before the
    /// step of `start` are left out, and those that begin before it are there from the first.
    #[must_use]
    pub fn with_pieces_placed(&self, start: u32) -> Self {
        let mut scene = Self { pieces: Vec::new(), ..self.clone() };
        scene.events.retain(|it| !matches!(it.action, Action::Piece(..)));
        let stays =
            self.stays().into_iter().filter(|it| it.ticks[1].is_none_or(|end| end >= start));
        for (number, stay) in stays.enumerate() {
            let mut piece = stay.placed();
            if scene.pieces.last().is_some_and(|last| last.name.starts_with(&piece.name)) {
                piece.name = format!("{} ({number})", piece.name);
            }
            for (tick, action) in
                stay.ticks.into_iter().zip([PieceAction::Add, PieceAction::Remove])
            {
                let action = Action::Piece(piece.name.clone(), action);
                scene
                    .events
                    .extend(tick.filter(|&it| it >= start).map(|tick| Event { tick, action }));
            }
            scene.pieces.push(piece);
        }
        scene
    }
}
