//! The items of a VICAR label: `KEY=value`, with blanks between them.

use crate::label::{FAULTS_MAX, Item, Label};
use winnow::ascii::multispace0;
use winnow::combinator::{alt, delimited, preceded, repeat, separated, separated_pair};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{take_till, take_while};

type Parsed<T> = Result<T, EmptyError>;

/// Adds the items of `text` to `label`, carrying on in its last block. The top level holds the
/// system items, and each property and history task is a block.
pub fn extend(label: &mut Label, text: &[u8]) {
    let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut rest = text.trim_ascii();
    while !rest.is_empty() && label.warnings.len() < FAULTS_MAX {
        let start = rest;
        match statement(&mut rest) {
            Ok((keyword, items)) => add(label, keyword, items),
            Err(_) => {
                let at = text.trim_ascii_end().len() - start.len();
                label.warnings.push(format!("label byte {at}: not an item; ignored"));
                rest = start.splitn(2, u8::is_ascii_whitespace).nth(1).unwrap_or_default();
            }
        }
        rest = rest.trim_ascii_start();
    }
}

/// Gives items the units that stand beside them as `KEY__UNIT`.
pub fn attach_units(label: &mut Label) {
    for block in &mut label.blocks {
        let units: Vec<_> =
            block.values.extract_if(|keyword, _| keyword.ends_with("__UNIT")).collect();
        for (keyword, units) in units {
            let items = keyword.strip_suffix("__UNIT").and_then(|it| block.values.get_mut(it));
            for (item, unit) in items.into_iter().flatten().zip(units) {
                item.unit = Some(unit.text.to_uppercase());
            }
        }
    }
}

fn add(label: &mut Label, keyword: String, items: Vec<Item>) {
    match (keyword.as_str(), label.blocks.last_mut()) {
        ("PROPERTY" | "TASK", _) | (_, None) => {
            label.open(items.first().map_or("", |name| &name.text), 0);
        }
        (_, Some(block)) => block.set(keyword, items),
    }
}

fn statement(input: &mut &[u8]) -> Parsed<(String, Vec<Item>)> {
    let keyword =
        take_while(1.., |byte: u8| byte.is_ascii_alphanumeric() || b"_:.^".contains(&byte));
    let list = delimited('(', separated(0.., item, (multispace0, ',')), (multispace0, ')'));
    let value = alt((list, item.map(|item| vec![item])));
    let keyword = keyword.map(|keyword| Item::new(keyword).text.to_uppercase());
    separated_pair(keyword, (multispace0, '=', multispace0), value).parse_next(input)
}

fn item(input: &mut &[u8]) -> Parsed<Item> {
    // A quote inside a string is doubled, so it reads as two strings that touch.
    let quoted = repeat::<_, _, (), _, _>(1.., ('\'', take_till(0.., '\''), '\'')).take();
    let quoted = quoted.map(|text: &[u8]| &text[1..text.len() - 1]);
    let bare = take_while(1.., |byte: u8| byte > b' ' && !b"=,()'".contains(&byte));
    preceded(multispace0, alt((quoted, bare))).map(Item::new).parse_next(input)
}
