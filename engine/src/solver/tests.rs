use glam::{DQuat, DVec3, Vec2};

use super::*;
use crate::math::lanes::Lanes;
use crate::testing::*;

const EXACTLY: IterationBudget = IterationBudget {
    tolerance: 1e-6,
    roughness: 0.0,
    least_sweeps: 0,
    most_sweeps: 200,
    up: None,
};

fn body(mass: f64, velocity: DVec3) -> Rigid {
    let mut body = Rigid { inverse_mass: 1.0 / mass, velocity, ..Rigid::STILL };
    body.place(DVec3::ZERO, DQuat::IDENTITY);
    body
}

fn join(system: &mut System, bodies: [u32; 2], normal: DVec3, arm: DVec3, levers: &[Vec2]) {
    let first = system.rows.len();
    system.rows.extend(levers.iter().map(|&lever| Row {
        lever,
        target: 0.0,
        impulse: 0.0,
        floor: 0.0,
    }));
    system.constraints.push(Constraint {
        bodies,
        normal: normal.as_vec3(),
        tangent: normal.any_orthonormal_vector().as_vec3(),
        arms: [arm.as_vec3(), -arm.as_vec3()],
        friction: 0.5,
        rolling_arm: if bodies[0].is_multiple_of(5) { 0.01 } else { 0.0 },
        limit: if bodies[0].is_multiple_of(7) { 2.0 } else { f32::MAX },
        slip: Vec2::ZERO,
        impulse: Friction::ZERO,
        guess: (Vec3::ZERO, Friction::ZERO),
        rows: first..system.rows.len(),
    });
}

#[test]
fn a_load_passes_through_a_body_a_thousand_times_lighter_in_a_few_hundred_sweeps() {
    let mut system = System::default();
    system.load([body(1_000.0, DVec3::NEG_Y), body(1.0, DVec3::NEG_Y)].iter(), DVec3::ZERO);
    for bodies in [[0, 1], [1, 2]] {
        join(&mut system, bodies, DVec3::Y, DVec3::ZERO, &[Vec2::ZERO]);
    }
    system.constraints.iter_mut().for_each(|constraint| constraint.limit = f32::MAX);
    let iterations = IterationBudget {
        tolerance: 1e-4,
        roughness: 0.0,
        least_sweeps: 16,
        most_sweeps: 2_000,
        up: None,
    };
    assert!(Solver::default().solve(&mut system, iterations) < 300);
    assert_near([system.rows[0].impulse, system.rows[1].impulse], [1_000.0, 1_001.0], 2.0);
}

#[test]
fn a_great_mass_elsewhere_does_not_change_how_a_speck_lands() {
    let [alone, beside] = [1.0, 1e10].map(|mass| {
        let mut system = System::default();
        let speck = body(1.0, DVec3::new(3.0, -1.0, 1.0));
        system.load([body(mass, DVec3::ZERO), speck].iter(), DVec3::ZERO);
        join(&mut system, [1, 2], DVec3::Y, DVec3::NEG_Y, &[Vec2::X, Vec2::Y, -Vec2::ONE]);
        let iterations = IterationBudget { least_sweeps: 16, most_sweeps: 300, ..EXACTLY };
        Solver::default().solve(&mut system, iterations);
        system.velocity(1)[0]
    });
    assert_near(alone, beside, 1e-3);
}

#[test]
fn a_body_that_is_asked_to_leave_two_facing_walls_is_soon_left_alone() {
    let mut system = System::default();
    system.load([body(1.0, DVec3::Z)].iter(), DVec3::ZERO);
    for normal in [DVec3::X, DVec3::NEG_X] {
        join(&mut system, [0, 1], normal, DVec3::ZERO, &[Vec2::ZERO]);
    }
    system.constraints.iter_mut().for_each(|constraint| constraint.limit = f32::MAX);
    system.rows.iter_mut().for_each(|row| row.target = 0.25);
    let sweeps =
        Solver::default().solve(&mut system, IterationBudget { most_sweeps: 2_000, ..EXACTLY });
    assert!(sweeps < 100, "{sweeps} sweeps");
    assert_near(system.velocity(0)[0].z, 0.0, 1e-6);
}

