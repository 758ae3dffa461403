//! Bounding what a tick of an island may cost: a fixed amount, and so much for each contact.
//!
//! The fixed amount lets a small island, where every error shows, take all the steps and sweeps
//! that it needs. A heap has little more than its share, and leaves more to position correction.

use crate::math::{max, min};
use crate::solver::IterationBudget;
use crate::tolerance::{CONVERGED, LONGEST_STEP};
use crate::world::islands::FEW;

/// The fixed amounts in a sixtieth of a second: of steps times contacts, and of sweeps times patches.
const SPARE_STEPS: f64 = 1_024.0;
const SPARE_SWEEPS: f64 = 120_000.0;
/// Of sweeps times patches in a tick: for each unit of its error, up to so many.
const MOST_TO_REPEAT: [f64; 2] = [7.5e5, 6.0];
/// The fewest and the most steps that an island is allowed in that time.
const STEPS: [f64; 2] = [1.0, 256.0];
/// The sweeps that one solve is allowed whatever is spare, however shallow and however deep the island is.
const SWEEPS: [f64; 2] = [10.0, 200.0];
/// Of sweeps times patches, for each solve.
const KEPT_BACK: f64 = 400.0;
/// A tick may spend so many times its spare sweeps before it is given less.
const OVERDRAFT: f64 = 1.5;
/// How many more patches three rows of a joint cost as much as, in a sweep.
const JOINT_COST: usize = 2;
const MOST_SWEEPS: f64 = 2_000.0;
/// The share of its hardest impact that a solve may be out by: for the square of a sweep's cost, and at most.
/// Larger, and a stack that rocks is solved so loosely that it rocks more.
const ROUGHNESS: [f64; 2] = [8e-6, 4e-2];
/// The most that a burden divides the tolerance by.
const TIGHTEST: f64 = 4.0;
/// The slop grows with the bodies past so many, to so many times itself.
const COARSENESS: [f64; 2] = [FEW as f64, 4.0];
/// The sweeps that a load must have grow where a body would topple by over so many radians in a step, by up to so many times.
const TOPPLING: [f64; 2] = [0.15, 8.0];

#[derive(Default)]
pub struct Budget {
    sixtieths: f64,
    /// Of a solve. Shorter ticks have less, or their errors would add up sooner.
    tolerance: f64,
    /// What its steps and its spare sweeps are multiplied by: see `attempts`.
    pub care: f64,
    /// What its slop is multiplied by.
    pub coarseness: f64,
    /// About how many bodies a load has to pass through.
    layers: f64,
    /// What the sweeps that a load must have are multiplied by. A small stack falls further in a step.
    haste: f64,
    /// How far a stack of its height would topple in a tick, in radians: the most that may be braked, as a share of its speed.
    pub topple: f64,
    /// If it is at rest, what its roughness is multiplied by.
    resting: Option<f64>,
    /// How many steps have been cut short for an impact, and how many patches have been swept.
    cuts: f64,
    swept: f64,
    /// How many contacts have points.
    pub contacts: usize,
    /// How many contacts its joints count as.
    pub joints: usize,
    /// Whether they are too many to solve directly. A forest passes a load through all of its layers at once.
    pub is_a_net: bool,
    /// Whether a solve has been cut short in this tick.
    pub has_run_out: bool,
}

impl Budget {
    pub fn new(dt: f64, bodies: usize, layers: f64, toppling: f64) -> Self {
        let coarseness = (bodies as f64 / COARSENESS[0]).clamp(1.0, COARSENESS[1]);
        let haste = (toppling * min(dt, LONGEST_STEP) / TOPPLING[0]).clamp(1.0, TOPPLING[1]);
        Self {
            sixtieths: max(60.0 * dt, 1.0),
            tolerance: CONVERGED * min(60.0 * dt, 1.0),
            care: 1.0,
            coarseness,
            layers,
            haste,
            topple: dt * toppling / layers.sqrt(),
            ..Self::default()
        }
    }

    /// For an island at rest, where an error shows. Its heaviest body has so many times the mass of the
    /// lightest, to which that one's weight would pass for a hard impact.
    pub fn note_rest(&mut self, spread: f64) {
        let evenness = if self.is_coarse() { 1.0 } else { min(self.layers / spread, 1.0) };
        self.resting = Some(evenness * evenness);
    }

    /// For a tick that is taken again. It takes none of a heap's shortcuts.
    pub fn take_care(&mut self, care: f64) {
        (self.care, self.coarseness) = (care, 1.0);
    }

    /// Whether the tick has cost too much to be taken again. A greater `error` is worth more.
    pub fn is_spent(&self, error: f64) -> bool {
        self.swept > MOST_TO_REPEAT[0] * min(error, MOST_TO_REPEAT[1])
    }

