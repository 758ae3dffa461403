//! What the workers share, and what each of them does.

use std::{collections::BTreeMap, sync::Mutex, time::Instant};

use super::{
    Plan, Terms, lock,
    queue::{Chunk, Queue},
};
use crate::{
    error::Error,
    probe::{case::Bench, cell::Cells},
    store::{Ledger, Tables, rows},
};

pub(super) struct Work {
    pub queue: Queue,
    plan: Plan,
    tables: Option<Tables>,
    lost: Vec<BTreeMap<u64, String>>,
    /// `None` once the run is closed.
    lanes: Vec<Mutex<Option<Lane>>>,
    desks: Vec<Desk>,
}

/// The probe and the case that a worker is in. Aligned, so that no two share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Desk(Mutex<Option<(usize, u64)>>);

/// Puts one probe's chunks back in case order.
struct Lane {
    ledger: Ledger,
    next_chunk: u64,
    parked: BTreeMap<u64, Piece>,
}

/// A chunk that has run.
struct Piece {
    ledger: Ledger,
    rows: Vec<u8>,
}

impl Work {
    pub fn new(plan: Plan, terms: Terms, ledgers: Vec<Ledger>) -> Work {
        let lane = |ledger| Some(Lane { ledger, next_chunk: 0, parked: BTreeMap::new() });
        Work {
            queue: Queue::new(plan.shares().zip(&ledgers), terms.jobs, terms.time),
            plan,
            tables: terms.tables,
            lost: ledgers.iter().map(Ledger::lost).collect(),
            lanes: ledgers.into_iter().map(lane).map(Mutex::new).collect(),
            desks: (0..terms.jobs).map(|_| Desk::default()).collect(),
        }
    }

    pub fn running(&self) -> impl Iterator<Item = Option<(usize, u64)>> {
        self.desks.iter().map(|desk| *lock(&desk.0))
    }

    pub fn ledgers(&self) -> Vec<Ledger> {
        self.lanes.iter().filter_map(|lane| Some(lock(lane).as_ref()?.ledger.clone())).collect()
    }

    /// Whatever the workers finish from here on is dropped.
    pub fn close(&self) -> Vec<Ledger> {
        self.queue.close();
        self.lanes.iter().filter_map(|lane| Some(lock(lane).take()?.ledger)).collect()
    }

    pub fn work(&self, worker: usize) -> Result<(), Error> {
        while let Some(chunk) = self.queue.claim() {
            let piece = self.run(&chunk, &self.desks[worker]);
            let spent = piece.ledger.spent;
            let entered = self.deliver(&chunk, piece)?;
            self.queue.finish(&chunk, spent, entered);
        }
        Ok(())
    }

    fn run(&self, chunk: &Chunk, desk: &Desk) -> Piece {
        let started = Instant::now();
        let (probe, _) = &self.plan.probes[chunk.lane];
        let (mut bench, mut ledger) = (Bench::new(probe, self.plan.seed), Ledger::new(probe));
        let mut cells = Cells::new(Vec::new());
        for index in chunk.cases.clone() {
            *lock(&desk.0) = Some((chunk.lane, index));
            let case = match self.lost[chunk.lane].get(&index) {
                Some(why) => bench.lost(index, why),
                None => bench.run(index),
            };
            match self.plan.sparse[chunk.lane] {
                true => ledger.add_sparsely(&case),
                false => ledger.tally.add(&case),
            }
            if self.tables_of(chunk).is_some() {
                rows::write(&mut cells, &case).expect(rows::IN_MEMORY);
            }
        }
        *lock(&desk.0) = None;
        (ledger.next, ledger.spent) = (chunk.cases.end, started.elapsed());
        Piece { ledger, rows: cells.finish().expect(rows::IN_MEMORY) }
    }

    fn tables_of(&self, chunk: &Chunk) -> Option<&Tables> {
        self.tables.as_ref().filter(|_| !self.plan.sparse[chunk.lane])
    }

    /// Parks this piece, and enters all that are now in order. Gives their number.
    fn deliver(&self, chunk: &Chunk, piece: Piece) -> Result<u64, Error> {
        let Some(Lane { ledger, next_chunk, parked }) = &mut *lock(&self.lanes[chunk.lane]) else {
            return Ok(0);
        };
        parked.insert(chunk.number, piece);
        let first = *next_chunk;
        while let Some(piece) = parked.remove(next_chunk) {
            if let Some(tables) = self.tables_of(chunk) {
                tables.append(&self.plan.probes[chunk.lane].0, &piece.rows, &mut ledger.seal)?;
            }
            ledger.merge(piece.ledger);
            *next_chunk += 1;
        }
        Ok(*next_chunk - first)
    }
}
