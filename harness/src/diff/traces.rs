//! Replays a changed case in both arms, and finds the first tick and field that differ.

use std::{fs::File, iter, path::Path};

use csv::StringRecord;

use crate::{checkout::Program, error::Error, probe::view};

#[derive(Clone, Copy)]
pub(crate) struct ChangedCase {
    pub case: u64,
    pub has_new_inputs: bool,
    pub digests: [u64; 2],
}

/// A longer curve is thinned to between this many points and half as many.
const MOST_POINTS: usize = 1024;
/// The columns before the fields: `tick` and `name`.
const KEYS: usize = 2;

pub(crate) enum Divergence {
    Field(Field),
    /// One trace goes on with another tick or another thing, or has ended: `None`.
    Step([Option<(String, String)>; 2]),
    /// The change lies in a figure or a failure, and in none of this many steps.
    NotInTheSteps(u64),
    /// This side's replay did not give the digest that its sweep did.
    Unstable(usize),
    NoReplay(String),
}

pub(crate) struct Field {
    pub tick: String,
    pub name: String,
    pub field: String,
    pub values: [String; 2],
    /// The other fields that differ in the same step.
    pub others: Vec<String>,
    /// A tick, and the field's value in A and in B.
    pub curve: Vec<(f64, [f64; 2])>,
}

impl Divergence {
    pub fn by_replay(programs: [&Program; 2], probe: &str, changed: ChangedCase) -> Divergence {
        let replay = || {
            let [a, b] = [0, 1]
                .map(|side| programs[side].replay(probe, changed.case, changed.digests[side]));
            let replays = [a?, b?];
            let is_repeated = |side: usize| {
                replays[side].printed.contains(&format!("{:016x}", changed.digests[side]))
            };
            match (0..2).find(|&side| !is_repeated(side)) {
                Some(side) => Ok(Divergence::Unstable(side)),
                None => Divergence::of_traces([&replays[0].trace, &replays[1].trace]),
            }
        };
        // The verdict stands without it.
        replay().unwrap_or_else(|error: Error| {
            Divergence::NoReplay(error.to_string().replace("no verdict: ", ""))
        })
    }

    /// Cells are compared as text, since each is the one shortest decimal of its bits.
    fn of_traces(paths: [&Path; 2]) -> Result<Divergence, Error> {
        let mut traces = [Trace::open(paths[0])?, Trace::open(paths[1])?];
        let fields = shared_fields([&traces[0].header, &traces[1].header]);
        let mut steps = 0;
        loop {
            let keys = [traces[0].advance()?, traces[1].advance()?];
            let (tick, name) = match keys {
                [None, None] => return Ok(Divergence::NotInTheSteps(steps)),
                [Some(a), Some(b)] if a == b => a,
                keys => return Ok(Divergence::Step(keys)),
            };
            let cells = |places: [usize; 2]| [0, 1].map(|side| &traces[side].row[places[side]]);
            let mut differing =
                fields.iter().copied().filter(|&places| cells(places)[0] != cells(places)[1]);
            let field_at = |places: [usize; 2]| unguarded(&traces[0].header[places[0]]);
            if let Some(places) = differing.next() {
                return Ok(Divergence::Field(Field {
                    curve: curve(paths, &name, places)?,
                    field: field_at(places),
                    values: cells(places).map(String::from),
                    others: differing.map(field_at).collect(),
                    tick,
                    name,
                }));
            }
            steps += 1;
        }
    }
}

/// One page with both arms' runs of a case. `None` if either has no views, as an older one may not.
pub(crate) fn overlay(
    programs: [&Program; 2],
    probe: &str,
    changed: ChangedCase,
) -> Option<String> {
    let page = |side: usize| programs[side].view(probe, changed.case, changed.digests[side]).ok();
    view::overlaid(&page(0)?, &page(1)?)
}

fn unguarded(cell: &str) -> String {
    cell.strip_prefix('\'').unwrap_or(cell).to_owned()
}

/// The places of each field that both have. A repeated name is matched by its turn.
fn shared_fields([a, b]: [&StringRecord; 2]) -> Vec<[usize; 2]> {
    let mut free: Vec<_> = (KEYS..b.len()).collect();
    let mut pair = |place: usize| {
        let found = free.iter().position(|&other| b[other] == a[place])?;
        Some([place, free.remove(found)])
    };
    (KEYS..a.len()).filter_map(&mut pair).collect()
}

