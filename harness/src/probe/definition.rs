//! The definition of a probe.

use std::{fmt, panic::Location, path::Path, sync::Arc};

use serde::{Deserialize, Serialize, de::value::Error};

use super::{Breach, Draw, Example, Figure, Record, Shown, View, features::Features, inputs, json};

/// How many cases to run, by the counts that each probe declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Size {
    /// Few enough for `cargo test`
    Quick,
    /// The counts for which the limits are stated
    Full,
    /// As many as a night allows
    Nightly,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Size::Quick => "quick",
            Size::Full => "full",
            Size::Nightly => "nightly",
        })
    }
}

/// A case generator, a run, and the figures that each case must hold. Cheap to clone.
#[derive(Clone)]
pub struct Probe {
    pub(crate) spec: Arc<Spec>,
    pub(crate) code: Arc<dyn Code>,
}

/// All of a probe but its code.
#[derive(Debug)]
pub(crate) struct Spec {
    pub name: String,
    pub about: String,
    /// The heading that it comes under in a report. Empty if it has none.
    pub area: String,
    /// In the order of [`Size`].
    pub cases: [u64; 3],
    pub rules: Vec<String>,
    pub figures: Vec<Figure>,
    pub marks: Vec<String>,
    pub features: Arc<Features>,
    pub is_only_when_named: bool,
}

impl Probe {
    /// Starts a probe. `generate` makes a case from its random numbers, and `run` records what
    /// happens in it. Both must give the same bits whenever they are given the same input.
    ///
    /// The name becomes a file name: ASCII letters, digits, `-`, `_` and `.`, 80 at most.
    #[track_caller]
    #[expect(clippy::new_ret_no_self, reason = "the builder knows the case's type")]
    pub fn new<C: Serialize + 'static>(
        name: impl Into<String>,
        about: impl Into<String>,
        generate: impl Fn(&mut Draw) -> C + Send + Sync + 'static,
        run: impl Fn(&C, &mut Record) + Send + Sync + 'static,
    ) -> ProbeBuilder<C> {
        let spec = Spec {
            name: name.into(),
            about: about.into(),
            area: area_of(Location::caller().file()),
            cases: [1; 3],
            rules: Vec::new(),
            figures: Vec::new(),
            marks: Vec::new(),
            features: Arc::default(),
            is_only_when_named: false,
        };
        let code = Closures {
            generate: Box::new(generate),
            run: Box::new(run),
            scene: None,
            shrink: None,
            example: None,
            view: None,
        };
        ProbeBuilder { spec, code }
    }

    /// The name by which commands know it.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// The rules that it pins.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.spec.rules.iter().map(String::as_str)
    }

    /// How many cases it has at this size.
    pub fn cases(&self, size: Size) -> u64 {
        self.spec.cases[size as usize]
    }
}

/// `tight escapes` for `src/tight_escapes.rs`, and for `src/tight_escapes/mod.rs`.
fn area_of(file: &str) -> String {
    let path = Path::new(file);
    let module = if path.ends_with("mod.rs") { path.parent().unwrap_or(path) } else { path };
    module.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ")
}

impl fmt::Debug for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(f)
    }
}

/// A probe in the making, whose cases are of type `C`.
#[must_use]
pub struct ProbeBuilder<C> {
    spec: Spec,
    code: Closures<C>,
}

impl<C: Serialize + 'static> ProbeBuilder<C> {
    /// The number of cases at each size; one by default. Zero is refused when the probe is used.
    pub fn cases(mut self, quick: u64, full: u64, nightly: u64) -> Self {
        self.spec.cases = [quick, full, nightly];
        self
    }

    /// The heading that it comes under in a report. By default, the name of the file that makes it.
    pub fn area(mut self, area: impl Into<String>) -> Self {
        self.spec.area = area.into();
        self
    }

    /// Adds to the rules that this probe pins.
    pub fn rules(mut self, rules: &[&str]) -> Self {
        self.spec.rules.extend(rules.iter().map(|&rule| rule.into()));
        self
    }

    /// Declares a figure, which every case must record.
    pub fn figure(mut self, figure: Figure) -> Self {
        self.spec.figures.push(figure);
        self
    }

    /// Fails the probe unless some case calls [`Record::reach`] with this mark.
    pub fn must_reach(mut self, mark: impl Into<String>) -> Self {
        self.spec.marks.push(mark.into());
        self
    }

    /// Declares features from which the generator picks, for [`Record::feature`]. A sweep counts
    /// the cases of each, and of each pair.
    pub fn features(mut self, features: &[&str]) -> Self {
        Arc::make_mut(&mut self.spec.features).declare(features);
        self
    }

    /// Declares features of which a case has only one, so that no pair of them counts as missing.
    /// They may have been given to [`features`](Self::features) too.
    pub fn one_of(mut self, features: &[&str]) -> Self {
        Arc::make_mut(&mut self.spec.features).declare_exclusive(features);
        self
    }

    /// Leaves the probe out of a sweep that names no probes, and has `test_main` ignore it.
    pub fn only_when_named(mut self) -> Self {
        self.spec.is_only_when_named = true;
        self
    }

    /// Gives the text that `replay --scene FILE` writes for a case.
    pub fn scene(mut self, scene: impl Fn(&C) -> String + Send + Sync + 'static) -> Self {
        self.code.scene = Some(Box::new(scene));
        self
    }

    /// Gives the page for `replay --view` and the reports, from a case and whatever its run gave to
    /// [`Record::show`].
    pub fn view(mut self, view: impl Fn(&C, &Shown) -> View + Send + Sync + 'static) -> Self {
        self.code.view = Some(Box::new(view));
        self
    }

    /// Gives the last word in shrinking: from a failing case, the text of a scene file that is as
    /// small as it can be made and fails by itself. `None` if no such file can show the breach.
    pub fn shrink(
        mut self,
        shrink: impl Fn(&C, &Breach) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.code.shrink = Some(Box::new(shrink));
        self
    }

    /// Makes the smallest scene that fails in the breach's kind, or `None` if this case gives none.
    /// A sweep, a merge and a hunt end by calling it for every kind, so it must bound its own work.
    ///
    /// With it, every failure has a kind: see [`Breach`] for those that the run did not name.
    pub fn example(
        mut self,
        example: impl Fn(&C, &Breach) -> Option<Example> + Send + Sync + 'static,
    ) -> Self {
        self.code.example = Some(Box::new(example));
        self
    }

    /// Finishes the probe. Its names and limits are checked when it is listed or run.
    pub fn build(self) -> Probe {
        Probe { spec: Arc::new(self.spec), code: Arc::new(self.code) }
    }
}

