//! Prints a digest of every tick of some scenes, which must be the same on every processor.
//!
//! `.ci/targets` runs it natively, under qemu, and as WebAssembly through `host.mjs`.

mod scenes;

use firkin_engine::glam::{Vec2, Vec3};
use firkin_engine::*;
use scenes::Dice;
use xxhash_rust::xxh3::Xxh3;

const SECONDS: u32 = 8;

fn main() -> Result<(), Error> {
    for (name, make) in scenes::ALL {
        for seed in 1..=3 {
            let mut dice = Dice(seed);
            let (mut server, mut digest) = (make(&mut dice)?, Xxh3::new());
            for second in 1..=SECONDS {
                give_orders(&mut server, &mut dice)?;
                for _ in 0..60 {
                    server.tick();
                    digest.update(&server.snapshot());
                    ask(&server.world().solids(), &mut dice, &mut digest)?;
                }
                print(&format!("{name}, seed {seed}, second {second}: {:016x}", digest.digest()));
            }
        }
    }
    print("end");
    Ok(())
}

fn give_orders(server: &mut Server, dice: &mut Dice) -> Result<(), Error> {
    let way = |dice: &mut Dice| Vec2::new(dice.within(0.7), dice.within(0.7));
    for id in server.players().map(|(id, _)| id).collect::<Vec<_>>() {
        let command = Command::moving(way(dice))?;
        server.set_command(id, command.jump(dice.chance(0.3)).crouch(dice.chance(0.2)))?;
    }
    for id in server.movers().map(|(id, _)| id).collect::<Vec<_>>() {
        server.mover_mut(id)?.steer(way(dice) * 3.0)?;
    }
    Ok(())
}

/// A float's debug form has all its bits, the sign of a zero among them.
fn ask(solids: &Solids, dice: &mut Dice, digest: &mut Xxh3) -> Result<(), Error> {
    let (from, motion) = (dice.point(4.0).with_y(1.0 + dice.within(1.0)), dice.point(5.0));
    let capsule = Capsule::new(from, from + Vec3::Y + dice.point(0.5), 0.3)?;
    let answers =
        (solids.ray(from, motion)?, solids.sweep(&capsule, motion)?, solids.overlap(&capsule));
    digest.update(format!("{answers:?}").as_bytes());
    Ok(())
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "with no standard output, a line must be handed to the host")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(start: *const u8, length: usize);
    }
    print_line(line.as_ptr(), line.len());
}
