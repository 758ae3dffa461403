//! Passes that make values simpler: alone, with their equals, and in pairs.

use std::collections::BTreeMap;

use super::shrinker::Shrinker;
use crate::probe::draw::choice::{Choice, bits_of, magnitude, places};

/// How far apart two values may be to be changed together.
const REACH: usize = 8;
/// Up to here every value, stride or number of places is tried, since a failure need not be monotonic.
const FEW: u32 = 8;

/// `choices` with those at `places` changed. `None` if one of them cannot be.
fn changed(
    choices: &[Choice],
    places: &[usize],
    change: impl Fn(&Choice) -> Option<Choice>,
) -> Option<Vec<Choice>> {
    let mut choices = choices.to_vec();
    for &place in places {
        choices[place] = change(choices.get(place)?)?;
    }
    Some(choices)
}

/// `count` units of the last of so many decimal places.
fn decimal(count: f64, places: u32) -> f64 {
    format!("{count}e-{places}").parse().unwrap_or(f64::NAN)
}

/// How many of those units `x` is.
fn in_units(x: f64, places: u32) -> f64 {
    let text = format!("{x:e}");
    let shifted = text.split_once('e').and_then(|(digits, power)| {
        format!("{digits}e{}", power.parse::<i32>().ok()? + places as i32).parse().ok()
    });
    shifted.unwrap_or(x)
}

