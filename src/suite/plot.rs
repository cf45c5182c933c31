//! Coverage against rows, as SVG. The picture holds numbers only, never the user's text.

use std::error::Error;

use itertools::Itertools;
use plotters::prelude::*;

use super::report::Share;
use crate::text::{counted, grouped};

const SIZE: (u32, u32) = (760, 440);
/// The most points on one curve.
const POINTS: usize = 400;
/// Blue and vermilion stay apart for colour-blind readers.
const COVERING: RGBColor = RGBColor(0x00, 0x72, 0xb2);
const RANDOM: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

/// The tuples covered after each row.
#[derive(Debug, Clone, Default)]
pub(super) struct Curves {
    pub(super) covering: Vec<u64>,
    /// The trials, from the first to finish to the last.
    pub(super) random: Vec<Vec<u64>>,
}

impl Curves {
    pub(super) fn plot(&self, strength: usize) -> String {
        let mut svg = String::new();
        self.draw(&mut svg, strength).expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, svg: &mut String, strength: usize) -> Result<(), Box<dyn Error>> {
        let Self { covering, random } = self;
        let (tuples, median) = (after(covering, usize::MAX), &random[random.len() / 2]);
        let longest = median.len().max(covering.len()).max(1);
        let title = format!("Coverage of {} at strength {strength}", counted(tuples, "tuple"));

        let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(title, ("sans-serif", 22))
            .margin(20)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(0..longest, 0.0..100.0)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(1)
            .label_style(("sans-serif", 16))
            .x_desc("rows run")
            .x_label_formatter(&|rows| grouped(rows))
            .y_desc("tuples covered")
            .y_label_formatter(&|percent| format!("{percent}%"))
            .draw()?;

        let ranked = |rank: usize| {
            move |rows| {
                random.iter().map(|trial| after(trial, rows)).sorted_unstable().collect_vec()[rank]
            }
        };
        let [worst, best] = [0, random.len() - 1].map(|rank| points(longest, tuples, ranked(rank)));
        let band = worst.into_iter().rev().chain(best).collect_vec();
        chart.draw_series([Polygon::new(band, RANDOM.mix(0.2))])?;

        let middle = ranked(random.len() / 2);
        let series: [(_, _, _, &dyn Fn(usize) -> u64); 2] = [
            ("covering".to_owned(), COVERING, covering.len(), &|rows| after(covering, rows)),
            (format!("random, median of {}", random.len()), RANDOM, median.len(), &middle),
        ];
        for (name, colour, rows, covered) in series {
            let (curve, pen) = (points(rows, tuples, covered), colour.stroke_width(3));
            let share = Share { covered: covered(rows), feasible: tuples }.percent();
            chart.draw_series(curve.last().map(|&end| Circle::new(end, 5, colour.filled())))?;
            chart
                .draw_series(LineSeries::new(curve, pen))?
                .label(format!("{name}: {share} in {}", counted(rows, "row")))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], pen));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .label_font(("sans-serif", 16))
            .background_style(WHITE)
            .draw()?;
        Ok(page.present()?)
    }
}

/// The percentages `covered` from 0 to `rows`, densest at the start, where the curve is steepest.
fn points(rows: usize, tuples: u64, covered: impl Fn(usize) -> u64) -> Vec<(usize, f64)> {
    let steps = (0..=POINTS).map(|step| (rows * step * step).div_ceil(POINTS * POINTS)).dedup();
    steps.map(|row| (row, 100.0 * covered(row) as f64 / tuples.max(1) as f64)).collect()
}

fn after(curve: &[u64], rows: usize) -> u64 {
    curve[..rows.min(curve.len())].last().copied().unwrap_or(0)
}
