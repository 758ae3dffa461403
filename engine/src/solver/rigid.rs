//! A body as the solver takes it, and how it moves when nothing touches it.

use glam::{DMat3, DQuat, DVec3, Mat3};

use crate::math::{Frame, max, min, rotation};

/// Radians. The most that one part of a split turn may be. The error in energy goes as its square.
const SPLIT_TURN: f64 = 0.08;
const MOST_SPLITS: f64 = 64.0;
/// The share of its energy of spin that a body may gain by being turned out of an overlap.
const SPARE_ENERGY: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Rigid {
    /// Its centre of mass, and its own axes.
    pub frame: Frame,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// Both are zero for a body that nothing can push. The inertia is in the world's axes.
    pub inverse_mass: f64,
    pub inverse_inertia: Mat3,
    /// Its principal axes in its own, if those differ, and a kilogram's moment about each.
    pub principal: Option<DQuat>,
    pub moments: DVec3,
    /// What gravity and forces add to its velocity and its spin in a second.
    pub acceleration: [DVec3; 2],
    pub damping: [f64; 2],
    /// The share of a steady force's impulse, and of a torque's, that damping has left it since it
    /// was last accelerated. Contacts and joints must lose as much as gravity does, or it would weigh less.
    pub undamped: [f64; 2],
}

impl Rigid {
    pub const STILL: Self = Self {
        frame: Frame::WORLD,
        rotation: DQuat::IDENTITY,
        velocity: DVec3::ZERO,
        spin: DVec3::ZERO,
        inverse_mass: 0.0,
        inverse_inertia: Mat3::ZERO,
        principal: None,
        moments: DVec3::ONE,
        acceleration: [DVec3::ZERO; 2],
        damping: [0.0; 2],
        undamped: [1.0; 2],
    };

    /// Its inverse mass, less what damping takes.
    #[inline]
    pub fn mobility(&self) -> f64 {
        self.inverse_mass * self.undamped[0]
    }

