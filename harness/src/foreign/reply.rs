//! The lines in which a worker records a case.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use crate::probe::{Record, Value};

/// Each list of columns is kept until the program ends.
const MOST_LISTS_OF_COLUMNS: usize = 1000;

/// The error says what is wrong with the line.
pub(super) fn enter(line: &str, record: &mut Record) -> Result<(), &'static str> {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    match word {
        "figure" => {
            let (name, value) = rest.rsplit_once(' ').ok_or("it takes a name and a number")?;
            record.figure(name.trim(), number(value)?);
        }
        "reach" => record.reach(rest),
        "fail" => {
            let origin = match rest.split_once(": ") {
                Some((origin, _)) => origin.to_owned(),
                None => rest.replace(|c: char| !c.is_alphabetic(), ""),
            };
            record.fail_at(origin, if rest.is_empty() { "the worker said `fail`" } else { rest });
            record.is_cut_short = true;
        }
        "step" => step(rest, record)?,
        _ => {
            return Err(
                "`figure`, `step`, `reach`, `fail` or `done` was due. Print the rest on standard error",
            );
        }
    }
    Ok(())
}

fn number(text: &str) -> Result<Value, &'static str> {
    match text {
        _ if text.eq_ignore_ascii_case("true") => Ok(1.0.into()),
        _ if text.eq_ignore_ascii_case("false") => Ok(0.0.into()),
        _ => text.parse::<f64>().map(Value::from).or(Err("a value must be a decimal number")),
    }
}

fn step(rest: &str, record: &mut Record) -> Result<(), &'static str> {
    const FORM: &str = "it takes a tick, a name, and then `column=value` for each column";
    let mut words = rest.split_whitespace();
    let (tick, name) = words.next().and_then(|it| it.parse().ok()).zip(words.next()).ok_or(FORM)?;
    let (mut columns, mut values) = (String::new(), Vec::new());
    for word in words {
        let (column, value) = word.split_once('=').filter(|it| !it.0.is_empty()).ok_or(FORM)?;
        columns.extend([column, " "]);
        values.push(number(value)?);
    }
    record.step(tick, name, kept(&columns)?, &values);
    Ok(())
}

/// A step's columns must outlive its case.
fn kept(columns: &str) -> Result<&'static [&'static str], &'static str> {
    static KEPT: Mutex<BTreeMap<&str, &[&str]>> = Mutex::new(BTreeMap::new());
    let mut all = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(list) = all.get(columns) {
        return Ok(list);
    } else if all.len() == MOST_LISTS_OF_COLUMNS {
        return Err("steps may have 1,000 different lists of columns");
    }
    let text: &str = columns.to_owned().leak();
    Ok(all.entry(text).or_insert(Vec::from_iter(text.split_whitespace()).leak()))
}
