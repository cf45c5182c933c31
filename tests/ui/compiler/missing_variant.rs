use covary::prelude::*;

#[derive(Debug)]
enum Io {
    Buffered,
    Mmap,
}

fn main() {
    let _ = variants![Io::Buffered];
}
