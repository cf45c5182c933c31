use covary::prelude::*;

fn main() {
    let _ = subsets(["std", "simd"]).require(constraint!(|simd, std| !simd || std));
}
