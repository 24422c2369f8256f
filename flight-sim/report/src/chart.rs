//! Charts as inline SVG. Only numbers and fixed axis titles go in; the legend is HTML.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::words::number;

// From Okabe and Ito's palette, which all kinds of colour vision can tell apart.
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub const GREY: RGBColor = RGBColor(150, 158, 168);
const GREEN: RGBColor = RGBColor(0, 158, 115);
const ORANGE: RGBColor = RGBColor(230, 159, 0);
const PURPLE: RGBColor = RGBColor(204, 121, 167);
pub const PALETTE: [RGBColor; 5] = [BLUE, VERMILION, GREEN, ORANGE, PURPLE];
const INK: RGBColor = RGBColor(60, 68, 78);

const SMALL_PX: (u32, u32) = (400, 330);
const WIDE_PX: (u32, u32) = (1040, 320);

/// A longer series is thinned evenly, to keep the page light.
pub const POINTS_MAX: usize = 2000;

#[derive(Clone, Copy)]
pub enum Pen {
    Line,
    Dashes,
    Specks,
    Dots,
    Rings,
    Triangles,
}

pub struct Series {
    name: String,
    pen: Pen,
    colour: RGBColor,
    points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        pen: Pen,
        colour: RGBColor,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let all: Vec<_> = points.into_iter().collect();
        let points = all.iter().copied().step_by(all.len().div_ceil(POINTS_MAX).max(1)).collect();
        Self { name: name.into(), pen, colour, points }
    }
}

#[derive(Clone, Copy)]
pub enum Axis {
    /// From 0 to 1.
    Share(&'static str),
    /// Whole numbers, such as sols.
    Whole(&'static str),
    /// Logarithmic, if a few values would otherwise flatten the rest.
    Amount(&'static str),
}

/// An axis, fitted to its values.
struct Scale {
    axis: Axis,
    is_log: bool,
    range: Range<f64>,
}

impl Scale {
    fn fit(axis: Axis, mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let [least, middle, most] = [0, values.len() / 2, values.len() - 1].map(|at| values[at]);
        let is_log = matches!(axis, Axis::Amount(_)) && least > 0.0 && most > 20.0 * middle;
        let [least, most] = [least, most].map(|value| if is_log { value.log10() } else { value });
        let margin = match axis {
            Axis::Share(_) => return Self { axis, is_log, range: 0.0..1.0 },
            Axis::Whole(_) => ((most - least) / 50.0).max(0.5),
            Axis::Amount(_) => ((most - least) / 25.0).max(most.abs() / 100.0).max(1e-6),
        };
        Self { axis, is_log, range: least - margin..most + margin }
    }

    fn place(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }

    /// No more than keeps them on whole numbers, where only those get a label.
    fn ticks(&self, most: usize) -> usize {
        let whole_numbers = (self.range.end.floor() - self.range.start.ceil() + 1.0) as usize;
        if self.is_whole() { most.min(whole_numbers.max(1)) } else { most }
    }

    fn is_whole(&self) -> bool {
        self.is_log || matches!(self.axis, Axis::Whole(_))
    }

    fn title(&self) -> String {
        let (Axis::Share(title) | Axis::Whole(title) | Axis::Amount(title)) = self.axis;
        if self.is_log { format!("{title}, log scale") } else { title.into() }
    }

    fn label(&self, place: f64) -> String {
        let place = (place * 1e9).round() / 1e9 + 0.0;
        if place.fract() != 0.0 && self.is_whole() {
            return String::new();
        }
        number(if self.is_log { 10f64.powf(place) } else { place })
    }
}

/// A chart for a column of the page.
pub fn small(axes: [Axis; 2], series: Vec<Series>) -> Markup {
    draw(&[("small", SMALL_PX)], axes, series)
}

/// A chart as wide as the page. A narrow screen shows a small one instead, so that words stay legible.
pub fn wide(axes: [Axis; 2], series: Vec<Series>) -> Markup {
    draw(&[("wide", WIDE_PX), ("small", SMALL_PX)], axes, series)
}

fn draw(forms: &[(&str, (u32, u32))], [x, y]: [Axis; 2], mut series: Vec<Series>) -> Markup {
    series.retain(|series| !series.points.is_empty());
    if series.is_empty() {
        return html! { p.note { "There is nothing to plot." } };
    }
    let (xs, ys) = series.iter().flat_map(|series| series.points.iter().copied()).unzip();
    let (x, y) = (Scale::fit(x, xs), Scale::fit(y, ys));
    let svg = |size_px| {
        let mut svg = String::new();
        plot(&SVGBackend::with_string(&mut svg, size_px).into_drawing_area(), &x, &y, &series)
            .expect("a chart is drawn into memory");
        PreEscaped(svg)
    };
    html! {
        div.chart role="img" aria-label={ (y.title()) " against " (x.title()) } {
            @for &(class, size_px) in forms { div class=(class) { (svg(size_px)) } }
        }
        p.legend { @for Series { name, pen, colour: RGBColor(red, green, blue), .. } in &series {
            span { b style=(format!("color:rgb({red},{green},{blue})")) { (sample(*pen)) } " " (name) }
        } }
    }
}

fn sample(pen: Pen) -> &'static str {
    match pen {
        Pen::Line => "━━",
        Pen::Dashes => "╍╍",
        Pen::Specks => "•",
        Pen::Dots => "●",
        Pen::Rings => "○",
        Pen::Triangles => "▲",
    }
}

fn plot(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    x: &Scale,
    y: &Scale,
    all: &[Series],
) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
    let mut chart = ChartBuilder::on(area)
        .margin_top(10)
        .margin_right(16)
        .x_label_area_size(44)
        .y_label_area_size(68)
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    let font = ("sans-serif", 16).into_font().color(&INK);
    (chart.configure_mesh())
        .x_labels(x.ticks((area.dim_in_pixel().0 / 65) as usize))
        .y_labels(y.ticks(7))
        .max_light_lines(0)
        .bold_line_style(GREY.mix(0.25))
        .axis_style(GREY)
        .label_style(font)
        .x_label_formatter(&|place| x.label(*place))
        .y_label_formatter(&|place| y.label(*place))
        .x_desc(x.title())
        .y_desc(y.title())
        .draw()?;
    for Series { pen, colour, points, .. } in all {
        let points = points.iter().map(|point| (x.place(point.0), y.place(point.1)));
        let circle = |radius: i32, style: ShapeStyle| move |at| Circle::new(at, radius, style);
        let dot_px = if points.len() > 150 { 2 } else { 4 };
        match pen {
            Pen::Line => chart.draw_series(LineSeries::new(points, colour.stroke_width(2))),
            Pen::Dashes => {
                chart.draw_series(DashedLineSeries::new(points, 6, 5, colour.stroke_width(2)))
            }
            Pen::Specks => chart.draw_series(points.map(circle(2, colour.mix(0.5).filled()))),
            Pen::Dots => chart.draw_series(points.map(circle(dot_px, colour.filled()))),
            Pen::Rings => chart.draw_series(points.map(circle(5, colour.stroke_width(2)))),
            Pen::Triangles => chart
                .draw_series(points.map(|at| TriangleMarker::new(at, 2 * dot_px, colour.filled()))),
        }?;
    }
    area.present()
}
