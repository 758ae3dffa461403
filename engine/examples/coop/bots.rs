//! Two players' worth of keys. Each works through a list of tasks, by what it sees.

use firkin_engine::glam::{Vec2, Vec3, Vec3Swizzles};
use firkin_engine::*;

use super::level::{LIFT, PLATEAU, Tag};
use super::rules::{Act, Input};

#[derive(Clone, Copy, Debug)]
enum Task {
    /// To this x, and this far to its own side.
    Go(f32, f32),
    Grab,
    Throw,
    /// The second player waits for the first to pass this x.
    Follow(f32),
    /// Until both are past this x.
    Gather(f32),
    /// Until the lift has been up, or has come down.
    Lift {
        up: bool,
    },
    Paddle,
    Shoot,
    Land,
}

const TASKS: &[Task] = &[
    Task::Go(3.1, 1.5),
    Task::Grab,
    Task::Go(6.0, 2.5),
    Task::Throw,
    Task::Follow(14.0),
    Task::Go(10.5, 0.0),
    Task::Go(14.5, 0.0),
    Task::Go(22.9, 0.7),
    Task::Gather(22.8),
    Task::Lift { up: true },
    Task::Lift { up: false },
    Task::Go(LIFT.x, 0.7),
    Task::Lift { up: true },
    Task::Go(36.7, 0.7),
    Task::Gather(36.4),
    Task::Paddle,
    Task::Go(54.0, 0.8),
    Task::Gather(53.9),
    Task::Shoot,
    Task::Land,
];

pub struct Bot {
    pub id: PlayerId,
    done: usize,
}

impl Bot {
    pub fn join(server: &mut Server, z: f32) -> Result<Self, Error> {
        Ok(Self { id: server.add_player(Vec3::new(1.0, 0.0, z))?, done: 0 })
    }

    /// What it has yet to do, in words.
    pub fn task(&self) -> Option<String> {
        TASKS.get(self.done).map(|task| format!("{task:?}"))
    }

    pub fn input(&mut self, server: &Server) -> Result<Input, Error> {
        let (me, side) = (server.player(self.id)?, if self.id.index() == 0 { -1.0 } else { 1.0 });
        let (friend_id, friend) = server.players().find(|it| it.0 != self.id).expect("two play");
        let place = |tag: Tag| tag.find(server.world()).map(|it| it.1.position());
        let toward = |point: Vec3| (point - me.eye()).normalize();
        let mut input = Input { aim: Vec3::X, ..Input::default() };
        let is_done = match TASKS.get(self.done) {
            None => false,
            Some(&Task::Go(x, aside)) => {
                let way = Vec2::new(x, aside * side) - me.feet().xz();
                input.heading = way * 2.0;
                way.length() < 0.08
            }
            Some(Task::Grab) => {
                input.aim = place(Tag::Crate).find(|it| it.z * side > 0.0).map_or(Vec3::X, toward);
                input.act = Some(Act::Grab);
                me.holding().is_some()
            }
            Some(Task::Throw) => {
                (input.aim, input.act) = (Vec3::new(0.8, 0.6, 0.0), Some(Act::Throw));
                true
            }
            Some(&Task::Follow(x)) => side < 0.0 || friend.feet().x > x,
            Some(&Task::Gather(x)) => friend.feet().x > x,
            Some(&Task::Lift { up }) => place(Tag::Lift)
                .any(|it| if up { it.y > PLATEAU - 0.11 } else { it.y < LIFT.y + 0.01 }),
            Some(Task::Paddle) => {
                input.act = Some(Act::Paddle);
                place(Tag::Raft).any(|it| it.x > 43.1)
            }
            Some(Task::Shoot) => {
                (input.aim, input.act) = (toward(friend.feet() + Vec3::Y), Some(Act::Shoot));
                input.act.take_if(|_| server.user_data(friend_id) != Ok(0)).is_some()
            }
            Some(Task::Land) => {
                server.user_data(self.id)? > 0 && me.is_grounded() && me.knockback() == Vec3::ZERO
            }
        };
        self.done += usize::from(is_done);
        Ok(input)
    }
}
