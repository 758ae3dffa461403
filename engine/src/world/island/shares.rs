//! An island's links, in runs that threads can take apart. Each run has its manifolds to itself.

use std::mem::take;

use super::rows::Asking;
use super::{Island, Link, Member};
use crate::collision::{Builder, Manifolds, Patch, Point};
use crate::threads::{Run, any_of, share_out};

/// The memory of one run.
#[derive(Default)]
#[repr(align(128))]
pub struct Share {
    pub manifolds: Manifolds,
    pub builder: Builder,
    pub asking: Asking,
    pub sighting: super::links::Sighting,
}

impl Island {
    #[inline]
    pub(super) fn manifolds_of(&self, link: &Link) -> &Manifolds {
        &self.shares[link.share as usize].manifolds
    }

    #[inline]
    pub(super) fn points_of(&self, link: &Link) -> &[Point] {
        let manifolds = self.manifolds_of(link);
        &manifolds.points[manifolds.points_of(&link.contact.patches)]
    }

    #[inline]
    pub(super) fn patches_of(&self, link: &Link) -> impl Iterator<Item = (&Patch, &[Point])> {
        self.manifolds_of(link).each(&link.contact.patches)
    }

    #[inline]
    pub(super) fn shares(&mut self) -> &mut [Share] {
        &mut self.shares[..self.runs]
    }

    #[inline]
    pub(super) fn any_link(&self, test: impl Fn(&Link) -> bool + Sync) -> bool {
        any_of(&self.links, self.runs, &test)
    }

    /// The island that `work` sees has no links or shares.
    #[inline]
    pub(super) fn each_run(&mut self, work: impl Fn(&Self, Run<Link, Share>) + Sync) {
        let (mut links, mut shares) = (take(&mut self.links), take(&mut self.shares));
        share_out(&mut links, &mut shares[..self.runs], |run| work(self, run));
        (self.links, self.shares) = (links, shares);
    }

    /// The same for runs of its members, which `work` does not see either.
    #[inline]
    pub(super) fn each_run_of_members(&mut self, work: impl Fn(&Self, Run<Member, Share>) + Sync) {
        let (mut members, mut shares) = (take(&mut self.members), take(&mut self.shares));
        share_out(&mut members, &mut shares[..self.runs], |run| work(self, run));
        (self.members, self.shares) = (members, shares);
    }
}
