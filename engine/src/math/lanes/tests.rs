use super::*;
use crate::testing::*;

fn lanes_are_apart<L: Lanes>() {
    for bits in 0..1 << L::WIDTH {
        assert_eq!((L::bits(L::mask(bits)), L::any(L::mask(bits))), (bits, bits != 0));
        let mut lanes = L::ZERO;
        each_lane(bits).for_each(|lane| lanes.set(lane, 1.0));
        assert_eq!(L::bits(lanes.above(L::ZERO)), bits);
    }
}

#[test]
fn each_lane_of_each_width_has_its_own_bit_and_its_own_value() {
    lanes_are_apart::<f32>();
    lanes_are_apart::<Narrow>();
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        assert!(Avx2::is_available());
        lanes_are_apart::<Avx2>();
    }
}

#[test]
fn zeros_leave_a_lane_positive() {
    assert!(Vectors::<f32>::splat(-glam::Vec3::ZERO).get(0).is_negative_bitmask() == 0);
}

#[test]
fn the_rotation_between_two_directions_joins_them_unless_they_are_opposite() {
    let [from, to] = [[0.6, 0.0, 0.8], [0.0, 0.6, 0.8]].map(|it| Vectors::<f32>::splat(it.into()));
    let (rotation, is_sure) = Rotations::between(from, to);
    assert_near(rotation.matrices().times(from).get(0), to.get(0), 1e-6);
    assert!(is_sure && !Rotations::between(from, -from).1);
}
