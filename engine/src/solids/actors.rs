//! Players and movers, as things that a query can meet.

use super::Solids;
use crate::filter::Filter;
use crate::geometry::Convex;
use crate::handles::{Actor, MoverId, PlayerId};
use crate::math::Aabb;

/// Whatever holds players and movers.
pub trait Actors: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    /// Visits, in no set order, at least those in `groups` whose boxes pass `test`.
    fn visit(&self, groups: u32, test: &dyn Fn(&Aabb) -> bool, visit: &mut dyn FnMut(Actor));

    /// Of one that was visited.
    fn shape(&self, actor: Actor) -> Convex<'static>;

    /// Whether a view that ignores `viewer` leaves out `other`.
    fn is_hidden(&self, viewer: Actor, other: Actor) -> bool {
        viewer == other
    }
}

impl<'a> Solids<'a> {
    pub(crate) fn with_actors(self, actors: &'a dyn Actors) -> Self {
        Self { actors: Some(actors), ..self }
    }

    /// The view without one player, such as the one who shoots.
    #[must_use]
    pub fn ignoring_player(self, player: PlayerId) -> Self {
        Self { ignored_actor: Some(Actor::Player(player)), ..self }
    }

    /// The view without one mover, in place of any player that it ignored.
    #[must_use]
    pub fn ignoring_mover(self, mover: MoverId) -> Self {
        Self { ignored_actor: Some(Actor::Mover(mover)), ..self }
    }

    pub(super) fn each_actor(
        &self,
        test: &dyn Fn(&Aabb) -> bool,
        mut visit: impl FnMut(Actor, Convex<'a>),
    ) {
        let Some(actors) = self.actors else { return };
        let admitted = [Filter::PLAYERS, Filter::MOVERS].into_iter();
        let groups = admitted.filter(|&group| self.filter.admits(Filter::of(group))).sum();
        actors.visit(groups, test, &mut |actor| {
            if !self.ignored_actor.is_some_and(|viewer| actors.is_hidden(viewer, actor)) {
                visit(actor, actors.shape(actor));
            }
        });
    }

    pub(super) fn actor_shape(&self, actor: Actor) -> Convex<'a> {
        self.actors.expect("a view without actors finds none").shape(actor)
    }
}
