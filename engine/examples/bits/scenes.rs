//! Scenes that between them reach every shape, every kind of contact and joint, players and crowds.

use firkin_engine::glam::{Quat, Vec3};
use firkin_engine::*;

type Make = fn(&mut Dice) -> Result<Server, Error>;

pub const ALL: [(&str, Make); 6] = [
    ("props", props),
    ("pile", pile),
    ("pyramid", pyramid),
    ("barrel", barrel),
    ("crowd", crowd),
    ("joints", joints),
];

/// Knuth's 64-bit linear congruential generator.
pub struct Dice(pub u64);

impl Dice {
    /// Either side of zero.
    pub fn within(&mut self, most: f32) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0) * most
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.within(0.5) + 0.5 < share
    }

    pub fn point(&mut self, most: f32) -> Vec3 {
        Vec3::new(self.within(most), self.within(most), self.within(most))
    }

    fn body(&mut self, kind: u16, at: Vec3) -> Result<BodyDef, Error> {
        let (size, turn) = (self.point(0.1) + 0.3, self.point(1.0));
        let shape = match kind % 5 {
            0 => Shape::cylinder(size.x, size.y),
            1 => Shape::cuboid(size * 2.0),
            2 => Shape::sphere(size.x),
            3 => Shape::capsule(0.2, size.y - 0.15),
            _ => Shape::hull(&[(); 12].map(|()| self.point(0.35))),
        };
        let bounce = if self.chance(0.2) { 0.6 } else { 0.0 };
        let brake = if self.chance(0.2) { 0.05 } else { 0.0 };
        let material =
            Material::new(0.5 + self.within(0.4), bounce)?.with_rolling_resistance(brake)?;
        let def = BodyDef::new(shape?).mass(20.0).material(material).spin(self.point(4.0));
        Ok(def.position(at).rotation(Quat::from_xyzw(turn.x, turn.y, turn.z, 0.5)))
    }
}

/// Sixteen cells square, with a pond, and a fence that is `fenced` from the middle.
fn ground(roughness: f32, fenced: f32, dice: &mut Dice) -> Result<Server, Error> {
    let corner = |index: u16| Vec3::new((index % 17).into(), 0.0, (index / 17).into()) - 8.0;
    let vertices: Vec<_> =
        (0..17 * 17).map(|at| corner(at).with_y(dice.within(roughness))).collect();
    let cells = (0..16 * 16).map(|cell| cell / 16 * 17 + cell % 16);
    let triangles: Vec<_> = cells.flat_map(|a| [[a, a + 17, a + 18], [a, a + 18, a + 1]]).collect();
    let mut map = MapBuilder::new();
    map.add_mesh(&vertices, &triangles, Material::default())?;
    for inward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        map.add_bound(inward * -fenced, inward, Material::default())?;
    }
    map.add_water(Vec3::new(5.0, 0.5, 5.0), Vec3::new(4.0, 2.0, 4.0))?;
    let mut settings = PlayerSettings::default();
    (settings.rides, settings.push_mass) = (true, Some(2.0));
    Server::new(World::new(map.build(), WorldSettings::default())?, settings)
}

fn props(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.15, 7.0, dice)?;
    let turntable = BodyDef::new(Shape::cylinder(1.5, 0.1)?).kind(BodyKind::Kinematic);
    server.world_mut().add_body(&turntable.position(Vec3::new(-3.0, 0.2, 3.0)).spin(Vec3::Y))?;
    for kind in 0..20 {
        let at = dice.point(5.0).with_y(1.5);
        server.world_mut().add_body(&dice.body(kind, at)?)?;
    }
    for _ in 0..4 {
        server.add_player(dice.point(5.0).with_y(0.5))?;
    }
    Ok(server)
}

fn pile(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.05, 2.0, dice)?;
    for index in 0..96_u16 {
        let place = Vec3::from([index % 4, index / 16, index / 4 % 4].map(f32::from));
        server.world_mut().add_body(&dice.body(index, place + Vec3::new(-1.5, 0.7, -1.5))?)?;
    }
    Ok(server)
}

/// Cubes on a fixed slab, and a ball that knocks them down.
fn pyramid(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.0, 7.0, dice)?;
    let slab = BodyDef::new(Shape::cuboid(Vec3::new(6.0, 0.5, 3.0))?).kind(BodyKind::Fixed);
    server.world_mut().add_body(&slab)?;
    for (row, place) in (0..7_u8).flat_map(|row| (row..7).map(move |place| (row, place))) {
        let [row, place] = [row, place].map(f32::from);
        let at = Vec3::new(place - 0.5 * row - 3.0, row + 1.0, 0.0) * 0.5;
        server
            .world_mut()
            .add_body(&BodyDef::new(Shape::cuboid(Vec3::splat(0.5))?).position(at))?;
    }
    let ball = BodyDef::new(Shape::sphere(0.5)?).position(dice.point(0.5) + Vec3::Y * 40.0);
    server.world_mut().add_body(&ball)?;
    Ok(server)
}

fn barrel(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.03, 7.0, dice)?;
    server.world_mut().add_body(&dice.body(0, Vec3::Y)?.velocity(dice.point(4.0)))?;
    Ok(server)
}

/// Rings of compounds, each with every kind of joint.
fn joints(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.1, 6.0, dice)?;
    let world = server.world_mut();
    for z in [-3.0, 0.0, 3.0] {
        let at = |place: f32| Vec3::new(place - 3.0, 2.0, z);
        let mut last = None;
        for place in 0..6_u16 {
            let (x, axis) = (f32::from(place), dice.point(1.0));
            let body = world.add_body(&dice.body(place, at(x))?)?;
            world.add_collider(
                body,
                &ColliderDef::new(Shape::sphere(0.15)?).position(dice.point(0.3)),
            )?;
            let joint = match place {
                0 | 1 => JointDef::ball(at(x - 0.5)).swing_limit(1.0).friction(1.0),
                2 => JointDef::hinge(at(x - 0.5), axis)?.motor(Motor::speed(2.0, 90.0)),
                3 => JointDef::slider(at(x - 0.5), axis)?.motor(Motor::spring(0.1, 3.0, 0.2)),
                4 => JointDef::fixed(at(x - 0.5)).breaks_at(3e3, 3e3),
                _ => JointDef::distance([at(x - 1.0), at(x)]),
            };
            world.add_joint(last.replace(body), body, &joint)?;
        }
        let rope = JointDef::distance([at(4.0), at(5.0)]).limits(0.0, 1.5);
        last.map(|end| world.add_joint(None, end, &rope)).transpose()?;
    }
    Ok(server)
}

fn crowd(dice: &mut Dice) -> Result<Server, Error> {
    let mut server = ground(0.1, 6.0, dice)?;
    for kind in 0..10 {
        let at = dice.point(5.0).with_y(0.3);
        server
            .world_mut()
            .add_body(&dice.body(kind, at)?.kind(BodyKind::Fixed).spin(Vec3::ZERO))?;
    }
    for _ in 0..60 {
        let walker = MoverDef::new(Vec3::new(0.6, 1.8, 0.6));
        server.add_mover(&walker.position(dice.point(4.0).with_y(2.0)))?;
    }
    server.add_player(Vec3::Y)?;
    Ok(server)
}
