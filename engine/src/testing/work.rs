//! Counting costly steps. A shortcut changes no result, so only this can show that it is taken.

use std::cell::Cell;

thread_local! {
    static COUNTED: Cell<(&'static str, u32)> = const { Cell::new(("", 0)) };
}

pub fn spend(step: &str) {
    let (counted, count) = COUNTED.get();
    COUNTED.set((counted, count + u32::from(step == counted)));
}

/// How many times `work` takes this `step`.
fn count_work(step: &'static str, work: impl FnOnce()) -> u32 {
    COUNTED.set((step, 0));
    work();
    COUNTED.take().1
}

/// `work` must take this `step`, and at `most` so many times.
#[track_caller]
pub fn assert_work(step: &'static str, most: u32, work: impl FnOnce()) {
    let count = count_work(step, work);
    assert!((1..=most).contains(&count), "{step} {count} times, and {most} should do");
}
