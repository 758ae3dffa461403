//! The last stage: the probe makes a scene of the shrunk case.

use super::shrinker::Shrinker;
use crate::{
    isolation::{self, Stage},
    probe::{
        Breach, Figure,
        kinds::{OTHER_FAILURES, Symptom},
    },
};

/// A probe's own shrinker runs many cases, so it has hung only after so many times a case's timeout.
pub(crate) const TIMEOUTS_FOR_A_SCENE: u32 = 5;

impl Shrinker<'_> {
    /// Those of the best case, with the figure and the kind that were kept first.
    fn breaches(&self) -> Vec<Breach> {
        let (figures, best) = (&self.trier.probe.spec.figures, &self.best);
        let others = (0..=figures.len()).filter(|&figure| Some(figure) != self.figure);
        let faults = Figure::new(OTHER_FAILURES, "");
        let breach = |place: usize| {
            let kept = self.kind().filter(|kept| kept.figure == place);
            let is_it = |it: &&Symptom| it.is(place, &kept.unwrap_or(it).kind);
            let figure = figures.get(place).unwrap_or(&faults);
            if let Some(it) = best.symptoms.iter().find(is_it).filter(|it| it.is_named) {
                return Some(Breach::new(figure, it.value, Some(&it.kind)));
            }
            let value = best.values.get(place)?.filter(|_| best.severities[place].fails())?;
            Some(Breach::new(figure, Some(value), None))
        };
        self.figure.into_iter().chain(others).filter_map(breach).collect()
    }

    /// A scene for the first breach that gives one, and what its example says.
    pub fn scene(&self) -> Option<(String, Option<String>)> {
        let (probe, breaches) = (self.trier.probe.clone(), self.breaches());
        let (point, seed) = (self.best.point.clone(), self.trier.seed);
        let pending = self.trier.start(move || {
            let draw = || point.draw(seed, probe.name());
            let scene = |breach: &Breach| match probe.code.example(&mut draw(), breach) {
                Some(example) => Some((example.scene, Some(example.says))),
                None if breach.figure == OTHER_FAILURES => None,
                None => Some((probe.code.shrink(&mut draw(), breach)?, None)),
            };
            let task = point.task(Stage::Scene, probe.name(), seed);
            breaches.iter().find_map(|breach| isolation::catch(&task, || scene(breach)).ok()?)
        });
        pending.wait(self.trier.timeout * TIMEOUTS_FOR_A_SCENE)?
    }
}
