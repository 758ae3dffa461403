use super::*;
use crate::testing::*;
use glam::DVec3;

use super::super::impulses::Impulses;
use crate::Material;
use crate::contact::Anchor;

const GRIP: Grip = Grip { drag: Vec3::X, twist: 2.0, brake: Vec3::Z };

fn old(partner: Partner, normal: Vec3, x: f32, impulse: f32) -> Remembered {
    Remembered { partner, normal, offset: Vec3::X * x, impulse, grip: Some(GRIP) }
}

fn point(x: f32) -> Point {
    Point::new([Anchor { offset: Vec3::X * x, ..Anchor::CENTRE }; 2], Vec3::X * x, 0.0)
}

/// A contact with points at x = 0, 1 and 2 in a patch along each axis, once it has recalled `old`.
fn recalled(old: &[Remembered], material: Material) -> Manifolds {
    let (mut bodies, mut manifolds) =
        (world_of(&[], &[ball_at(0.0, 0.0)]).bodies, Manifolds::default());
    old.iter().for_each(|&old| bodies.impulses.push(0, old));
    for normal in DVec3::AXES {
        [0.0, 1.0, 2.0].into_iter().for_each(|x| manifolds.add(normal, material, point(x)));
    }
    let contact = Contact::new([0; 2], Partner::Static, manifolds.finish().unwrap());
    recall(&bodies, 0, &contact, &mut manifolds);
    manifolds
}

#[test]
fn each_impulse_goes_to_the_nearest_point_of_the_nearest_patch_and_those_come_first() {
    let olds = [
        old(Partner::Body(1), Vec3::X, 0.0, 9.0),
        old(Partner::Static, Vec3::new(0.0, 0.28, 0.96), 1.9, 1.0),
        Remembered { grip: None, ..old(Partner::Static, Vec3::Z, 0.6, 2.0) },
        old(Partner::Static, Vec3::new(0.8, 0.6, 0.0), 0.0, 9.0),
        old(Partner::Static, Vec3::Y, 0.1, 3.0),
    ];
    let Manifolds { patches, points, .. } = recalled(&olds, Material::default());
    assert_near(
        Vec::from_iter(patches.iter().map(|it| it.normal)),
        [Vec3::Z, Vec3::Y, Vec3::X],
        0.0,
    );
    assert_eq!(
        Vec::from_iter(points.iter().map(|it| it.impulse)),
        [0., 0., 0., 3., 0., 0., 0., 2., 1.]
    );
}

#[test]
fn a_patch_takes_back_only_the_grip_that_its_material_has() {
    let grip = |parts| {
        recalled(&[old(Partner::Static, Vec3::X, 0.0, 1.0)], Material::from_array(parts).unwrap())
            .patches[0]
            .grip
    };
    let expected = [GRIP, Grip { brake: Vec3::ZERO, ..GRIP }, Grip::NONE];
    assert_eq!([[0.5, 0.0, 0.1], [0.5, 0.0, 0.0], [0.0; 3]].map(grip), expected);
}

#[test]
fn a_guess_is_taken_only_within_half_the_distance_between_two_points() {
    let taken = |x| nearest(&[point(0.0), point(x), point(-1.0)], Vec3::ZERO, 1);
    assert_eq!([1.4e-4, 1.6e-4].map(taken), [1, 0]);
}

#[test]
fn only_points_with_a_load_in_patches_that_are_finite_are_remembered() {
    let count = |grip: Grip| {
        let mut bodies = world_of(&[], &[ball_at(0.0, 0.0)]).bodies;
        let mut contacts = Contacts::default();
        contacts.manifolds =
            recalled(&[old(Partner::Static, Vec3::X, 0.0, 1.0)], Material::default());
        contacts.manifolds.patches[0].grip = grip;
        contacts.statics.push(Contact::new([0; 2], Partner::Static, 0..3));
        remember(&mut bodies, &contacts, |_| &Mat3::IDENTITY);
        bodies.impulses.of(0).len()
    };
    let huge = Grip { drag: Vec3::splat(1e30), twist: 1e30, brake: Vec3::splat(1e30) };
    assert_eq!([GRIP, huge, Grip { twist: f32::NAN, ..GRIP }].map(count), [1, 1, 0]);
}

#[test]
fn every_partner_is_read_back_and_an_impulse_of_nothing_is_refused() {
    let partners = [Partner::Static, Partner::Body(5), Partner::Player(5)];
    let olds = partners.map(|partner| old(partner, Vec3::Y, 0.0, CONVERGED));
    assert!(
        read_back(|out| save(&olds, out), load).unwrap().iter().map(|it| it.partner).eq(partners)
    );
    assert_eq!(olds.map(|it| it.is_with_body(5)), [false, true, false]);
    assert_eq!([0.9, 1.0].map(|mass| olds[2].leans_on_a_player(mass)), [true, false]);
    assert!(read_back(|out| save(&[old(Partner::Static, Vec3::Y, 0.0, 0.0)], out), load).is_err());
}

#[test]
fn each_body_keeps_its_own_impulses_however_many_it_has() {
    let mut impulses = Impulses::default();
    (0..2).for_each(|index| impulses.clear(index));
    for count in 0..40_u8 {
        impulses.push((count % 2).into(), old(Partner::Static, Vec3::Y, 0.0, count.into()));
    }
    impulses.retain(1, |it| it.impulse > 34.0);
    let kept = |index| Vec::from_iter(impulses.of(index).iter().map(|it| it.impulse as u8));
    assert_eq!([kept(0), kept(1)], [Vec::from_iter((0..40).step_by(2)), vec![35, 37, 39]]);
}

#[test]
fn the_point_after_the_last_is_guessed_first_and_the_first_of_two_like_patches_is_taken() {
    let mut patches = [0..2, 2..3].map(|points| Patch {
        normal: Vec3::Y,
        material: Material::default(),
        points,
        grip: Grip::NONE,
    });
    let mut points = [point(0.0); 3];
    give_to_nearest(
        &[1.0, 2.0].map(|it| old(Partner::Static, Vec3::Y, 0.0, it)),
        &mut patches,
        &mut points,
    );
    assert_eq!(points.map(|point| point.impulse), [1.0, 2.0, 0.0]);
}
