//! What a level can do wrong with the laws all holding: let a thing out, or trap a player.

use glam::{DVec3, Vec3};

use super::survey::Survey;
use crate::laws::{Law, Verdict};
use crate::scene::{Scene, Thing};
use crate::simulation::Sample;
use crate::view::Focus;
use crate::wording::number;

pub const WAY_OUT: &str = "way-out";
pub const STUCK: &str = "stuck";

/// Metres over the thrower's feet. A prop that gets higher under an open sky may have flown over a wall.
const LOWEST_WALL: f64 = 1.7;

pub struct Mishap {
    pub figure: &'static str,
    pub kind: String,
    pub says: String,
    pub place: DVec3,
    pub focus: Focus,
}

/// `track` is one visitor's sample at every tick, and `start` is where its case began.
pub fn of(
    survey: &Survey,
    scene: &Scene,
    (thing, start): (usize, Vec3),
    track: &[Sample],
    verdict: &Verdict,
) -> Option<Mishap> {
    let (name, is_a_player) =
        (scene.thing(thing).name(), matches!(scene.thing(thing), Thing::Player(_)));
    let at = |tick: usize| track[tick].position.as_dvec3();
    let mishap = |figure, what: &str, tick: usize, why: String| {
        let [x, y, z] = at(tick).to_array().map(|it| format!("{it:.1}"));
        let curve = (0..).zip(track.iter().map(|sample| sample.position.y)).collect();
        let limits = [(figure == WAY_OUT).then(|| survey.bottom()), None];
        Mishap {
            figure,
            kind: format!("{what} {}", survey.name_of(at(tick))),
            says: format!("At tick {tick}, `{name}` is at [{x}, {y}, {z}], {why}"),
            place: at(tick),
            focus: Focus {
                title: format!("{name}.y"),
                unit: "m",
                thing: name.into(),
                tick: tick as u32,
                curve,
                limits,
            },
        }
    };
    // What went through a wall has broken a law, and the level is not to blame.
    let went_through = verdict.breaches().any(|it| {
        matches!(it.kind.law, Law::Contained | Law::Player) && it.kind.clause.contains("through")
    });
    if went_through {
        return None;
    }
    if let Some(out) = (0..track.len()).find(|&tick| survey.is_out(at(tick))) {
        let has_floor = |&tick: &usize| match is_a_player {
            true => track[tick].grounded,
            false => !survey.walls.is_open(at(tick), at(tick).with_y(survey.bottom())),
        };
        let last = (0..out).rfind(has_floor).unwrap_or_default();
        // Under an open sky, any level loses what is thrown high enough.
        let is_aloft = |tick| {
            at(tick).y > f64::from(start.y) + LOWEST_WALL && survey.walls.is_under_the_sky(at(tick))
        };
        let has_flown_over = !is_a_player && (0..=last).any(is_aloft);
        let what = if is_a_player { "a player gets out" } else { "a prop gets out" };
        let why = format!("its last place over the level; at tick {out} it is below all of it");
        return (!has_flown_over).then(|| mishap(WAY_OUT, what, last, why));
    }
    let last = track.iter().rposition(|it| it.grounded || it.swimming).filter(|_| is_a_player)?;
    let (pen, area) = survey.trap(track[last].position, start)?;
    let why = format!("and no walk, crouch or jump takes it out of some {} m²", number(area));
    let what = "a player is trapped";
    let kind = format!("{what} {}", survey.name_of(pen.into()));
    Some(Mishap { kind, ..mishap(STUCK, what, last, why) })
}
