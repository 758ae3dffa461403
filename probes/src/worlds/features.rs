//! What a world may use. Each first picks some of these, and is then made of those alone.
//!
//! This is swarm testing (Groce and others, 2012): a scene that always has everything hides faults too.

use firkin_harness::Draw;

macro_rules! features {
    ($($feature:ident $name:literal $weight:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature {
            $($feature),*
        }

        /// Each with its name, and its chance or, among alternatives, its weight.
        const ALL: &[(Feature, &str, f64)] = &[$((Feature::$feature, $name, $weight)),*];
    };
}

features! {
    FreeSpace "place: free space" 2.0,
    Floor "place: floor" 2.0,
    MeshRoom "place: mesh room" 1.5,
    BlockRoom "place: block room" 1.0,
    BodyRoom "place: room of fixed bodies" 0.6,
    BoundRoom "place: room of bounds" 0.4,
    Terrain "place: terrain" 1.5,
    Stairs "place: stairs" 0.6,
    Gully "place: gully" 0.6,
    Funnel "place: funnel" 0.5,
    Bend "place: bend" 0.5,
    ThinWalls "place: thin walls" 1.0,
    Clutter "place: clutter" 1.5,
    One "count: 1" 3.0,
    Few "count: 2 to 6" 6.0,
    Some "count: 7 to 25" 1.5,
    Many "count: 26 to 100" 0.4,
    Slowest "rate: 10" 0.5,
    Slow "rate: 20 to 59" 2.0,
    Sixty "rate: 60" 5.0,
    Quick "rate: 61 to 240" 2.0,
    Small "size: 1 to 30 mm" 1.5,
    Middling "size: 3 to 100 cm" 6.0,
    Large "size: 1 to 4 m" 1.0,
    Sphere "shape: sphere" 0.35,
    Capsule "shape: capsule" 0.3,
    Cuboid "shape: box" 0.4,
    Cylinder "shape: cylinder" 0.3,
    Hull "shape: hull" 0.3,
    Thin "form: thin" 0.2,
    Long "form: long" 0.12,
    MixedSizes "form: sizes 30 to 1" 0.25,
    Alike "form: all alike" 0.3,
    ManyCorners "form: hulls of up to 256 points" 0.15,
    NearlyFlat "form: hulls with nearly flat faces" 0.25,
    Compounds "form: compounds of up to 12 parts" 0.15,
    FlushParts "form: compounds of flush boxes" 0.08,
    UnlikeParts "form: parts with their own density, material and filter" 0.3,
    StatedMass "mass: a stated centre and inertia" 0.07,
    GravityScale "mass: scaled gravity" 0.06,
    MassRatios "mass: up to 100 to 1" 0.35,
    HeavyLoad "mass: 1,000 to 1 at rest" 0.1,
    AnyFriction "material: any friction" 0.35,
    NoFriction "material: no friction" 0.12,
    Restitution "material: restitution" 0.3,
    RollingResistance "material: rolling resistance" 0.2,
    Damping "material: damping" 0.05,
    CombineRules "material: combine rules" 0.06,
    Scattered "arrangement: scattered" 0.35,
    SetDown "arrangement: set down" 0.3,
    Row "arrangement: row" 0.25,
    Stack "arrangement: stack" 0.25,
    Cluster "arrangement: cluster" 0.25,
    Overlapping "arrangement: overlapping" 0.07,
    Limbs "arrangement: jointed limbs" 0.12,
    Chains "joined: in chains" 0.1,
    Trees "joined: in trees" 0.07,
    Loops "joined: in loops" 0.25,
    Moored "joined: to the world or a fixed body" 0.15,
    Towed "joined: to a kinematic body" 0.15,
    JoinedMeet "joined: and still meeting" 0.25,
    OpenJoints "joined: open at the start" 0.07,
    FixedJoint "joint: fixed" 0.2,
    BallJoint "joint: ball" 0.35,
    Hinge "joint: hinge" 0.35,
    Slider "joint: slider" 0.2,
    DistanceJoint "joint: distance" 0.2,
    GenericJoint "joint: generic" 0.15,
    Limits "axis: limits" 0.45,
    Motors "axis: motors" 0.2,
    Springs "axis: springs" 0.25,
    JointFriction "axis: friction" 0.2,
    Breaking "axis: a breaking force" 0.15,
    Locks "axis: locked, of a body" 0.06,
    Throws "driver: throws" 0.55,
    FastThrows "driver: throws up to 150 m/s" 0.25,
    Grazes "driver: near misses" 0.15,
    Spins "driver: spins" 0.35,
    Lift "driver: lift" 0.08,
    Press "driver: press" 0.07,
    Paddle "driver: paddle" 0.08,
    Turntable "driver: turntable" 0.06,
    Players "driver: players" 0.17,
    Movers "driver: movers" 0.1,
    OwnSettings "player: settings of its own" 0.3,
    Acceleration "player: acceleration" 0.3,
    PlayerMass "player: mass" 0.35,
    SolidPlayers "player: solid" 0.3,
    Knocks "player: knocked and launched" 0.3,
    Teleports "player: teleported" 0.2,
    Carrying "player: carries and throws" 0.35,
    Additions "event: add" 0.07,
    Removals "event: remove" 0.07,
    Moves "event: move" 0.07,
    Blows "event: strike" 0.07,
    Refits "event: add or remove a part" 0.06,
    Rejoins "event: add, remove or change a joint" 0.2,
    Retunings "event: change a body's kind, mass or material" 0.08,
    Targets "event: lead a machine by targets" 0.25,
    Pieces "event: add, move or remove a piece of map" 0.1,
    NewGravity "event: change gravity" 0.04,
    FarOut "setting: far out" 0.1,
    NoGravity "setting: no gravity" 0.15,
    NoSleep "setting: no sleep" 0.1,
    Filters "setting: filters and sensors" 0.05,
    LowCeiling "setting: low ceiling" 0.2,
    Water "setting: water" 0.07,
    LongRun "setting: 40 seconds" 0.05,
}

/// Of the features that begin so, a world has exactly one.
pub const ALTERNATIVES: [&str; 4] = ["place", "count", "rate", "size"];
/// And of these, at least one, though it may have no use for a joint.
const NEEDED: [&str; 3] = ["shape", "arrangement", "joint"];

impl Feature {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        ALL[self as usize].1
    }

    pub fn group(self) -> &'static str {
        self.name().split(':').next().unwrap_or_default()
    }

    fn weight(self) -> f64 {
        ALL[self as usize].2
    }
}

