//! The search against brute force, on made-up crates.

use covary_engine::Random;
use itertools::Itertools;

use super::*;

/// It fails where all of `on` are on, and none of `off` is.
struct Planted {
    on: FeatureSet,
    off: FeatureSet,
}

fn some_of(count: usize, most: usize, random: &mut Random) -> FeatureSet {
    (0..random.below(most + 1)).map(|_| random.below(count)).collect()
}

fn random_rules(count: usize, random: &mut Random) -> FeatureRules {
    let mut rules = FeatureRules::default();
    for feature in 0..count {
        let parent = (feature > 0 && random.below(3) == 0).then(|| random.below(feature));
        let implied = parent.map(|parent| rules.implied[parent].clone()).unwrap_or_default();
        rules.implied.push(&implied | &[feature].into());
    }
    rules.conflicts.extend((random.below(3) == 0).then(|| [count - 1, count - 2]));
    rules.choices.extend((random.below(4) == 0).then(|| [0, 1].into()));
    rules
}

fn valid_sets(rules: &FeatureRules) -> Vec<FeatureSet> {
    let is_valid = |set: &FeatureSet| {
        set.iter().all(|&feature| rules.implied[feature].is_subset(set))
            && !rules.conflicts.iter().any(|pair| pair.iter().all(|feature| set.contains(feature)))
            && rules.choices.iter().all(|choice| !choice.is_disjoint(set))
    };
    (0..rules.count()).powerset().map(FeatureSet::from_iter).filter(is_valid).collect()
}

fn search(rules: FeatureRules) -> FeatureSearch {
    FeatureSearch { rules, strength: 3, explain_builds: 500 }
}

#[test]
fn a_plan_is_valid_and_holds_every_triple_and_each_feature_alone() {
    for seed in 0..20 {
        let search = search(random_rules(8, &mut Random::new(seed)));
        let (plan, valid) = (search.plan().unwrap(), valid_sets(&search.rules));
        assert!(plan.iter().all(|set| valid.contains(set)) && plan.iter().all_unique());
        for triple in (0..8).array_combinations::<3>() {
            let kinds = |sets: &[FeatureSet]| {
                sets.iter().map(|set| triple.map(|feature| set.contains(&feature))).unique().count()
            };
            assert_eq!(kinds(&plan), kinds(&valid), "seed {seed}");
        }
        let alone = search.rules.implied.iter().filter(|set| valid.contains(set));
        assert!(alone.into_iter().all(|set| plan.contains(set)), "seed {seed}");
    }
}

#[test]
fn planted_failures_are_found_and_no_set_is_built_twice() {
    let (mut planted_in_all, mut found_in_all, mut exact, mut lone) = (0, 0, 0, 0);
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let search = search(random_rules(9, &mut random));
        let plant = |_| Planted { on: some_of(9, 2, &mut random), off: some_of(9, 3, &mut random) };
        let planted = (0..1 + seed % 3).map(plant).collect_vec();
        let error_of = |set: &FeatureSet| {
            planted.iter().position(|fault| fault.on.is_subset(set) && fault.off.is_disjoint(set))
        };
        let mut built = Vec::new();
        let findings = search.run(&mut |set| {
            built.push(set.clone());
            Ok(error_of(set).iter().map(ToString::to_string).collect())
        });
        let (findings, valid) = (findings.unwrap(), valid_sets(&search.rules));
        assert!(built.iter().all_unique() && built.iter().all(|set| valid.contains(set)));
        assert_eq!(built.len(), findings.search_builds + findings.explain_builds);
        assert!(!findings.is_cut_short, "seed {seed}");

        let errors = valid.iter().filter_map(error_of).unique().count();
        // Only a cause of more than three features, two of them on, can escape.
        if let [Planted { on, off }] = &planted[..]
            && (on.len() + off.len() <= 3 || on.len() < 2 && search.rules.choices.is_empty())
        {
            assert_eq!(findings.failures.len(), errors, "seed {seed}");
        }
        planted_in_all += errors;
        found_in_all += findings.failures.len();
        if let ([failure], 1) = (&findings.failures[..], planted.len()) {
            let is_blamed = |set: &FeatureSet| failure.causes.iter().any(|cause| cause.holds(set));
            lone += 1;
            exact += usize::from(valid.iter().all(|set| is_blamed(set) == error_of(set).is_some()));
        }
    }
    assert!(found_in_all * 100 >= planted_in_all * 95, "{found_in_all} of {planted_in_all}");
    assert!(lone > 20 && exact == lone, "{exact} of {lone}");
}

