//! The reports of `bench`, and its tables.

mod chart;

use std::collections::BTreeMap;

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
    let header = "scene,engine,threads,mean,worst,depth,mean ratio,worst ratio,median,p99,spread,allocations,rounds";
    let (mut table, mut charts) = (vec![header.split(',').map(String::from).collect()], Vec::new());
    for Race { scene, about, entries, notes: own } in races {
        notes.extend(own.iter().map(|note| format!("{scene}: {note}")));
        for (place, entry) in entries.iter().enumerate() {
            let Timing { median, mean, p99, worst, spread, allocations, rounds } = entry.timing;
            let mut row = vec![scene.clone(), entry.engine.clone(), entry.threads.to_string()];
            row.extend([mean, worst].map(time));
            row.push(entry.depth.map(|it| format!("{} m", rounded(it, 3))).unwrap_or_default());
            let shown = |it: f64| if place == 0 { String::new() } else { format!("{it:.2}") };
            row.extend(ratios(entry, &entries[0]).map(shown));
            row.extend([median, p99].map(time));
            row.extend([format!("{:.0}%", spread * 100.0), count(allocations), rounds.to_string()]);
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
    let fact = "A ratio is an engine's time over that of the first in its scene.";
    let facts = Vec::from_iter(has_peers.then(|| fact.into()));
    notes.extend(geometric_means(races));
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

/// Of the mean ticks, and of the worst.
fn ratios(entry: &Entry, first: &Entry) -> [f64; 2] {
    [ratio(entry.timing.mean, first.timing.mean), ratio(entry.timing.worst, first.timing.worst)]
}

/// A sentence for each engine that met the same first one in several scenes.
fn geometric_means(races: &[Race]) -> Vec<String> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Race { entries, .. } in races {
        for entry in &entries[1..] {
            let key = (&entry.engine, entry.threads, &entries[0].engine);
            all.entry(key).or_default().push(ratios(entry, &entries[0]));
        }
    }
    let several = all.into_iter().filter(|(_, each)| each.len() > 1);
    Vec::from_iter(several.map(|((engine, threads, first), each)| {
        let [mean, worst] = [0, 1].map(|kind| {
            libm::exp(each.iter().map(|it| libm::log(it[kind])).sum::<f64>() / each.len() as f64)
        });
        format!(
            "{engine} on {} takes {mean:.2} times as long as {first} by the mean tick, and \
             {worst:.2} by the worst: geometric means of {} scenes",
            counted(threads.into(), "thread"),
            each.len()
        )
    }))
}

pub(crate) fn of_duels(all: &Duels, mut notes: Vec<String>) -> Page {
    let header = "scene,mean A,mean B,B ÷ A,between,worst A,worst B,allocations,B is";
    let mut table = vec![header.split(',').map(String::from).collect()];
    let mut charts = Vec::new();
    for duel @ Duel { scene, timings: [a, b], ratios: [least, estimate, most] } in &all.duels {
        let mut row = vec![scene.name.clone(), time(a.mean), time(b.mean)];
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
    let header = "scene,a_median_ns,b_median_ns,a_worst_ns,b_worst_ns,least,ratio,most,verdict,\
                  a_mean_ns,b_mean_ns";
    in_memory(header, |cells| {
        for duel @ Duel { scene, timings: [a, b], ratios } in duels {
            cells.text(&scene.name)?;
            let times = [a.median, b.median, a.worst, b.worst];
            times.iter().try_for_each(|time| cells.number(time.round()))?;
            ratios.iter().try_for_each(|ratio| cells.number(format_args!("{ratio:.4}")))?;
            cells.number(duel.change())?;
            [a.mean, b.mean].iter().try_for_each(|time| cells.number(time.round()))?;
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

#[test]
fn a_peer_is_summed_up_by_the_geometric_means_of_its_ratios() {
    let entry = |engine: &str, ticks: [f64; 2]| {
        let timing = Timing::of(&[super::Round { ticks: ticks.into(), allocations: None }]);
        Entry { engine: engine.into(), threads: 1, timing, depth: None }
    };
    let races = [[8.0, 8.0], [1.0, 1.0]].map(|theirs| Race {
        scene: String::new(),
        about: String::new(),
        entries: vec![entry("ours", [0.0, 2.0]), entry("theirs", theirs)],
        notes: Vec::new(),
    });
    let expected = "theirs on 1 thread takes 2.83 times as long as ours by the mean tick, and \
                    1.41 by the worst: geometric means of 2 scenes";
    assert_eq!(
        (geometric_means(&races), geometric_means(&races[..1])),
        (vec![expected.into()], vec![])
    );
}
