//! A figure in the unit that people would use for it.

use super::{Figure, Value, figure::Limit, tally::FigureTally};

pub(crate) struct Scaled {
    pub figure: Figure,
    is_in_millimetres: bool,
}

/// By way of its decimal, so that 0.0041 is 4.1 and equal values stay equal.
fn thousandfold(x: impl std::fmt::LowerExp) -> f64 {
    let text = format!("{x:e}");
    let shifted =
        |(digits, power): (&str, &str)| format!("{digits}e{}", power.parse().unwrap_or(0) + 3);
    text.split_once('e').map_or(text.clone(), shifted).parse().unwrap_or(f64::NAN)
}

impl Scaled {
    /// Metres become millimetres if the limit is under a metre, or else, with none, if every value is.
    pub fn new(figure: &Figure, tally: &FigureTally) -> Scaled {
        let (low, high) = figure.limit.bounds();
        let mut sizes = Vec::from_iter([low, high].into_iter().flatten().filter(|&it| it != 0.0));
        if sizes.is_empty() {
            sizes.extend(tally.statistics().into_iter().flatten().map(Value::to_f64));
        }
        if figure.unit != "m" || sizes.iter().any(|size| size.abs() >= 1.0) {
            return Scaled { figure: figure.clone(), is_in_millimetres: false };
        }
        let mm = thousandfold;
        let limit = match figure.limit {
            Limit::None => Limit::None,
            Limit::AtMost { high } => Limit::AtMost { high: mm(high) },
            Limit::AtLeast { low } => Limit::AtLeast { low: mm(low) },
            Limit::Between { low, high } => Limit::Between { low: mm(low), high: mm(high) },
            Limit::Within { target, tolerance } => {
                Limit::Within { target: mm(target), tolerance: mm(tolerance) }
            }
            Limit::Exactly { target } => Limit::Exactly { target: mm(target) },
        };
        let figure = Figure { limit, goal: figure.goal.map(mm), ..Figure::new(&figure.name, "mm") };
        Scaled { figure, is_in_millimetres: true }
    }

    pub fn value(&self, value: Value) -> Value {
        match value {
            _ if !self.is_in_millimetres => value,
            Value::F32(x) => thousandfold(x).into(),
            _ => thousandfold(value.to_f64()).into(),
        }
    }

    /// The limit, with the unit where that is not the one it was written in.
    pub fn demand(&self) -> String {
        let has_a_number = self.figure.limit != Limit::None;
        match self.figure.demand().split_once(" (") {
            _ if !self.is_in_millimetres || !has_a_number => self.figure.demand(),
            Some((limit, goal)) => format!("{limit} mm ({goal}"),
            None => format!("{} mm", self.figure.limit),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::rounding::brief;

    #[test]
    fn small_lengths_are_in_millimetres_and_stay_on_their_side_of_the_limit() {
        let shown = |figure: Figure, value: Value| {
            let mut tally = FigureTally::default();
            tally.add(0, figure.limit, Some(value));
            let scaled = Scaled::new(&figure, &tally);
            assert_eq!(scaled.figure.limit.holds(scaled.value(value)), figure.limit.holds(value));
            format!("{}, {}", brief(&scaled.figure, Some(scaled.value(value))), scaled.demand())
        };
        let metres = || Figure::new("depth", "m");
        assert_eq!(shown(metres().at_most(0.0041), 0.0041_f32.into()), "4.1 mm, at most 4.1 mm");
        assert_eq!(
            shown(metres().at_most(0.002).goal(0.001), 3.0.into()),
            "3000 mm, at most 2 mm (goal 1)"
        );
        assert_eq!(shown(metres().within(2.0, 0.01), 2.0.into()), "2 m, within 0.01 of 2");
        assert_eq!(shown(metres().at_least(0.0), 7.0.into()), "7 m, at least 0");
        assert_eq!(shown(metres(), 0.25.into()), "250 mm, no limit");
        assert_eq!(shown(metres().at_most(0.5), f64::INFINITY.into()), "inf mm, at most 500 mm");
        assert_eq!(shown(Figure::new("t", "s").at_most(0.5), 0.1.into()), "0.1 s, at most 0.5");
    }
}
