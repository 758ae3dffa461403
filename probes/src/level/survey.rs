//! A level made ready to be swept: its extent, where things can start, and where a player is trapped.

use std::sync::OnceLock;

use firkin_engine::{Controller, Error, World};
use glam::{DVec3, Vec3};

use super::explore::{Effort, Explorer, Reach};
use super::floor;
use crate::laws::Site;
use crate::oracle::{Bounds, Limited, Solid, Walls, facets};
use crate::scene::{Body, BodyKind, MapPiece, Opened, Outfit, Scene, Script};
use crate::simulation::{Restorable, body_def, player_settings};

/// Metres under its lowest point at which a thing has left a level.
const DROP: f64 = 1.0;
/// Places are named to so many metres, or to this share of a larger level's width.
const PLACE: [f64; 2] = [4.0, 1.0 / 12.0];
/// The search for starts; then those for a way out of a trap, the second to make sure.
const WHOLE_LEVEL: Effort = Effort { cell: 2.0, most: 4_000, is_thorough: false };
const TRAP: [Effort; 2] = [
    Effort { cell: 1.0, most: 256, is_thorough: true },
    Effort { cell: 0.5, most: 2_048, is_thorough: true },
];
/// With no spawns, a part that has this share of the floor is the level itself, and no trap.
const MAIN_PART: f64 = 0.25;
/// Metres. A player that gets so near to a place has got there.
const ARRIVED: f32 = 1.0;

pub struct Survey {
    /// The level's map, water, bodies, joints and settings, with no players, movers, events or checks.
    pub scene: Scene,
    pub site: Site,
    pub spawns: Vec<Vec3>,
    /// Round the map, the fixed bodies and the spawns.
    pub extent: Bounds,
    /// The map with the fixed bodies' surfaces in it.
    pub walls: Walls,
    controller: Controller,
    /// With the fixed bodies alone, and with every body where it starts.
    worlds: [World; 2],
    starts: OnceLock<Vec<Vec3>>,
    /// For each start.
    pens: OnceLock<Vec<OnceLock<Option<Vec<Reach>>>>>,
}

impl Survey {
    pub fn new(Opened { scene, baked }: Opened) -> Result<Self, Error> {
        let mut spawns: Vec<_> = baked.level.spawns.iter().map(|spawn| spawn.feet).collect();
        spawns.extend(scene.players.iter().map(|player| player.feet));
        let script = Script::new(&scene);
        let bodies = (0..scene.bodies.len()).filter(|&it| !script.is_late(it));
        let bodies = bodies.map(|it| scene.bodies[it].clone()).collect();
        let (players, movers, events, checks) = Default::default();
        let joints = script.early_joints().into_iter().map(|it| scene.joints[it].clone()).collect();
        let scene = Scene { bodies, joints, players, movers, events, checks, laws: true, ..scene };

        let site = Site::shared(&scene)?;
        let empty = Scene { bodies: Vec::new(), joints: Vec::new(), ..scene.clone() };
        let mut worlds = [(); 2].map(|()| site.start(&empty).map(|it| it.server().world().clone()));
        for body in &scene.bodies {
            let first = usize::from(body.kind != BodyKind::Fixed);
            for world in worlds[first..].iter_mut().flatten() {
                world.add_body(&body_def(body)?)?;
            }
        }
        let [fixed, all] = worlds;
        let worlds = [fixed?, all?];
        let controller = Controller::new(player_settings(&scene), worlds[0].settings())?;
        let solid = scene.bodies.iter().filter(|it| it.kind == BodyKind::Fixed);
        let walls =
            Walls::new(&Vec::from_iter(scene.map.iter().cloned().chain(solid.flat_map(as_pieces))));
        let at = |point: Vec3| Bounds::of_points([point.into()]);
        let all = spawns.iter().copied().map(at).chain(walls.extent);
        let extent = all
            .reduce(Bounds::with)
            .unwrap_or(at(scene.map.first().map_or(Vec3::ZERO, |it| it.position)));
        let (starts, pens) = Default::default();
        Ok(Self { scene, site, spawns, extent, walls, controller, worlds, starts, pens })
    }

    pub fn bottom(&self) -> f64 {
        self.extent.low.y - DROP
    }

    /// Whether a thing at `place` has fallen out of the level. On a sloping bound it can go down for ever.
    pub fn is_out(&self, place: DVec3) -> bool {
        let mut bounds = self.scene.map.iter().filter_map(MapPiece::bound_normal);
        place.y < self.bottom() && bounds.all(|normal| normal.y <= 0.0 || normal == Vec3::Y)
    }

