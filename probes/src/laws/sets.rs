//! Disjoint sets of things.

pub struct Sets {
    parents: Vec<usize>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// The root that stays and the one that went, unless the two were in one set already.
    pub fn join(&mut self, a: usize, b: usize) -> Option<[usize; 2]> {
        let (a, b) = (self.root(a), self.root(b));
        let [kept, gone] = [a.min(b), a.max(b)];
        self.parents[gone] = kept;
        (kept != gone).then_some([kept, gone])
    }
}
