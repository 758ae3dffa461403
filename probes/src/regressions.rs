//! The files of `regressions/`, each as a probe of one case.

use firkin_harness::{Figure, Probe, Record, Value, saved_case};

use crate::laws::Kind;
use crate::scene::{Check, Column, Scene, names};
use crate::simulation::{Simulation, TRACE_COLUMNS};
use crate::{by_laws, recorded};

/// The name and the bytes of each, as `build.rs` found them.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/regressions.rs"));

/// `probes` and then the regressions, whose case files name one of them.
pub fn after(mut probes: Vec<Probe>) -> Vec<Probe> {
    let regressions: Vec<_> =
        FILES.iter().map(|&(file, bytes)| probe(file, bytes, &probes)).collect();
    probes.extend(regressions);
    probes
}

/// A file that can check nothing is a probe that fails, and leaves the other commands working.
fn probe(file: &str, bytes: impl AsRef<[u8]> + Send + 'static, probes: &[Probe]) -> Probe {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let name = format!("regression-{}", file.replace(|c| !is_plain(c), "-"));
    if file.ends_with(".recording") {
        return recorded::probe(name, bytes);
    }
    let text = &String::from_utf8_lossy(bytes.as_ref());
    if file.ends_with(".case") {
        return saved_case(name, text, probes);
    }
    let problem = match Scene::parse(text) {
        _ if !file.ends_with(".toml") => {
            "a regression's name ends in .toml, .case or .recording".into()
        }
        Ok(scene) if scene.checks.is_empty() && !scene.laws => {
            "it has no [[check]], nor `laws = true`, so it cannot fail".into()
        }
        Ok(scene) => return of_scene(name, scene),
        Err(error) => error.to_string(),
    };
    let problem = format!("regressions/{file}: {problem}");
    let fail = move |_: &(), record: &mut Record| record.fail(&problem);
    Probe::new(name, "A regression that cannot be run", |_| (), fail).build()
}

fn of_scene(name: String, scene: Scene) -> Probe {
    let mut labels: Vec<String> = Vec::new();
    for (check, number) in scene.checks.iter().zip(1..) {
        let is_taken = labels.contains(&check.to_string());
        labels.push(if is_taken { format!("{check} #{number}") } else { check.to_string() });
    }
    let figures: Vec<_> = labels.iter().zip(&scene.checks).map(figure).collect();
    let run = move |scene: &Scene, record: &mut Record| {
        run(scene, &labels, record).unwrap_or_else(|error| record.fail(error));
    };
    let has_laws = scene.laws;
    let probe = Probe::new(name, "A scene that once failed", move |_| scene.clone(), run)
        .scene(Scene::to_generated_toml);
    let probe = match has_laws {
        true => by_laws::with_figures(probe).view(by_laws::view),
        false => probe.view(crate::view::of_case),
    };
    figures.into_iter().fold(probe, |probe, it| probe.figure(it)).build()
}

fn figure((label, check): (&String, &Check)) -> Figure {
    let finite = |bound: f64| bound.clamp(f64::MIN, f64::MAX);
    let figure = Figure::new(label, "");
    let figure = check.min.into_iter().map(finite).fold(figure, Figure::at_least);
    check.max.into_iter().map(finite).fold(figure, Figure::at_most)
}

fn run(scene: &Scene, labels: &[String], record: &mut Record) -> Result<(), firkin_engine::Error> {
    if scene.laws {
        by_laws::record_scene(scene, record, |it| it.kind.describe(Kind::MAP))?;
    }
    let names: Vec<_> = names(scene).collect();
    Simulation::new(scene)?.run(|tick, thing, sample| {
        if !scene.laws {
            record.step(tick.into(), names[thing], TRACE_COLUMNS, &sample.values());
        }
        let applies = |(check, _): &(&Check, _)| check.name == names[thing] && check.covers(tick);
        for (check, label) in scene.checks.iter().zip(labels).filter(applies) {
            // At the precision at which `Check::allows` judges it.
            let value = match (check.column, sample.column(check.column).to_f64()) {
                (Column::Depth, depth) => Value::F64(depth),
                (_, other) => Value::F32(other as f32),
            };
            record.figure(label, value);
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use firkin_harness::{Size, check};

    use super::*;

    const FALL: &str = "ticks = 30\n[[body]]\nname = 'ball'\nsphere = { radius = 0.5 }\n";

    fn verdict(file: &str, checks: &str) -> Result<(), String> {
        let probe = probe(file, format!("{FALL}{checks}"), &[]);
        check(&probe, Size::Quick).map(drop).map_err(|error| error.to_string())
    }

    #[test]
    fn a_scene_is_held_to_each_of_its_checks_at_their_ticks() {
        let early = "[[check]]\nfigure = 'ball.y'\nmin = -0.5\nmax = 0\nticks = [0, 10]\n";
        assert_eq!(verdict("a fall.toml", early), Ok(()));
        let both = format!("{early}[[check]]\nfigure = 'ball.y'\nmin = -0.5\n");
        let failure = verdict("a fall.toml", &both).unwrap_err();
        assert!(
            failure.contains("regression-a-fall.toml") && failure.contains("ball.y #2 is -1.2")
        );
    }

    #[test]
    fn a_file_that_checks_nothing_fails_and_says_why() {
        for (file, text, why) in [
            ("a.toml", "", "no [[check]]"),
            ("a.toml", "colour = 1", "line 5"),
            ("a.tml", "", ".toml, .case or .recording"),
            ("a.case", "", "format = 1"),
        ] {
            let failure = verdict(file, text).unwrap_err();
            assert!(failure.contains(why), "{failure}");
        }
    }
}
