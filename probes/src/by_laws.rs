//! What every probe that is judged by the laws has: their figures, kinds, examples and pages.

use firkin_engine::Error;
use firkin_harness::{Example, Figure, ProbeBuilder, Record, Shown, View};
use serde::Serialize;

use crate::laws::{Breach, Law, Site, Trial, Verdict};
use crate::scene::{Scene, names};
use crate::simulation::{Sample, TRACE_COLUMNS};
use crate::view::{self, Focus};
use crate::{shrink, wording::counted};

/// One for each law: the most of its limit that the case used.
pub fn with_figures<C: Serialize + 'static>(probe: ProbeBuilder<C>) -> ProbeBuilder<C> {
    Law::ALL.into_iter().fold(probe, |probe, law| probe.figure(figure(law)))
}

/// The same for scenes with heaps, which are chaotic. One in a thousand may be past the limit of
/// `depth`, `rest` or `joint`, by up to four times.
pub fn with_figures_and_a_tail<C: Serialize + 'static>(probe: ProbeBuilder<C>) -> ProbeBuilder<C> {
    let figure = |law: Law| match law {
        Law::Depth | Law::Rest | Law::Joint => {
            figure(law).at_most(4.0).nearly_always_at_most(1.0, 1_000)
        }
        _ => figure(law),
    };
    Law::ALL.into_iter().fold(probe, |probe, law| probe.figure(figure(law)))
}

fn figure(law: Law) -> Figure {
    Figure::new(law.name(), "× the limit").at_most(1.0)
}

/// Runs the scene and records what the laws made of it. `kind` words a breach, and `watch` sees each tick.
pub fn record(
    trial: Trial,
    record: &mut Record,
    kind: impl Fn(&Breach) -> String,
    mut watch: impl FnMut(u32, &[(usize, Sample)]),
) -> Result<Verdict, Error> {
    let names: Vec<_> = names(trial.scene).collect();
    let verdict = trial.watched(|tick, samples| {
        for (thing, sample) in samples {
            record.step(tick.into(), names[*thing], TRACE_COLUMNS, &sample.values());
        }
        watch(tick, samples);
    })?;
    for law in Law::ALL {
        record.figure(law.name(), verdict.share(law).unwrap_or(0.0));
        if verdict.share(law).is_some() {
            record.reach(&format!("something for `{}` to judge", law.name()));
        }
    }
    for breach in verdict.breaches() {
        record.kind(breach.kind.law.name(), kind(breach), breach.share, breach);
    }
    if record.is_viewed() {
        record.show(verdict.clone());
    }
    Ok(verdict)
}

/// The same for a scene that shares no map, and that nothing watches.
pub fn record_scene(
    scene: &Scene,
    into: &mut Record,
    kind: impl Fn(&Breach) -> String,
) -> Result<(), Error> {
    record(Trial::new(scene, &Site::of(scene)?), into, kind, |_, _| ()).map(drop)
}

/// The page of a case, which opens on its first breach if it has any.
pub fn view(scene: &Scene, shown: &Shown) -> View {
    let verdict = shown.all::<Verdict>().next();
    let focus = verdict.and_then(|verdict| Some(Focus::of_law(scene, verdict, verdict.first()?)));
    view::of_scene(scene, focus.or_else(|| shown.all::<Focus>().next().cloned()))
}

/// The smallest scene found that breaks a law as `wanted` does.
pub fn example(
    scene: &Scene,
    site: &Site,
    wanted: &firkin_harness::Breach,
    kind: impl Fn(&Breach) -> String,
) -> Option<Example> {
    let only = Some(Law::named(&wanted.figure)?);
    let verdict = Trial { only, ..Trial::new(scene, site) }.verdict().ok()?;
    let is_it = |it: &&Breach| {
        Some(it.kind.law) == only && wanted.kind.as_ref().is_none_or(|name| *name == kind(it))
    };
    shrunk(scene, verdict.breaches().find(is_it)?)
}

pub fn shrunk(scene: &Scene, breach: &Breach) -> Option<Example> {
    let (small, verdict, breach) = shrink::by_law(scene, breach)?;
    let size = format!(
        "{} in {}",
        counted(small.thing_count(), "thing"),
        counted(small.ticks as usize, "tick")
    );
    Some(Example {
        scene: format!(
            "# Breaks the law `{}`. {breach}\n{}",
            breach.kind.law.name(),
            small.to_toml()
        ),
        says: format!("{size}. {breach}"),
        view: Some(view::of_scene(&small, Some(Focus::of_law(&small, &verdict, &breach)))),
    })
}
