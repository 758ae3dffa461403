//! The reports of `bench`, and its tables.

mod chart;

use super::{
    Entry, Race, Timing,
    against::{Change, Duel, Duels},
    ratio,
};
use crate::{
    page::{
        document::Page,
        section::{Picture, Section},
    },
    probe::cell::in_memory,
    wording::{counted, exact, grouped, rounded},
};

pub(crate) const TABLE: &str = "bench.csv";
pub(crate) const DUELS: &str = "against.csv";

pub(crate) fn of_races(races: &[Race], mut notes: Vec<String>) -> Page {
    let header = "scene,engine,threads,median,mean,p99,worst,spread,allocations,depth,rounds,ratio";
    let (mut table, mut charts) = (vec![header.split(',').map(String::from).collect()], Vec::new());
    for Race { scene, about, entries, notes: own } in races {
        notes.extend(own.iter().map(|note| format!("{scene}: {note}")));
        for (place, entry) in entries.iter().enumerate() {
            let Timing { median, mean, p99, worst, spread, allocations, rounds } = entry.timing;
            let times_ours = ratio(median, entries[0].timing.median);
            let mut row = vec![scene.clone(), entry.engine.clone(), entry.threads.to_string()];
            row.extend([median, mean, p99, worst].map(time));
            row.extend([format!("{:.0}%", spread * 100.0), count(allocations)]);
            row.push(entry.depth.map(|it| format!("{} m", rounded(it, 3))).unwrap_or_default());
            row.push(rounds.to_string());
            row.push(if place == 0 { String::new() } else { format!("{times_ours:.2}") });
            table.push(row);
        }
        let bars: Vec<_> = entries.iter().map(|it| (it.engine.as_str(), it.timing)).collect();
        charts.push(Picture {
            title: scene.clone(),
            caption: about.clone(),
            svg: chart::svg(&bars),
        });
    }
    let has_peers = races.iter().any(|race| race.entries.len() > 1);
    let fact = "The ratio is an engine's median over that of the first in its scene.";
    let facts = Vec::from_iter(has_peers.then(|| fact.into()));
    Page {
        enclosures: Vec::new(),
        held: true,
        verdict: format!("{} timed", counted(races.len() as u64, "scene")),
        notes,
        links: vec![TABLE.into()],
        sections: vec![Section {
            title: "Time for a tick".into(),
            facts,
            table,
            charts,
            link: None,
        }],
    }
}

pub(crate) fn of_duels(all: &Duels, mut notes: Vec<String>) -> Page {
    let header = "scene,median A,median B,B ÷ A,between,worst A,worst B,allocations,B is";
    let mut table = vec![header.split(',').map(String::from).collect()];
    let mut charts = Vec::new();
    for duel @ Duel { scene, timings: [a, b], ratios: [least, estimate, most] } in &all.duels {
        let mut row = vec![scene.name.clone(), time(a.median), time(b.median)];
        row.extend([format!("{estimate:.2}"), format!("{least:.2} and {most:.2}")]);
        row.extend([time(a.worst), time(b.worst)]);
        row.push(format!("{} → {}", count(a.allocations), count(b.allocations)));
        row.push(duel.change().to_string());
        table.push(row);
        let (title, caption) = (scene.name.clone(), duel.change().to_string());
        charts.push(Picture { title, caption, svg: chart::svg(&[("A", *a), ("B", *b)]) });
    }
    let changes = [Change::Slower, Change::Faster, Change::WithinNoise];
    let seen = changes.into_iter().filter(|change| all.count(*change) > 0);
    let parts = seen.map(|it| format!("{} {it}", counted(all.count(it) as u64, "scene")));
    notes.insert(0, format!("A is {}, and B is {}", all.labels[0], all.labels[1]));
    notes.extend(all.caveats.iter().cloned());
    Page {
        enclosures: Vec::new(),
        held: all.count(Change::Slower) == 0,
        verdict: Vec::from_iter(parts).join(", "),
        notes,
        links: vec![TABLE.into(), DUELS.into()],
        sections: vec![Section {
            link: None,
            title: "Time for a tick".into(),
            facts: Vec::new(),
            table,
            charts,
        }],
    }
}

/// `bench.csv`, from each row's scene and entry.
pub(crate) fn table<'a>(rows: impl Iterator<Item = (&'a str, &'a Entry)>) -> String {
    in_memory("scene,engine,threads,median_ns,worst_ns,allocations,mean_ns,p99_ns,depth", |cells| {
        for (scene, Entry { engine, threads, timing, depth }) in rows {
            cells.text(scene)?;
            cells.text(engine)?;
            cells.number(threads)?;
            cells.number(timing.median.round())?;
            cells.number(timing.worst.round())?;
            cells.optional(timing.allocations)?;
            cells.number(timing.mean.round())?;
            cells.number(timing.p99.round())?;
            cells.optional(depth.map(exact))?;
            cells.end_row()?;
        }
        Ok(())
    })
}

/// `against.csv`.
pub(crate) fn table_of_duels(duels: &[Duel]) -> String {
    let header = "scene,a_median_ns,b_median_ns,a_worst_ns,b_worst_ns,least,ratio,most,verdict";
    in_memory(header, |cells| {
        for duel @ Duel { scene, timings: [a, b], ratios } in duels {
            cells.text(&scene.name)?;
            let times = [a.median, b.median, a.worst, b.worst];
            times.iter().try_for_each(|time| cells.number(time.round()))?;
            ratios.iter().try_for_each(|ratio| cells.number(format_args!("{ratio:.4}")))?;
            cells.number(duel.change())?;
            cells.end_row()?;
        }
        Ok(())
    })
}

fn count(allocations: Option<u64>) -> String {
    allocations.map_or("?".into(), grouped)
}

/// `12.3 µs`.
fn time(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|it| nanoseconds >= it.0).unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(nanoseconds / size, 3))
}
