//! Lists, sets, maps and text, drawn so that shrinking can take out any element.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Bound, RangeBounds},
};

use super::{Draw, choice::Choice};

/// How far above its start a range of lengths ends, if it has no end.
const OPEN_LENGTH: usize = 100;
/// Repeated keys in a row, after which a map is taken to have them all.
const MOST_REPEATS: usize = 100;
/// Characters that parsers and encoders get wrong.
const AWKWARD: &str =
    " \t\n\r\0\"'\\/,.:;=-+<>&%#{}[]\u{7f}\u{a0}ßéİ\u{301}\u{200d}\u{2028}中\u{feff}\u{fffd}😀";
/// The simplest character. Those below it come after all others.
const FIRST_CHARACTER: u32 = '0' as u32;
const SURROGATES: std::ops::Range<u32> = 0xd800..0xe000;
const CHARACTERS: u32 = char::MAX as u32 + 1 - (SURROGATES.end - SURROGATES.start);

impl Draw {
    /// A list of what `element` draws: `draw.list(0..=20, |draw| draw.int::<i32>(..))`.
    ///
    /// A range of lengths with no end stops 100 above its start. Panics if it is empty.
    #[track_caller]
    pub fn list<T>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        mut element: impl FnMut(&mut Draw) -> T,
    ) -> Vec<T> {
        let mut list = Vec::new();
        self.fill(lengths, |draw| {
            list.push(element(draw));
            true
        });
        list
    }

    /// A set of what `element` draws. Panics if that gives too few different values.
    #[track_caller]
    pub fn set<T: Ord>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        mut element: impl FnMut(&mut Draw) -> T,
    ) -> BTreeSet<T> {
        let mut set = BTreeSet::new();
        self.fill(lengths, |draw| set.insert(element(draw)));
        set
    }

    /// A map of the keys and values that `entry` draws. Panics if that gives too few different keys.
    #[track_caller]
    pub fn map<K: Ord, V>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        mut entry: impl FnMut(&mut Draw) -> (K, V),
    ) -> BTreeMap<K, V> {
        let mut map = BTreeMap::new();
        self.fill(lengths, |draw| {
            let (key, value) = entry(draw);
            map.insert(key, value).is_none()
        });
        map
    }

    /// Any character, though mostly ASCII and often an awkward one. It shrinks towards `0`.
    pub fn character(&mut self) -> char {
        let code = match self.roll(9) {
            0 => self.roll((CHARACTERS - 1).into()) as u32,
            1..4 => match u32::from(self.one_of(&Vec::from_iter(AWKWARD.chars()))) {
                code @ ..0xd800 => code,
                code => code - (SURROGATES.end - SURROGATES.start),
            },
            _ => u32::from(b' ') + self.roll((b'~' - b' ').into()) as u32,
        };
        // ASCII is turned so that digits and letters come first, and control characters last.
        let turned = |code: u32, by: u32| if code < 128 { (code + by) % 128 } else { code };
        let place = self.whole(turned(code, 128 - FIRST_CHARACTER).into(), (CHARACTERS - 1).into());
        let code = turned(place as u32, FIRST_CHARACTER);
        let gap = if code < SURROGATES.start { 0 } else { SURROGATES.end - SURROGATES.start };
        char::from_u32(code + gap).expect("the surrogates are skipped")
    }

    /// Text of so many [characters](Draw::character).
    #[track_caller]
    pub fn text(&mut self, lengths: impl RangeBounds<usize>) -> String {
        self.list(lengths, Draw::character).into_iter().collect()
    }

    /// Puts `items` in any order, each as likely. It shrinks towards the order that they had.
    pub fn permute<T>(&mut self, items: &mut [T]) {
        for place in 1..items.len() {
            items.swap(place - 1, place - 1 + self.below(items.len() - place + 1));
        }
    }

    /// Calls `add`, which says whether it added anything, until there is enough.
    ///
    /// The tape has no length, but a flag before each element. So an element and its flag can be
    /// cut out, and the rest still make a list.
    #[track_caller]
    fn fill(&mut self, lengths: impl RangeBounds<usize>, mut add: impl FnMut(&mut Draw) -> bool) {
        let least = match lengths.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(below) => below + 1,
            Bound::Unbounded => 0,
        };
        let most = match lengths.end_bound() {
            Bound::Included(&most) => Some(most),
            Bound::Excluded(above) => above.checked_sub(1),
            Bound::Unbounded => Some(least + OPEN_LENGTH),
        };
        let most = most.filter(|&most| most >= least).expect("the range of lengths is empty");
        // A third are short, however long they may be.
        let spare = (most - least) as u128;
        let spare = self.one_of(&[spare, spare, spare.min(4)]);
        let wanted = least + self.roll(spare) as usize;
        let (start, mut length, mut repeats) = (self.choices_made(), 0, 0);
        loop {
            let element = self.choices_made();
            assert!(
                repeats < MOST_REPEATS * least.max(1) || length >= least,
                "only {length} different values came, and at least {least} are needed"
            );
            let goes_on = match length < least || length == most || repeats >= MOST_REPEATS {
                true => self.forced(length < least),
                false => self.whole((length < wanted).into(), 1) == 1,
            };
            if !goes_on {
                return self.end_span(start);
            }
            (length, repeats) = if add(self) { (length + 1, 0) } else { (length, repeats + 1) };
            self.end_span(element);
        }
    }

    fn forced(&mut self, goes_on: bool) -> bool {
        self.taped_whole(goes_on.into(), 1);
        self.note(|| Choice::Forced(goes_on));
        goes_on
    }
}
