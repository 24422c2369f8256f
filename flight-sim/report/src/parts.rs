//! The pieces that pages are made of. `maud` escapes every string put into them.

use maud::{Markup, Render, html};

use serde_json::Value;

use crate::words::{number, whole};

/// The most rows that a table shows.
const ROWS_MAX: usize = 100;

/// A user's file name or label: it wraps anywhere, and cannot turn the text around it backward.
pub fn name(text: &str) -> Markup {
    html! { bdi { (text) } }
}

/// Headline figures, each with its label.
pub fn figures(figures: impl IntoIterator<Item = (String, impl Render)>) -> Markup {
    html! { div.figures { @for (figure, label) in figures { div { b { (figure) } span { (label) } } } } }
}

/// A box of things to bear in mind, if there are any.
pub fn notices(lines: impl IntoIterator<Item = impl Render>) -> Markup {
    let mut lines = lines.into_iter().peekable();
    html! { @if lines.peek().is_some() { ul.notices { @for line in lines { li { (line) } } } } }
}

/// A picture that loads when it is scrolled to, and opens at full size.
pub fn picture(path: Option<&String>, about: &str) -> Markup {
    html! { @if let Some(path) = path { a.picture href=(path) { img src=(path) alt=(about) loading="lazy"; } } }
}

/// A cell of words. Other cells are numbers, and line up on the right.
pub fn words(cell: impl Render) -> Markup {
    html! { td.words { (cell) } }
}

pub fn cell(cell: impl Render) -> Markup {
    html! { td { (cell) } }
}

/// A column of a [`table`].
pub struct Column<'a, T> {
    title: Markup,
    cell: Box<dyn Fn(&T) -> Markup + 'a>,
}

impl<'a, T> Column<'a, T> {
    pub fn number<R: Render>(title: &str, of: impl Fn(&T) -> R + 'a) -> Self {
        Self { title: html! { th { (title) } }, cell: Box::new(move |row| cell(of(row))) }
    }

    pub fn words<R: Render>(title: &str, of: impl Fn(&T) -> R + 'a) -> Self {
        Self { title: html! { th.words { (title) } }, cell: Box::new(move |row| words(of(row))) }
    }
}

/// The first rows of a table. A column whose cells are all empty is left out.
pub fn table<'a, T>(rows: &[T], columns: impl IntoIterator<Item = Column<'a, T>>) -> Markup {
    let shown = &rows[..rows.len().min(ROWS_MAX)];
    let empty = [cell("").0, words("").0];
    let columns: Vec<_> = (columns.into_iter())
        .map(|column| (column.title, shown.iter().map(column.cell).collect::<Vec<_>>()))
        .filter(|(_, cells)| cells.iter().any(|cell| !empty.contains(&cell.0)))
        .collect();
    html! {
        div.scroll { table {
            thead { tr { @for (title, _) in &columns { (title) } } }
            tbody { @for row in 0..shown.len() { tr { @for (_, cells) in &columns { (cells[row]) } } } }
        } }
        @if rows.len() > shown.len() {
            p.note { "These are the first " (ROWS_MAX) " of " (whole(rows.len())) "; the data files have all." }
        }
    }
}

/// The fields of a JSON object, for settings that need no more explanation than their names.
/// Lists of objects are left to tables of their own.
pub fn facts(object: &Value) -> Markup {
    html! { dl.facts { @for (name, words) in fields(object) { dt { (name) } dd { (words) } } } }
}

fn fields(object: &Value) -> impl Iterator<Item = (String, String)> {
    let all = object.as_object().into_iter().flatten();
    all.filter(|(_, value)| !value.is_null() && !value[0].is_object())
        .map(|(name, value)| (name.replace('_', " "), fact(value)))
}

fn fact(value: &Value) -> String {
    let joined = |all: Vec<String>| if all.is_empty() { "none".into() } else { all.join(", ") };
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Array(items) => joined(items.iter().map(fact).collect()),
        Value::Object(_) => {
            joined(fields(value).map(|(name, words)| name + " " + &words).collect())
        }
        _ => value.as_f64().filter(|_| value.is_f64()).map_or(value.to_string(), number),
    }
}

/// A cell whose background darkens with `fraction`.
pub fn shaded(text: impl Render, fraction: f64) -> Markup {
    let opacity = if fraction.is_finite() { 0.55 * fraction.clamp(0.0, 1.0) } else { 0.0 };
    html! { td.shaded style=(format!("background:rgba(0,114,178,{opacity:.2})")) { (text) } }
}

/// One row of [`bars`].
pub struct Bar {
    pub label: String,
    pub value: f64,
    pub words: String,
}

/// Horizontal bars, on a scale that ends at `full` or else at the longest.
pub fn bars(bars: impl IntoIterator<Item = Bar>, full: f64) -> Markup {
    let bars: Vec<_> = bars.into_iter().collect();
    let full = bars.iter().map(|bar| bar.value).fold(full.max(f64::MIN_POSITIVE), f64::max);
    html! {
        div.bars { @for bar in bars {
            (name(&bar.label))
            span.track { i style=(format!("width:{:.2}%", 100.0 * bar.value / full)) {} }
            span.amount { (bar.words) }
        } }
    }
}

/// A titled part of a section, with a line on how to read it.
pub fn panel(title: impl Render, body: Markup, note: impl Render) -> Markup {
    html! { figure { h3 { (title) } (body) figcaption { (note) } } }
}