#[test]
fn no_cause_holds_a_set_that_passes_however_errors_hide_or_mimic_each_other() {
    // With the last three, two errors hide each other.
    for seed in (0..100).chain([923, 1385, 5689]) {
        let mut random = Random::new(seed);
        let search = search(random_rules(7, &mut random));
        let plant = |_| Planted { on: some_of(7, 2, &mut random), off: some_of(7, 2, &mut random) };
        let planted = (0..2 + seed % 2).map(plant).collect_vec();
        let faults_of = |set: &FeatureSet| {
            let faults = planted
                .iter()
                .positions(|fault| fault.on.is_subset(set) && fault.off.is_disjoint(set));
            faults.map(|fault| fault.to_string()).collect_vec()
        };
        for shown in [1, planted.len()] {
            let errors_of = |set: &FeatureSet| faults_of(set).into_iter().take(shown).collect();
            let findings = search.run(&mut |set| Ok(errors_of(set))).unwrap();
            for cause in findings.failures.iter().flat_map(|failure| &failure.causes) {
                let mut inside =
                    valid_sets(&search.rules).into_iter().filter(|set| cause.holds(set));
                assert_eq!(
                    inside.find(|set| faults_of(set).is_empty()),
                    None,
                    "seed {seed}: {cause:?}"
                );
            }
        }
    }
}

/// The causes that a search names among four free features.
fn causes(errors_of: impl Fn([bool; 4]) -> &'static [&'static str]) -> Vec<String> {
    let implied = (0..4).map(|feature| [feature].into()).collect();
    let search = search(FeatureRules { implied, ..FeatureRules::default() });
    let findings = search.run(&mut |set| {
        let errors = errors_of([0, 1, 2, 3].map(|feature| set.contains(&feature)));
        Ok(errors.iter().map(ToString::to_string).collect())
    });
    let causes = findings.unwrap().failures.into_iter().flat_map(|failure| failure.causes);
    causes.map(|cause| format!("{:?} unless {:?}", cause.on, cause.unless)).sorted().collect()
}

#[test]
fn the_cure_of_one_error_is_not_asked_of_another() {
    let chained = causes(|[_, b, c, d]| match (b && !c, d && !b) {
        (true, _) => &["b needs c"],
        (_, true) => &["d needs b"],
        _ => &[],
    });
    assert_eq!(chained, ["{1} unless [{2}]", "{3} unless [{1}]"]);
}

#[test]
fn a_gap_between_the_edges_of_a_cause_is_found() {
    let exactly_one = causes(|[a, b, _, d]| if d && a == b { &["pick one"] } else { &[] });
    assert_eq!(exactly_one.len(), 2, "{exactly_one:?}");
    assert_eq!(exactly_one[0], "{0, 1, 3} unless []");
}

#[test]
fn a_search_with_no_budget_still_names_each_error() {
    let rules = FeatureRules {
        implied: (0..6).map(|feature| [feature].into()).collect(),
        ..FeatureRules::default()
    };
    let search = FeatureSearch { explain_builds: 0, ..search(rules) };
    let errors = |set: &FeatureSet| set.is_superset(&[1, 4].into()).then(String::new);
    let findings = search.run(&mut |set| Ok(errors(set).into_iter().collect())).unwrap();
    assert!(findings.is_cut_short && findings.explain_builds == 0);
    assert!(findings.failures[0].smallest.is_superset(&[1, 4].into()));
}
