//! Mistakes in a joint's limits and drives, told in the file's own words. Once they are the engine's
//! axes, some are lost and the rest have other names.

use super::physics::{Drive, Limit, PhysicsJoint};

impl PhysicsJoint {
    pub fn check(&self) -> Result<(), String> {
        // What the hard limits so far leave of each linear axis, and of each angular one.
        let mut room = [[[f32::MIN, f32::MAX]; 3]; 2];
        for (place, limit) in self.limits.iter().enumerate() {
            limit.check(&mut room).map_err(|why| format!("{why} (in limits[{place}])"))?;
        }
        for (place, drive) in self.drives.iter().enumerate() {
            drive.check().map_err(|why| format!("{why} (in drives[{place}])"))?;
        }
        Ok(())
    }
}

impl Limit {
    fn check(&self, room: &mut [[[f32; 2]; 3]; 2]) -> Result<(), String> {
        let [low, high] = [self.min.unwrap_or(f32::MIN), self.max.unwrap_or(f32::MAX)];
        if self.linear_axes.is_empty() && self.angular_axes.is_empty() {
            return Err("a limit names no axes: give it `linearAxes` or `angularAxes`".into());
        }
        if low > high {
            return Err(format!("limits are {low} to {high}: the lower must come first"));
        }
        not_negative(&[("stiffness", self.stiffness), ("damping", Some(self.damping))])?;
        let kinds = [("linear", &self.linear_axes), ("angular", &self.angular_axes)];
        for ((kind, axes), room) in kinds.into_iter().zip(room) {
            if axes.len() > 1 && high < 0.0 {
                return Err(format!("`max` is {high}: on several axes it must be 0 or more"));
            }
            let [low, high] = if axes.len() == 1 { [low, high] } else { [-high, high] };
            for (place, &axis) in axes.iter().enumerate() {
                is_an_axis(axis)?;
                if axes[..place].contains(&axis) {
                    return Err(format!("it names {kind} axis {axis} twice"));
                }
                if self.stiffness.is_none() {
                    let [least, most] = room[axis];
                    if low > most || high < least {
                        return Err(format!("its limits on {kind} axis {axis} do not overlap"));
                    }
                    room[axis] = [low.clamp(least, most), high.clamp(least, most)];
                }
            }
        }
        Ok(())
    }
}

impl Drive {
    fn check(&self) -> Result<(), String> {
        is_an_axis(self.axis)?;
        not_negative(&[
            ("stiffness", Some(self.stiffness)),
            ("damping", Some(self.damping)),
            ("maxForce", self.max_force),
        ])
    }
}

fn is_an_axis(number: usize) -> Result<(), String> {
    if number > 2 {
        return Err(format!("it names axis {number}, and axes run from 0 to 2"));
    }
    Ok(())
}

fn not_negative(numbers: &[(&str, Option<f32>)]) -> Result<(), String> {
    numbers.iter().try_for_each(|&(key, number)| match number {
        Some(number) if number < 0.0 => Err(format!("`{key}` is {number}: it must be 0 or more")),
        _ => Ok(()),
    })
}