    /// What divides the errors that steps and corrections are sized for.
    pub fn rigour(&self) -> f64 {
        self.care.sqrt()
    }

    pub fn is_coarse(&self) -> bool {
        self.coarseness > 1.0
    }

    /// With so many times `fewer` to spare.
    fn steps(&self, fewer: f64) -> f64 {
        let size = (self.contacts + self.joints).max(1) as f64;
        (SPARE_STEPS / (size * fewer)).clamp(STEPS[0], STEPS[1]) * self.care
    }

    fn steps_for_depth(&self) -> f64 {
        self.steps(self.coarseness * self.coarseness)
    }

    pub fn shortest_step(&self) -> f64 {
        1.0 / (60.0 * self.steps_for_depth())
    }

    /// A coarse island may sink further, but what spins must still not pass through its neighbours.
    pub fn shortest_turn(&self) -> f64 {
        1.0 / (60.0 * self.steps(1.0))
    }

    pub fn can_cut(&self) -> bool {
        self.cuts + 2.0 < self.steps_for_depth() * self.sixtieths && self.thrift() > 0.5
    }

    pub fn cut(&mut self) {
        self.cuts += 1.0;
    }

    fn spare_sweeps(&self) -> f64 {
        SPARE_SWEEPS * self.sixtieths * self.care
    }

    /// It falls from 1 once the spare sweeps are overdrawn. A jam that no sweeps can settle would
    /// otherwise have each of its hundreds of steps pay in full.
    fn thrift(&self) -> f64 {
        min(OVERDRAFT * self.spare_sweeps() / self.swept, 1.0)
    }

    fn most_sweeps(&self, patches: usize) -> f64 {
        let spare = 0.1 * (self.spare_sweeps() - self.swept) / patches as f64;
        let layers = if self.is_a_net { 0.0 } else { self.layers };
        // A crush spends all that is spare, and then needs sweeps most.
        let spare = max(spare, min(KEPT_BACK / patches as f64, SWEEPS[1]) * self.thrift());
        min(max(spare, layers.clamp(SWEEPS[0], SWEEPS[1])), MOST_SWEEPS)
    }

    /// For a solve of so many `patches`. The `burden` is the greatest steady load, in weights of the
    /// body that bears it.
    ///
    /// A sweep hardly changes the slow sway of a stack, so a small change is no proof that there
    /// is none. The more bodies one bears, the more sweeps it gets, and the less change is allowed.
    pub fn iterations(&self, patches: usize, burden: f64) -> IterationBudget {
        let size = (patches as f64 / 16.0).sqrt();
        let most = self.most_sweeps(patches);
        let cost = if self.resting.is_some() { patches as f64 } else { self.cost_of(patches) };
        let roughness = min(ROUGHNESS[0] * cost * cost, ROUGHNESS[1]);
        IterationBudget {
            tolerance: (self.tolerance * size / burden.clamp(1.0, TIGHTEST)) as f32,
            roughness: (roughness * self.resting.unwrap_or(1.0)) as f32,
            least_sweeps: min(self.haste * min(burden, max(self.layers, 16.0)), most) as u32,
            most_sweeps: most as u32,
            up: None,
        }
    }

    pub fn iterations_to_correct(
        &self,
        patches: usize,
        slop: f64,
        is_at_rest: bool,
    ) -> IterationBudget {
        let (tolerance, most) = (0.005 * self.coarseness * slop, self.most_sweeps(patches));
        // A joint and a contact may each ask what the other forbids, and no sweeps would settle that.
        let most = if self.joints > 0 { min(most, 0.5 * SWEEPS[1] * self.rigour()) } else { most };
        // To lift a stack takes as many sweeps as it has layers, and the first few hardly move it.
        let least = if is_at_rest { min(self.layers, most) } else { 0.0 };
        IterationBudget {
            tolerance: tolerance as f32,
            roughness: 0.0,
            least_sweeps: least as u32,
            most_sweeps: most as u32,
            up: None,
        }
    }

    /// The speed that cannot be told from the error of its solves.
    pub fn stillness(&self) -> f64 {
        CONVERGED * (self.contacts as f64).sqrt()
    }

    /// Of one sweep, in patches.
    fn cost_of(&self, patches: usize) -> f64 {
        (patches + JOINT_COST * self.joints) as f64
    }

    /// Factoring the joints took so many `products` of blocks, each about as dear as sweeping a patch.
    pub fn spend(&mut self, patches: usize, sweeps: u32, products: usize) {
        self.swept += self.cost_of(patches) * f64::from(sweeps) + products as f64;
    }
}
