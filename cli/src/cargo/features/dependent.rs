//! A crate that depends on the package, and has features of the same names.
//!
//! Under resolver 1, dev-dependencies turn on features in every build inside the workspace, and no
//! stable option stops that. From outside they do not count, so the package is built from there.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Dependency, Target};
use serde_json::{Map, Value, json};

use super::command::is_library;
use crate::cargo::packages::key;
use crate::cargo::packages::{WorkspaceMember, shown_path};
use crate::error::CommandError;

const NAME: &str = "covary-dependent";
/// What it calls the package.
const SUBJECT: &str = "covary-subject";

pub(super) struct DependentCrate {
    manifest: PathBuf,
}

impl DependentCrate {
    /// Writes it in the target folder. `forced` may have features of the package's dependencies.
    pub(super) fn write(member: &WorkspaceMember, forced: &[String]) -> Result<Self, CommandError> {
        let workspace = &member.workspace;
        let folder = workspace.target_folder.join("covary-features").join(&*member.package.name);
        let text = toml::to_string(&manifest(member, forced))?;
        let (manifest, lock) = (folder.join("Cargo.toml"), folder.join("Cargo.lock"));
        let write = || {
            // A package needs a target, and an example is one that no build here compiles.
            fs::create_dir_all(folder.join("examples"))?;
            fs::write(folder.join("examples/unused.rs"), "fn main() {}\n")?;
            fs::write(&manifest, text)?;
            // The workspace's versions stay as they are locked.
            match fs::read(workspace.root.join("Cargo.lock")) {
                Ok(locked) => fs::write(&lock, locked),
                Err(_) if lock.exists() => fs::remove_file(&lock),
                Err(_) => Ok(()),
            }
        };
        write().map_err(|cause| format!("cannot write in {}: {cause}", folder.display()))?;
        Ok(Self { manifest })
    }

    /// cargo takes features only for a package of the workspace, so this one must be selected too.
    pub(super) fn selection(&self) -> Vec<String> {
        ["--manifest-path", &shown_path(&self.manifest), "-p", NAME].map(str::to_owned).into()
    }
}

fn manifest(
    WorkspaceMember { package, workspace, .. }: &WorkspaceMember,
    forced: &[String],
) -> Value {
    let (mut dependencies, mut optional) = (Map::new(), Vec::new());
    for dependency in &package.dependencies {
        let key = key(dependency);
        let is_named =
            |mark: &str| forced.iter().any(|name| name.starts_with(&format!("{key}{mark}")));
        if is_named("/") || is_named("?/") {
            dependencies.insert(key.to_owned(), same_dependency(dependency));
        }
        optional.extend(
            (is_named("/") && dependency.optional && package.features.contains_key(key))
                .then_some(key),
        );
    }
    let folder = package.manifest_path.parent();
    let subject = json!({ "package": package.name, "path": folder, "default-features": false, "features": optional });
    dependencies.insert(SUBJECT.to_owned(), subject);
    // With all of them declared, the lock file keeps every optional dependency.
    let features =
        package.features.keys().map(|name| (name.clone(), json!([format!("{SUBJECT}/{name}")])));
    // Resolver 2 turns on the fewest features. But a program is installed under its own resolver,
    // and under 2 cargo panics at one that lies beside a macro outside the workspace.
    let has = |kind: fn(&Target) -> bool| package.targets.iter().any(kind);
    let is_program = !has(is_library) || (has(Target::is_proc_macro) && has(Target::is_bin));
    let resolver = if is_program { "1" } else { "2" };
    let mut manifest = json!({
        "package": { "name": NAME, "version": "0.0.0", "edition": "2018" },
        "workspace": { "resolver": resolver },
        "dependencies": dependencies,
        "features": Map::from_iter(features),
    });
    // cargo reads these only in the root of a workspace.
    for key in ["cargo-features", "patch", "replace", "profile"] {
        if let Some(table) = workspace.manifest.get(key) {
            manifest[key] = json!(table);
            anchor_paths(&mut manifest[key], &workspace.root);
        }
    }
    manifest
}

/// One that cargo resolves to the same package, and that turns nothing on.
fn same_dependency(dependency: &Dependency) -> Value {
    let mut entry = json!({ "package": dependency.name, "default-features": false });
    let git = dependency.source.as_ref().and_then(|source| source.repr.strip_prefix("git+"));
    if let Some(path) = &dependency.path {
        entry["path"] = json!(path);
    } else if let Some(git) = git {
        // As in `URL?branch=main`.
        let (url, reference) = git.split_once('?').unwrap_or((git, ""));
        entry["git"] = json!(url);
        reference.split_once('=').into_iter().for_each(|(key, name)| entry[key] = json!(name));
    } else {
        entry["version"] = json!(dependency.req.to_string());
        dependency.registry.iter().for_each(|index| entry["registry-index"] = json!(index));
    }
    entry
}

fn anchor_paths(value: &mut Value, root: &Path) {
    for (key, inner) in value.as_object_mut().into_iter().flatten() {
        match inner {
            Value::String(path) if key == "path" => *path = root.join(&*path).display().to_string(),
            inner => anchor_paths(inner, root),
        }
    }
}
