//! Where a player can get to, found by walking and jumping it about with the engine's own controller.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{FRAC_PI_4, TAU};

use firkin_engine::{Command, Controller, PlayerState, World};
use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::probes::kit::turn;

/// Of one try in one direction.
const SECONDS: f64 = 1.25;
/// Radians. Each place turns its directions by this much more than the last, to find narrow ways.
const GOLDEN_ANGLE: f64 = TAU * 0.381_966;

pub struct Explorer<'a> {
    pub world: &'a World,
    pub controller: &'a Controller,
    /// Below this height a player has left the level.
    pub bottom: f32,
}

#[derive(Clone, Copy)]
pub struct Effort {
    /// Places are told apart by cells of so many metres, and so many are enough.
    pub cell: f32,
    pub most: usize,
    /// Whether it makes all 16 tries from each, or one in three.
    pub is_thorough: bool,
}

/// Where a search got to.
pub struct Reach {
    /// One for each cell, the starts first.
    pub places: Vec<Vec3>,
    /// Whether it tried all of them, and found no more and no way out of the level.
    pub is_closed: bool,
    /// The places from which one try left the level.
    pub brinks: BTreeSet<usize>,
    /// In metres.
    cell: f32,
    numbers: BTreeMap<[i32; 3], usize>,
    /// For each place, those that one try led to.
    ways: Vec<BTreeSet<usize>>,
}

impl Reach {
    fn cell_of(&self, feet: Vec3) -> [i32; 3] {
        (feet / self.cell).round().as_ivec3().to_array()
    }

    pub fn place_of(&self, feet: Vec3) -> Option<usize> {
        self.numbers.get(&self.cell_of(feet)).copied()
    }

    fn enter(&mut self, feet: Vec3) -> usize {
        *self.numbers.entry(self.cell_of(feet)).or_insert_with(|| {
            self.places.push(feet);
            self.ways.push(BTreeSet::new());
            self.places.len() - 1
        })
    }

    /// The places that can be got to from one, and itself.
    pub fn all_from(&self, place: usize) -> Vec<usize> {
        let (mut is_seen, mut all, mut next) =
            (vec![false; self.places.len()], Vec::new(), vec![place]);
        while let Some(place) = next.pop() {
            if !std::mem::replace(&mut is_seen[place], true) {
                all.push(place);
                next.extend(&self.ways[place]);
            }
        }
        all
    }
}

impl Explorer<'_> {
    /// Breadth first, until it has too many places or one `is_enough`.
    pub fn search(
        &self,
        starts: &[Vec3],
        effort: Effort,
        is_enough: impl Fn(Vec3) -> bool,
    ) -> Reach {
        let Effort { cell, most, is_thorough } = effort;
        let (places, brinks, numbers, ways) = Default::default();
        let mut reach = Reach { places, is_closed: true, brinks, cell, numbers, ways };
        starts.iter().for_each(|&start| _ = reach.enter(start));
        for place in 0.. {
            if reach.places.len() > most {
                break;
            }
            let Some(&start) = reach.places.get(place) else { return reach };
            let lead = GOLDEN_ANGLE * place as f64;
            let headings =
                (0..8).map(|it| turn(DVec3::Y, lead + FRAC_PI_4 * f64::from(it)) * DVec3::X);
            let walks = headings.filter_map(|it| Command::moving(it.xz().as_vec2()).ok());
            let commands = walks.flat_map(|it| [it.sprint(true).jump(true), it.crouch(true)]);
            let commands = commands.step_by(if is_thorough { 1 } else { 3 });
            for feet in commands.flat_map(|command| self.footholds(start, command)) {
                if is_enough(feet) {
                    return Reach { is_closed: false, ..reach };
                } else if feet.y < self.bottom {
                    reach.is_closed = false;
                    reach.brinks.insert(place);
                } else {
                    let next = reach.enter(feet);
                    reach.ways[place].insert(next);
                }
            }
        }
        Reach { is_closed: false, ..reach }
    }

    /// Each place at which it stands or swims, and the first that is below the level.
    fn footholds(&self, start: Vec3, command: Command) -> Vec<Vec3> {
        let Ok(mut state) = PlayerState::crouching(start) else { return Vec::new() };
        let (solids, mut places) = (self.world.solids(), Vec::new());
        let ticks = (SECONDS * f64::from(self.world.settings().rate)) as u32;
        // A fall is followed to its end, or for some seconds more.
        for tick in 0..4 * ticks {
            state = self.controller.step(&state, &command, &solids);
            let is_out = state.feet().y < self.bottom;
            if state.is_grounded() || state.is_swimming() || is_out {
                places.push(state.feet());
                if is_out || tick >= ticks {
                    break;
                }
            }
        }
        places
    }
}
