//! Asking for memory before it is needed. It changes no result.

/// Bytes in a line of the cache.
const LINE: usize = 64;

#[inline(always)]
pub fn prefetch<T: ?Sized>(item: &T) {
    let start = std::ptr::from_ref(item).cast::<i8>();
    for offset in (0..size_of_val(item)).step_by(LINE) {
        #[cfg(test)]
        crate::testing::spend("fetches a line");
        fetch(start.wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "a tick of 10,000 bodies in a heap is a tenth quicker")]
#[inline(always)]
fn fetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // Every x86-64 has the instruction, and no address can make it fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch(_: *const i8) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_line_is_asked_for_in_every_sixty_four_bytes() {
        let lines = |bytes| count_work("fetches a line", || prefetch(&[0_u8; 200][..bytes]));
        assert_eq!([0, 1, 64, 65, 200].map(lines), [0, 1, 1, 2, 4]);
    }
}
