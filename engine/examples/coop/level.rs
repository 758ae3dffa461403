//! The level: four sections in a row along X, each a piece of map with the things that stand on it.

use firkin_engine::glam::{Quat, Vec2, Vec3};
use firkin_engine::*;

pub const SECTION: f32 = 16.0;
/// The height of the ground past the lift.
pub const PLATEAU: f32 = 2.0;
/// Of the lift's deck, at the bottom.
pub const LIFT: Vec3 = Vec3::new(24.7, 0.11, 0.0);

/// What a body is to the game. It stands in the body's user data, over the number of its section.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Crate = 1,
    Door,
    Lift,
    Raft,
}

impl Tag {
    fn in_section(self, section: u64) -> u64 {
        (self as u64) << 8 | section
    }

    pub fn find(self, world: &World) -> impl Iterator<Item = (BodyId, &Body)> {
        world.bodies().filter(move |(_, body)| body.user_data() >> 8 == self as u64)
    }
}

/// Ground from one x to another, at a height that `profile` gives.
fn ground(
    map: &mut MapBuilder,
    [from, to]: [u8; 2],
    profile: impl Fn(f32) -> f32,
) -> Result<(), Error> {
    let row: Vec<_> = (from..=to).map(|x| profile(x.into())).collect();
    let corner = Vec3::new(from.into(), 0.0, -4.0);
    map.add_height_field(&row.repeat(9), row.len(), corner, Vec2::ONE, Material::default())
}

/// A sheet across the way at `x`.
fn wall(
    map: &mut MapBuilder,
    x: f32,
    [left, right]: [f32; 2],
    [low, high]: [f32; 2],
) -> Result<(), Error> {
    let corners = [[x, low, left], [x, low, right], [x, high, right], [x, high, left]];
    map.add_mesh(&corners.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Material::default())
}

/// Both ends build these for themselves.
pub fn sections() -> Result<[Map; 4], Error> {
    let [mut yard, mut cliff, mut pond, mut field] = [(); 4].map(|()| MapBuilder::new());
    ground(&mut yard, [0, 16], |_| 0.0)?;
    wall(&mut yard, 12.0, [-4.0, -0.8], [0.0, 3.0])?;
    wall(&mut yard, 12.0, [0.8, 4.0], [0.0, 3.0])?;

    ground(&mut cliff, [0, 10], |_| 0.0)?;
    wall(&mut cliff, 10.0, [-4.0, 4.0], [0.0, PLATEAU])?;
    ground(&mut cliff, [10, 16], |_| PLATEAU)?;

    ground(&mut pond, [0, 16], |x| if (4.0..=12.0).contains(&x) { -1.0 } else { PLATEAU })?;
    pond.add_water(Vec3::new(8.0, 0.3, 0.0), Vec3::new(10.0, 3.0, 8.0))?;

    ground(&mut field, [0, 16], |x| PLATEAU + x * (16.0 - x) / 200.0)?;
    Ok([yard, cliff, pond, field].map(MapBuilder::build))
}

fn furnish(world: &mut World, section: u64) -> Result<(), Error> {
    let block = |size: [f32; 3], at: Vec3, tag: Tag| {
        Shape::cuboid(size.into())
            .map(|it| BodyDef::new(it).position(at).user_data(tag.in_section(section)))
    };
    match section {
        0 => {
            for z in [-1.5, 1.5] {
                world
                    .add_body(&block([0.5; 3], Vec3::new(4.0, 0.25, z), Tag::Crate)?.mass(12.0))?;
            }
            let door = world.add_body(
                &block([0.06, 2.2, 1.44], Vec3::new(12.0, 1.15, 0.0), Tag::Door)?.mass(25.0),
            )?;
            let hinge = JointDef::hinge(Vec3::new(12.0, 1.15, -0.72), Vec3::Y)?.limits(0.0, 1.5);
            world.add_joint(None, door, &hinge.motor(Motor::spring(0.0, 0.3, 1.0)))?;
        }
        1 => {
            _ = world
                .add_body(&block([2.4, 0.2, 3.0], LIFT, Tag::Lift)?.kind(BodyKind::Kinematic))?
        }
        2 => {
            _ = world.add_body(
                &block([3.0, 0.4, 3.0], Vec3::new(36.7, 1.9, 0.0), Tag::Raft)?.mass(900.0),
            )?
        }
        _ => {}
    }
    Ok(())
}

/// Keeps the sections that are within 6 m of a player, and no others. A piece's user data is its number.
pub fn stream(server: &mut Server, sections: &[Map]) -> Result<(), Error> {
    for (number, section) in (0..).zip(sections) {
        let start = SECTION * number as f32;
        let is_near = server
            .players()
            .any(|(_, it)| (start - 6.0..start + SECTION + 6.0).contains(&it.feet().x));
        let world = server.world_mut();
        let piece = world.map().pieces().find(|(_, it)| it.user_data() == number).map(|it| it.0);
        match piece {
            None if is_near => {
                let piece = world.add_piece(section, Vec3::X * start, Quat::IDENTITY)?;
                world.set_piece_user_data(piece, number)?;
                furnish(world, number)?;
            }
            Some(piece) if !is_near => {
                world.remove_piece(piece)?;
                let own = world.bodies().filter(|(_, it)| it.user_data() & 0xff == number);
                own.map(|it| it.0)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .try_for_each(|it| world.remove_body(it))?;
            }
            _ => {}
        }
    }
    Ok(())
}
