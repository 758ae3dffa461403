//! A `.case` file: a case that no seed and index name, by its random numbers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Point, Trial, Trier};
use crate::{
    probe::{
        Breach, Draw, Example, Probe, Record, Shown, View,
        definition::{Code, Spec},
    },
    wording::printable,
};

const FORMAT: u64 = 1;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedCase {
    format: u64,
    pub probe: String,
    /// In quotes, like the digest, since TOML's integers end at 2^63.
    #[serde(with = "as_text")]
    seed: u64,
    #[serde(with = "as_text")]
    case: u64,
    /// The digest of the inputs that the draws gave.
    inputs: Option<String>,
    draws: Vec<f64>,
}

impl SavedCase {
    pub fn text(trier: &Trier, trial: &Trial) -> String {
        let why = trial.why.as_deref().unwrap_or("it held");
        SavedCase::text_of(trier, &trial.point, trial.inputs, why)
    }

    pub fn text_of(trier: &Trier, point: &Point, inputs: Option<u64>, why: &str) -> String {
        let saved = SavedCase {
            format: FORMAT,
            probe: trier.probe.name().to_owned(),
            seed: trier.seed,
            case: point.index,
            inputs: inputs.map(|digest| format!("{digest:016x}")),
            draws: point.units.clone(),
        };
        let why = printable(why);
        let text = toml::to_string(&saved).expect("text and finite numbers can be written");
        format!("# When saved: {why}\n{text}")
    }

    pub fn parse(text: &str) -> Result<SavedCase, String> {
        let text = text.trim_start_matches('\u{feff}');
        let problem = |error: toml::de::Error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            format!("line {}: {}", 1 + before.matches('\n').count(), printable(error.message()))
        };
        let table: toml::Table = toml::from_str(text).map_err(problem)?;
        if table.get("format").and_then(toml::Value::as_integer) != Some(FORMAT as i64) {
            return Err(format!("only a case file with `format = {FORMAT}` can be read"));
        }
        let saved: SavedCase = toml::from_str(text).map_err(problem)?;
        match saved.draws.iter().find(|unit| !(0.0..1.0).contains(*unit)) {
            Some(unit) => Err(format!("the draw {unit} must be at least 0 and less than 1")),
            None => Ok(saved),
        }
    }

    /// `probe` with this case in place of every one of its own.
    pub fn pin(self, name: String, probe: &Probe) -> Probe {
        let spec = Spec {
            name,
            about: probe.spec.about.clone(),
            area: "saved cases".into(),
            cases: [1; 3],
            rules: Vec::new(),
            figures: probe.spec.figures.clone(),
            marks: Vec::new(),
            features: Arc::clone(&probe.spec.features),
            is_only_when_named: false,
        };
        Probe { spec: Arc::new(spec), code: Arc::new(Pinned(self, Arc::clone(&probe.code))) }
    }

    fn draw(&self) -> Draw {
        Point { index: self.case, units: self.draws.clone() }.draw(self.seed, &self.probe)
    }
}

/// A probe of one case: the one in `text`, a `.case` file that `hunt` or `shrink` wrote for one of
/// `probes`. It has that probe's figures and limits.
///
/// It fails, saying why, if the text is no such file or the generator no longer makes the same case.
pub fn saved_case(name: impl Into<String>, text: &str, probes: &[Probe]) -> Probe {
    let name = name.into();
    let pinned = SavedCase::parse(text).and_then(|saved| {
        let probe = probes.iter().find(|probe| probe.name() == saved.probe);
        let probe = probe.ok_or_else(|| format!("no probe is named {:?}", saved.probe))?;
        Ok(saved.pin(name.clone(), probe))
    });
    pinned.unwrap_or_else(|problem| {
        let fail = move |_: &(), record: &mut Record| record.fail(&problem);
        Probe::new(name, "A case file that cannot be read", |_| (), fail).build()
    })
}

struct Pinned(SavedCase, Arc<dyn Code>);

impl Code for Pinned {
    fn run(&self, _: &mut Draw, inputs: &mut Option<u64>, record: &mut Record) {
        self.1.run(&mut self.0.draw(), inputs, record);
        let now = inputs.map(|digest| format!("{digest:016x}"));
        if self.0.inputs.is_some() && self.0.inputs != now {
            record
                .fail("the draws no longer give the saved inputs: hunt again, or delete the file");
        }
    }

    fn inputs_as_json(&self, _: &mut Draw) -> Result<String, serde::de::value::Error> {
        self.1.inputs_as_json(&mut self.0.draw())
    }

    fn scene(&self, _: &mut Draw) -> Option<String> {
        self.1.scene(&mut self.0.draw())
    }

    fn shrink(&self, _: &mut Draw, breach: &Breach) -> Option<String> {
        self.1.shrink(&mut self.0.draw(), breach)
    }

    fn shrinks_scenes(&self) -> bool {
        self.1.shrinks_scenes()
    }

    fn has_examples(&self) -> bool {
        self.1.has_examples()
    }

    fn example(&self, _: &mut Draw, breach: &Breach) -> Option<Example> {
        self.1.example(&mut self.0.draw(), breach)
    }

    fn has_view(&self) -> bool {
        self.1.has_view()
    }

    fn view(&self, _: &mut Draw, shown: &Shown) -> Option<View> {
        self.1.view(&mut self.0.draw(), shown)
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &u64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(number)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<u64, D::Error> {
        String::deserialize(from)?.parse().map_err(Error::custom)
    }
}
