use super::*;
use crate::testing::*;
use glam::Vec3;

use super::super::fixtures::*;

#[test]
fn a_drag_stops_the_slip_if_it_can_and_is_otherwise_at_its_limit() {
    let (give, coupling, drag) = ([3.0, 5.0], 2.0, [0.5, 0.25]);
    // Drags of -3 and 4 are 3.5 less and 3.75 more, and would undo this slip.
    let slip = [3.0 * 3.5 - 2.0 * 3.75, 2.0 * 3.5 - 5.0 * 3.75];
    assert_near(coulomb::<f32>(drag, slip, give, coupling, 5.1), [-3.0, 4.0], 1e-6);
    assert_near(
        coulomb::<f32>(drag, slip, give, coupling, 4.9),
        [0.5 - 3.0 / 7.0, 0.25 + 11.75 / 7.0],
        1e-6,
    );
    assert_near(coulomb::<f32>([0.0; 2], [30.0, -40.0], give, coupling, 0.5), [-0.3, 0.4], 1e-6);
}

/// The velocity, the spin and the change after one sweep of friction.
fn rubbed(
    mut patch: WidePatch<f32, 1>,
    rows: &[Row<f32, 1>],
    velocity: Vec3,
    spin: Vec3,
) -> ([Vec3; 2], f32) {
    let (velocities, load) =
        (&mut moving(velocity, spin), rows.iter().map(|row| row.impulse).sum());
    let mut sweep = Sweep { inertias: &[inertia()], velocities, active: true, change: 0.0 };
    sweep.resist_rolling(&mut patch, load);
    sweep.rub(&mut patch, rows, load);
    ([sweep.velocities[0].linear.get(0), sweep.velocities[0].angular.get(0)], sweep.change)
}

#[test]
fn a_twist_is_resisted_by_each_load_at_its_distance_from_the_centre_of_pressure() {
    let rows = [row(-3.0, 1.0), row(1.0, 3.0)];
    assert_near(rubbed(patch(2), &rows, Vec3::ZERO, Vec3::Y * 9.0).0[1], Vec3::Y * 3.0, 1e-6);
    assert_near(
        centre_of_pressure(&[row(2.0, 1.0), row(6.0, 3.0)], 0, 4.0).get(0),
        Vec3::X * 5.0,
        0.0,
    );
    let mut aside = patch(2);
    aside.friction = 0.01;
    let velocities = &mut moving(Vec3::ZERO, Vec3::Y * 9.0);
    aside.centres[0] = wide(5.0, 0.0, 0.0);
    Sweep { inertias: &[inertia()], velocities, active: true, change: 0.0 }.resist_twisting(
        &mut aside,
        &[row(2.0, 1.0), row(6.0, 3.0)],
        4.0,
    );
    assert_near(aside.twist, -0.06, 1e-6);
}

#[test]
fn a_lone_point_twists_only_by_its_rolling_resistance_and_gives_back_any_other_twist() {
    let spin = |brake_arm, twist, spin| {
        rubbed(WidePatch { brake_arm, twist, ..patch(1) }, &[row(0.0, 4.0)], Vec3::ZERO, spin).0[1]
    };
    assert_near(spin(0.125, 0.0, Vec3::new(6.0, 9.0, 8.0)), [4.8, 7.0, 6.4], 1e-6);
    assert_near(spin(0.0, 0.5, Vec3::Y * 9.0), Vec3::Y * 7.0, 1e-6);
}

#[test]
fn sliding_reports_the_change_of_speed_along_both_tangents() {
    let ([velocity, _], change) =
        rubbed(patch(1), &[row(0.0, 4.0)], Vec3::new(3.0, 0.0, 4.0), Vec3::ZERO);
    assert_near(velocity.extend(change).to_array(), [2.7, 0.0, 3.6, 0.7], 1e-6);
}

#[test]
fn the_drag_stays_where_it_was_while_there_is_no_load_or_the_lane_is_done() {
    for (active, load) in [(true, 0.0), (false, 1.0)] {
        let (mut patch, velocities) = (patch(1), &mut moving(Vec3::ZERO, Vec3::ZERO));
        Sweep { inertias: &[inertia()], velocities, active, change: 0.0 }.follow_pressure(
            &mut patch,
            &[row(2.0, load)],
            load,
        );
        assert_eq!(patch.centres[0].x, 0.0);
    }
}

#[test]
fn what_sticks_is_not_slid_and_a_lone_point_is_not_twisted() {
    let rub = |rows: &[Row<f32, 1>], speed| {
        _ = rubbed(patch(rows.len()), rows, Vec3::X * speed, Vec3::ZERO)
    };
    assert_work("slides", 1, || {
        [0.01, 9.0].into_iter().for_each(|speed| rub(&[row(0.0, 4.0)], speed))
    });
    assert_work("twists", 1, || {
        [1, 2].into_iter().for_each(|count| rub(&vec![row(0.0, 4.0); count], 0.0))
    });
}