impl<C: Serialize + 'static> From<ProbeBuilder<C>> for Probe {
    fn from(builder: ProbeBuilder<C>) -> Self {
        builder.build()
    }
}

/// A probe's code with the type of its cases hidden. Any method that takes a draw may panic.
pub(crate) trait Code: Send + Sync {
    /// Generates and runs a case. `inputs` is set before the run, so that it outlives a panic there.
    fn run(&self, draw: &mut Draw, inputs: &mut Option<u64>, record: &mut Record);
    fn inputs_as_json(&self, draw: &mut Draw) -> Result<String, Error>;
    /// `None` if the probe has no scenes.
    fn scene(&self, draw: &mut Draw) -> Option<String>;
    fn shrink(&self, draw: &mut Draw, breach: &Breach) -> Option<String>;
    fn shrinks_scenes(&self) -> bool;
    fn has_examples(&self) -> bool;
    fn example(&self, draw: &mut Draw, breach: &Breach) -> Option<Example>;
    fn has_view(&self) -> bool;
    fn view(&self, draw: &mut Draw, shown: &Shown) -> Option<View>;
}

type Generate<C> = dyn Fn(&mut Draw) -> C + Send + Sync;
type Run<C> = dyn Fn(&C, &mut Record) + Send + Sync;
type Scene<C> = dyn Fn(&C) -> String + Send + Sync;
type Shrink<C> = dyn Fn(&C, &Breach) -> Option<String> + Send + Sync;
type MakeExample<C> = dyn Fn(&C, &Breach) -> Option<Example> + Send + Sync;
type MakeView<C> = dyn Fn(&C, &Shown) -> View + Send + Sync;

struct Closures<C> {
    generate: Box<Generate<C>>,
    run: Box<Run<C>>,
    scene: Option<Box<Scene<C>>>,
    shrink: Option<Box<Shrink<C>>>,
    example: Option<Box<MakeExample<C>>>,
    view: Option<Box<MakeView<C>>>,
}

impl<C: Serialize> Code for Closures<C> {
    fn run(&self, draw: &mut Draw, inputs: &mut Option<u64>, record: &mut Record) {
        let case = (self.generate)(draw);
        let fed = inputs::feed(&case, &mut record.digest);
        let digest = record.digest.take();
        match fed {
            Ok(()) => *inputs = Some(digest),
            Err(error) => record.fail(format_args!("its inputs cannot be serialized: {error}")),
        }
        (self.run)(&case, record);
    }

    fn inputs_as_json(&self, draw: &mut Draw) -> Result<String, Error> {
        json::text(&(self.generate)(draw))
    }

    fn scene(&self, draw: &mut Draw) -> Option<String> {
        let scene = self.scene.as_ref()?;
        Some(scene(&(self.generate)(draw)))
    }

    fn shrink(&self, draw: &mut Draw, breach: &Breach) -> Option<String> {
        self.shrink.as_ref()?(&(self.generate)(draw), breach)
    }

    fn shrinks_scenes(&self) -> bool {
        self.shrink.is_some() || self.example.is_some()
    }

    fn has_examples(&self) -> bool {
        self.example.is_some()
    }

    fn example(&self, draw: &mut Draw, breach: &Breach) -> Option<Example> {
        self.example.as_ref()?(&(self.generate)(draw), breach)
    }

    fn has_view(&self) -> bool {
        self.view.is_some()
    }

    fn view(&self, draw: &mut Draw, shown: &Shown) -> Option<View> {
        Some(self.view.as_ref()?(&(self.generate)(draw), shown))
    }
}
