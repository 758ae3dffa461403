//! Values from proptest and quickcheck, which shrink by their own library's rules.
//!
//! The tape holds a seed and the moves of that library's shrinker. So a shrunk value is replayed
//! from its numbers like any other.

use super::{
    Draw,
    choice::{Choice, LIMB, count_of_moves},
};

impl Draw {
    /// `make` is given the seed and the moves, and says whether it could make them all.
    fn guided<T>(&mut self, make: impl FnOnce(u64, &[bool]) -> (T, bool)) -> T {
        let sampled = self.roll(u64::MAX.into());
        let seed = self.taped_whole(sampled, u64::MAX.into()) as u64;
        let (count, mut moves) = (count_of_moves(self.taped(0.0)), Vec::new());
        while moves.len() < count {
            let bits = self.taped_whole(0, LIMB - 1);
            moves.extend((0..LIMB.ilog2()).map(|bit| bits >> bit & 1 == 1));
        }
        moves.truncate(count);
        let (value, is_valid) = make(seed, &moves);
        self.note(|| Choice::Guided { seed, moves, is_valid });
        value
    }

    /// A value of a proptest strategy, which shrinks as it does there. Wrap one that is not
    /// `Serialize` in [`AsDebug`](crate::AsDebug). Panics if the strategy's filters reject too much.
    #[cfg(any(test, feature = "proptest"))]
    #[track_caller]
    pub fn strategy<S: proptest::strategy::Strategy>(&mut self, strategy: S) -> S::Value {
        use proptest::{
            strategy::ValueTree,
            test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
        };
        self.guided(|seed, moves| {
            let config = Config { failure_persistence: None, ..Config::default() };
            let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
            let tree = strategy.new_tree(&mut TestRunner::new_with_rng(config, random));
            let mut tree = tree.unwrap_or_else(|why| panic!("the strategy gave no value: {why}"));
            let mut moves = moves.iter();
            let is_valid =
                moves.all(|&down| if down { tree.simplify() } else { tree.complicate() });
            (tree.current(), is_valid)
        })
    }

    /// A value of a quickcheck `Arbitrary`, at quickcheck's usual size of 100, which shrinks as it
    /// does there. Wrap one that is not `Serialize` in [`AsDebug`](crate::AsDebug).
    #[cfg(any(test, feature = "quickcheck"))]
    pub fn arbitrary<T: quickcheck::Arbitrary>(&mut self) -> T {
        self.guided(|seed, moves| {
            let mut value = T::arbitrary(&mut quickcheck::Gen::from_size_and_seed(100, seed));
            let mut simpler = quickcheck::empty_shrinker();
            let is_valid = moves.iter().all(|&down| {
                if down {
                    simpler = value.shrink();
                }
                simpler.next().map(|next| value = next).is_some()
            });
            (value, is_valid)
        })
    }
}
