use super::*;
use crate::testing::*;

#[test]
fn a_shape_may_spin_far_faster_about_an_axis_of_its_symmetry() {
    let (axis, across) = (Vec3::new(0.6, 0.8, 0.0), Vec3::Z);
    let capped = |symmetry: Symmetry, spin| symmetry.capped_spin(&DMat3::IDENTITY, spin);
    assert_near(capped(Symmetry::None, axis * 300.0), axis * MAX_SPIN, 1e-3);
    assert_near(capped(Symmetry::Ball, across * 6e3), across * MAX_ROLL, 1e-3);
    let fastest = axis * MAX_ROLL + across * MAX_SPIN;
    assert_near(capped(Symmetry::About(axis), axis * 6e3 + across * 300.0), fastest, 1e-2);
    let mut dice = Dice::default();
    for spin in [(); 50].map(|()| dice.vector(100.0).as_vec3()) {
        assert_eq!(capped(Symmetry::About(axis), spin), spin);
    }
}

#[test]
fn a_box_may_be_as_large_as_the_limit() {
    assert_eq!([8_192.0, 8_193.0].map(|it| Shape::cuboid(Vec3::splat(it)).is_ok()), [true, false]);
}

#[test]
fn a_cylinder_reaches_to_its_rim() {
    assert_eq!(Shape::cylinder(3.0, 4.0).unwrap().reach(), 5.0);
}

#[test]
fn a_turned_plank_has_the_axes_and_the_inertia_of_a_box() {
    let (mut dice, half) = (Dice::default(), Vec3::new(1.0, 0.2, 0.5));
    let own = Shape::cuboid(half * 2.0).unwrap().unit_inertia();
    let turn = Mat3::from_quat(dice.rotation());
    let plank = Shape::hull(&corners_of_box(half).map(|corner| turn * corner)).unwrap();
    let tensor = |axes: Mat3, moments| axes * Mat3::from_diagonal(moments) * axes.transpose();
    let found = tensor(plank.principal_axes(), plank.unit_inertia());
    assert_near(found.to_cols_array(), tensor(turn, own).to_cols_array(), 1e-6);
}

#[test]
fn a_hull_that_is_already_built_is_shared_by_the_one_read_back() {
    let shapes = [spike(), Shape::hull(&corners_of_box(Vec3::ONE)).unwrap()];
    assert_ne!(shapes[0], shapes[1]);
    for shape in &shapes {
        let write = |out: &mut crate::snapshot::Writer| ShapeWriter::default().write(shape, out);
        let read = read_back(write, |from| ShapeReader::reusing(shapes.iter()).read(from)).unwrap();
        assert!(matches!((&read.0, &shape.0), (Form::Hull(a), Form::Hull(b)) if Arc::ptr_eq(a, b)));
    }
}
