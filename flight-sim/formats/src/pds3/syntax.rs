//! The statements of a PDS3 label (PDS3 Standards Reference, chapter 12).

use crate::label::Item;
use winnow::ascii::{Caseless, multispace1, space0};
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_until, take_while};

type Parsed<T> = Result<T, EmptyError>;

/// `KEYWORD = items`. Nested lists are flattened.
#[derive(Debug)]
pub struct Statement {
    /// In upper case.
    pub keyword: String,
    /// `None` if the value was left out.
    pub items: Option<Vec<Item>>,
}

/// Blanks and comments.
pub fn gap(input: &mut &[u8]) -> Parsed<()> {
    let comment = ("/*", take_until(0.., "*/"), "*/").take();
    repeat(0.., alt((multispace1, comment, ";", take_while(1.., b"\0\x0c")))).parse_next(input)
}

pub fn statement(input: &mut &[u8]) -> Parsed<Statement> {
    let keyword = text_of(keyword.parse_next(input)?).to_uppercase();
    let items = if keyword == "END" {
        Some(Vec::new())
    } else if matches!(keyword.as_str(), "END_OBJECT" | "END_GROUP") {
        opt((space0, '=', value)).value(Some(Vec::new())).parse_next(input)?
    } else {
        preceded((gap, '='), value).parse_next(input)?
    };
    Ok(Statement { keyword, items })
}

fn keyword<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    take_while(1.., |byte: u8| byte.is_ascii_alphanumeric() || b"_:^".contains(&byte))
        .parse_next(input)
}

/// `None` if the next statement follows the `=` at once.
fn value(input: &mut &[u8]) -> Parsed<Option<Vec<Item>>> {
    let closer = alt((Caseless("END_OBJECT"), Caseless("END_GROUP"), Caseless("END")));
    let next = alt(((keyword, space0, '=').void(), (closer, not(keyword)).void(), eof.void()));
    alt((
        peek((gap, next)).value(None),
        preceded(gap, alt((list, item.map(|item| vec![item])))).map(Some),
    ))
    .parse_next(input)
}

/// Counts depth instead of recursing, so no nesting can overflow the stack.
fn list(input: &mut &[u8]) -> Parsed<Vec<Item>> {
    one_of(b"({").parse_next(input)?;
    let (mut items, mut depth) = (Vec::new(), 1);
    while depth > 0 {
        match preceded(gap, opt(one_of(b"({,})"))).parse_next(input)? {
            Some(b'(' | b'{') => depth += 1,
            Some(b')' | b'}') => depth -= 1,
            Some(_) => {}
            None => items.push(item.parse_next(input)?),
        }
    }
    Ok(items)
}

fn item(input: &mut &[u8]) -> Parsed<Item> {
    let quoted = |quote: u8| delimited(quote, take_till(0.., quote), quote);
    let text = alt((quoted(b'"'), quoted(b'\''), bare)).parse_next(input)?;
    let unit = opt(preceded((gap, '<'), terminated(take_till(0.., b">\n"), '>')));
    let unit = unit.map(|unit| unit.map(|unit| text_of(unit).to_uppercase())).parse_next(input)?;
    Ok(Item { unit, ..Item::new(text) })
}

fn bare<'a>(input: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let plain = one_of(|byte: u8| byte > b' ' && !b"=,;(){}<>\"".contains(&byte));
    repeat::<_, _, (), _, _>(1.., (not("/*"), plain)).take().parse_next(input)
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.trim_ascii()).into_owned()
}