    pub fn is_dynamic(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// Whether its inertia is the same about every axis, as a ball's and a cube's are.
    #[inline]
    fn is_round(&self) -> bool {
        self.moments == DVec3::splat(self.moments.x)
    }

    #[inline]
    pub fn place(&mut self, centre: DVec3, rotation: DQuat) {
        (self.frame, self.rotation) = (Frame::new(centre, rotation), rotation);
        if self.is_round() {
            return self.round_moments(self.moments.x);
        }
        let (axes, inverse) =
            (self.principal_axes().as_mat3(), (self.inverse_mass / self.moments).as_vec3());
        let scaled = Mat3::from_cols(
            axes.x_axis * inverse.x,
            axes.y_axis * inverse.y,
            axes.z_axis * inverse.z,
        );
        self.inverse_inertia = scaled * axes.transpose();
    }

    #[inline]
    fn principal_axes(&self) -> DMat3 {
        self.principal.map_or(self.frame.axes, |own| DMat3::from_quat(self.rotation * own))
    }

    /// Of a dynamic body, in the world's axes.
    pub fn inertia(&self) -> DMat3 {
        let axes = self.principal_axes();
        axes * DMat3::from_diagonal(self.moments / self.inverse_mass) * axes.transpose()
    }

    /// The same as the field before it was rounded, less what damping takes.
    pub fn precise_inverse_inertia(&self) -> DMat3 {
        let axes = self.principal_axes();
        axes.mul_diagonal_scale(self.inverse_mass * self.undamped[1] / self.moments)
            * axes.transpose()
    }

    #[inline]
    pub fn in_principal_axes(&self, vector: DVec3) -> DVec3 {
        let own = self.frame.local_vector(vector);
        self.principal.map_or(own, |axes| axes.conjugate() * own)
    }

    /// A `vector` with its part along each principal axis multiplied by one of the `scales`.
    pub fn scaled_by_axis(&self, vector: DVec3, scales: DVec3) -> DVec3 {
        let axes = self.principal_axes();
        vector + axes * (axes.transpose_mul_vec3(vector) * (scales - 1.0))
    }

    /// Gives it other `moments`, and keeps this share of its spin about each principal axis.
    pub fn set_moments(&mut self, moments: DVec3, kept: DVec3) {
        if (moments, kept) == (self.moments, DVec3::ONE) {
            return;
        }
        self.spin = self.scaled_by_axis(self.spin, kept);
        self.moments = moments;
        self.place(self.frame.origin, self.rotation);
    }

    /// Gives it one `moment` about every axis, and leaves its spin alone.
    #[inline]
    pub fn round_moments(&mut self, moment: f64) {
        self.moments = DVec3::splat(moment);
        self.inverse_inertia = Mat3::IDENTITY * (self.inverse_mass / moment) as f32;
    }

    /// Where [`Self::advance`] would turn it to, if it had this `spin`.
    #[inline]
    pub fn rotation_after(&self, spin: DVec3, time: f64) -> DQuat {
        if spin == DVec3::ZERO || self.is_round() {
            return rotation::by(spin * time) * self.rotation;
        }
        self.tumble(spin, time).0
    }

    /// In joules, of a dynamic body that moves so.
    #[inline]
    pub fn kinetic_energy(&self, velocity: DVec3, spin: DVec3) -> f64 {
        let own = self.in_principal_axes(spin);
        0.5 * (velocity.length_squared() + (own * own).dot(self.moments)) / self.inverse_mass
    }

    /// Applies gravity, forces and damping for `time`: the solution of `v′ = a − c v`.
    #[inline]
    pub fn accelerate(&mut self, time: f64) {
        let motions = [&mut self.velocity, &mut self.spin];
        for (kind, motion) in motions.into_iter().enumerate() {
            let (acceleration, damping) = (self.acceleration[kind], self.damping[kind]);
            *motion += acceleration * time;
            if damping > 0.0 {
                let kept = libm::exp(-damping * time);
                *motion = *motion * kept + acceleration * ((1.0 - kept) / damping - time * kept);
                self.undamped[kind] = -libm::expm1(-damping * time) / (damping * time);
            }
        }
    }

    /// Takes from a dynamic body the speed at which its point at `arm` moves against `normal`.
    pub fn stop_at(&mut self, arm: DVec3, normal: DVec3) {
        let (lever, closing) =
            (arm.cross(normal), -normal.dot(self.velocity + self.spin.cross(arm)));
        let turn = self.inverse_inertia.as_dmat3() * lever / self.inverse_mass;
        let change = max(closing, 0.0) / (1.0 + lever.dot(turn));
        self.velocity += normal * change;
        self.spin += turn * change;
    }

    /// Moves by `travel`, and turns for `time` as it would with no torque.
    #[inline]
    pub fn advance(&mut self, travel: DVec3, time: f64) {
        if self.spin == DVec3::ZERO {
            self.frame.origin += travel;
        } else if self.is_round() {
            self.turn(travel, rotation::by(self.spin * time));
        } else {
            let rotation;
            (rotation, self.spin) = self.tumble(self.spin, time);
            self.place(self.frame.origin + travel, rotation.normalize());
        }
    }

    #[inline]
    fn turn(&mut self, travel: DVec3, turn: DQuat) {
        self.place(self.frame.origin + travel, (turn * self.rotation).normalize());
    }

    /// Moves and turns it. It keeps its angular momentum if that takes next to no energy, as for a
    /// top. Otherwise its spin turns with it, which keeps its energy, and it is given back the part
    /// about the vertical, which a level floor cannot take.
    #[inline]
    pub fn displace(&mut self, travel: DVec3, angle: DVec3) {
        let (turn, before) = (rotation::by(angle), self.principal_axes());
        let own = before.transpose() * self.spin * self.moments;
        self.turn(travel, turn);
        let after = self.principal_axes();
        let kept = after.transpose() * (before * own);
        let energy = |momentum: DVec3| momentum.dot(momentum / self.moments);
        let is_within = |it: DVec3, share: f64| energy(it) <= (1.0 + share) * energy(own);
        let mut momentum = kept;
        if !is_within(kept, SPARE_ENERGY) {
            let down = after.transpose() * self.acceleration[0].normalize_or_zero();
            let way = down * self.moments;
            let mended = own + way * (down.dot(kept - own) / down.dot(way));
            momentum = if is_within(mended, 4.0 * angle.length()) { mended } else { own };
        }
        self.spin = after * (momentum / self.moments);
    }

    /// The rotation and the spin that a `spin` leads to in `time`. The energy of a free body is
    ///
    /// ```text
    /// L²/2I₂ + L₁² (1/I₁ − 1/I₂)/2 + L₃² (1/I₃ − 1/I₂)/2
    /// ```
    ///
    /// with `I₂` its middle moment. Each term alone is a steady turn: about `L`, or about a principal
    /// axis (McLachlan, 1993). Taken in turn they keep `L` exactly, and are the exact motion of a
    /// body with two moments alike, however fast it spins.
    fn tumble(&self, spin: DVec3, time: f64) -> (DQuat, DVec3) {
        if self.principal.is_none() && self.moments.x == self.moments.z {
            // A top: it turns about its momentum, and rolls about its own axis by what is left.
            let axis = self.frame.axes.y_axis;
            let roll = axis.dot(spin) * (1.0 - self.moments.y / self.moments.x);
            let turn = rotation::by((spin - axis * roll) * time);
            return (turn * self.rotation * rotation::by(DVec3::Y * (roll * time)), turn * spin);
        }
        let (principal, moments) = (self.principal.unwrap_or(DQuat::IDENTITY), self.moments);
        let (start, least, most) =
            (self.rotation * principal, moments.min_position(), moments.max_position());
        let middle = moments[3 - least - most];
        let mut own = (start.conjugate() * spin) * moments;
        let mut turned = rotation::by((start * own) * (time / middle)) * start;
        let energy = own.dot(own / moments);
        let rates = [least, most].map(|axis| 1.0 / moments[axis] - 1.0 / middle);
        let [fast, slow] = [max(rates[0], -rates[1]), min(rates[0], -rates[1])]
            .map(|rate| rate * own.length() * time);
        // The error comes of the two turns together, and there is none if either is none.
        let fast = min(fast, 2.0 * max(spin.length() * time, slow));
        let splits =
            ((fast * min(fast, 100.0 * slow)).sqrt() / SPLIT_TURN).ceil().clamp(1.0, MOST_SPLITS);
        let mut turn_about = |axis: usize, angle_per_momentum: f64| {
            if angle_per_momentum != 0.0 {
                let turn = rotation::by(DVec3::AXES[axis] * (own[axis] * angle_per_momentum));
                (turned, own) = (turned * turn, turn.conjugate() * own);
            }
        };
        let step = time / splits;
        for _ in 0..splits as u32 {
            turn_about(most, 0.5 * rates[1] * step);
            turn_about(least, rates[0] * step);
            turn_about(most, 0.5 * rates[1] * step);
        }
        // A last turn takes back the error in energy, unless it spins too near an axis to have any:
        // the error is then rounding, and the turn would be wider than its wobble.
        let slope = own.cross(own / moments);
        let angle = slope * (0.5 * (energy - own.dot(own / moments)) / -slope.length_squared());
        let wobble = slope.length_squared() / (energy * energy);
        if angle.length_squared()
            < min(min(SPLIT_TURN * SPLIT_TURN, wobble), spin.length_squared() * time * time)
        {
            let turn = rotation::by(angle);
            (turned, own) = (turned * turn, turn.conjugate() * own);
        }
        (turned * principal.conjugate(), turned * (own / moments))
    }
}
