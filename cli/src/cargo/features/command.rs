//! The cargo command that the user gave, as far as covary must understand it.

use cargo_metadata::{Package, Target, TargetKind};
use itertools::{Itertools, chain};

use crate::cargo::packages::matches_glob;

/// The subcommands that take `--message-format json`.
const SPEAK_JSON: &str = "b bench build c check clippy d doc fix r run rustc rustdoc t test";
/// Those that leave dev-dependencies out, unless an option selects a target that has them.
const BUILD_FOR_USERS: &str = "b build c check clippy d doc r run rustc rustdoc";
/// The options that would make every build the same one.
const OWN_OPTIONS: &str = "--all-features --features -F --no-default-features --workspace --all --package -p --manifest-path";
/// Each selects targets that have dev-dependencies.
const DEV_TARGETS: &str = "--test --tests --example --examples --bench --benches --all-targets";
const OTHER_TARGETS: &str = "--lib --doc --bin --bins";
/// These say for what and where cargo builds, whatever the subcommand.
const SETTINGS: &str = "--target --target-dir --config -Z --release -r --offline --frozen --locked \
                        --ignore-rust-version --jobs -j";
/// Of the options that are looked at here, those whose value may be the next word.
const WITH_VALUES: &str = "--bin --test --example --bench --profile --message-format --target \
                           --target-dir --config -Z --jobs -j";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').contains(&name)
}

#[derive(Clone)]
pub(super) struct BuildCommand {
    subcommand: String,
    options: Vec<CargoOption>,
    /// From `--` on.
    pub(super) after: Vec<String>,
}

/// One word, or an option and its value, as they were typed.
#[derive(Clone, PartialEq)]
struct CargoOption(Vec<String>);

impl BuildCommand {
    pub(super) fn new(words: &[String]) -> Result<Self, String> {
        let mut words = words.strip_prefix(&["cargo".to_owned()]).unwrap_or(words).to_vec();
        // Only rustup's proxy takes one, and the builds use the cargo that started this command.
        if let Some(toolchain) = words.first().filter(|word| word.starts_with('+')) {
            return Err(format!("put the toolchain first: `cargo {toolchain} covary features ..`"));
        }
        if words.first().is_none_or(|word| word.starts_with('-')) {
            words.insert(0, "check".to_owned());
        }
        expand_aliases(&mut words);
        let after =
            words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
        let mut words = words.into_iter().peekable();
        let (subcommand, mut options) = (words.next().unwrap_or_default(), Vec::new());
        while let Some(word) = words.next() {
            let value =
                words.next_if(|next| is_among(WITH_VALUES, &word) && !next.starts_with('-'));
            options.push(CargoOption(chain([word], value).collect()));
        }
        if let Some(option) = options.iter().find(|option| is_among(OWN_OPTIONS, option.name())) {
            return Err(format!(
                "covary chooses the package and the features, so leave `{}` out of the cargo \
                 command; see `cargo covary features --help`",
                option.name()
            ));
        }
        Ok(Self { subcommand, options, after })
    }

    /// Up to any `--`.
    pub(super) fn words(&self) -> impl Iterator<Item = &String> {
        chain!([&self.subcommand], self.options.iter().flat_map(|option| &option.0))
    }

    /// The same with messages in JSON, if it can give them.
    pub(super) fn with_json(&self) -> Option<Self> {
        let mut command = self.clone();
        command.options.retain(|option| option.name() != "--message-format");
        command.options.push(CargoOption::of("--message-format=json"));
        is_among(SPEAK_JSON, &self.subcommand).then_some(command)
    }

    /// The same for a manifest whose lock file is only a start.
    pub(super) fn unlocked(mut self) -> Self {
        self.options.retain(|option| option.name() != "--locked");
        let frozen = self.options.iter_mut().filter(|option| option.name() == "--frozen");
        frozen.for_each(|option| *option = CargoOption::of("--offline"));
        self
    }

    pub(super) fn uses_dev_dependencies(&self) -> bool {
        let is_dev = |option: &CargoOption| match option.name() {
            "--profile" => matches!(option.value(), "test" | "bench"),
            name => is_among(DEV_TARGETS, name),
        };
        !is_among(BUILD_FOR_USERS, &self.subcommand) || self.options.iter().any(is_dev)
    }

