//! Reads a regular expression, and refuses what no text could be built for piece by piece.

use std::fmt::Display;

use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::ast::{self, AssertionKind, Ast, Span};
use regex_syntax::hir::translate::Translator;
use regex_syntax::hir::{Hir, Look};

/// With a matcher of whole texts. The error follows the pattern.
pub(super) fn parse(pattern: &str) -> Result<(Hir, Regex), String> {
    let ast = ast::parse::Parser::new().parse(pattern);
    let mut ast = ast.map_err(|error| refusal(pattern, error.span(), error.kind()))?;
    let translate = |ast: &Ast| {
        let hir = Translator::new().translate(pattern, ast);
        hir.map_err(|error| refusal(pattern, error.span(), error.kind()))
    };
    let whole = Hir::concat(vec![Hir::look(Look::Start), translate(&ast)?, Hir::look(Look::End)]);
    prepare(pattern, &mut ast, [true; 2])?;
    let config = Regex::config().which_captures(WhichCaptures::Implicit);
    let matcher = Regex::builder().configure(config).build_from_hir(&whole);
    let too_large = |_| "is too large to match; lower the bounds of its repeats".to_owned();
    Ok((translate(&ast)?, matcher.map_err(too_large)?))
}

fn refusal(pattern: &str, span: &Span, why: impl Display) -> String {
    let column = pattern[..span.start.offset].chars().count() + 1;
    format!("is refused at character {column}: {why}")
}

/// `at_ends` tells whether nothing can come before `ast`, and after it.
fn prepare(pattern: &str, ast: &mut Ast, at_ends: [bool; 2]) -> Result<(), String> {
    use AssertionKind::{EndLine, EndText, StartLine, StartText};
    let is_empty = |ast: &Ast| {
        let hir = Translator::new().translate(pattern, ast);
        hir.is_ok_and(|hir| hir.properties().minimum_len().is_none())
    };
    match ast {
        Ast::Assertion(assertion) => match (&assertion.kind, at_ends) {
            (StartLine | StartText, [true, _]) | (EndLine | EndText, [_, true]) => Ok(()),
            _ => {
                let why = "the only assertions are `^` at the start and `$` at the end";
                Err(refusal(pattern, &assertion.span, why))
            }
        },
        Ast::ClassBracketed(_) | Ast::ClassUnicode(_) => match is_empty(ast) {
            true => Err(refusal(pattern, ast.span(), "the class has no character")),
            false => Ok(()),
        },
        Ast::Repetition(repeat) => prepare(pattern, &mut repeat.ast, [false; 2]),
        Ast::Group(group) => prepare(pattern, &mut group.ast, at_ends),
        Ast::Concat(parts) => {
            let first = parts.asts.iter().take_while(|part| matches!(part, Ast::Flags(_))).count();
            let count = parts.asts.len();
            parts.asts.iter_mut().enumerate().try_for_each(|(place, part)| {
                prepare(
                    pattern,
                    part,
                    [at_ends[0] && place <= first, at_ends[1] && place + 1 == count],
                )
            })
        }
        Ast::Alternation(arms) => arms.asts.iter_mut().try_for_each(|arm| {
            prepare(pattern, arm, at_ends)?;
            // `a|b|c` would become `[a-c]`, of which only the ends are covered. An empty group
            // after each keeps them apart.
            let (span, kind) = (*arm.span(), ast::GroupKind::CaptureIndex(1));
            let empty = Ast::group(ast::Group { span, kind, ast: Box::new(Ast::empty(span)) });
            *arm = Ast::concat(ast::Concat { span, asts: vec![arm.clone(), empty] });
            Ok(())
        }),
        _ => Ok(()),
    }
}
