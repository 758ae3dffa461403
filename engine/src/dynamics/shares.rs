//! Finding the contacts of many bodies, on several threads if the `parallel` feature is on.
//!
//! Each share takes a run of bodies, and the shares are joined in order. So what is found does not
//! depend on how many there are.

use std::ops::Range;

use super::narrow::Findings;
#[cfg(feature = "parallel")]
use super::{collide::Contact, narrow::Scratch, rests::Rests};
#[cfg(feature = "parallel")]
use crate::contact::Manifolds;

/// Bodies. Fewer are not worth sending to another thread.
#[cfg(feature = "parallel")]
const LEAST_SHARE: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Shares {
    #[cfg(feature = "parallel")]
    all: Vec<Share>,
}

#[cfg(feature = "parallel")]
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Share {
    manifolds: Manifolds,
    contacts: Vec<Contact>,
    rests: Rests,
    scratch: Scratch,
}

/// Runs a whole tick of so many `bodies` on one of rayon's threads, if it is going to use them. From
/// any other, each part that is shared would wait for one thread to wake and then for another.
#[inline]
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn among_threads(bodies: usize, tick: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    if is_worth_sharing(bodies) {
        return rayon::scope(|_| tick());
    }
    tick();
}

#[cfg(feature = "parallel")]
fn is_worth_sharing(bodies: usize) -> bool {
    bodies >= 2 * LEAST_SHARE && rayon::current_num_threads() > 1
}

impl Shares {
    pub fn find(
        &mut self,
        slots: Range<usize>,
        mut out: Findings,
        find: impl Fn(usize, &mut Findings) + Sync,
    ) {
        #[cfg(feature = "parallel")]
        if is_worth_sharing(slots.len()) {
            return self.find_together(slots, out, find);
        }
        slots.for_each(|slot| find(slot, &mut out));
    }

    #[cfg(feature = "parallel")]
    fn find_together(
        &mut self,
        slots: Range<usize>,
        out: Findings,
        find: impl Fn(usize, &mut Findings) + Sync,
    ) {
        use rayon::prelude::*;

        let count = (slots.len() / LEAST_SHARE).min(8 * rayon::current_num_threads());
        if self.all.len() < count {
            self.all.resize_with(count, Share::default);
        }
        let start = |place: usize| slots.start + slots.len() * place / count;
        self.all[..count].par_iter_mut().enumerate().for_each(|(place, share)| {
            let Share { manifolds, contacts, rests, scratch } = share;
            manifolds.clear();
            contacts.clear();
            rests.clear();
            let mut out = Findings { manifolds, contacts, rests, scratch };
            (start(place)..start(place + 1)).for_each(|slot| find(slot, &mut out));
        });
        for share in &self.all[..count] {
            let by = out.manifolds.append(&share.manifolds);
            out.contacts.extend(share.contacts.iter().map(|contact| Contact {
                patches: contact.patches.start + by..contact.patches.end + by,
                ..*contact
            }));
            out.rests.append(&share.rests);
        }
    }
}

#[cfg(all(test, feature = "parallel"))]
mod tests {
    use super::*;

    #[test]
    fn each_thread_gets_up_to_eight_shares_of_at_least_thirty_two_bodies() {
        let shares = |(threads, bodies)| {
            let (mut shares, mut all) = (Shares::default(), Share::default());
            let Share { manifolds, contacts, rests, scratch } = &mut all;
            let out = Findings { manifolds, contacts, rests, scratch };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| shares.find(0..bodies, out, |_, _| {}));
            shares.all.len()
        };
        assert_eq!([(1, 999), (2, 63), (2, 64), (2, 100), (3, 999)].map(shares), [0, 0, 2, 3, 24]);
    }
}
