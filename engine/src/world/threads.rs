//! Sharing a list of jobs among rayon's threads, if the `parallel` feature is on.
//!
//! Each share is a run of the jobs with memory of its own, and the shares are taken up in order. So
//! what is found does not depend on how many there are.

use std::ops::Range;

/// Runs a whole tick of so many `shares` on one of rayon's threads, if it is going to use them. From
/// any other, each part that is shared would wait for one thread to wake and then for another.
#[inline]
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn among_threads(shares: usize, tick: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    if shares > 1 {
        return rayon::scope(|_| tick());
    }
    tick();
}

/// For work of this `size`, in colliders or in manifolds.
#[cfg_attr(not(feature = "parallel"), expect(unused_variables))]
pub fn count_shares(size: impl FnOnce() -> usize) -> usize {
    #[cfg(feature = "parallel")]
    if let size @ 64.. = size()
        && rayon::current_num_threads() > 1
    {
        return (size / 32).min(4 * rayon::current_num_threads());
    }
    1
}

/// Gives each of the first `count` shares its run of so many `jobs`, and returns those shares.
pub fn share_out<Share: Default + Send>(
    shares: &mut Vec<Share>,
    (count, jobs): (usize, usize),
    work: impl Fn(&mut Share, Range<usize>) + Sync,
) -> &mut [Share] {
    if shares.len() < count {
        shares.resize_with(count, Share::default);
    }
    let run = |(place, share): (usize, &mut Share)| {
        work(share, jobs * place / count..jobs * (place + 1) / count)
    };
    #[cfg(feature = "parallel")]
    if count > 1 {
        use rayon::prelude::*;
        shares[..count].par_iter_mut().enumerate().for_each(run);
        return &mut shares[..count];
    }
    shares[..count].iter_mut().enumerate().for_each(run);
    &mut shares[..count]
}
