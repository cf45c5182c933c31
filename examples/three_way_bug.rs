//! A planted bug that needs three options at once: pairs can miss it, and triples cannot.

use covary::prelude::*;
use proptest::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
enum Io {
    Buffered,
    Mmap,
    Direct,
}

#[derive(Debug, Clone, Copy, PartialEq, Cover)]
enum Checksum {
    None,
    Crc,
    Sha,
}

#[derive(Debug, Cover)]
struct Write {
    io: Io,
    checksum: Checksum,
    #[cover(values([512, 4096, 65_536]))]
    block: usize,
    #[cover(values([1, 2, 8]))]
    threads: u8,
    sync: bool,
    append: bool,
    #[sample(any::<Vec<u8>>())]
    data: Vec<u8>,
}

/// What ends up on the disk.
fn store(Write { io, checksum, block, threads, sync, append, data }: &Write) -> Vec<u8> {
    let _not_involved = (threads, sync, append);
    let loses_a_byte = *io == Io::Direct && *checksum == Checksum::Sha && *block == 4096;
    data[..data.len().saturating_sub(loses_a_byte.into())].to_vec()
}

fn main() {
    // An example should leave no saved failure behind.
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let run = |strength, seed| {
        let plan = covering(each::<Write>(), strength).config(config.clone());
        plan.name("stores_every_byte").cases(0).seed(seed).try_run(|write| {
            prop_assert!(store(&write) == write.data, "bytes were lost");
            Ok(())
        })
    };

    for strength in [2, 3] {
        let found = (0..20).filter(|&seed| run(strength, seed).is_err()).count();
        println!("strength {strength}: {found} of 20 different suites find the bug");
    }
    println!("\n{}", run(3, 0).expect_err("every triple runs"));
}
