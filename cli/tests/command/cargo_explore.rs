//! `cargo covary explore`, on the real cargo and the real libFuzzer.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Finished, Sandbox};

const EXPLORE: &str = "cargo-covary explore";

/// Its builds are kept from run to run, and it takes crates from where this cargo does.
fn command(folder: &Sandbox, line: &str) -> Command {
    let words = Vec::from_iter(line.split(' '));
    let program =
        if words[0] == "cargo" { env!("CARGO") } else { env!("CARGO_BIN_EXE_cargo-covary") };
    let mut command = Command::new(program);
    command
        .args(&words[1..])
        .current_dir(folder.0.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("explore"));
    // The builds take longer than the searches.
    command
        .env("CARGO_PROFILE_TEST_OPT_LEVEL", "0")
        .env("CXXFLAGS", "-O0")
        .env("CARGO_PROFILE_DEV_DEBUG", "0");
    command
}

#[test]
#[ignore = "it builds covary twice, and libFuzzer with a C++ compiler"]
fn planted_faults_are_found_and_saved_and_a_sound_test_keeps_what_it_learns() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        "[dev-dependencies]\ncovary = {{ path = {root:?} }}\nproptest = {{ version = '1', default-features = false }}\n\
         [profile.test.package]\ndemo.opt-level = 3\ncovary.opt-level = 1"
    );
    let folder = Sandbox::package(&manifest, include_str!("explored.rs.txt"));
    let run = |line: &str| Finished::of(command(&folder, line).spawn().unwrap());
    run("cargo generate-lockfile").succeeds();
    let lock = folder.read("Cargo.lock");

    let found =
        run(&format!("{EXPLORE} fault --time 300 --timeout 1 --corpus here")).finds_a_failure();
    let mut cases = found.after("minimal case: ");
    cases.sort_unstable();
    let expected = [
        "drawn = [1831565813]",
        "drawn = [H, C, L, A, J, E]",
        "key = 2250242632957706589, is_armed = true",
        "line = \"rollback to\"",
        "word = 1831565813",
    ];
    assert_eq!(cases, expected, "{found:?}");
    assert_eq!((found.after("saved: ").len(), found.out.matches("  FAILED\n").count()), (5, 5));
    // One by one, since a crash ends its test program.
    for name in ["number", "keyword", "sequence", "crashes", "hangs"] {
        let plain = run(&format!("cargo test --profile dev --lib {name}"));
        let says = if name == "crashes" { "SIGABRT" } else { "failed on the case saved in" };
        assert!(
            plain.code == Some(101) && (plain.out.clone() + &plain.err).contains(says),
            "{plain:?}"
        );
    }
    assert_eq!(folder.read("Cargo.lock"), lock);

    // Ctrl-C loses nothing.
    let line = format!("{EXPLORE} sound --time 300 --corpus there");
    let search = command(&folder, &line).spawn().unwrap();
    let inputs = folder.0.path().join("there/format-1/demo/tests.sound/tests.sound/inputs");
    let has_the_word = |path: &Path| {
        fs::read(path)
            .is_ok_and(|own| own.windows(4).any(|own| own == 0x6d2b_79f5_u32.to_le_bytes()))
    };
    let has_learnt = || {
        fs::read_dir(&inputs).into_iter().flatten().flatten().any(|own| has_the_word(&own.path()))
    };
    assert!((0..3_000).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        has_learnt()
    }));
    Command::new("kill").args(["-INT", &search.id().to_string()]).status().unwrap();
    assert_eq!(Finished::of(search).code, Some(130));
    let programs = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|own| fs::read_link(own.path().join("cwd")).ok());
    assert_eq!(programs.filter(|own| own == folder.0.path()).count(), 0);

    let kept =
        run(&format!("{EXPLORE} sound --time 3 --corpus here --merge there --distill")).succeeds();
    assert!(kept.out.contains(" in covary-regressions/src/lib/tests.sound"), "{kept:?}");
    run("cargo test --profile dev --lib sound").succeeds();
    let broken = Finished::of(
        command(&folder, "cargo test --profile dev --lib sound")
            .env("BROKEN", "1")
            .spawn()
            .unwrap(),
    );
    assert!(
        broken.out.contains("tests.sound/explored-") && broken.out.contains("a regression"),
        "{broken:?}"
    );
    // The next `--distill` may remove that file.
    assert!(
        matches!(broken.after("saved: ")[..], [path] if !path.contains("explored-")),
        "{broken:?}"
    );

    let red = run(&format!("{EXPLORE} red_after --time 1"));
    assert!(red.code == Some(2) && red.out.ends_with("ERROR\n"), "{red:?}");
    assert!(red.err.contains("too late") && red.err.contains("could not be explored"), "{red:?}");
    run(&format!("{EXPLORE} plain")).fails(2, "there are no covary tests that the filters select");
    run(&format!("{EXPLORE} --merge src")).fails(2, "--merge: src is no corpus");
    fs::write(folder.0.path().join("src/lib.rs"), "nonsense").unwrap();
    run(EXPLORE).fails(2, "demo: its tests do not build");
}
