//! Where a player can get to, found by walking and jumping it about with the engine's own controller.

use std::collections::{BTreeSet, VecDeque};
use std::f64::consts::{FRAC_PI_4, TAU};

use firkin_engine::{Command, Controller, PlayerState, World};
use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::probes::kit::turn;

/// Of one try in one direction.
const SECONDS: f64 = 1.5;
/// Radians. Each place turns its directions by this much more than the last, to find narrow ways.
const GOLDEN_ANGLE: f64 = TAU * 0.381_966;

pub struct Explorer<'a> {
    pub world: &'a World,
    pub controller: &'a Controller,
    /// Below this height a player has left the level.
    pub bottom: f32,
}

/// Where a search got to.
pub struct Reach {
    /// One for each cell, nearest first.
    pub places: Vec<Vec3>,
    /// Whether it tried all of them, and found no more and no way out of the level.
    pub is_closed: bool,
}

impl Explorer<'_> {
    /// Breadth first, over cells of so many metres, until there are `most` or one `is_enough`.
    pub fn search(
        &self,
        starts: &[Vec3],
        cell: f32,
        most: usize,
        is_enough: impl Fn(Vec3) -> bool,
    ) -> Reach {
        let (mut seen, mut to_try) = (BTreeSet::new(), VecDeque::from(starts.to_vec()));
        let mut reach = Reach { places: Vec::new(), is_closed: true };
        let mut lead = 0.0;
        while let Some(start) = to_try.pop_front() {
            lead += GOLDEN_ANGLE;
            let headings =
                (0..8).map(|it| turn(DVec3::Y, lead + FRAC_PI_4 * f64::from(it)) * DVec3::X);
            let walks = headings.filter_map(|it| Command::moving(it.xz().as_vec2()).ok());
            for command in walks.flat_map(|it| [it.sprint(true).jump(true), it.crouch(true)]) {
                for feet in self.footholds(start, command) {
                    if feet.y < self.bottom {
                        reach.is_closed = false;
                    } else if seen.insert((feet / cell).floor().as_ivec3().to_array()) {
                        reach.places.push(feet);
                        to_try.push_back(feet);
                        if reach.places.len() >= most || is_enough(feet) {
                            return Reach { is_closed: false, ..reach };
                        }
                    }
                }
            }
        }
        reach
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
