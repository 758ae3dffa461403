//! Numbers, vectors and rotations, held to their limits.

use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::{DQuat, DVec3, DVec4, Quat, Vec2, Vec3};

use super::Result;
use super::node::Node;
use crate::scene::limits::{MAX_COORDINATE, MAX_MOVE};
use crate::scene::{Fault, SceneError};

/// A quaternion whose squared length is this near to 1 is kept bit for bit. Rounding a unit
/// quaternion to f32 moves that by 1.2e-7 at most.
const ALREADY_UNIT: f64 = 1e-6;

const XYZ: &str = "three numbers, [x, y, z]";

/// A range as messages put it.
pub(super) fn span(range: &RangeInclusive<f32>, unit: &str) -> String {
    format!("from {} to {} {unit}", range.start(), range.end()).trim_end().to_owned()
}

impl Node<'_> {
    /// A number that fits in `T`. `expected` is put into words only if it is needed.
    fn finite<T: FromStr + Into<f64> + Copy>(self, expected: impl Fn() -> String) -> Result<T> {
        let number: T = self.float().ok_or_else(|| self.wrong_type(expected()))?;
        if number.into().is_finite() {
            return Ok(number);
        }
        let value = self.quote();
        if value.ends_with("nan") || value.ends_with("inf") {
            return Err(self.error(Fault::NotFinite {
                key: self.key.into(),
                value,
                expected: expected(),
            }));
        }
        Err(self.out_of_range(expected()))
    }

    pub fn any_number<T: FromStr + Into<f64> + Copy>(self) -> Result<T> {
        self.finite(|| "an ordinary number".to_owned())
    }

    pub fn number(self, range: RangeInclusive<f32>, unit: &str) -> Result<f32> {
        let expected = || format!("a number {}", span(&range, unit));
        let number = self.finite(expected)?;
        if range.contains(&number) { Ok(number) } else { Err(self.out_of_range(expected())) }
    }

    /// A whole number, which may be written as `60.0`.
    pub fn whole(self, range: RangeInclusive<u32>) -> Result<u32> {
        let expected = || match (range.start(), range.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("a whole number from {least} to {most}"),
        };
        let number: f64 = self.finite(expected)?;
        if !(f64::from(*range.start())..=f64::from(*range.end())).contains(&number) {
            return Err(self.out_of_range(expected()));
        }
        if number.fract() == 0.0 { Ok(number as u32) } else { Err(self.wrong_type(expected())) }
    }

    pub fn position(self) -> Result<Vec3> {
        self.lengths(-MAX_COORDINATE..=MAX_COORDINATE)
    }

    /// Three lengths in metres, each within `range`.
    pub fn lengths(self, range: RangeInclusive<f32>) -> Result<Vec3> {
        self.array(XYZ, |item| item.number(range.clone(), "m")).map(Vec3::from)
    }

    /// A vector no longer than `longest`.
    pub fn vector(self, longest: f32, unit: &str) -> Result<Vec3> {
        let vector = Vec3::from(self.array(XYZ, Node::any_number)?);
        if vector.as_dvec3().length() > f64::from(longest) {
            return Err(
                self.out_of_range(format!("a vector whose length is at most {longest} {unit}"))
            );
        }
        Ok(vector)
    }

    /// Of any length but zero.
    pub fn direction(self) -> Result<Vec3> {
        let vector = Vec3::from(self.array(XYZ, Node::any_number)?);
        if vector == Vec3::ZERO {
            return Err(self.out_of_range("a vector that is not zero".to_owned()));
        }
        Ok(vector)
    }

    pub fn movement(self) -> Result<Vec2> {
        let movement = Vec2::from(self.array("two numbers, [x, z]", Node::any_number)?);
        if movement.as_dvec2().length() > f64::from(MAX_MOVE) {
            let expected =
                "a vector whose length is at most 1, such as [0.7071, 0.7071] for a diagonal";
            return Err(self.out_of_range(expected.to_owned()));
        }
        Ok(movement)
    }

    pub fn rotation(self) -> Result<Quat> {
        if self.is_table() {
            return self.axis_and_angle();
        }
        let expected = "four numbers, [x, y, z, w], or { axis = [x, y, z], degrees = … }";
        let written = Quat::from_array(self.array(expected, Node::any_number)?);
        let wide = written.as_dquat();
        if DVec4::from(wide) == DVec4::ZERO {
            return Err(self.zero_rotation("[0, 0, 0, 1] for none"));
        }
        let is_unit = (wide.length_squared() - 1.0).abs() <= ALREADY_UNIT;
        Ok(if is_unit { written } else { wide.normalize().as_quat() })
    }

    fn axis_and_angle(self) -> Result<Quat> {
        let table = self.table(&["axis", "degrees"])?;
        let axis_node = table.require("axis")?;
        let axis = DVec3::from(axis_node.array(XYZ, Node::any_number)?);
        // Scaled first, so that squaring neither overflows nor underflows.
        let axis = (axis / axis.abs().max_element()).try_normalize();
        let axis = axis.ok_or_else(|| axis_node.zero_rotation("a direction such as [0, 1, 0]"))?;
        let degrees: f64 = table.require("degrees")?.any_number()?;
        let (sine, cosine) = libm::sincos((libm::fmod(degrees, 720.0) / 2.0).to_radians());
        Ok(DQuat::from_vec4((axis * sine).extend(cosine)).as_quat())
    }

    fn zero_rotation(self, example: &str) -> SceneError {
        self.error(Fault::ZeroRotation {
            key: self.key.into(),
            value: self.quote(),
            example: example.into(),
        })
    }
}
