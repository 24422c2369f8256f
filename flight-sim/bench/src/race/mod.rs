//! Races against other libraries, on the same inputs and the same emulated processor.

mod agreement;
mod heat;
mod math;
mod rankers;
mod rocks;

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use self::agreement::Agreement;
use crate::inputs::{Inputs, Synthetic};
use crate::{Filter, Sheet};

/// One input through our code and a peer's.
struct Race<'a> {
    name: String,
    run: Box<dyn Fn() -> Result<Vec<Line>> + 'a>,
}

impl<'a> Race<'a> {
    fn new(name: String, run: impl Fn() -> Result<Vec<Line>> + 'a) -> Self {
        Self { name, run: Box::new(run) }
    }
}

/// One row of a race's result.
struct Line {
    /// Whose outputs were checked.
    library: &'static str,
    /// All but the race's name.
    cells: Vec<String>,
    document: Value,
    agreement: Agreement,
}

/// The sheets of the races that `filter` takes. Each is run when it is asked for. `seeded` are the
/// inputs of `synthetic`, and the peers are built inside Cargo's `target` folder.
pub fn run<'a>(
    target: &'a Path,
    synthetic: Synthetic,
    seeded: &'a Inputs,
    real: Option<&'a Inputs>,
    filter: &'a Filter,
) -> impl Iterator<Item = Sheet> {
    let mut races = rocks::on_scenes(target, synthetic, seeded);
    races.extend(rankers::at_real_sizes(target, seeded));
    races.extend(rankers::at_other_sizes(target, synthetic, seeded));
    let mut sheets = vec![("", "race", &heat::HEADER[..], races)];
    if let Some(real) = real {
        let mut races = vec![rocks::on_real_frames(target, real)];
        races.extend(rankers::at_real_sizes(target, real));
        sheets.push((real.source.prefix(), "race", &heat::HEADER, races));
    }
    sheets.push(("", "race/math", &math::HEADER, math::races(target, synthetic.seed)));
    sheets.into_iter().map(move |(prefix, name, header, races)| {
        sheet_of(Sheet::new(&format!("{prefix}{name}"), header), &races, filter)
    })
}

/// A race that cannot be run, or whose outputs differ, is a failure, and the others go on.
fn sheet_of(mut sheet: Sheet, races: &[Race], filter: &Filter) -> Sheet {
    for race in races {
        let name = format!("{}/{}", sheet.name, race.name);
        if !filter.takes(&name) {
            sheet.is_partial = true;
            continue;
        }
        eprintln!("racing {name}");
        match (race.run)() {
            Ok(lines) => {
                let differing = lines.iter().filter(|line| !line.agreement.holds);
                sheet.failures.extend(differing.map(|Line { library, agreement, .. }| {
                    format!(
                        "{name}: {library} disagrees: {agreement}, past the limit of {}",
                        agreement.limit
                    )
                }));
                sheet.failures.dedup();
                let documents = Vec::from_iter(lines.iter().map(|line| &line.document));
                sheet.cases.push(json!({ "name": name, "results": documents }));
                let row = |line: Line| [vec![race.name.clone()], line.cells].concat();
                sheet.rows.extend(lines.into_iter().map(row));
            }
            Err(error) => {
                sheet.failures.push(format!("{name} could not be run: {error:#}"));
                sheet.cases.push(json!({ "name": name, "error": format!("{error:#}") }));
                sheet.is_partial = true;
            }
        }
    }
    sheet
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn races_go_on_after_one_that_fails_or_disagrees() {
        let race = |name: &str, theirs: f64| {
            Race::new(name.into(), move || {
                let agreement = Agreement::of_scores(&[100.0], &[theirs], 1.0);
                Ok(vec![Line { library: "peer", cells: Vec::new(), document: json!(0), agreement }])
            })
        };
        let lost = Race::new("lost".into(), || anyhow::bail!("no such package"));
        let races = [lost, race("far", 50.0), race("near", 100.5)];
        let sheet = sheet_of(Sheet::new("race", &["Race"]), &races, &Filter::default());
        assert_eq!(sheet.rows, [["Race"], ["far"], ["near"]]);
        let failures = [
            "race/lost could not be run: no such package",
            "race/far: peer disagrees: scores off by 100%, past the limit of 1",
        ];
        assert_eq!(sheet.failures, failures);
        assert!(sheet.is_partial, "the manual's table must not lose a row");
    }
}
