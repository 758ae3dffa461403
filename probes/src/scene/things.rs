//! A scene's things by number: its bodies first, then its players, then its movers.

use std::collections::{BTreeMap, BTreeSet};

use super::{Action, Body, BodyKind, Filter, Mover, Player, PlayerSettings, Scene};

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

    /// A body's parts may have their own.
    pub fn filter(self) -> Filter {
        match self {
            Self::Body(body) => body.filter,
            Self::Player(_) => Filter::PLAYER,
            Self::Mover(mover) => Filter { meets: mover.meets, ..Filter::MOVER },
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

    /// These names, and those of the dynamic bodies that joints hold to them.
    pub fn joined_to<'a>(&self, names: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
        let dynamic = self.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic);
        let dynamic: BTreeSet<_> = dynamic.map(|body| body.name.as_str()).collect();
        let mut found: BTreeSet<String> = names.cloned().collect();
        loop {
            let known = found.len();
            for joint in &self.joints {
                if joint.bodies().any(|name| found.contains(name)) {
                    found
                        .extend(joint.bodies().filter(|it| dynamic.contains(it)).map(String::from));
                }
            }
            if found.len() == known {
                return found;
            }
        }
    }

    /// Takes out the joints that lack a body, and the events of joints that it lacks.
    pub fn drop_loose_joints(&mut self) {
        let bodies: BTreeSet<_> = self.bodies.iter().map(|body| body.name.as_str()).collect();
        self.joints.retain(|joint| joint.bodies().all(|name| bodies.contains(name)));
        self.drop_loose_events();
    }

    /// Takes out the events of the joints and the pieces that it lacks.
    pub fn drop_loose_events(&mut self) {
        let joints = self.joints.iter().map(|joint| &joint.name);
        let names: BTreeSet<_> =
            joints.chain(self.pieces.iter().map(|piece| &piece.name)).collect();
        self.events.retain(|it| !matches!(&it.action, Action::Joint(name, _) | Action::Piece(name, _) if !names.contains(name)));
    }

    /// Those that a player starts with, or else those that the event of this number gave it.
    pub fn settings_of<'a>(&'a self, player: &'a Player, event: Option<u32>) -> &'a PlayerSettings {
        let given = event.and_then(|event| match &self.events[event as usize].action {
            Action::Change(_, change) => change.settings.as_ref(),
            _ => None,
        });
        given.or(player.settings.as_ref()).unwrap_or(&self.player_settings)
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
