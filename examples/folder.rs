//! A fixture on a real temporary folder: a function that saves a file and keeps a backup, in every
//! state that the folder can be in.
//!
//! `cargo run --features fixture --example folder`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use covary::fixture::{Fixture, Level};
use covary::{Failure, Summary};

const NOTES: &str = "notes.txt";
const BACKUP: &str = "notes.bak";
const LOCK: &str = "notes.lock";

/// The code under test.
fn save(folder: &Path, text: &str) -> io::Result<()> {
    if folder.join(LOCK).exists() {
        return Err(io::ErrorKind::ResourceBusy.into());
    }
    if folder.join(NOTES).exists() {
        fs::copy(folder.join(NOTES), folder.join(BACKUP))?;
    }
    fs::write(folder.join(NOTES), text)
}

/// The file holds `text`, or does not exist. The undo removes it, whatever a check made of it.
fn file(level: &str, name: &'static str, text: Option<&'static str>) -> Level<'static, PathBuf> {
    Level::new(
        level,
        move |folder: &mut PathBuf| text.map_or(Ok(()), |text| fs::write(folder.join(name), text)),
        move |folder| match fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        },
    )
}

fn contents(folder: &Path) -> BTreeMap<String, String> {
    let read = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(read).collect()
}

/// Saves, looks at the folder, and puts it back as it was for the next combination.
fn saves_with_backup(backup: Option<&'static str>) -> impl Fn(&mut PathBuf) {
    move |folder| {
        let before = contents(folder);
        save(folder, "new").unwrap();
        let after = contents(folder);
        after.keys().for_each(|name| fs::remove_file(folder.join(name)).unwrap());
        before.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());

        assert_eq!(after[NOTES], "new");
        assert_eq!(after.get(BACKUP).map(String::as_str), backup);
    }
}

fn test_saving_in(folder: &Path) -> Result<Summary, Failure> {
    Fixture::new(&mut folder.to_owned())
        .factor("notes", [file("none", NOTES, None), file("old", NOTES, Some("old"))])
        .factor("backup", [file("none", BACKUP, None), file("older", BACKUP, Some("older"))])
        .factor("lock", [Level::unchanged("free"), file("held", LOCK, Some(""))])
        .restores(|folder| contents(folder))
        .expect(["lock = held"], |folder| {
            let before = contents(folder);
            assert_eq!(save(folder, "new").unwrap_err().kind(), io::ErrorKind::ResourceBusy);
            assert_eq!(contents(folder), before);
        })
        .expect(["/none/none"], saves_with_backup(None))
        .expect(["/none/older"], saves_with_backup(Some("older")))
        .expect(["/old"], saves_with_backup(Some("old")))
        .try_run()
}

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let summary = test_saving_in(folder.path()).map_err(io::Error::other)?;
    println!("{summary}\nleft in the folder: {:?}", contents(folder.path()));
    Ok(())
}

#[test]
fn every_state_passes_and_the_folder_is_left_empty() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(test_saving_in(folder.path()).unwrap().rows(), 8);
    assert_eq!(contents(folder.path()), BTreeMap::new());
}
