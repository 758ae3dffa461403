//! A joint in a snapshot, and its description in a world file.

use glam::Vec3;

use super::{Axis, Freedom, Joint, JointDef, JointFrame, JointKind, JointState, Motor, Response};
use crate::body::BodyId;
use crate::slots::Key;
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};
use crate::tape::{wire, wire_choice};

type Result<T> = std::result::Result<T, SnapshotError>;

const KINDS: [JointKind; 6] = [
    JointKind::Fixed,
    JointKind::Ball,
    JointKind::Hinge,
    JointKind::Slider,
    JointKind::Distance,
    JointKind::Generic,
];

/// A bit of the byte that tells a motor's response.
const HAS_PLAY: u8 = 4;

wire!(JointDef, |it, out| it.save(out), |from| Self::load(from));
wire!(Freedom, |it, out| save_freedom(it, out), |from| load_freedom(from));
wire_choice!(Axis, Axis::ALL, "axis");

impl Joint {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.flags([self.first.is_some(), self.pole == 1, self.pole == 2, self.user_data != 0]);
        if self.user_data != 0 {
            out.long(self.user_data);
        }
        self.first.into_iter().for_each(|id| id.0.save(out));
        self.second.0.save(out);
        self.def.save(out);
        let JointState {
            twist,
            borne,
            loads: [a, b, c, d, e, f, g, h, i],
            load,
            braced,
            pace,
            credit,
        } = self.state;
        out.wide_float(twist);
        out.sparse([a, b, c, d, e, f, g, h]);
        out.sparse([i, borne[0], borne[1]]);
        out.floats([load, braced, pace, credit]);
    }

    /// The world checks that its bodies are there.
    pub(crate) fn load(from: &mut Reader) -> Result<Self> {
        let [has_first, is_y, is_z, has_user_data] = from.flags()?;
        let user_data = if has_user_data { from.long()? } else { 0 };
        let first = has_first.then(|| Key::load(from)).transpose()?.map(BodyId);
        let (second, pole) = (BodyId(Key::load(from)?), if is_z { 2 } else { is_y.into() });
        let (def, twist) =
            (checked(JointDef::load(from)?.checked(FARTHEST), "joint")?, from.wide_float()?);
        let ([a, b, c, d, e, f, g, h], [i, force, torque]) = (from.sparse()?, from.sparse()?);
        let (loads, [load, braced, pace, credit]) = ([a, b, c, d, e, f, g, h, i], from.floats()?);
        require(
            load >= 0.0 && braced >= 0.0 && (0.0..1e3).contains(&pace) && first != Some(second),
            "joint",
        )?;
        Ok(Self {
            first,
            second,
            def,
            pole,
            user_data,
            state: JointState { twist, borne: [force, torque], loads, load, braced, pace, credit },
        })
    }
}

impl JointDef {
    pub(crate) fn save(&self, out: &mut Writer) {
        out.byte(KINDS.iter().take_while(|&&kind| kind != self.kind).count() as u8);
        for JointFrame { position, rotation } in self.frames {
            out.vector(position);
            out.floats(rotation.to_array());
        }
        self.freedoms.iter().for_each(|freedom| save_freedom(freedom, out));
        self.breaking.into_iter().for_each(|most| save_most(most, out));
        out.flags([self.collides]);
    }

    /// Its numbers are yet to be checked.
    pub(crate) fn load(from: &mut Reader) -> Result<Self> {
        let kind = *checked(KINDS.get(usize::from(from.byte()?)).ok_or(()), "kind of joint")?;
        let mut def = Self { kind, ..Self::distance([Vec3::ZERO; 2]) };
        for frame in &mut def.frames {
            *frame = JointFrame {
                position: from.vector()?,
                rotation: glam::Quat::from_array(from.floats()?),
            };
        }
        for freedom in &mut def.freedoms {
            *freedom = load_freedom(from)?;
        }
        def.breaking = [load_most(from)?, load_most(from)?];
        [def.collides] = from.flags()?;
        Ok(def)
    }
}

/// A number that may be infinite.
fn save_most(most: f32, out: &mut Writer) {
    out.option(Some(most).filter(|it| it.is_finite()), Writer::float);
}

fn load_most(from: &mut Reader) -> Result<f32> {
    Ok(from.option(Reader::float)?.unwrap_or(f32::INFINITY))
}

fn save_freedom(freedom: &Freedom, out: &mut Writer) {
    let is_shut = freedom.is_shut();
    let (limits, friction) = (freedom.limits.filter(|_| !is_shut), freedom.friction);
    out.flags([is_shut, limits.is_some(), friction != 0.0, freedom.motor.is_some()]);
    limits.into_iter().for_each(|limits| out.floats(limits));
    if friction != 0.0 {
        out.float(friction);
    }
    if let Some(Motor { target, play, speed, response, max }) = freedom.motor {
        let (number, gains) = match response {
            Response::Rigid => (0, [0.0; 2]),
            Response::Tuned { hertz, damping_ratio } => (1, [hertz, damping_ratio]),
            Response::Force { stiffness, damping } => (2, [stiffness, damping]),
            Response::Acceleration { stiffness, damping } => (3, [stiffness, damping]),
        };
        let has_play = play != [0.0; 2];
        out.byte(if has_play { number | HAS_PLAY } else { number });
        out.floats([target, speed, gains[0], gains[1]]);
        if has_play {
            out.floats(play);
        }
        save_most(max, out);
    }
}

fn load_freedom(from: &mut Reader) -> Result<Freedom> {
    let [is_shut, has_limits, has_friction, has_motor] = from.flags()?;
    let limits = if has_limits { Some(from.floats()?) } else { is_shut.then_some([0.0; 2]) };
    let friction = if has_friction { from.float()? } else { 0.0 };
    Ok(Freedom { limits, friction, motor: has_motor.then(|| load_motor(from)).transpose()? })
}

fn load_motor(from: &mut Reader) -> Result<Motor> {
    let (number, [target, speed, stiffness, damping]) = (from.byte()?, from.floats()?);
    let play = if number & HAS_PLAY == 0 { [0.0; 2] } else { from.floats()? };
    let response = match number & !HAS_PLAY {
        0 => Response::Rigid,
        1 => Response::Tuned { hertz: stiffness, damping_ratio: damping },
        2 => Response::Force { stiffness, damping },
        3 => Response::Acceleration { stiffness, damping },
        _ => return Err(SnapshotError::Malformed("kind of motor")),
    };
    Ok(Motor { target, play, speed, response, max: load_most(from)? })
}
