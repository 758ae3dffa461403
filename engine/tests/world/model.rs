//! Any run of operations against a list of balls that drift in lanes of their own.

use quickcheck::{Arbitrary, Gen, QuickCheck};

use super::*;

#[derive(Clone, Debug)]
enum Operation {
    Add {
        speed: i8,
    },
    /// Of all the handles given so far, stale ones too.
    Remove(usize),
    Step,
    Snapshot,
    Restore(usize),
}

impl Arbitrary for Operation {
    fn arbitrary(random: &mut Gen) -> Self {
        match u8::arbitrary(random) % 8 {
            0 | 1 => Self::Add { speed: i8::arbitrary(random) },
            2 => Self::Remove(usize::arbitrary(random)),
            3 => Self::Snapshot,
            4 => Self::Restore(usize::arbitrary(random)),
            _ => Self::Step,
        }
    }
}

#[derive(Clone, Default)]
struct Model {
    /// Each ball's handle, place and velocity.
    balls: Vec<(BodyId, Vec3, Vec3)>,
    given: Vec<BodyId>,
}

impl Model {
    fn agrees_with(&self, world: &World) -> bool {
        let is_where_expected = |&(id, place, _): &(BodyId, Vec3, Vec3)| {
            let hit = world.solids().ray(place + Vec3::Z, Vec3::NEG_Z).unwrap();
            world.body(id).is_ok_and(|body| body.position().distance(place) < 1e-3)
                && hit.is_some_and(|hit| hit.struck == Struck::Body(id))
        };
        let live = self.given.iter().filter(|&&id| world.body(id).is_ok()).count();
        [live, world.bodies().count()] == [self.balls.len(); 2]
            && self.balls.iter().all(is_where_expected)
    }
}

fn agrees_with_the_model(operations: Vec<Operation>) -> bool {
    let (mut world, mut model) = (in_space(), Model::default());
    let mut saved = vec![(world.snapshot(), model.clone())];
    operations.into_iter().all(|operation| {
        match operation {
            Operation::Add { speed } => {
                let (lane, velocity) = (2.0 * model.given.len() as f32, Vec3::X * f32::from(speed));
                let id = world.add_body(&ball(0.0, lane).velocity(velocity / 4.0)).unwrap();
                assert!(!model.given.contains(&id));
                model.balls.push((id, Vec3::Y * lane, velocity / 4.0));
                model.given.push(id);
            }
            Operation::Remove(which) => {
                if let Some(&id) = model.given.get(which % model.given.len().max(1)) {
                    let was_there = model.balls.extract_if(.., |ball| ball.0 == id).count() == 1;
                    assert_eq!(world.remove_body(id).is_ok(), was_there);
                }
            }
            Operation::Step => {
                world.step();
                model.balls.iter_mut().for_each(|(_, place, velocity)| *place += *velocity / 60.0);
            }
            Operation::Snapshot => saved.push((world.snapshot(), model.clone())),
            Operation::Restore(which) => {
                let (bytes, then) = &saved[which % saved.len()];
                world.restore(bytes).unwrap();
                assert_eq!(&world.snapshot(), bytes);
                model = then.clone();
            }
        }
        model.agrees_with(&world)
    })
}

#[test]
fn any_run_of_adds_removals_steps_snapshots_and_restores_agrees_with_a_list() {
    let mut check = QuickCheck::new().rng(Gen::from_size_and_seed(120, 1));
    check.quickcheck(agrees_with_the_model as fn(_) -> _);
}