    /// The same words for all points that are near each other.
    pub fn name_of(&self, place: DVec3) -> String {
        let width = (self.extent.high - self.extent.low).max_element();
        let cell = PLACE[0].at_least((width * PLACE[1]).round());
        let [x, y, z] = ((place / cell).round() * cell + 0.0).to_array();
        format!("near [{x}, {y}, {z}]")
    }

    /// Where a player can stand: all that it reaches from the spawns, or else points of the floor.
    pub fn starts(&self) -> &[Vec3] {
        self.starts.get_or_init(|| {
            let search = |starts| self.explorer(0).search(starts, WHOLE_LEVEL, |_| false);
            if !self.spawns.is_empty() {
                return search(&self.spawns).places;
            }
            let points = floor::points(&self.walls, &self.extent, &self.scene.player_settings);
            let reach = search(&points);
            floor::without_perches(&floor::without_roofs(&points, &reach, &self.walls), &reach)
        })
    }

    fn explorer(&self, world: usize) -> Explorer<'_> {
        let bottom = if self.is_out(DVec3::NEG_INFINITY) { self.bottom() as f32 } else { f32::MIN };
        Explorer { world: &self.worlds[world], controller: &self.controller, bottom }
    }

    /// If a player at `feet` can reach only a small part of the level, which has neither a spawn
    /// nor the place that it came from, a place that names that part, and its area in m².
    pub fn trap(&self, feet: Vec3, came_from: Vec3) -> Option<(Vec3, f64)> {
        let homes = if self.spawns.is_empty() { &[came_from][..] } else { &self.spawns };
        let is_home = |place: Vec3| homes.iter().any(|home| home.distance(place) < ARRIVED);
        let rough = self.explorer(0).search(&[feet], TRAP[0], is_home);
        if !rough.is_closed {
            return None;
        }
        // Making sure is slow, so the cases that end in one trap share a search from its first start.
        let first = self.starts().iter().position(|&it| rough.place_of(it).is_some());
        let shared = first.and_then(|first| {
            let pens =
                self.pens.get_or_init(|| self.starts().iter().map(|_| OnceLock::new()).collect());
            pens[first].get_or_init(|| self.pen(self.starts()[first])).as_ref()
        });
        let own;
        let reaches = match shared.filter(|it| it[0].place_of(feet).is_some()) {
            Some(shared) => shared,
            None => {
                own = self.pen(feet)?;
                &own
            }
        };
        if reaches.iter().flat_map(|it| &it.places).any(|&it| is_home(it)) {
            return None;
        }
        let reach = &reaches[0];
        // The game may move any kinematic body, and so make a lift of it.
        let is_a_lift = |it: &Body| {
            let height = f64::from(self.scene.player_settings.height);
            let is_near = |solid: &Solid| {
                reach.places.iter().any(|&place| solid.distance_to(place.into()) < height)
            };
            it.kind == BodyKind::Kinematic && Solid::all_of(it).iter().any(is_near)
        };
        if self.scene.bodies.iter().any(is_a_lift) {
            return None;
        }
        let cell = TRAP[1].cell;
        let is_reached =
            |start: &&Vec3| reach.places.iter().any(|it| it.distance(**start) < ARRIVED);
        let share =
            || self.starts().iter().filter(is_reached).count() as f64 / self.starts().len() as f64;
        (!self.spawns.is_empty() || share() < MAIN_PART)
            .then(|| (reach.places[0], reach.places.len() as f64 * f64::from(cell * cell)))
    }

    /// All that can be reached from `start`, if that is little: without the loose props, and with any.
    /// A prop may bar the way, and be pushed aside; or it may be the step that leads out.
    fn pen(&self, start: Vec3) -> Option<Vec<Reach>> {
        let has_props = self.scene.bodies.iter().any(|it| it.kind != BodyKind::Fixed);
        let search = |world| self.explorer(world).search(&[start], TRAP[1], |_| false);
        (0..=usize::from(has_props)).map(|it| Some(search(it)).filter(|it| it.is_closed)).collect()
    }
}

/// One for each of its colliders that is no sensor.
fn as_pieces(body: &Body) -> impl Iterator<Item = MapPiece> {
    Outfit::of(body).colliders.into_iter().filter(|it| !it.sensor).map(|collider| {
        let corners = facets(collider.shape).concat();
        let triangles = (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
        let (position, rotation) = collider.pose(body.position.into(), body.rotation.as_dquat());
        MapPiece::triangles(corners, triangles).at(position).turned(rotation)
    })
}
