use super::*;

fn lanes_are_apart<L: Lanes>() {
    for bits in 0..1 << L::WIDTH {
        assert_eq!((L::bits(L::mask(bits)), L::any(L::mask(bits))), (bits, bits != 0));
        let [lanes, ..] = L::gather(|lane| [(bits >> lane & 1) as f32; 4]);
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
