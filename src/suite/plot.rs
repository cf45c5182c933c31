//! Coverage against rows, as SVG. The picture holds numbers only, never the user's text.

use std::fmt;

use itertools::Itertools;

use super::report::Share;
use crate::text::{counted, grouped};

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 440.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 36.0;
const TOP: f64 = 60.0;
const BOTTOM: f64 = HEIGHT - 56.0;
/// The most points on one curve.
const POINTS: usize = 400;
/// Blue and vermilion stay apart for colour-blind readers.
const COVERING: &str = "#0072b2";
const RANDOM: &str = "#d55e00";

/// The tuples covered after each row.
#[derive(Debug, Clone, Default)]
pub(super) struct Curves {
    pub(super) covering: Vec<u64>,
    /// The trials, from the first to finish to the last.
    pub(super) random: Vec<Vec<u64>>,
}

pub(super) struct Plot<'a> {
    pub(super) curves: &'a Curves,
    pub(super) strength: usize,
}

struct Scale {
    rows: usize,
    tuples: u64,
}

impl Scale {
    fn x(&self, rows: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * rows as f64 / self.rows as f64
    }

    fn y(&self, covered: u64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * covered as f64 / self.tuples as f64
    }

    /// The points of `covered` from 0 to `rows`, densest at the start, where it is steepest.
    fn points(&self, rows: usize, covered: impl Fn(usize) -> u64) -> Vec<String> {
        let steps = (0..=POINTS).map(|step| (rows * step * step).div_ceil(POINTS * POINTS)).dedup();
        steps.map(|row| format!("{:.1},{:.1}", self.x(row), self.y(covered(row)))).collect()
    }
}

fn after(curve: &[u64], rows: usize) -> u64 {
    curve[..rows.min(curve.len())].last().copied().unwrap_or(0)
}

/// The least of 1, 2, 5, 10, 20 and so on that spans `rows` in eight steps.
fn tick_step(rows: usize) -> usize {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.find(|step| step * 8 >= rows).expect("the steps have no end")
}

impl Plot<'_> {
    fn write_axes(&self, f: &mut fmt::Formatter<'_>, scale: &Scale, step: usize) -> fmt::Result {
        for percent in (0..=100).step_by(20) {
            let y = BOTTOM - (BOTTOM - TOP) * f64::from(percent) / 100.0;
            writeln!(f, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##)?;
            text(f, (LEFT - 8.0, y + 4.0), "end", format_args!("{percent}%"))?;
        }
        for rows in (0..=scale.rows).step_by(step) {
            writeln!(f, r##"<path d="M{:.1} {BOTTOM}v5" stroke="#555"/>"##, scale.x(rows))?;
            text(f, (scale.x(rows), BOTTOM + 20.0), "middle", grouped(rows))?;
        }
        writeln!(f, r##"<path d="M{LEFT} {BOTTOM}H{RIGHT}" stroke="#555"/>"##)?;
        text(f, ((LEFT + RIGHT) / 2.0, HEIGHT - 14.0), "middle", "rows run")?;
        writeln!(f, r#"<g transform="rotate(-90)">"#)?;
        text(f, (-(TOP + BOTTOM) / 2.0, 20.0), "middle", "tuples covered")?;
        writeln!(f, "</g>")
    }
}

impl fmt::Display for Plot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Curves { covering, random } = self.curves;
        let (tuples, median) = (after(covering, usize::MAX), &random[random.len() / 2]);
        let longest = median.len().max(covering.len()).max(1);
        let step = tick_step(longest);
        let scale = Scale { rows: longest.next_multiple_of(step), tuples: tuples.max(1) };
        let title =
            format!("Coverage of {} at strength {}", counted(tuples, "tuple"), self.strength);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" fill="#222">"##
        )?;
        writeln!(f, "<title>{title}</title>")?;
        writeln!(f, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        writeln!(f, r#"<text x="{LEFT}" y="32" font-size="17">{title}</text>"#)?;
        self.write_axes(f, &scale, step)?;

        let ranked = |rank: usize| {
            move |rows| {
                random.iter().map(|trial| after(trial, rows)).sorted_unstable().collect_vec()[rank]
            }
        };
        let (worst, best) = (ranked(0), ranked(random.len() - 1));
        let band = scale.points(scale.rows, worst).into_iter().rev();
        let band = band.chain(scale.points(scale.rows, best)).join(" ");
        writeln!(f, r#"<polygon points="{band}" fill="{RANDOM}" opacity="0.2"/>"#)?;

        let middle = ranked(random.len() / 2);
        let series: [(_, _, _, &dyn Fn(usize) -> u64); 2] = [
            ("covering".to_owned(), COVERING, covering.len(), &|rows| after(covering, rows)),
            (format!("random, median of {}", random.len()), RANDOM, median.len(), &middle),
        ];
        for (index, (name, colour, rows, covered)) in series.into_iter().enumerate().rev() {
            let points = scale.points(rows, covered).join(" ");
            let pen = format!(r#"fill="none" stroke="{colour}" stroke-width="2.5""#);
            writeln!(f, r#"<polyline points="{points}" {pen} stroke-linejoin="round"/>"#)?;
            let (x, y) = (scale.x(rows), scale.y(covered(rows)));
            writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4.5" fill="{colour}"/>"#)?;
            writeln!(
                f,
                r#"<path d="M{x:.1} {y:.1}V{BOTTOM}" stroke="{colour}" stroke-dasharray="2 4"/>"#
            )?;

            let share = Share { covered: covered(rows), feasible: tuples }.percent();
            let (x, y) = (RIGHT - 370.0, BOTTOM - 44.0 + 22.0 * index as f64);
            writeln!(
                f,
                r#"<rect x="{}" y="{}" width="376" height="22" fill="white"/>"#,
                x - 6.0,
                y - 11.0
            )?;
            writeln!(f, r#"<path d="M{x} {y}h22" {pen}/>"#)?;
            let label = format!("{name}: {share} in {}", counted(rows, "row"));
            text(f, (x + 30.0, y + 4.0), "start", label)?;
        }
        writeln!(f, "</svg>")
    }
}

fn text(
    f: &mut fmt::Formatter,
    (x, y): (f64, f64),
    anchor: &str,
    text: impl fmt::Display,
) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}
