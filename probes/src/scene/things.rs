//! A scene's things by number: its bodies first, then its players, then its movers.

use std::collections::BTreeMap;

use super::{Body, Mover, Player, Scene};

#[derive(Clone, Copy)]
pub enum Thing<'a> {
    Body(&'a Body),
    Player(&'a Player),
    Mover(&'a Mover),
}

impl<'a> Thing<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Body(body) => &body.name,
            Self::Player(player) => &player.name,
            Self::Mover(mover) => &mover.name,
        }
    }
}

impl Scene {
    /// In the order of their numbers.
    pub fn things(&self) -> impl Iterator<Item = Thing<'_>> {
        let (bodies, players) = (self.bodies.iter(), self.players.iter());
        let both = bodies.map(Thing::Body).chain(players.map(Thing::Player));
        both.chain(self.movers.iter().map(Thing::Mover))
    }

    pub fn thing_count(&self) -> usize {
        self.bodies.len() + self.players.len() + self.movers.len()
    }

    pub fn thing(&self, number: usize) -> Thing<'_> {
        let (first_player, first_mover) =
            (self.bodies.len(), self.bodies.len() + self.players.len());
        if number < first_player {
            Thing::Body(&self.bodies[number])
        } else if number < first_mover {
            Thing::Player(&self.players[number - first_player])
        } else {
            Thing::Mover(&self.movers[number - first_mover])
        }
    }
}

/// The names of a scene's things, in the order of their numbers.
pub fn names(scene: &Scene) -> impl Iterator<Item = &str> {
    scene.things().map(Thing::name)
}

/// The number of each thing, by name.
pub fn numbers(scene: &Scene) -> BTreeMap<&str, usize> {
    names(scene).zip(0..).collect()
}
