//! `cargo covary features`

mod build;
mod command;
mod dependent;
mod errors;
mod graph;
mod implications;
mod line;
mod options;
mod report;

use std::collections::HashMap;

use clap::{Args, ValueEnum};
use covary_engine::wording::counted;
use itertools::Itertools;
use serde_json::json;

use build::{SetBuilder, may_leak};
use command::BuildCommand;
use graph::FeatureGraph;
use implications::Implications;
use line::FeatureNames;
use options::FeatureOptions;
use report::FeatureReport;

use super::packages::{PackageArgs, WorkspaceMember};
use crate::error::CommandError;
use crate::feature_search::{FeatureSearch, FeatureSet};
use crate::github::MAX_JOBS;
use crate::output::{print, say, warn};

const STRENGTH: usize = 3;

#[derive(Args)]
pub(super) struct FeaturesArgs {
    /// The cargo command and its options [default: check]
    #[arg(last = true)]
    command: Vec<String>,
    /// Build nothing, and print the planned sets
    #[arg(long, visible_alias = "print-command-list", value_name = "FORMAT", num_args = 0..=1, default_missing_value = "commands")]
    plan: Option<PlanFormat>,
    /// The most builds to spend on the causes of a package's failures
    #[arg(long, value_name = "N", default_value_t = 200)]
    explain_builds: usize,
    /// Do not list each build as it ends
    #[arg(short, long)]
    quiet: bool,
    /// Let the options name features that no package has
    #[arg(long)]
    ignore_unknown_features: bool,
    #[command(flatten)]
    options: FeatureOptions,
    #[command(flatten)]
    packages: PackageArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum PlanFormat {
    /// A cargo line for each set
    Commands,
    /// A GitHub Actions matrix on one line, for `fromJSON`
    Github,
}

/// One package, ready to be searched.
struct FeatureCheck<'a> {
    name: &'a str,
    graph: FeatureGraph<'a>,
    search: FeatureSearch,
    builder: SetBuilder<'a>,
}

#[derive(PartialEq)]
enum CheckEnd {
    Passed,
    Failed,
    /// No build failed, but some were not of the set that was asked for.
    Unproven,
}

/// Tells whether a build failed.
pub(super) fn run(args: &FeaturesArgs) -> Result<bool, CommandError> {
    let members = args.packages.members()?;
    let packages = members.iter().map(|member| &member.package).collect_vec();
    if !args.ignore_unknown_features {
        args.options.check_names(&packages)?;
    }
    let (command, mut checks) = (BuildCommand::new(&args.command)?, Vec::new());
    for member in &members {
        let name = &member.package.name;
        match command.narrowed_to(&member.package, &packages) {
            Some(command) => checks.push(FeatureCheck::new(member, command, args)?),
            None => {
                say(format_args!("{name}: left out, as the command selects none of its targets"))
            }
        }
    }
    if let Some(format) = args.plan {
        return print_plan(&checks, format).map(|()| false);
    }
    let ends: Vec<_> = checks.iter().map(|check| check.run(args.quiet)).try_collect()?;
    match ends.contains(&CheckEnd::Failed) {
        false if ends.contains(&CheckEnd::Unproven) => Err("not every set could be built".into()),
        has_failed => Ok(has_failed),
    }
}

impl<'a> FeatureCheck<'a> {
    fn new(
        member: &'a WorkspaceMember,
        command: BuildCommand,
        args: &FeaturesArgs,
    ) -> Result<Self, CommandError> {
        let (name, options) =
            (member.package.name.as_str(), args.options.with_those_of(&member.package)?);
        let builder = if args.plan.is_some() {
            warn(may_leak(member, &command).then(|| {
                format!("{name}: these lines may turn on more features than a dependent crate gets; only a run without --plan also builds that")
            }));
            SetBuilder::plain(member, command)
        } else {
            SetBuilder::new(member, command, &options.forced_in(&member.package))?
        };
        let implications = Implications::new(&member.package, builder.first())?;
        let (graph, rules) = FeatureGraph::new(member, &options, implications);
        graph.remarks.iter().for_each(|remark| say(format_args!("{name}: {remark}")));
        let strength = options.strength.map_or(STRENGTH, usize::from);
        let search = FeatureSearch { rules, strength, explain_builds: args.explain_builds };
        Ok(Self { name, graph, search, builder })
    }

    /// What `--features` takes for `set`.
    fn features(&self, set: &FeatureSet) -> String {
        self.graph.list(&self.search.rules.generators(set))
    }

    fn run(&self, is_quiet: bool) -> Result<CheckEnd, CommandError> {
        let Self { name, graph, search, builder } = self;
        let (mut builds, mut failures, mut not_as_asked) = (0, HashMap::new(), FeatureNames::new());
        let mut has_compiled = false;
        let findings = search.run(&mut |set| {
            let (features, mut compiles) = (self.features(set), false);
            let failure = builder.build(&features, |copies| {
                compiles = !copies.is_empty();
                // A build script or a macro may need a further copy, with features of its own.
                let differences = copies.iter().map(|copy| graph.differences(&features, copy));
                not_as_asked.extend(differences.min_by_key(FeatureNames::len).unwrap_or_default());
            })?;
            builds += 1;
            has_compiled |= compiles || failure.is_some();
            if !is_quiet {
                let end = if failure.is_some() { "FAILED" } else { "passed" };
                say(format_args!("{name}: build {builds} {end}: [{features}]"));
            }
            let identities = failure.as_ref().map(|failure| failure.errors.identities.clone());
            failures.extend(failure.map(|failure| (set.clone(), failure)));
            Ok(identities.unwrap_or_default())
        });
        let mut findings = findings.map_err(|error| format!("{name}: {error}"))?;
        if !has_compiled {
            say(format_args!("{name}: not checked, as the command compiles none of its targets"));
            return Ok(CheckEnd::Unproven);
        }

        let report = FeatureReport { name, graph, search, not_as_asked };
        for set in findings.failures.iter().flat_map(|failure| report.replayed(failure)).unique() {
            let failure = failures.get_mut(set).expect("it has failed");
            findings.explain_builds += usize::from(builder.simplify(&self.features(set), failure));
        }
        print(|out| writeln!(out, "{}", report.text(&findings, &failures)))?;
        Ok(match (findings.failures.is_empty(), report.not_as_asked.is_empty()) {
            (false, _) => CheckEnd::Failed,
            (true, true) => CheckEnd::Passed,
            (true, false) => CheckEnd::Unproven,
        })
    }
}

fn print_plan(checks: &[FeatureCheck<'_>], format: PlanFormat) -> Result<(), CommandError> {
    let mut jobs = Vec::new();
    for check in checks {
        let sets = check.search.plan().map_err(|error| format!("{}: {error}", check.name))?;
        jobs.extend(sets.iter().map(|set| (check, check.features(set))));
    }
    let text = match format {
        PlanFormat::Commands => Vec::from_iter(
            jobs.iter().map(|(check, features)| check.builder.in_place.text(features)),
        )
        .join("\n"),
        PlanFormat::Github if jobs.len() > MAX_JOBS => {
            let builds = counted(jobs.len(), "build");
            return Err(format!("the plan has {builds}, and GitHub runs at most {MAX_JOBS} jobs of a matrix; group features, or plan each package apart").into());
        }
        PlanFormat::Github => {
            let job = |(check, features): &(&FeatureCheck<'_>, String)| json!({ "package": check.name, "features": features, "command": check.builder.in_place.text(features) });
            json!({ "include": Vec::from_iter(jobs.iter().map(job)) }).to_string()
        }
    };
    print(|out| writeln!(out, "{text}")).map(drop)
}
