//! The colliders that a body has at some tick, with every default filled in.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::{Body, Change, Collider, Filter, Material, Shape, Tuning, limits};

#[derive(Clone, Copy, Debug)]
pub struct Fitted<'a> {
    /// Counted from 0 in the order added, and never used again.
    pub number: u32,
    /// Never a compound.
    pub shape: &'a Shape,
    /// In the body's frame.
    pub position: Vec3,
    pub rotation: Quat,
    pub material: Material,
    pub filter: Filter,
    pub sensor: bool,
    /// In kg.
    pub mass: f64,
}

impl<'a> Fitted<'a> {
    /// With no mass yet.
    fn lone(body: &Body, shape: &'a Shape, number: u32) -> Self {
        let (position, rotation, material) = (Vec3::ZERO, Quat::IDENTITY, body.material());
        let Body { filter, sensor, .. } = *body;
        Self { number, shape, position, rotation, material, filter, sensor, mass: 0.0 }
    }

    /// With the mass that its own density gives it, if any.
    pub fn of(body: &Body, part: &'a Collider, number: u32) -> Self {
        Self {
            position: part.position,
            rotation: part.rotation,
            material: part.material.unwrap_or(body.material()),
            filter: part.filter.unwrap_or(body.filter),
            sensor: part.sensor.unwrap_or(body.sensor),
            mass: part.density.map_or(0.0, |it| f64::from(it) * part.shape.volume()),
            ..Self::lone(body, &part.shape, number)
        }
    }

    /// A sensor stops nothing, so it meets nothing.
    pub fn solid_filter(&self) -> Filter {
        if self.sensor { Filter::NOTHING } else { self.filter }
    }

    /// Its position and rotation in the world, given its body's.
    pub fn pose(&self, origin: DVec3, rotation: DQuat) -> (DVec3, DQuat) {
        if (self.position, self.rotation) == (Vec3::ZERO, Quat::IDENTITY) {
            return (origin, rotation);
        }
        let rotation = rotation.normalize();
        (origin + rotation * self.position.as_dvec3(), rotation * self.rotation.as_dquat())
    }
}

#[derive(Clone, Debug)]
pub struct Outfit<'a> {
    pub body: &'a Body,
    /// In the order of their numbers.
    pub colliders: Vec<Fitted<'a>>,
    pub tuning: Tuning,
    next_number: u32,
}

impl<'a> Outfit<'a> {
    /// As the body starts.
    pub fn of(body: &'a Body) -> Self {
        let mut colliders = match &body.shape {
            Shape::Compound(parts) => {
                parts.iter().zip(0..).map(|(part, number)| Fitted::of(body, part, number)).collect()
            }
            shape => vec![Fitted::lone(body, shape, 0)],
        };
        share(&mut colliders, body.mass);
        Self { body, tuning: Tuning::of(body), next_number: colliders.len() as u32, colliders }
    }

    /// In kg.
    pub fn mass(&self) -> f64 {
        self.colliders.iter().map(|it| it.mass).sum()
    }

    pub fn apply(&mut self, change: &'a Change) {
        self.tuning.apply(&change.retuning);
        if let Some(scale) = change.retuning.mass.map(|mass| f64::from(mass) / self.mass()) {
            self.colliders.iter_mut().for_each(|it| it.mass *= scale);
            self.tuning.inertia_scale *= scale;
        }
        if let Some(material) = change.retuning.material {
            self.colliders.iter_mut().for_each(|it| it.material = material);
        }
        if let Some(filter) = change.filter {
            self.colliders.iter_mut().for_each(|it| it.filter = filter);
        }
        if let Some(part) = &change.add_part {
            let mut new = Fitted::of(self.body, part, self.next_number);
            if part.density.is_none() && (!new.sensor || self.colliders.iter().all(|it| it.sensor))
            {
                let weighty = self.colliders.iter().filter(|it| it.mass > 0.0);
                let volume: f64 = weighty.map(|it| it.shape.volume()).sum();
                new.mass = self.mass() / volume * part.shape.volume();
            }
            self.colliders.push(new);
            self.next_number += 1;
        }
        self.colliders.retain(|it| Some(it.number) != change.remove_part);
    }
}

impl Body {
    /// Its mass, whether stated or not.
    pub fn kilograms(&self) -> f64 {
        self.mass.map_or_else(|| Outfit::of(self).mass(), f64::from)
    }
}

/// Gives the colliders that have no mass what the others leave of the `stated` one, by volume.
fn share(colliders: &mut [Fitted], stated: Option<f32>) {
    let known: f64 = colliders.iter().map(|it| it.mass).sum();
    let sensors_weigh = known == 0.0 && colliders.iter().all(|it| it.sensor);
    let is_due = |it: &Fitted| it.mass == 0.0 && (sensors_weigh || !it.sensor);
    let room: f64 = colliders.iter().filter(|it| is_due(it)).map(|it| it.shape.volume()).sum();
    for collider in colliders {
        let volume = collider.shape.volume();
        collider.mass = match stated.map(f64::from) {
            Some(mass) if is_due(collider) => (mass - known) * (volume / room),
            Some(mass) if room == 0.0 => collider.mass * mass / known,
            None if is_due(collider) => volume * f64::from(limits::DENSITY),
            _ => collider.mass,
        };
    }
}
