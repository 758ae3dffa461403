use super::*;
use crate::testing::*;
use glam::DVec3;

use super::super::effort::Effort;
use crate::dynamics::warm_start::Partner;
use crate::math::lanes::Narrow;

#[test]
fn a_batch_seats_each_contact_with_the_effort_of_its_dynamic_body_and_gives_its_impulses_back() {
    let mover = |inverse_mass, slack| Mover {
        inverse_mass,
        effort: Effort { slack, stirred: slack, ..Effort::NONE },
        ..Mover::STILL
    };
    let movers = [mover(0.0, 1.0), mover(0.5, 2.0), mover(0.5, 3.0), Mover::STILL];
    let mut manifolds = Manifolds::default();
    let mut members = [Member::default(); 2];
    let contacts = [0, 1].map(|index| {
        let material = Material::from_array([0.0, 0.0, 0.1]).unwrap();
        for x in [0.0, 1.0].into_iter().take(index + 1) {
            manifolds.add(DVec3::Y, material, Point::new([Anchor::CENTRE; 2], Vec3::X * x, 0.0));
        }
        let slots = [[0, 1], [2, 0]][index];
        (members[index].contact, members[index].seats) =
            (index as u32, Seats { slots, are_shared: [index == 1, false] });
        Contact::new(slots, Partner::Static, manifolds.finish().unwrap())
    });
    let from = Sources { contacts: &contacts, manifolds: &manifolds, movers: &movers, h: 1.0 };
    let (mut alone, mut pairs) = (Batch::<Narrow, 1>::empty(3), Batch::<Narrow, 2>::empty(3));
    Packed::default().pack(&mut alone, &members, &from);
    let mut packed = Packed::default();
    assert_eq!(packed.pack(&mut pairs, &members, &from), 0..2);
    assert_eq!((pairs.movable, pairs.shared, pairs.has_friction), ([0b10, 0b01], [0b10, 0], true));
    assert_near(
        [pairs.stirred, pairs.slack, alone.slack].map(|it| [it.get(0), it.get(1)]),
        [[2., 3.], [0., 0.], [2., 3.]],
        0.0,
    );
    assert_eq!([packed.rows[0].lanes, packed.rows[1].lanes], [0b11, 0b10]);

    (packed.patches[0].twist, packed.rows[0].impulse, packed.rows[1].impulse) =
        ([-0.0, 5.0, 0.0, 0.0].into(), [-0.0; 4].into(), [7.0; 4].into());
    packed.work_on(&mut pairs).unpack(&contacts, &mut manifolds);
    let [first, second] = [0, 1].map(|it| manifolds.patches[it].grip.twist);
    let found = [first, second, manifolds.points[0].impulse, manifolds.points[2].impulse];
    assert_eq!(found.map(f32::to_bits), [0.0, 5.0, 0.0, 7.0].map(f32::to_bits));
    packed.clear();
    assert!(packed.patches.is_empty());
}

#[test]
fn tangents_are_square_and_of_unit_length_and_room_is_made_at_once() {
    let normal = Vec3::new(0.6, 0.0, 0.8);
    let [a, b] = tangents(Vectors::<f32>::splat(normal)).map(|it| it.get(0));
    assert_near([a.length(), b.length(), a.cross(b).dot(normal)], [1.0; 3], 1e-6);
    let mut packed = Packed::<f32, 1>::default();
    packed.clear();
    assert!(packed.rows.capacity() >= 64);
}
