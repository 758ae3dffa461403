//! Movers in a snapshot.

use super::{Mover, MoverDef, MoverId, MoverKind, Movers};
use crate::limits::{MAX_HALF_SIZE, MAX_MOVERS, MAX_SPEED};
use crate::slots::{Key, Slots};
use crate::snapshot::{FARTHEST, Reader, SnapshotError, Writer, checked, require};
use crate::solids::Struck;
use crate::tape::wire;

wire!(Mover, |it, out| save_mover(it, out), |from| load_mover(from));
wire!(MoverDef, |it, out| save_mover(&it.0, out), |from| load_mover(from).map(Self));

const KINDS: [MoverKind; 4] =
    [MoverKind::Walker, MoverKind::Projectile, MoverKind::Sensor, MoverKind::Decor];

/// The movers of a snapshot, read and checked.
pub(crate) struct Saved(Slots<Mover>);

impl Movers {
    pub fn save(&self, out: &mut Writer) {
        self.all.save(out, |_, mover, out| save_mover(mover, out));
    }

    pub fn load(from: &mut Reader) -> Result<Saved, SnapshotError> {
        Slots::load(from, MAX_MOVERS, load_mover).map(Saved)
    }

    pub fn adopt(&mut self, saved: Saved) {
        self.all = saved.0;
    }
}

fn save_mover(mover: &Mover, out: &mut Writer) {
    out.byte(KINDS.iter().take_while(|&&kind| kind != mover.kind).count() as u8);
    out.vector(mover.size);
    [mover.position, mover.came_from].into_iter().for_each(|place| out.wide_vector(place));
    out.vector(mover.velocity);
    out.floats([mover.push_mass, mover.step_height, mover.gravity_scale]);
    out.whole(!mover.meets);
    Struck::save(mover.struck, out);
    out.flags([mover.grounded, mover.seat.is_some(), mover.reports, mover.user_data != 0]);
    if mover.user_data != 0 {
        out.long(mover.user_data);
    }
    if let Some((carrier, offset)) = mover.seat {
        carrier.0.save(out);
        out.vector(offset);
    }
}

fn load_mover(from: &mut Reader) -> Result<Mover, SnapshotError> {
    let kind = KINDS.get(usize::from(from.byte()?));
    let kind = *kind.ok_or(SnapshotError::Malformed("kind of mover"))?;
    let (size, position) = (from.vector()?, from.position()?);
    let (came_from, velocity) = (from.position()?, from.vector()?);
    let [push_mass, step_height, gravity_scale] = from.floats()?;
    let (meets, struck) = (!from.whole()?, Struck::load(from)?);
    let [grounded, rides, reports, has_user_data] = from.flags()?;
    let user_data = if has_user_data { from.long()? } else { 0 };
    let seat = if rides { Some((MoverId(Key::load(from)?), from.vector()?)) } else { None };
    let mover = Mover {
        kind,
        size,
        push_mass,
        step_height,
        gravity_scale,
        meets,
        position,
        came_from,
        velocity,
        grounded,
        struck,
        seat,
        reports,
        user_data,
    };
    checked(mover.check_build(), "number in a mover")?;
    let within = |vector: glam::Vec3, limit| vector.abs().max_element() <= limit;
    require(
        [position, came_from].iter().all(|it| within(it.as_vec3(), FARTHEST)),
        "position of a mover",
    )?;
    require(within(velocity, MAX_SPEED), "velocity of a mover")?;
    require(seat.is_none_or(|(_, offset)| within(offset, 2.0 * MAX_HALF_SIZE)), "seat")?;
    Ok(mover)
}
