use super::*;
use glam::Vec3;

fn clocks(board: &Board) -> [u64; 2] {
    [1, 2].map(|crew| board.clocks[crew].0.load(Relaxed))
}

#[test]
fn a_crew_waits_for_every_other_that_has_not_left() {
    let board = Board { crews: 0b110, ..Board::default() };
    let (mut first, mut second) = (board.attend(1), board.attend(2));
    [5, 3].into_iter().for_each(|time| second.tell(time));
    assert_eq!(
        ([5, 6].map(|time| first.have_all_reached(time)), clocks(&board)),
        ([true, false], [0, 5])
    );
    drop(second);
    assert!(first.have_all_reached(99));
}

#[test]
fn a_posted_body_is_fetched_whole_and_each_turn_moves_the_clock_on() {
    let board = Board { crews: 0b10, posts: vec![Post::default()], ..Board::default() };
    let (mut holding, mut manifolds) = (Holding::default(), Manifolds::default());
    holding.slots.push(0);
    let manifolds = RwLock::new(&mut manifolds);
    let mut line = Line::new(board.attend(1), &holding, &manifolds);
    let sent = [Vec3::new(1.0, -2.0, 3.0), Vec3::new(-4.0, 5.0, 6.0)];
    let mut motions =
        Motions { velocities: vec![Velocity::new(sent[0], sent[1])], ..Motions::default() };
    motions.stirs.reset(1, 9);
    let border = |turn| Border { turn, slots: &[0; 8], lanes: 1 };
    line.post(border(2), &motions);
    motions.velocities[0] = Velocity::default();
    line.fetch(border(3), &mut motions);
    assert_eq!((motions.velocities[0].parts(), clocks(&board)[0]), (sent, 4));
    line.skip_to(7);
    assert_eq!(clocks(&board)[0], 8);
}
