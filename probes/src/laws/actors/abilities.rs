//! The clauses of `player` on gathering speed, on knockback, and on what an actor is solid to.

use super::{Actor, BRISK, INSIDE, Memory, UNDERFOOT, feels_nothing, is_solid};
use crate::laws::overlaps::Overlaps;
use crate::laws::part::Role;
use crate::laws::verdict::Verdict;
use crate::oracle::{Limited, gap, greatest};
use crate::scene::{Action, MoverKind, Thing};
use crate::wording::{length, number};

/// In m/s, what rounding may add to a speed.
const ROUNDING: f64 = 1e-3;
/// Metres that a body may fly into a walker.
const ENTERED: f64 = 0.005;

impl Actor<'_> {
    /// The most that it has at either end of the step.
    pub(super) fn knockback(&self) -> f64 {
        greatest(self.step.ends(self.thing).map(|it| it.sample.knockback.into()))
    }

    fn has_traction(&self) -> bool {
        self.step.ends(self.thing).iter().all(|it| it.sample.grounded && !it.sample.swimming)
    }

    /// The fastest that its own legs can take it in this step. Once it asks for nothing, that falls
    /// by its acceleration.
    pub(super) fn gait(&self, memory: &mut Memory) -> f64 {
        let (asked, abilities) = (self.asked.length(), self.settings.map(|it| it.abilities));
        let [ground, air] =
            abilities.map_or([None; 2], |it| [it.acceleration, it.air_acceleration]);
        let is_at_once = ground.is_none() && (air.is_none() || self.has_traction());
        let most = if is_at_once { asked } else { memory.gait.at_least(asked) };
        let slowing = ground.filter(|_| asked == 0.0 && self.has_traction()).unwrap_or(0.0);
        memory.gait = (most - f64::from(slowing) * self.step.stage.dt).at_least(0.0);
        most
    }

    /// Only an event, or a body that meets its mass, gives it any. The ground takes it away.
    pub(super) fn judge_knockback(&self, verdict: &mut Verdict) {
        let (step, Some(settings)) = (self.step, self.settings) else { return };
        let is_struck = |it: usize| step.part(it).is_dynamic() && !step.path(it).is_still;
        if settings.abilities.mass.is_some()
            && (self.has_let_go() || self.bodies_near().any(is_struck))
        {
            return;
        }
        let [before, after] = step.ends(self.thing).map(|it| f64::from(it.sample.knockback));
        let braking = if self.has_traction() { settings.abilities.braking.into() } else { 0.0 };
        let allowed = (before - braking * step.stage.dt).at_least(0.0);
        if after > allowed + ROUNDING {
            self.note(
                verdict,
                1.0 + (after - allowed) / BRISK,
                ["is knocked back by nothing", ""],
                || {
                    format!(
                        "has a knockback of {} m/s, where {} m/s is left",
                        number(after),
                        number(allowed)
                    )
                },
            );
        }
    }

    /// A walker stops or turns a body that flies into its side or falls on it.
    pub(super) fn judge_stopping(&self, overlaps: &Overlaps, verdict: &mut Verdict) {
        let step = self.step;
        let is_a_walker = matches!(step.stage.scene.thing(self.thing), Thing::Mover(it) if it.kind == MoverKind::Walker);
        if !is_a_walker || !self.is_among_loose_bodies() {
            return;
        }
        for contact in
            step.after.contacts_of(self.thing).iter().filter(|it| it.normal.y < UNDERFOOT)
        {
            let was_in = step
                .before
                .contact(contact.key())
                .is_some_and(|it| it.gap < -INSIDE || it.normal.y >= UNDERFOOT);
            let body = contact
                .other
                .thing()
                .filter(|&it| !was_in && !step.is_cued[it] && !overlaps.is_parting(it));
            if let Some(body) = body.filter(|&it| feels_nothing(step, it)) {
                let clause = "is entered by a body that feels nothing";
                self.note(verdict, contact.depth() / ENTERED, [clause, ""], || {
                    let (name, depth) = (step.part(body).name, length(contact.depth()));
                    format!("has `{name}` {depth} inside it, which is not slowed")
                });
            }
        }
    }

    /// Whether no event and no machine can have put it where it is.
    fn is_among_loose_bodies(&self) -> bool {
        !self.step.is_cued[self.thing]
            && self.bodies_near().all(|it| self.step.part(it).role != Role::Kinematic)
    }

    /// Two solid players overlap only if a body, a crowd, a rider's seat or an event has made them.
    pub(super) fn judge_solidity(&self, verdict: &mut Verdict) {
        let (step, scene) = (self.step, self.step.stage.scene);
        let is_free = |thing: usize| {
            let mut near = step.neighbours[thing].iter();
            is_solid(step, thing)
                && !step.is_cued[thing]
                && near.all(|&it| step.part(it).body.is_none() || step.path(it).is_still)
        };
        let has_deaths = || {
            scene
                .events
                .iter()
                .any(|it| matches!(&it.action, Action::Change(_, it) if it.dead.is_some()))
        };
        let others = &step.neighbours[self.thing];
        let is_a_pair = others.iter().filter(|&&it| is_solid(step, it)).count() == 1;
        if !is_free(self.thing) || !is_a_pair || scene.player_push_mass.is_some() || has_deaths() {
            return;
        }
        for &other in others.iter().filter(|&&it| is_free(it)) {
            let [own, theirs] = [self.thing, other].map(|it| step.ends(it));
            if scene.rides && (own[0].centre.y - theirs[0].centre.y).abs() > step.part(other).core()
            {
                continue;
            }
            let [before, after] = [0, 1].map(|end| gap(own[end].solid(), theirs[end].solid()));
            let depth = before.at_most(0.0) - after - 2.0 * own[1].rounding.length();
            self.note(verdict, depth / INSIDE, ["walks into", "a solid player"], || {
                format!("goes {} into `{}`", length(depth), step.part(other).name)
            });
        }
    }
}
