use glam::{Vec2, Vec3};
use rayon::ThreadPoolBuilder;

use super::super::Solver;
use super::*;
use crate::math::lanes::Narrow;
use crate::*;

/// A heap in a pen, with bouncy and reporting bodies, a lid, a stirring paddle and a player.
fn pen() -> Result<Server, Error> {
    let mut map = MapBuilder::new();
    map.add_bound(Vec3::ZERO, Vec3::Y, Material::default())?;
    for inward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        map.add_bound(inward * -3.0, inward, Material::default())?;
    }
    let mut world = World::new(map.build(), WorldSettings::default())?;
    let shapes =
        [Shape::sphere(0.25)?, Shape::cuboid(Vec3::splat(0.5))?, Shape::cylinder(0.25, 0.25)?];
    for index in 0..162_u8 {
        let [x, y, z] = [index % 9, index / 81, index / 9 % 9].map(f32::from);
        let at = Vec3::new(x - 4.0 + 0.3 * y, y + 0.5, z - 4.0) * 0.51;
        let bounce = if index % 40 == 0 { 0.7 } else { 0.0 };
        let def = BodyDef::new(shapes[usize::from(index % 7 % 3)].clone()).position(at).mass(5.0);
        world.add_body(
            &def.material(Material::new(0.5, bounce)?).reports_contacts(index % 5 == 0),
        )?;
    }
    let lid = BodyDef::new(Shape::cuboid(Vec3::new(4.6, 0.1, 4.6))?).mass(50.0);
    world.add_body(&lid.position(Vec3::Y * 1.2))?;
    let paddle = BodyDef::new(Shape::cuboid(Vec3::new(5.0, 0.3, 0.2))?).kind(BodyKind::Kinematic);
    world.add_body(&paddle.position(Vec3::new(0.0, 0.2, 2.45)).velocity(Vec3::NEG_Z))?;
    let mut server = Server::new(world, PlayerSettings::default())?;
    let player = server.add_player(Vec3::new(-2.65, 0.0, 0.0))?;
    server.set_command(player, Command::moving(Vec2::X)?)?;
    Ok(server)
}

/// The snapshot and the events of each tick.
fn history(threads: usize, call_for: fn(&Task) -> Option<Call>) -> Vec<(Vec<u8>, String)> {
    let (mut server, mut solver) = (pen().unwrap(), Solver::<Narrow>::default());
    solver.team.call_for = call_for;
    let tick = |_| {
        server.tick_with(|world, pushers| {
            world.step_with(pushers, |_, bodies, contacts, islands, settings| {
                solver.solve(bodies, contacts, islands, settings)
            })
        });
        (server.snapshot(), format!("{:?}", server.world().events()))
    };
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (0..12).map(tick).collect())
}

fn everybody(_: &Task) -> Option<Call> {
    Some(Call { crews: rayon::current_num_threads(), patience: u64::MAX })
}

#[test]
fn a_few_crews_give_the_bits_of_one() {
    let alone = history(1, |_| None);
    for threads in [2, 3] {
        assert!(history(threads, everybody) == alone, "{threads} crews");
    }
}

/// Slow where there are fewer cores than crews, which then wait for each other's turn on one.
#[test]
fn the_most_crews_give_the_bits_of_one() {
    assert!(history(MOST_CREWS, everybody) == history(1, |_| None));
}

#[test]
fn crews_that_do_not_come_are_done_without() {
    let more_than_there_are = |_: &Task| Some(Call { crews: MOST_CREWS, patience: roll::PATIENCE });
    let alone = history(1, |_| None);
    for threads in [1, 3] {
        assert!(history(threads, more_than_there_are) == alone, "{threads} threads");
    }
}

fn with_task<T>(world: &World, pairs: &[[u32; 2]], run: impl FnOnce(&Task) -> T) -> T {
    use crate::dynamics::{collide::Contact, islands::Islands, warm_start::Partner};
    let pairs = Vec::from_iter(pairs.iter().map(|&it| Contact::new(it, Partner::Static, 0..0)));
    let settings = WorldSettings::default();
    run(&Task::new(&world.bodies, &Islands::default(), [&pairs, &[], &[]], &settings))
}

#[test]
fn a_crew_is_called_for_each_four_hundred_contacts_that_there_is_a_thread_for() {
    let world = testing::world_of(&[], &[]);
    let crews = |(threads, contacts)| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            with_task(&world, &vec![[0; 2]; contacts], Call::worth_making)
                .map_or(0, |call| call.crews)
        })
    };
    assert_eq!([(3, 799), (3, 800), (3, 9_000), (1, 9_000)].map(crews), [0, 2, 3, 0]);
}

#[test]
fn every_hand_is_offered_the_work_and_a_plan_that_is_never_made_is_not_waited_for() {
    let mut hands = [0; 5];
    offer_each(&mut hands, &|hand| *hand += 1);
    assert_eq!((hands, Vec::from_iter(each_crew(0b1010))), ([1; 5], vec![1, 3]));
    let plan = OnceLock::<Option<u8>>::new();
    drop(Release(&plan));
    assert_eq!(plan.get(), Some(&None));
}

#[test]
fn slabs_are_cut_evenly_across_the_widest_level_way_and_share_only_their_borders() {
    for (step, start) in
        [([0.0, 3.0, 1.0], [90.0, 0.0, 0.0]), ([1.0, -3.0, 0.1], [0.0, 0.0, -90.0])]
    {
        let place = |it: u8| Vec3::from(start) + Vec3::from(step) * f32::from(it);
        let world = testing::world_of(
            &[],
            &Vec::from_iter((0..10).map(|it| testing::ball_at(0.0, 0.0).position(place(it)))),
        );
        let (mut slabs, is_movable) = (Slabs::default(), Vec::from_iter((0..10).map(|it| it != 6)));
        with_task(&world, &Vec::from_iter((0..9).map(|it| [it, it + 1])), |task| {
            slabs.cut(task, &is_movable, 0b1110)
        });
        assert_eq!(
            Vec::from_iter((0..10).map(|slot| slabs.owner(slot))),
            [1, 1, 1, 2, 2, 2, 3, 3, 3, 3]
        );
        assert_eq!(Vec::from_iter((0..10).filter(|&slot| slabs.are_shared()[slot])), [3]);
    }
}