/// Its load shifts between two far corners, and the centre of friction with it.
#[test]
fn a_body_that_lands_askew_on_an_edge_is_solved_whatever_its_motion() {
    let (mut dice, mut solver) = (Dice::default(), Solver::default());
    let iterations = IterationBudget { tolerance: 1e-4, most_sweeps: 2_000, ..EXACTLY };
    let runs_out = |_: &u32| {
        let mut rock = body(1.0, dice.vector(1.0) - DVec3::Y);
        rock.set_moments(dice.vector(0.1) + 0.25, DVec3::ONE);
        rock.spin = dice.vector(1.0);
        let (mut system, corner) = (System::default(), dice.vector(1.0).with_y(-0.8));
        system.load([rock].iter(), DVec3::ZERO);
        join(
            &mut system,
            [0, 1],
            DVec3::Y,
            corner,
            &[Vec2::ZERO, dice.vector(2.0).truncate().as_vec2()],
        );
        solver.solve(&mut system, iterations) == iterations.most_sweeps
    };
    assert_eq!((0..20_000).filter(runs_out).count(), 0);
}

fn random_heap() -> System {
    let (mut dice, mut system) = (Dice::default(), System::default());
    let bodies = [(); 40].map(|()| body(dice.between(0.1, 9.0), dice.vector(2.0)));
    system.load(bodies.iter(), DVec3::ZERO);
    for place in 0..120 {
        let levers = [(); 6].map(|()| dice.vector(0.5).truncate().as_vec2());
        let bodies = [place % 40, (place % 40 + 1 + place / 9) % 41];
        join(
            &mut system,
            bodies,
            dice.direction(),
            dice.vector(0.5),
            &levers[place as usize % 6..],
        );
    }
    system
}

/// The bits of every velocity and impulse of a random heap, solved in lanes of one width.
fn heap<L: Lanes>() -> Vec<u32> {
    let mut system = random_heap();
    Sweeper::default().solve::<L>(&mut Vec::new(), &mut system, EXACTLY);
    let velocities = (0..40).flat_map(|body| system.velocity(body)).flat_map(|it| it.to_array());
    velocities.chain(system.rows.iter().map(|row| row.impulse)).map(f32::to_bits).collect()
}

#[test]
fn lanes_of_every_width_give_the_same_bits() {
    assert_eq!(heap::<f32>(), heap::<Narrow>());
    #[cfg(target_arch = "x86_64")]
    if Avx2::is_available() {
        assert_eq!(heap::<f32>(), heap::<Avx2>());
    }
}

#[test]
fn a_solve_that_is_cut_short_is_the_same_however_the_tangents_lie() {
    let [plain, turned] = [Vec2::X, Vec2::new(0.6, 0.8)].map(|turn| {
        let mut system = random_heap();
        for Constraint { normal, tangent, .. } in &mut system.constraints {
            *tangent = *tangent * turn.x - normal.cross(*tangent) * turn.y;
        }
        system.rows.iter_mut().for_each(|row| row.lever = turn.rotate(row.lever));
        Solver::default().solve(&mut system, IterationBudget { most_sweeps: 6, ..EXACTLY });
        Vec::from_iter((0..40).flat_map(|body| system.velocity(body)))
    });
    plain.into_iter().zip(turned).for_each(|(a, b)| assert_near(a, b, 2e-5));
}

/// Piles of ten balls on two lifts, listed so that each pile has a ball in every region.
#[test]
fn a_system_that_is_cut_into_regions_has_the_answer_of_the_whole() {
    for piles in [53_u32, 110, 230] {
        let lifts = [1.0, 2.0].map(|speed| Rigid { velocity: DVec3::Y * speed, ..Rigid::STILL });
        let balls = vec![body(1.0, DVec3::NEG_Y); 10 * piles as usize];
        let mut system = System::default();
        system.load(balls.iter().chain(&lifts), DVec3::ZERO);
        for ball in 0..10 * piles {
            let under = ball.checked_sub(piles).unwrap_or(10 * piles + ball % 3);
            join(&mut system, [ball, under], DVec3::Y, DVec3::ZERO, &[Vec2::ZERO]);
        }
        system.constraints.iter_mut().for_each(|constraint| constraint.limit = f32::MAX);
        Solver::default().solve(&mut system, EXACTLY);
        for ball in 0..10 * piles {
            let speed = [1.0, 2.0, 0.0][(ball % piles % 3) as usize];
            assert_near(system.velocity(ball as usize)[0], [0.0, speed, 0.0], 1e-3);
            let borne = f64::from(10 - ball / piles) * (speed + 1.0);
            assert_near(system.rows[ball as usize].impulse, borne, 1e-2);
        }
        assert_near(system.velocity(10 * piles as usize + 1)[0], [0.0, 2.0, 0.0], 0.0);
    }
}
