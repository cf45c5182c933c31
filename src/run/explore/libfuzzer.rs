//! The call of libFuzzer, which the command links in.

#![expect(unsafe_code, reason = "libFuzzer is a C++ library")]

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{process, thread};

use scoped_tls_hkt::scoped_thread_local;

const TICK: Duration = Duration::from_millis(100);

/// It is odd while a case runs.
static STARTS_AND_ENDS: AtomicU64 = AtomicU64::new(0);

scoped_thread_local!(static PASSES: for<'a> &'a RefCell<dyn FnMut(&[u8]) -> bool + 'a>);

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        count: *mut c_int,
        arguments: *mut *mut *mut c_char,
        test: extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
}

/// An input that does not pass, or not in time, aborts the process, and libFuzzer then saves it. The
/// file `tally` has the number of cases so far.
pub(super) fn run(
    arguments: &[String],
    timeout: Duration,
    tally: PathBuf,
    passes: impl FnMut(&[u8]) -> bool,
) -> ! {
    let word = |word: &str| CString::new(word).expect("a variable holds no NUL").into_raw();
    let mut words = Vec::from_iter(
        ["libFuzzer"].into_iter().chain(arguments.iter().map(String::as_str)).map(word),
    );
    let (mut count, mut first) = (words.len() as c_int, words.as_mut_ptr());
    thread::spawn(move || watch(timeout, &tally));
    // SAFETY: `first` leads to `count` strings, which are never freed.
    process::exit(PASSES.set(&RefCell::new(passes), || unsafe {
        LLVMFuzzerRunDriver(&mut count, &mut first, test)
    }))
}

extern "C" fn test(start: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer lends so many bytes for this call.
    let input =
        if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } };
    let count = STARTS_AND_ENDS.load(Ordering::Relaxed);
    STARTS_AND_ENDS.store(count + 1, Ordering::Relaxed);
    if !PASSES.with(|passes| passes.borrow_mut()(input)) {
        process::abort();
    }
    STARTS_AND_ENDS.store(count + 2, Ordering::Relaxed);
    0
}

/// libFuzzer's own alarm goes to the main thread, and is ignored there, since a test runs on another.
fn watch(timeout: Duration, tally: &std::path::Path) {
    let (mut last, mut since) = (0, Instant::now());
    loop {
        thread::sleep(TICK);
        let count = STARTS_AND_ENDS.load(Ordering::Relaxed);
        if count != last {
            (last, since) = (count, Instant::now());
            let _ = crate::output::write_whole(tally, &(count / 2).to_string());
        } else if count % 2 == 1 && since.elapsed() > timeout {
            process::abort();
        }
    }
}
