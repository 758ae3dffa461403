use super::super::crew::rigid_passes;
use super::super::fixtures::*;
use super::*;
use crate::testing::*;

fn work_on<T>(
    patch: WidePatch<f32, 1>,
    rows: &mut [Row<f32, 1>],
    run: impl FnOnce(Work<f32, 1>) -> T,
) -> T {
    let batch = &mut Batch { inertias: [inertia()], softness: 0.05, ..Batch::empty(0) };
    run(Work { batch, patches: &mut [patch], rows })
}

#[test]
fn a_surface_that_comes_on_closes_the_gap_and_rolling_a_cylinder_does_not() {
    let mut rows = [row(0.0, 0.0)];
    rows[0].sides[0].offset = wide(2.0, 0.0, 3.0);
    work_on(WidePatch { surface_speed: 2.0, ..patch(1) }, &mut rows, |mut work| {
        (work.batch.has_rims, work.batch.axles) = (true, [wide(1.0, 0.0, 0.0)]);
        work.track(&[Stance::STILL], Some(0.25));
    });
    assert_eq!((rows[0].separation, rows[0].sides[0].torque.get(0)), (-0.5, Vec3::Z * 2.0));
}

#[test]
fn the_speed_of_approach_is_that_of_the_point() {
    let mut rows = [row(0.0, 0.0)];
    rows[0].sides[0].torque = wide(0.0, 0.0, 2.0);
    work_on(patch(1), &mut rows, |mut work| {
        work.note_approach(&moving(Vec3::NEG_Y, Vec3::Z * -3.0))
    });
    assert_eq!(rows[0].approach, -7.0);
}

#[test]
fn each_point_that_overlaps_softens_the_spring_less_the_deeper_it_is() {
    let mut rows = [0.1, 0.0, -0.002, -0.1].map(|separation| Row { separation, ..row(0.0, 0.0) });
    let firmness = work_on(patch(4), &mut rows, |mut work| {
        work.set_targets(&Pass { is_sprung: true, ..rigid_passes(Goal::Recover, 0.01)[0] });
        work.patches[0].firmness
    });
    assert_near(firmness, 1.0 / (1.0 + 0.05 + 0.032), 1e-6);
}

#[test]
fn a_spring_gives_under_a_steady_load_but_no_faster_than_a_creep() {
    let after = |speed: f32| {
        let velocities = &mut moving(Vec3::Y * speed, Vec3::ZERO);
        let mut sweep = Sweep { inertias: &[inertia()], velocities, active: true, change: 0.0 };
        sweep.hold_apart(
            &WidePatch { firmness: 0.75, ..patch(1) },
            &mut [row(0.0, 0.0)],
            true,
            None,
        );
        [sweep.velocities[0].linear.y, sweep.change]
    };
    assert_near([-0.04, -3.0].map(after), [[-0.01, 0.03], [-CREEP, 3.0 - CREEP]], 1e-6);
}

#[test]
fn a_point_is_clear_only_with_a_gap_and_no_load() {
    let is_clear = |(separation, impulse)| Row { separation, ..row(0.0, impulse) }.is_clear();
    assert_eq!([(0.1, 0.0), (0.1, 1.0), (0.0, 0.0)].map(is_clear), [true, false, false]);
}

#[test]
fn sweeps_end_once_one_changes_nothing_and_pass_over_rows_of_no_lane() {
    let mut rows = [row(0.0, 0.0), Row::ZERO];
    work_on(patch(2), &mut rows, |mut work| {
        let (pass, velocities) =
            (rigid_passes(Goal::Relax, 0.01)[2], &mut moving(Vec3::NEG_Y, Vec3::ZERO));
        assert_work("solves a row", 2, || {
            assert_eq!(work.solve(velocities, &pass, true), (1.0, 0))
        });
    });
    work_on(patch(1), &mut [row(0.0, 0.0)], |mut work| {
        work.solve(&mut moving(Vec3::Y, Vec3::ZERO), &rigid_passes(Goal::Relax, 0.01)[2], true);
        assert!(!work.batch.has_been_loaded);
    });
}
