//! `--level FILE`: the probes that sweep a game's own level.

mod explore;
mod floor;
mod mishaps;
mod survey;
mod tracks;
mod visits;

use std::path::Path;
use std::sync::Arc;

use firkin_engine::Error;
use firkin_harness::{Draw, Example, Exit, Figure, Probe, Record};
use xxhash_rust::xxh3::xxh3_64;

use crate::bake::{exit_of, tell_remarks};
use crate::laws::{Breach, Kind, Law, Trial};
use crate::scene::{Check, Column, Scene, SceneError};
use crate::view::{self, Focus};
use crate::{by_laws, simulation};
use mishaps::{Mishap, STUCK, WAY_OUT};
use survey::Survey;
use tracks::Tracks;
use visits::Visit;

#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("the engine refused the level: {0}")]
    Engine(#[from] Error),
    #[error(
        "the level has no spawn marker, and no floor with room for a player; add a marker, or a [[player]]"
    )]
    NoFloor,
    #[error(
        "a level is swept under gravity that points down, and this one's does not; give it some"
    )]
    NoGravity,
}

impl LevelError {
    pub fn exit(&self) -> Exit {
        match self {
            Self::Scene(error) => error.of_level().map_or(Exit::BadUsage, exit_of),
            _ => Exit::BadUsage,
        }
    }
}

/// The probes of a level or a scene file, and a digest of all that they are made from.
pub fn probes(path: &Path) -> Result<(Vec<Probe>, u64), LevelError> {
    let opened = Scene::open(path, &Default::default())?;
    if !firkin_harness::is_a_worker() {
        tell_remarks(&opened.baked, &simulation::map(&opened.scene)?);
    }
    let survey = Arc::new(Survey::new(opened)?);
    if survey.scene.gravity.y >= 0.0 {
        return Err(LevelError::NoGravity);
    } else if survey.starts().is_empty() {
        return Err(LevelError::NoFloor);
    }
    let digest = xxh3_64(format!("{}{:?}", survey.scene.to_toml(), survey.spawns).as_bytes());
    let probes = vec![
        probe(&survey, ["level-props", "Props thrown about the level"], Visit::of_props),
        probe(
            &survey,
            ["level-players", "Players that walk and jump over the level"],
            Visit::of_a_player,
        ),
    ];
    Ok((probes, digest))
}

fn probe(
    survey: &Arc<Survey>,
    [name, about]: [&str; 2],
    visit: fn(&mut Draw, &Survey) -> Visit,
) -> Probe {
    let [a, b, c, d, e] = [(); 5].map(|()| Arc::clone(survey));
    let run = move |visit: &Visit, record: &mut Record| {
        run(&b, visit, record).unwrap_or_else(|error| record.fail(error));
    };
    let probe = Probe::new(name, about, move |draw| visit(draw, &a), run)
        .cases(50, 1_000, 10_000_000)
        .scene(move |visit| visit.scene(&c).to_generated_toml())
        .view(move |visit, shown| by_laws::view(&visit.scene(&d), shown))
        .example(move |visit, wanted| example(&e, visit, wanted));
    let never = |name| Figure::new(name, "").at_most(0.0);
    by_laws::with_figures(probe.figure(never(WAY_OUT)).figure(never(STUCK))).build()
}

fn run(survey: &Survey, visit: &Visit, record: &mut Record) -> Result<(), Error> {
    let scene = visit.scene(survey);
    let mut tracks = Tracks::new(&scene, visit);
    let kind = |breach: &Breach| kind(survey, breach);
    let verdict = by_laws::record(Trial::new(&scene, &survey.site), record, kind, |tick, it| {
        tracks.see(&scene, tick, it)
    })?;
    record.figure(WAY_OUT, 0.0);
    record.figure(STUCK, 0.0);
    for Mishap { figure, kind, says, focus, .. } in tracks.mishaps(survey, &scene, &verdict) {
        record.kind(figure, kind, 1.0, says);
        record.show(focus);
    }
    Ok(())
}

/// A level's maker asks where, and not with which shape. What bodies do to each other has no place.
fn kind(survey: &Survey, breach: &Breach) -> String {
    let Kind { law, subject, object, .. } = breach.kind;
    let is_local = object == Kind::MAP || matches!(law, Law::Player | Law::Contained | Law::Rest);
    let subject = if ["player", Kind::SEVERAL].contains(&subject) { subject } else { "prop" };
    let object = if is_local || object.is_empty() { object } else { "another" };
    let what = Kind { subject, object, cause: "", ..breach.kind.clone() }.describe(Kind::MAP);
    if is_local { format!("{what} {}", survey.name_of(breach.place)) } else { what }
}

/// Its page shows the level round the place, and not the bare scene that it is shrunk to.
fn example(survey: &Survey, visit: &Visit, wanted: &firkin_harness::Breach) -> Option<Example> {
    let scene = visit.scene(survey);
    let mut tracks = Tracks::new(&scene, visit);
    let verdict =
        Trial::new(&scene, &survey.site).watched(|tick, it| tracks.see(&scene, tick, it)).ok()?;
    let is_wanted = |figure: &str, kind: &str| {
        wanted.figure == figure && wanted.kind.as_ref().is_none_or(|it| it == kind)
    };
    let surroundings = |place| tracks.cropped(&scene, place);
    if let Some(breach) =
        verdict.breaches().find(|it| is_wanted(it.kind.law.name(), &kind(survey, it)))
    {
        let view = view::of_scene(
            &surroundings(breach.place),
            Some(Focus::of_law(&scene, &verdict, breach)),
        );
        return Some(Example {
            says: breach.to_string(),
            view: Some(view),
            ..by_laws::shrunk(&scene, breach)?
        });
    }
    let mishaps = tracks.mishaps(survey, &scene, &verdict);
    let Mishap { says, place, focus, .. } =
        mishaps.into_iter().find(|it| is_wanted(it.figure, &it.kind))?;
    let mut scene = Scene { laws: false, ..surroundings(place) };
    scene
        .checks
        .extend(focus.limits[0].map(|bottom| Check::at_least(&focus.thing, Column::Y, bottom)));
    let view = Some(view::of_scene(&scene, Some(focus)));
    Some(Example { scene: format!("# {says}\n{}", scene.to_toml()), says, view })
}
