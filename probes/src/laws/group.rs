//! Dynamic bodies that have at some time come near each other.
//!
//! Groups are separate scenes, and each keeps its own account of energy and momentum. So a large
//! body does not hide a small one's gain, nor does a driver far away excuse it.

use std::collections::BTreeMap;

use super::Law;
use super::assemblies::Assembly;
use super::overlaps::Overlaps;
use super::sets::Sets;
use super::state::State;
use super::step::Step;
use super::verdict::{Finding, Kind, Verdict};

/// What a law keeps for each group.
pub trait Account: Copy + Default {
    /// Of two groups that have just met.
    fn joined(self, other: Self) -> Self;
    /// After something outside the group has worked on it.
    fn reopened(self) -> Self;
    fn judge(&mut self, group: &Group, verdict: &mut Verdict);
}

pub struct Accounts<A> {
    groups: Sets,
    accounts: Vec<A>,
}

/// A group in one step.
pub struct Group<'a> {
    pub step: &'a Step<'a>,
    /// Its parts that may touch in this step.
    pub clusters: &'a [&'a [usize]],
    pub members: &'a [usize],
    pub mass: f64,
}

impl<A: Account> Accounts<A> {
    pub fn new(things: usize) -> Self {
        Self { groups: Sets::new(things), accounts: vec![A::default(); things] }
    }

    /// For a body that has left the world: its group's totals are no longer what they were.
    pub fn forget(&mut self, thing: usize) {
        let account = &mut self.accounts[self.groups.root(thing)];
        *account = account.reopened();
    }

    pub fn judge(
        &mut self,
        step: &Step,
        clusters: &[Vec<usize>],
        overlaps: &Overlaps,
        verdict: &mut Verdict,
    ) {
        for pair in clusters.iter().flat_map(|cluster| cluster.windows(2)) {
            if let Some([kept, gone]) = self.groups.join(pair[0], pair[1]) {
                self.accounts[kept] = self.accounts[kept].joined(self.accounts[gone]);
            }
        }
        let mut groups: BTreeMap<usize, Vec<&[usize]>> = BTreeMap::new();
        for cluster in clusters {
            groups.entry(self.groups.root(cluster[0])).or_default().push(cluster);
        }
        for (root, clusters) in &groups {
            let (account, members) = (&mut self.accounts[*root], &clusters.concat());
            if members.iter().any(|&it| step.is_driven(it) || overlaps.is_excused(it)) {
                *account = account.reopened();
            } else {
                let mass = members.iter().map(|&it| step.part(it).mass).sum();
                account.judge(&Group { step, clusters, members, mass }, verdict);
            }
        }
    }
}

impl Group<'_> {
    pub fn is_still(&self) -> bool {
        self.members.iter().all(|&thing| self.step.path(thing).is_still)
    }

    /// Those that hold any of its bodies.
    pub fn assemblies(&self) -> impl Iterator<Item = &Assembly> {
        let led_by = |&thing: &usize| {
            self.step.stage.assemblies.of(thing).filter(|it| it.bodies[0] == thing)
        };
        self.members.iter().filter_map(led_by)
    }

    /// Each body's mass and its state at one `end` of the step.
    pub fn each(&self, end: usize) -> impl Iterator<Item = (f64, &State)> {
        self.members.iter().map(move |&it| (self.step.part(it).mass, self.step.ends(it)[end]))
    }

    /// `clauses` are for one body and for several.
    pub fn finding(
        &self,
        law: Law,
        thing: usize,
        clauses: [&'static str; 2],
        says: &str,
    ) -> Finding {
        let part = self.step.part(thing);
        let (kind, who) = match self.members.len() {
            1 => {
                (Kind::new(law, part.label, clauses[0]), format!("`{}` {}", part.name, clauses[0]))
            }
            count => (
                Kind::new(law, Kind::SEVERAL, clauses[1]),
                format!("`{}` and {} more {}", part.name, count - 1, clauses[1]),
            ),
        };
        Finding {
            kind,
            thing,
            place: self.step.after.state(thing).centre,
            says: format!("{who}: {says}"),
        }
    }
}