    /// Whether cargo does the same for a package outside the workspace.
    pub(super) fn only_compiles(&self) -> bool {
        is_among("b build c check", &self.subcommand) && !self.uses_dev_dependencies()
    }

    /// A check of what the users of `package` compile, with the same settings.
    pub(super) fn check_of(&self, package: &Package) -> Self {
        let library = package.targets.iter().any(is_library).then(|| CargoOption::of("--lib"));
        self.sibling("check", library, SETTINGS)
    }

    /// The command that prints which features this one turns on, as `ID|FEATURES` for each package.
    pub(super) fn tree(&self) -> Self {
        let edges = if self.uses_dev_dependencies() { "normal,build,dev" } else { "normal,build" };
        let added = [&format!("--edges={edges}"), "--depth=0", "--format={p}|{f}"];
        self.sibling(
            "tree",
            added.map(CargoOption::of),
            "--target --config -Z --offline --frozen --locked",
        )
    }

    fn sibling(
        &self,
        name: &str,
        added: impl IntoIterator<Item = CargoOption>,
        kept: &str,
    ) -> Self {
        let kept = self.options.iter().filter(|option| is_among(kept, option.name())).cloned();
        let options = chain(added, kept).collect();
        Self { subcommand: name.to_owned(), options, after: Vec::new() }
    }

    /// For one of `all` packages, or `None` if it selects no target of that. As in cargo, a target
    /// need only be in one of them. One that is in none stays, for cargo to refuse.
    pub(super) fn narrowed_to(&self, package: &Package, all: &[&Package]) -> Option<Self> {
        let has_targets = |command: &Self| {
            let mut names = command.options.iter().map(CargoOption::name);
            names.any(|name| is_among(DEV_TARGETS, name) || is_among(OTHER_TARGETS, name))
        };
        let mut narrowed = self.clone();
        narrowed
            .options
            .retain(|option| option.fits(package) || !all.iter().any(|other| option.fits(other)));
        (has_targets(&narrowed) == has_targets(self)).then_some(narrowed)
    }
}

impl CargoOption {
    fn of(word: &str) -> Self {
        Self(vec![word.to_owned()])
    }

    fn name(&self) -> &str {
        match &*self.0[0] {
            long if long.starts_with("--") => long.split('=').next().unwrap_or(long),
            short if short.starts_with('-') => short.get(..2).unwrap_or(short),
            word => word,
        }
    }

    fn value(&self) -> &str {
        self.0.get(1).map_or(self.0[0][self.name().len()..].trim_start_matches('='), String::as_str)
    }

    /// False if it asks for a target that `package` lacks.
    fn fits(&self, package: &Package) -> bool {
        let kind = match self.name() {
            "--lib" | "--doc" => return package.targets.iter().any(is_library),
            "--bins" => return package.targets.iter().any(Target::is_bin),
            "--examples" => return package.targets.iter().any(Target::is_example),
            "--bin" => TargetKind::Bin,
            "--test" => TargetKind::Test,
            "--example" => TargetKind::Example,
            "--bench" => TargetKind::Bench,
            _ => return true,
        };
        let is_named = |target: &Target| {
            target.kind.contains(&kind) && matches_glob(self.value(), &target.name)
        };
        package.targets.iter().any(is_named)
    }
}

pub(super) fn is_library(target: &Target) -> bool {
    use TargetKind::{Bench, Bin, CustomBuild, Example, Test};
    !target.kind.iter().any(|kind| matches!(kind, Bench | Bin | CustomBuild | Example | Test))
}

/// An alias may hold any option, such as `--all-features`.
fn expand_aliases(words: &mut Vec<String>) {
    // What is wrong with a configuration is for cargo to say.
    let mut aliases = cargo_config2::Config::load().map(|config| config.alias).unwrap_or_default();
    // One that runs a program hands the features on to that, and cargo's own commands have none.
    aliases.retain(|name, alias| {
        let is_built_in = name.len() > 1 && name != "clippy" && is_among(SPEAK_JSON, name);
        !is_built_in && alias.list.first().is_some_and(|first| !is_among("r run", first))
    });
    while let Some(alias) = aliases.remove(&words[0]) {
        words.splice(..1, alias.list);
    }
}
