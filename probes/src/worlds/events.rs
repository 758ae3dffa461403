//! Things added, removed, moved and struck in mid-run, and things that do not meet.

use super::features::Feature;
use super::layout::Layout;
use crate::probes::kit::Draws;
use crate::scene::{
    Action, Adjustment, Body, Change, Collider, Event, Filter, JointAction, Shape, names,
};

impl Layout<'_> {
    /// At some tick in the middle of the run: after all additions, and before all removals.
    pub fn change(&mut self, name: &str, change: Change) {
        self.event([0.3, 0.6], Action::Change(name.into(), change.into()));
    }

    pub fn event(&mut self, [from, to]: [f64; 2], action: Action) {
        let tick = (self.draw.range(from, to) * f64::from(self.scene.ticks)) as u32;
        self.scene.events.push(Event { tick, action });
    }

    pub fn add_events(&mut self) {
        let bodies = self.dynamic_bodies();
        let chance = 2.0 / (bodies.len() + 1) as f64;
        for index in bodies {
            if self.uses(Feature::Filters, 0.5) {
                let meets = self.draw.pick(&[!2, !1, !Filter::MAP.groups, !Filter::PLAYER.groups]);
                self.scene.bodies[index].filter = Filter { groups: 2, meets };
                self.scene.bodies[index].sensor = self.draw.chance(0.2);
            }
            let body = self.scene.bodies[index].clone();
            let is_joined =
                self.scene.joints.iter().any(|it| it.bodies().any(|it| it == body.name));
            if !is_joined && self.uses(Feature::Additions, chance) {
                self.event([0.0, 0.3], Action::Add(body.name.clone()));
            }
            if self.uses(Feature::Filters, chance / 2.0) {
                self.change(&body.name, Change { filter: Some(Filter::BODY), ..Change::default() });
            }
            if self.uses(Feature::Moves, chance)
                && let Some(moved) = self.somewhere(&body)
            {
                let (position, rotation) = (Some(moved.position), Some(moved.rotation));
                self.change(&body.name, Change { position, rotation, ..Change::default() });
            }
            if self.uses(Feature::Refits, chance) {
                self.refit(&body);
            }
            if self.uses(Feature::Blows, chance) {
                let blow = Some(
                    (self.draw.direction() * body.kilograms() * self.draw.scale(0.1, 30.0))
                        .as_vec3(),
                );
                let change = match self.draw.chance(0.7) {
                    true => Change { impulse: blow, ..Change::default() },
                    false => Change {
                        force: blow,
                        until: Some(self.scene.ticks * 2 / 3),
                        ..Change::default()
                    },
                };
                self.change(&body.name, change);
            }
        }
        self.add_joint_events();
        let all: Vec<_> = names(&self.scene).map(String::from).collect();
        for name in &all {
            if self.uses(Feature::Removals, 2.0 / (all.len() + 1) as f64) {
                self.event([0.6, 0.9], Action::Remove(name.clone()));
            }
        }
    }

    /// A compound's first part stays, since it may be the only one with a mass.
    fn refit(&mut self, body: &Body) {
        let parts = match &body.shape {
            Shape::Compound(parts) => parts.clone(),
            shape => vec![Collider::new(shape.clone())],
        };
        let removed = (parts.len() > 1 && self.draw.chance(0.5))
            .then(|| 1 + self.draw.below(parts.len() - 1));
        // Of a sensor's parts, only those with a density have a mass, if any has one.
        let has_all_the_mass = |&place: &usize| {
            body.sensor && (0..parts.len()).all(|it| parts[it].density.is_some() == (it == place))
        };
        let change = match removed.filter(|place| !has_all_the_mass(place)) {
            Some(place) => Change { remove_part: Some(place as u32), ..Change::default() },
            None => Change {
                add_part: Some(self.maker.part_beside(self.draw, &parts)),
                ..Change::default()
            },
        };
        self.change(&body.name, change);
    }

    /// All before any body is removed. A joint is added early, while its anchor is still near its bodies.
    fn add_joint_events(&mut self) {
        let chance = 2.0 / (self.scene.joints.len() + 3) as f64;
        for joint in self.scene.joints.clone() {
            let action = |action| Action::Joint(joint.name.clone(), action);
            if self.uses(Feature::Rejoins, chance) {
                self.event([0.0, 0.05], action(JointAction::Add));
            }
            if let Some(&axis) = joint.kind.main_axes().first()
                && self.uses(Feature::Rejoins, chance)
            {
                let heft = self.heft(&joint);
                let now = joint.second_anchor.map_or(0.0, |it| it.distance(joint.anchor).into());
                let limits = self.draw.chance(0.7).then(|| self.limits(axis, heft, now));
                let adjustment = match self.draw.chance(0.5) {
                    true => Adjustment { limits: Some(limits), ..Adjustment::default() },
                    false => Adjustment {
                        motor: Some(self.motor(axis, heft, now)),
                        ..Adjustment::default()
                    },
                };
                self.event([0.1, 0.4], action(JointAction::Adjust(adjustment)));
            }
            if self.uses(Feature::Rejoins, chance) {
                self.event([0.4, 0.6], action(JointAction::Remove));
            }
        }
    }
}
