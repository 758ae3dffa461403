//! Axis-aligned bounds, and a tree of them for finding what lies near a solid.

use glam::DVec3;

/// The children of a node.
const FAN: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::round(points.into_iter().map(|point| Self { low: point, high: point }))
    }

    fn round(all: impl Iterator<Item = Self>) -> Self {
        all.fold(Self::EMPTY, |a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// The largest coordinate, by magnitude.
    pub fn magnitude(&self) -> f64 {
        self.low.abs().max(self.high.abs()).max_element()
    }

    /// The widest clearance between the two along an axis.
    #[inline]
    pub fn clearance(&self, other: &Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max_element()
    }

    #[inline]
    pub fn is_within(&self, reach: f64, other: &Self) -> bool {
        self.clearance(other) <= reach
    }

    /// The greatest of `direction · x` within them.
    #[inline]
    pub fn extent(&self, direction: DVec3) -> f64 {
        (self.low * direction).max(self.high * direction).element_sum()
    }
}

/// Items in Z-order, under levels of bounds that each cover [`FAN`] neighbours of the level below.
#[derive(Clone, Debug)]
pub struct Tree<T> {
    items: Vec<T>,
    /// The first level bounds each item; the last has at most [`FAN`] entries.
    levels: Vec<Vec<Bounds>>,
}

impl<T: Copy> Tree<T> {
    pub fn new(items: &[T], bounds_of: impl Fn(&T) -> Bounds) -> Self {
        let bounds: Vec<Bounds> = items.iter().map(bounds_of).collect();
        let whole = Bounds::round(bounds.iter().copied());
        let scale = f64::from(1 << 20) / (whole.high - whole.low).max_element();
        let key = |item: &Bounds| z_order((0.5 * (item.low + item.high) - whole.low) * scale);
        let mut order: Vec<(u64, usize)> = bounds.iter().map(key).zip(0..).collect();
        order.sort_unstable();

        let mut levels = Vec::new();
        let mut level: Vec<Bounds> = order.iter().map(|&(_, index)| bounds[index]).collect();
        while level.len() > FAN {
            let above =
                level.chunks(FAN).map(|group| Bounds::round(group.iter().copied())).collect();
            levels.push(std::mem::replace(&mut level, above));
        }
        levels.push(level);
        Self { items: order.iter().map(|&(_, index)| items[index]).collect(), levels }
    }

    /// Visits the items within `reach` of `bounds`. Each visit returns the reach still of interest.
    pub fn each_near(&self, bounds: &Bounds, mut reach: f64, mut visit: impl FnMut(&T) -> f64) {
        self.descend(self.levels.len() - 1, 0, bounds, &mut reach, &mut visit);
    }

    /// Branch and bound. Visits the items whose bounds `cost` at most `limit`, the cheapest branch
    /// first. Larger bounds must cost no more. Each visit returns the limit still of interest.
    pub fn search(
        &self,
        cost: impl Fn(&Bounds) -> f64,
        mut limit: f64,
        mut visit: impl FnMut(&T) -> f64,
    ) {
        self.branch(self.levels.len() - 1, 0, &cost, &mut limit, &mut visit);
    }

    fn branch(
        &self,
        level: usize,
        first: usize,
        cost: &impl Fn(&Bounds) -> f64,
        limit: &mut f64,
        visit: &mut impl FnMut(&T) -> f64,
    ) {
        let (mut children, mut count) = ([(0.0, 0); FAN], 0);
        for (node, index) in self.levels[level][first..].iter().zip(first..first + FAN) {
            children[count] = (cost(node), index);
            count += usize::from(children[count].0 <= *limit);
        }
        children[..count].sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(least, index) in &children[..count] {
            match level {
                _ if least > *limit => break,
                0 => *limit = visit(&self.items[index]),
                _ => self.branch(level - 1, index * FAN, cost, limit, visit),
            }
        }
    }

    fn descend(
        &self,
        level: usize,
        first: usize,
        bounds: &Bounds,
        reach: &mut f64,
        visit: &mut impl FnMut(&T) -> f64,
    ) {
        for (node, index) in self.levels[level][first..].iter().zip(first..first + FAN) {
            if !node.is_within(*reach, bounds) {
                continue;
            }
            match level {
                0 => *reach = visit(&self.items[index]),
                _ => self.descend(level - 1, index * FAN, bounds, reach, visit),
            }
        }
    }
}

/// Interleaves the bits of three coordinates, each below 2²¹.
fn z_order(cell: DVec3) -> u64 {
    let spread = |coordinate: f64| {
        let mut bits = u64::from(coordinate as u32);
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}
