//! Sharing work among rayon's threads, if the `parallel` feature is on.
//!
//! Each share is a run of the items with memory of its own, and the shares are taken up in order. So
//! what is found does not depend on how many there are.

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

/// For work of this `size`, in colliders or in contacts.
#[inline]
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

/// Side by side, if there is a thread to spare.
#[inline]
pub fn do_both(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    if rayon::current_num_threads() > 1 {
        rayon::join(first, second);
        return;
    }
    first();
    second();
}

/// The first `count` of `shares`. The rest are kept for when more are needed.
#[inline]
pub fn at_least<Share: Default>(shares: &mut Vec<Share>, count: usize) -> &mut [Share] {
    if shares.len() < count {
        shares.resize_with(count, Share::default);
    }
    &mut shares[..count]
}

/// Whether any of the `items` passes a `test`, if they are tried in so many `shares`.
#[inline]
pub fn any_of<Item: Sync>(
    items: &[Item],
    shares: usize,
    test: &(impl Fn(&Item) -> bool + Sync),
) -> bool {
    if shares <= 2 {
        return items.iter().any(test);
    }
    let ((left, right), mut found) = (items.split_at(items.len() / 2), (false, false));
    do_both(
        || found.0 = any_of(left, shares / 2, test),
        || found.1 = any_of(right, shares / 2, test),
    );
    found.0 || found.1
}

/// One share's items.
pub struct Run<'a, Item, Share> {
    /// The places of the first item and of the share.
    pub first: usize,
    pub number: usize,
    pub items: &'a mut [Item],
    pub share: &'a mut Share,
}

/// Gives each of the `shares` its run of the `items`. The runs depend only on how many there are of each.
#[inline]
pub fn share_out<Item: Send, Share: Send>(
    items: &mut [Item],
    shares: &mut [Share],
    work: impl Fn(Run<Item, Share>) + Sync,
) {
    halve(items, shares, [0, 0], &work);
}

fn halve<Item: Send, Share: Send>(
    items: &mut [Item],
    shares: &mut [Share],
    [first, number]: [usize; 2],
    work: &(impl Fn(Run<Item, Share>) + Sync),
) {
    if let [share] = shares {
        return work(Run { first, number, items, share });
    }
    let half = shares.len() / 2;
    let middle = items.len() * half / shares.len();
    let (items, shares) = (items.split_at_mut(middle), shares.split_at_mut(half));
    do_both(
        || halve(items.0, shares.0, [first, number], work),
        || halve(items.1, shares.1, [first + middle, number + half], work),
    );
}
