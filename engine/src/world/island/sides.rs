//! A patch in the world's axes, and how its two bodies move there.

use glam::{Vec2, Vec3};

use super::{Member, Role};
use crate::collision::Patch;
use crate::math::max;
use crate::shape::Symmetry;
use crate::world::motion::Moving;

pub struct Sides<'a> {
    pub normal: Vec3,
    pub tangent: Vec3,
    pub arms: [Vec3; 2],
    moving: [&'a Moving; 2],
}

/// How fast each point of a patch is parting: the dot product of these with 1 and its lever.
#[derive(Clone, Copy, Default)]
pub struct Parting(Vec3);

impl Parting {
    #[inline]
    pub fn at(self, lever: Vec2) -> f32 {
        self.0.x + self.0.y * lever.x + self.0.z * lever.y
    }
}

impl<'a> Sides<'a> {
    #[inline(always)]
    pub fn of([first, second]: [&'a Member; 2], patch: &Patch) -> Self {
        let moving = [&first.moving, &second.moving];
        if second.role == Role::Ground {
            return Self {
                normal: patch.normal,
                tangent: patch.tangent,
                arms: [patch.arm, Vec3::ZERO],
                moving,
            };
        }
        let (axes, offset) =
            (moving[1].rigid.frame.axes.as_mat3(), moving[0].centre() - moving[1].centre());
        let (arm, ahead) = (
            axes * patch.arm,
            if patch.ahead == Vec3::ZERO { Vec3::ZERO } else { axes * patch.ahead },
        );
        let arms = [arm, offset.as_vec3() + ahead + arm];
        Self { normal: axes * patch.normal, tangent: axes * patch.tangent, arms, moving }
    }

    /// The relative velocity at the patch's origin, and the relative spin.
    #[inline]
    fn motion(&self, velocity: Vec3, [a, b]: [Vec3; 2]) -> [Vec3; 2] {
        [velocity + a.cross(self.arms[0]) - b.cross(self.arms[1]), a - b]
    }

    #[inline]
    fn now(&self) -> [Vec3; 2] {
        let [a, b] = self.moving.map(|it| &it.rigid);
        self.motion((a.velocity - b.velocity).as_vec3(), [a.spin.as_vec3(), b.spin.as_vec3()])
    }

    #[inline]
    fn parting_of(&self, [linear, angular]: [Vec3; 2]) -> Parting {
        let across = self.across(angular);
        Parting(Vec3::new(self.normal.dot(linear), across.x, across.y))
    }

    /// The force and the torque on one `side` of a unit impulse at `lever`, but for their sign.
    pub fn wrench(&self, side: usize, lever: Vec2) -> [Vec3; 2] {
        let tilting = self.tangent * lever.x + self.normal.cross(self.tangent) * lever.y;
        [self.normal, self.arms[side].cross(self.normal) + tilting]
    }

    /// The parts of `vector` along the two tangents.
    #[inline]
    pub fn across(&self, vector: Vec3) -> Vec2 {
        Vec2::new(vector.dot(self.tangent), vector.dot(self.normal.cross(self.tangent)))
    }

    /// What a cylinder's spin about its own axis seems to add, though it moves no surface.
    #[inline]
    pub fn rolling(&self) -> Parting {
        if self.moving.iter().all(|it| !matches!(it.symmetry, Symmetry::About(_))) {
            return Parting::default();
        }
        self.parting_of(self.motion(Vec3::ZERO, self.moving.map(|it| it.roll().as_vec3())))
    }

    /// How fast the gap at a lever is closing.
    #[inline]
    pub fn closing(&self) -> impl Fn(Vec2) -> f32 + use<> {
        let (parting, rolling) = (self.parting_of(self.now()), self.rolling());
        move |lever| -parting.at(lever) - max(-rolling.at(lever), 0.0)
    }

    #[inline]
    pub fn slipping_at(&self, lever: Vec2) -> Vec2 {
        let [linear, angular] = self.now();
        self.across(linear) - lever * self.normal.dot(angular)
    }

    /// How fast they start to part and slip if they turn together and move straight, as on a turntable:
    /// `ω × (v₂ − v₁)`, and `ω ×` that. Where one rolls, the slower spin is that of what it rolls on.
    #[inline]
    pub fn veering(&self) -> [Vec3; 2] {
        let [a, b] = self.moving.map(|it| &it.rigid);
        let spin = if a.spin.length_squared() < b.spin.length_squared() { a.spin } else { b.spin };
        // A rider that does not turn is still carried round by the larger body.
        let is_first_larger =
            self.moving[0].reach > self.moving[1].reach && self.moving[1].reach > 0.0;
        let (larger, normal) = (if is_first_larger { a } else { b }, self.normal.as_dvec3());
        let spin = spin + normal * normal.dot(larger.spin - spin);
        let (spin, passing) = (spin.as_vec3(), (b.velocity - a.velocity).as_vec3());
        [spin.cross(passing), spin.cross(spin.cross(passing))]
    }

    /// How fast a first body of this `roundness` starts to sink into the ground if it moves straight.
    /// It does if it turns about a place above its centre of mass, as a rocker or a hook does.
    #[inline]
    pub fn rocking(&self, roundness: f32) -> f32 {
        let height = self.normal.dot(self.arms[0]) + roundness;
        if height <= 0.0 || self.moving[1].reach > 0.0 {
            return 0.0;
        }
        height * self.moving[0].rigid.spin.as_vec3().cross(self.normal).length_squared()
    }

    /// More than the acceleration that turning gives a point of the patch, which a step leaves out.
    #[inline]
    pub fn curving(&self) -> f32 {
        let [a, b] = self.moving.map(|it| it.rigid.spin.length_squared());
        if a + b < 1e-6 {
            return 0.0;
        }
        let [first, second] = self.moving;
        let passing = if second.reach > 0.0 {
            first.rigid.velocity.distance(second.rigid.velocity)
        } else {
            0.0
        };
        (2.0 * (a * first.reach + b * (f64::from(self.arms[1].length()) + first.reach))
            + 3.0 * (a + b).sqrt() * passing) as f32
    }
}
