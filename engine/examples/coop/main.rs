//! A headless game for two. The players carry and throw crates, open a door, ride a lift and a raft,
//! and shoot each other, while the level streams in and out round them.
//!
//! ```sh
//! cargo run -p firkin-engine --example coop -- coop.recording
//! firkin run coop.recording --laws --view coop.html
//! ```

mod bots;
mod level;
mod rules;
mod session;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = match std::env::args_os().nth(1) {
        Some(path) => session::play(std::fs::File::create_new(path)?)?,
        None => session::play(std::io::sink())?,
    };
    println!("In {} ticks: {}.", report.ticks, Vec::from_iter(report.seen).join(", "));
    println!(
        "The client guessed wrong {} times, and always came back to the server's bits.",
        report.corrections
    );
    Ok(())
}
