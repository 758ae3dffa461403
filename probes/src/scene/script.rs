//! A scene's events, tick by tick, and what they have made of its things so far.

use super::{Action, Filter, Scene, Thing, numbers};

/// An action that is due, and the number of the thing that it is done to.
pub type Cue<'a> = (Option<usize>, &'a Action);

#[derive(Clone)]
pub struct Script<'a> {
    /// With their ticks, the next one last.
    to_come: Vec<(u32, Cue<'a>)>,
    /// Changes that are done again, each with its last tick.
    repeating: Vec<(u32, Cue<'a>)>,
    filters: Vec<Filter>,
    is_sensor: Vec<bool>,
    is_late: Vec<bool>,
    is_seated: Vec<bool>,
}

impl<'a> Script<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let numbers = numbers(scene);
        let mut is_late = vec![false; scene.thing_count()];
        let mut to_come = Vec::new();
        for event in &scene.events {
            let thing = event.action.subject().and_then(|name| numbers.get(name).copied());
            if let (Some(thing), Action::Add(_)) = (thing, &event.action) {
                is_late[thing] = true;
            }
            to_come.push((event.tick, (thing, &event.action)));
        }
        to_come.sort_by_key(|&(tick, _)| tick);
        to_come.reverse();
        let filter = |thing| match thing {
            Thing::Body(body) => body.filter,
            Thing::Player(_) => Filter::PLAYER,
            Thing::Mover(mover) => Filter { meets: mover.meets, ..Filter::MOVER },
        };
        let is_sensor = |thing| matches!(thing, Thing::Body(body) if body.sensor);
        let is_seated = |thing| matches!(thing, Thing::Mover(mover) if mover.seat.is_some());
        Self {
            to_come,
            repeating: Vec::new(),
            filters: scene.things().map(filter).collect(),
            is_sensor: scene.things().map(is_sensor).collect(),
            is_late,
            is_seated: scene.things().map(is_seated).collect(),
        }
    }

    /// Whether an event brings the thing in, so that it is not there at the start.
    pub fn is_late(&self, thing: usize) -> bool {
        self.is_late[thing]
    }

    /// Whether a mover has been given a seat, and has not left it.
    pub fn is_seated(&self, thing: usize) -> bool {
        self.is_seated[thing]
    }

    /// A sensor stops nothing, so it meets nothing.
    pub fn filter(&self, thing: usize) -> Filter {
        if self.is_sensor[thing] { Filter::NOTHING } else { self.filters[thing] }
    }

    /// What is done before the step of `tick`, in the order written. Ask for each tick in turn.
    pub fn due(&mut self, tick: u32) -> Vec<Cue<'a>> {
        self.repeating.retain(|&(until, _)| tick <= until);
        let mut due: Vec<_> = self.repeating.iter().map(|&(_, cue)| cue).collect();
        while let Some((_, cue)) = self.to_come.pop_if(|(when, _)| *when <= tick) {
            if let Action::Change(_, change) = cue.1 {
                self.repeating.extend(change.until.map(|until| (until, cue)));
            }
            due.push(cue);
        }
        for cue in &due {
            if let (Some(thing), Action::Change(_, change)) = *cue {
                self.filters[thing] = change.filter.unwrap_or(self.filters[thing]);
                let seat = change.seat.as_ref();
                self.is_seated[thing] = seat.map_or(self.is_seated[thing], Option::is_some);
            }
        }
        due
    }
}