/// One field of one thing, for as long as both traces have it.
fn curve(paths: [&Path; 2], name: &str, places: [usize; 2]) -> Result<Vec<(f64, [f64; 2])>, Error> {
    let of = |side: usize| Trace::open(paths[side]).map(|it| it.points(name, places[side]));
    let (mut points, mut stride) = (Vec::new(), 1);
    for (count, (a, b)) in (0_u64..).zip(of(0)?.zip(of(1)?)) {
        let ((tick, a), (_, b)) = (a?, b?);
        if count % stride == 0 {
            points.push((tick, [a, b]));
        }
        if points.len() > MOST_POINTS {
            points = points.into_iter().step_by(2).collect();
            stride *= 2;
        }
    }
    Ok(points)
}

struct Trace<'a> {
    path: &'a Path,
    reader: csv::Reader<File>,
    header: StringRecord,
    row: StringRecord,
}

impl<'a> Trace<'a> {
    fn open(path: &'a Path) -> Result<Self, Error> {
        let mut reader = csv::Reader::from_path(path).map_err(Error::reading(path))?;
        let header = reader.headers().map_err(Error::reading(path))?.clone();
        Ok(Trace { path, reader, header, row: StringRecord::new() })
    }

    /// The next step's tick and name.
    fn advance(&mut self) -> Result<Option<(String, String)>, Error> {
        let is_read = self.reader.read_record(&mut self.row).map_err(Error::reading(self.path))?;
        let key = self.row.get(0).zip(self.row.get(1)).filter(|_| is_read);
        Ok(key.map(|(tick, name)| (tick.to_owned(), unguarded(name))))
    }

    /// The ticks and values of one field of one thing.
    fn points(
        mut self,
        wanted: &str,
        place: usize,
    ) -> impl Iterator<Item = Result<(f64, f64), Error>> {
        let steps = iter::from_fn(move || {
            Some(self.advance().transpose()?.map(|(tick, name)| {
                (name == wanted).then(|| tick.parse().ok().zip(self.row[place].parse().ok()))?
            }))
        });
        steps.filter_map(Result::transpose)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn divergence(a: &str, b: &str) -> Divergence {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        paths.iter().zip([a, b]).for_each(|(path, text)| std::fs::write(path, text).unwrap());
        Divergence::of_traces([&paths[0], &paths[1]]).unwrap()
    }

    #[test]
    fn the_first_field_that_differs_is_found_by_name_with_the_curve_of_its_own_thing() {
        let a = "tick,name,x,'=y,z\n1,'=ball,1,2,3\n1,box,4,5,6\n2,'=ball,1,7,8\n";
        let b = "tick,name,z,'=y,new,x\n1,'=ball,3,2,0,1\n1,box,6,5,0,4\n2,'=ball,0,9,0,1\n";
        let Divergence::Field(it) = divergence(a, b) else { panic!() };
        assert_eq!(
            [it.tick, it.name, it.field, it.values.join(">"), it.others.concat()],
            ["2", "=ball", "=y", "7>9", "z"]
        );
        assert_eq!(it.curve, [(1.0, [2.0, 2.0]), (2.0, [7.0, 9.0])]);
    }

    #[test]
    fn traces_may_differ_in_no_step_or_in_which_steps_they_have() {
        let a = "tick,name,x\n1,ball,1\n2,ball,1\n";
        assert!(matches!(divergence(a, a), Divergence::NotInTheSteps(2)));
        assert!(matches!(
            divergence(a, &a.replace('2', "3")),
            Divergence::Step([Some(_), Some(_)])
        ));
    }

    #[test]
    fn a_long_curve_is_thinned_evenly() {
        for (steps, stride) in [(1_024, 1), (1_025, 2), (5_000, 8)] {
            let trace = |x| String::from_iter((0..steps).map(|tick| format!("{tick},ball,{x}\n")));
            let [a, b] = [1, 2].map(|x| format!("tick,name,x\n{}", trace(x)));
            let Divergence::Field(it) = divergence(&a, &b) else { panic!() };
            assert!(
                it.curve.iter().map(|point| point.0).eq((0..steps).step_by(stride).map(f64::from))
            );
        }
    }
}