#[derive(Clone, Copy, Default)]
pub struct Features(u128);

impl Features {
    pub fn pick(draw: &mut Draw) -> Self {
        let mut picked = Self::default();
        for feature in Feature::all().filter(|it| !ALTERNATIVES.contains(&it.group())) {
            // High draws switch features on, so that lowering a draw simplifies a world.
            if !draw.chance(1.0 - feature.weight()) {
                picked.add(feature);
            }
        }
        for group in ALTERNATIVES.into_iter().chain(NEEDED) {
            let mut members = Feature::all().filter(|it| it.group() == group);
            let mut left = draw.unit() * members.clone().map(Feature::weight).sum::<f64>();
            if picked.of(group).is_empty() {
                let last = members.clone().last();
                let is_it = |it: &Feature| {
                    left -= it.weight();
                    left < 0.0
                };
                members.find(is_it).or(last).into_iter().for_each(|it| picked.add(it));
            }
        }
        picked
    }

    pub fn add(&mut self, feature: Feature) {
        self.0 |= 1 << feature as u32;
    }

    pub fn remove(&mut self, feature: Feature) {
        self.0 &= !(1 << feature as u32);
    }

    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::all().filter(move |&feature| self.has(feature))
    }

    pub fn of(self, group: &str) -> Vec<Feature> {
        self.iter().filter(|feature| feature.group() == group).collect()
    }
}
