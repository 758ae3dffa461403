//! A generator that is described in JSON, and the values that it draws.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{probe::Draw, wording::grouped};

/// In one case, with each character of a text as one.
const MOST_VALUES: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Generator {
    Index,
    Range(f64, f64),
    Int(i128, i128),
    Float(f64, f64),
    AnyFloat,
    Chance(f64),
    Pick(Vec<serde_json::Value>),
    Text(usize, usize),
    List(usize, usize, Box<Generator>),
    Tuple(Vec<Generator>),
    Record(BTreeMap<String, Generator>),
    OneOf(Vec<Generator>),
}

/// JSON, but for NaN and the infinities.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Datum {
    Int(i128),
    Float(f64),
    Json(serde_json::Value),
    List(Vec<Datum>),
    Record(BTreeMap<String, Datum>),
}

impl Generator {
    pub fn draw(&self, draw: &mut Draw) -> Datum {
        draw.span(|draw| match self {
            Generator::Index => Datum::Int(draw.index().into()),
            Generator::Range(low, high) => Datum::Float(draw.range(*low, *high)),
            Generator::Int(low, high) => Datum::Int(draw.int(*low..=*high)),
            Generator::Float(low, high) => Datum::Float(draw.float(*low..=*high)),
            Generator::AnyFloat => Datum::Float(draw.float(..)),
            Generator::Chance(probability) => Datum::Json(draw.chance(*probability).into()),
            Generator::Pick(all) => Datum::Json(all[draw.below(all.len())].clone()),
            Generator::Text(least, most) => Datum::Json(draw.text(*least..=*most).into()),
            Generator::List(least, most, each) => {
                Datum::List(draw.list(*least..=*most, |draw| each.draw(draw)))
            }
            Generator::Tuple(all) => Datum::List(all.iter().map(|it| it.draw(draw)).collect()),
            Generator::Record(all) => {
                Datum::Record(all.iter().map(|(name, it)| (name.clone(), it.draw(draw))).collect())
            }
            Generator::OneOf(all) => all[draw.below(all.len())].draw(draw),
        })
    }

    /// The most values that it can give. The error says why it can give none, or too many.
    pub fn most_values(&self) -> Result<usize, String> {
        let require = |holds: bool, count: usize, problem: &str| match holds {
            true => Ok(count),
            false => Err(problem.to_owned()),
        };
        const BACKWARDS: &str = "a lower bound is above its upper bound";
        let count = match self {
            Generator::Index | Generator::AnyFloat => 1,
            Generator::Range(low, high) | Generator::Float(low, high) => {
                require(low <= high, 1, BACKWARDS)?
            }
            Generator::Int(low, high) => require(low <= high, 1, BACKWARDS)?,
            Generator::Chance(p) => require((0.0..=1.0).contains(p), 1, "a chance is from 0 to 1")?,
            Generator::Pick(all) => require(!all.is_empty(), 1, "`pick` has nothing to pick")?,
            Generator::Text(least, most) => require(least <= most, *most, BACKWARDS)?,
            Generator::List(least, most, each) => {
                require(least <= most, most.saturating_mul(each.most_values()?.max(1)), BACKWARDS)?
            }
            Generator::Tuple(all) => all.iter().map(Self::most_values).sum::<Result<_, _>>()?,
            Generator::Record(all) => all.values().map(Self::most_values).sum::<Result<_, _>>()?,
            Generator::OneOf(all) => {
                let counts = all.iter().map(Self::most_values).collect::<Result<Vec<_>, _>>()?;
                counts.into_iter().max().ok_or("`one_of` has nothing to pick")?
            }
        };
        let problem = format!("a case may hold {} values", grouped(MOST_VALUES as u64));
        require(count <= MOST_VALUES, count, &problem)
    }
}