impl Shrinker<'_> {
    /// Lowers the draws that stand for a duration or a size, which makes every later try cheaper.
    pub fn shorten(&mut self) {
        self.for_each_choice(|this, place| {
            let lower = |choice: &Choice, share: f64| match *choice {
                Choice::Uniform { unit, low, high } if unit > 0.0 => {
                    Some(Choice::Uniform { unit: unit * share, low, high })
                }
                _ => choice.with_count((choice.count()?.0 as f64 * share) as u128),
            };
            while this.best.steps > 0
                && this.has_half_of_the_work_left()
                && [0.0, 0.5, 0.75, 0.9].into_iter().any(|share| {
                    this.attempt_shorter(changed(&this.choices(), &[place], |it| lower(it, share)))
                })
            {}
        });
    }

    /// Rounds every float at once, in case there is no time for each.
    pub fn round_all(&mut self) {
        let choices = self.choices();
        let _ = (1..=4).any(|digits| {
            let round = |choice: &Choice| {
                let (x, &Choice::Uniform { low, high, .. }) = (choice.real()?, choice) else {
                    return None;
                };
                let places = (f64::from(digits) - libm::log10((high - low).abs()).ceil()) as u32;
                choice.with_real(decimal(in_units(x, places).round(), places))
            };
            let all = choices.iter().map(|choice| round(choice).unwrap_or_else(|| choice.clone()));
            self.attempt(Some(all.collect()))
        });
    }

    /// Sets runs of values to their simplest, which is quick where few of them matter.
    pub fn zero_runs(&mut self) {
        self.for_each_choice(|this, place| {
            let choices = this.choices();
            let is_a_value = |&place: &usize| choices[place].count().is_none_or(|it| it.1 > 1);
            let run = Vec::from_iter((place..choices.len()).filter(is_a_value));
            if run.first() == Some(&place) {
                this.as_far_as_possible(|count| {
                    changed(&choices, run.get(..count as usize)?, |it| Some(it.simplest()))
                });
            }
        });
    }

    pub fn simplify_each(&mut self) {
        self.for_each_choice(|this, place| this.simplify(&[place]));
    }

    /// Values that are equal may have to stay so.
    pub fn simplify_equals(&mut self) {
        let mut equals = BTreeMap::<_, Vec<_>>::new();
        for (place, choice) in self.best.structure.choices.iter().enumerate() {
            let is_a_flag = choice.count().is_some_and(|(_, most)| most <= 1);
            if choice.rank() > (0, 0) && !is_a_flag && !matches!(choice, Choice::Forced(_)) {
                equals.entry((choice.real().is_some(), choice.rank())).or_default().push(place);
            }
        }
        for places in equals.into_values().filter(|places| places.len() > 1) {
            self.simplify(&places);
        }
    }

    /// Gives all of `places` one simpler value.
    fn simplify(&mut self, places: &[usize]) {
        let choices = self.choices();
        let Some(first) = choices.get(places[0]) else { return };
        let as_real = |x: f64| changed(&choices, places, |it| it.with_real(x));
        if let Some((value, _)) = first.count() {
            self.least_below(value, |value| changed(&choices, places, |it| it.with_count(value)));
        } else if let Some(x) = first.real().filter(|&x| x != 0.0) {
            let _ = self.attempt(changed(&choices, places, |it| Some(it.simplest())));
            let _ = [1.0, -x, f64::MAX, f32::MAX.into(), f64::INFINITY]
                .into_iter()
                .any(|x| self.attempt(as_real(x)));
            self.drop_places(places[0], &as_real);
            self.lower_real(places[0], &as_real);
        }
    }

    fn real_at(&self, place: usize) -> Option<f64> {
        self.best.structure.choices.get(place)?.real().filter(|x| x.is_finite() && *x != 0.0)
    }

    fn drop_places(&mut self, place: usize, as_real: &impl Fn(f64) -> Option<Vec<Choice>>) {
        let Some(x) = self.real_at(place) else { return };
        let mut holds_with = |places: u32| {
            let units = in_units(x, places);
            let both_ways = [units.trunc(), units.trunc() + units.signum()];
            both_ways.into_iter().any(|units| self.attempt(as_real(decimal(units, places))))
        };
        let (mut too_few, mut enough) = (FEW, places(x));
        if !(0..enough.min(FEW + 1)).any(&mut holds_with) {
            while too_few + 1 < enough {
                let middle = too_few.midpoint(enough);
                *(if holds_with(middle) { &mut enough } else { &mut too_few }) = middle;
            }
        }
    }

    /// Keeps its decimal places.
    fn lower_real(&mut self, place: usize, as_real: &impl Fn(f64) -> Option<Vec<Choice>>) {
        let Some(x) = self.real_at(place) else { return };
        let places = places(x);
        // Past 2^53 every f64 is whole, as an f32 is past 2^24, and their bits count them.
        let is_narrow =
            matches!(self.best.structure.choices[place], Choice::Magnitude { is_narrow: true, .. });
        let exact = 1_u64 << if is_narrow { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        let (first, units) = (bits_of(exact as f64, is_narrow), in_units(x.abs(), places));
        let count = if units <= exact as f64 {
            units as u64
        } else {
            exact + (bits_of(units, is_narrow) - first)
        };
        self.least_below(count.into(), |count| {
            let units = match (count as u64).checked_sub(exact) {
                None => count as f64,
                Some(beyond) => magnitude(first + beyond, is_narrow),
            };
            as_real(decimal(units, places).copysign(x))
        });
    }

    /// Seeks the least number below `value` whose case is kept.
    fn least_below(&mut self, value: u128, case: impl Fn(u128) -> Option<Vec<Choice>>) {
        let mut is_kept = |value| self.attempt(case(value));
        // One try tells whether there is anything to bisect.
        if (0..value.min(3)).any(&mut is_kept) || value <= 3 {
            return;
        }
        let small = (3..value.min(FEW.into())).chain([value / 2, value - 1]);
        let Some(mut kept) = small.into_iter().find(|&it| is_kept(it)) else { return };
        let mut too_low = 2;
        while too_low + 1 < kept {
            // By the number of bits while that differs, since most answers are small.
            let middle = match kept / too_low > 4 {
                true => 1 << (too_low.ilog2() + 1).midpoint(kept.ilog2()),
                false => too_low.midpoint(kept),
            };
            *(if is_kept(middle) { &mut kept } else { &mut too_low }) = middle;
        }
    }

    /// For failures that need a remainder, such as an odd number.
    pub fn lower_by_strides(&mut self) {
        self.for_each_choice(|this, place| {
            for stride in (2..=FEW).map(u128::from).chain([10, 16, 100, 256]) {
                let choices = this.choices();
                let lower = |it: &Choice, count: u128| {
                    it.with_count(it.count()?.0.checked_sub(count.checked_mul(stride)?)?)
                };
                this.as_far_as_possible(|count| changed(&choices, &[place], |it| lower(it, count)));
            }
        });
    }

    /// Lowers two values together, which keeps their difference, or moves from one to a later one,
    /// which keeps their sum.
    pub fn shift_pairs(&mut self) {
        self.for_each_choice(|this, first| {
            for (second, sign) in (first + 1..=first + REACH).flat_map(|it| [(it, -1), (it, 1)]) {
                let choices = this.choices();
                let shifted = |choice: &Choice, by: i128| match choice.count() {
                    Some((value, _)) => choice.with_count(value.checked_add_signed(by)?),
                    None => choice.with_real(choice.real()? + by as f64),
                };
                let is_real = |place: usize| choices.get(place).map(|it| it.real().is_some());
                if is_real(first) == is_real(second) {
                    this.as_far_as_possible(|by| {
                        let by = i128::try_from(by).ok()?;
                        let lowered = changed(&choices, &[first], |it| shifted(it, -by))?;
                        changed(&lowered, &[second], |it| shifted(it, sign * by))
                    });
                }
            }
        });
    }
}
