//! `cargo covary features`

mod build;
mod graph;
mod options;
mod report;

use std::collections::HashMap;

use clap::{Args, ValueEnum};
use covary_engine::wording::counted;
use serde_json::json;

use build::{BuildError, CargoLine};
use graph::FeatureGraph;
use options::FeatureOptions;
use report::FeatureReport;

use super::packages::{Member, PackageArgs};
use crate::error::CommandError;
use crate::feature_search::{FeatureSearch, FeatureSet};
use crate::github::MAX_JOBS;
use crate::output::{print, say};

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
    graph: FeatureGraph,
    search: FeatureSearch,
    line: CargoLine<'a>,
}

/// Tells whether a build failed.
pub(super) fn run(args: &FeaturesArgs) -> Result<bool, CommandError> {
    let members = args.packages.members()?;
    if !args.ignore_unknown_features {
        args.options.check_names(&Vec::from_iter(members.iter().map(|member| &member.package)))?;
    }
    let checks = members.iter().map(|member| FeatureCheck::new(member, args));
    let checks = checks.collect::<Result<Vec<_>, _>>()?;
    if let Some(format) = args.plan {
        return print_plan(&checks, format).map(|()| false);
    }
    checks.iter().try_fold(false, |has_failed, check| Ok(has_failed | check.run(args.quiet)?))
}

impl<'a> FeatureCheck<'a> {
    fn new(member: &'a Member, args: &'a FeaturesArgs) -> Result<Self, CommandError> {
        let (name, options) =
            (member.package.name.as_str(), args.options.with_those_of(&member.package)?);
        let (graph, rules) = FeatureGraph::new(member, &options);
        graph.remarks.iter().for_each(|remark| say(format_args!("{name}: {remark}")));
        let strength = options.strength.map_or(STRENGTH, usize::from);
        let search = FeatureSearch { rules, strength, explain_builds: args.explain_builds };
        Ok(Self { name, graph, search, line: CargoLine::new(&args.command, member.selection())? })
    }

    /// What `--features` takes for `set`.
    fn features(&self, set: &FeatureSet) -> String {
        self.graph.list(&self.search.rules.generators(set))
    }

    fn run(&self, is_quiet: bool) -> Result<bool, CommandError> {
        let Self { name, graph, search, line } = self;
        let mut builds = 0;
        let mut build = |features: &str| {
            let error = line.build(features)?;
            builds += 1;
            if !is_quiet {
                let end = if error.is_some() { "FAILED" } else { "passed" };
                say(format_args!("{name}: build {builds} {end}: [{features}]"));
            }
            Ok::<_, String>(error)
        };
        let mut errors = HashMap::<FeatureSet, BuildError>::new();
        let findings = search.run(&mut |set| {
            let error = build(&self.features(set))?;
            Ok(error.map(|error| errors.entry(set.clone()).or_insert(error).identity.clone()))
        });
        let mut findings = findings.map_err(|error| format!("{name}: {error}"))?;

        let mut of_optional_deps = None;
        if let Some(features) = &graph.with_optional_deps {
            let error = build(features)?;
            findings.search_builds += 1;
            findings.passed_builds += usize::from(error.is_none());
            of_optional_deps =
                error.filter(|own| errors.values().all(|known| known.identity != own.identity));
        }
        let has_failed = !findings.failures.is_empty() || of_optional_deps.is_some();
        let report = FeatureReport { name, graph, search, line, of_optional_deps };
        print(|out| writeln!(out, "{}", report.text(&findings, &errors)))?;
        Ok(has_failed)
    }
}

fn print_plan(checks: &[FeatureCheck<'_>], format: PlanFormat) -> Result<(), CommandError> {
    let mut jobs = Vec::new();
    for check in checks {
        let sets = check.search.plan().map_err(|error| format!("{}: {error}", check.name))?;
        let lists = sets.iter().map(|set| check.features(set));
        jobs.extend(lists.chain(check.graph.with_optional_deps.clone()).map(|list| (check, list)));
    }
    let text = match format {
        PlanFormat::Commands => {
            Vec::from_iter(jobs.iter().map(|(check, features)| check.line.text(features)))
                .join("\n")
        }
        PlanFormat::Github if jobs.len() > MAX_JOBS => {
            let builds = counted(jobs.len(), "build");
            return Err(format!("the plan has {builds}, and GitHub runs at most {MAX_JOBS} jobs of a matrix; group features, or plan each package apart").into());
        }
        PlanFormat::Github => {
            let job = |(check, features): &(&FeatureCheck<'_>, String)| json!({ "package": check.name, "features": features, "command": check.line.text(features) });
            json!({ "include": Vec::from_iter(jobs.iter().map(job)) }).to_string()
        }
    };
    print(|out| writeln!(out, "{text}")).map(drop)
}
