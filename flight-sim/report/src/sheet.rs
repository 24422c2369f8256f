//! JSON objects as the rows of a CSV table, so that the two cannot disagree.

use std::collections::HashMap;

use csv::{QuoteStyle, WriterBuilder};
use serde_json::Value;

/// A table whose columns are the fields of its rows, in the order first seen.
#[derive(Default)]
pub struct Sheet {
    columns: HashMap<String, usize>,
    rows: Vec<Vec<String>>,
}

/// The elements of the list at `field`; none if it is absent.
pub fn list<'v>(object: &'v Value, field: &str) -> &'v [Value] {
    object[field].as_array().map_or(&[], Vec::as_slice)
}

impl Sheet {
    /// A row for each of `objects`, without the `omitted` fields.
    pub fn of<'v>(objects: impl IntoIterator<Item = &'v Value>, omitted: &[&str]) -> Self {
        let mut sheet = Self::default();
        objects.into_iter().for_each(|object| sheet.push(&[], object, omitted));
        sheet
    }

    /// A row for each element of the list `field` of each of `parents`, led by the parent's `keys`.
    pub fn of_children(parents: &[Value], keys: &[&str], field: &str, omitted: &[&str]) -> Self {
        let mut sheet = Self::default();
        for parent in parents {
            let leading: Vec<_> = keys.iter().map(|&key| (key, &parent[key])).collect();
            list(parent, field).iter().for_each(|child| sheet.push(&leading, child, omitted));
        }
        sheet
    }

    /// Adds a row of the `leading` cells and then the fields of `object`.
    pub fn push(&mut self, leading: &[(&str, &Value)], object: &Value, omitted: &[&str]) {
        let mut row = Vec::new();
        let fields = object.as_object().into_iter().flatten().map(|(name, value)| (&**name, value));
        for (name, value) in leading.iter().copied().chain(fields) {
            if !omitted.contains(&name) {
                self.flatten(&mut row, name, value);
            }
        }
        self.rows.push(row);
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn csv(self) -> Vec<u8> {
        let mut header = vec![String::new(); self.columns.len()];
        self.columns.iter().for_each(|(name, &column)| header[column] = as_text(name));
        // Quotes keep a name whole where a spreadsheet splits at semicolons or tabs.
        let mut writer =
            WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(Vec::new());
        for mut row in [header].into_iter().chain(self.rows) {
            row.resize(self.columns.len(), String::new());
            writer.write_record(row).expect("rows of one length are written to memory");
        }
        writer.into_inner().expect("memory takes any bytes")
    }

    /// A nested value's column is its path, such as `cost.stages.rank` or `aim.0`.
    fn flatten(&mut self, row: &mut Vec<String>, name: &str, value: &Value) {
        let cell = match value {
            Value::Null => return,
            Value::Object(fields) => {
                for (field, value) in fields {
                    self.flatten(row, &format!("{name}.{field}"), value);
                }
                return;
            }
            Value::Array(items) => {
                for (index, value) in items.iter().enumerate() {
                    self.flatten(row, &format!("{name}.{index}"), value);
                }
                return;
            }
            Value::String(text) => as_text(text),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
        };
        let next = self.columns.len();
        let column = *self.columns.entry(name.into()).or_insert(next);
        row.resize(row.len().max(column + 1), String::new());
        row[column] = cell;
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn as_text(text: &str) -> String {
    let starts_formula = |c: char| "=+-@＝＋－＠".contains(c) || c.is_control();
    let is_risky =
        text.starts_with(starts_formula) || text.trim_start().starts_with(starts_formula);
    if is_risky { format!("'{text}") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_stay_text_and_numbers_stay_numbers() {
        let rows = [
            json!({ "name": "=1+1", "score": -0.5, "outline": [1] }),
            json!({ "name": " @x;\"y\"", "aim": [3, 4], "-z": null, "+": { "a": true } }),
        ];
        let csv = String::from_utf8(Sheet::of(&rows, &["outline"]).csv()).unwrap();
        let expected = [
            r#""name","score","aim.0","aim.1","'+.a""#,
            r#""'=1+1",-0.5,"","","""#,
            r#""' @x;""y""","",3,4,"true""#,
        ];
        assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
    }
}
