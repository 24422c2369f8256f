//! A PDS3 label's text as blocks of keywords. A bad statement costs only itself.

use super::syntax::{self, Statement};
use crate::label::{FAULTS_MAX, Label};

/// The label's last warning, if it was cut short.
pub const NO_END: &str = "the label has no END";

/// Reads up to `END`.
pub fn parse(text: &[u8]) -> Label {
    let mut label = Label::default();
    let mut rest = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut open = 0;
    while label.warnings.len() < FAULTS_MAX && syntax::gap(&mut rest).is_ok() && !rest.is_empty() {
        let start = rest;
        let mut warn = |fault: &str| {
            let before = &text[..text.len() - start.len()];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            label.warnings.push(format!("label line {line}: {fault}"));
        };
        let Ok(Statement { keyword, items }) = syntax::statement(&mut rest) else {
            warn("not a statement; ignored");
            rest = start.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
            continue;
        };
        let items = items.unwrap_or_else(|| {
            warn(&format!("{keyword} has no value"));
            Vec::new()
        });
        match keyword.as_str() {
            "END" => return label,
            "OBJECT" | "GROUP" | "BEGIN_OBJECT" | "BEGIN_GROUP" => {
                label.open(items.first().map_or("", |item| &item.text), open);
                open = label.blocks.len() - 1;
            }
            "END_OBJECT" | "END_GROUP" => open = label.blocks[open].parent,
            _ => label.blocks[open].set(keyword, items),
        }
    }
    label.warnings.push(NO_END.to_owned());
    label
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn a_keyword_without_a_value_is_empty_and_spares_the_next() {
        let label = parse(b"OBJECT = X\r\n A =\r\n B = 1\r\n C =\r\nEND_OBJECT\r\nD = 2\r\nEND");
        let object = &label.blocks[1];
        assert_eq!((object.items("A"), object.number("B")), (&[][..], Some(1.0)));
        assert_eq!((object.items("C"), label.top().number("D")), (&[][..], Some(2.0)));
        assert_eq!(
            label.warnings,
            ["label line 2: A has no value", "label line 4: C has no value"]
        );
    }

    #[test]
    fn values_take_every_form() {
        let label = parse(
            b"a = ((1, 2 <m>),\n {3e1}) /* = */ b=16#FF#/* c */\nc =\n \"x\nEND\n\" d = 'N/A'\nend\ne = 1",
        );
        let top = label.top();
        assert_eq!(top.numbers("A"), Some([1.0, 2.0, 30.0]));
        assert_eq!(top.items("A")[1].unit.as_deref(), Some("M"));
        assert_eq!((top.number("B"), top.text("C")), (Some(255.0), Some("X\nEND".into())));
        assert_eq!((top.text("D"), top.text("E")), (None, None));
        assert!(label.warnings.is_empty());
    }

    #[test]
    fn an_unclosed_list_costs_one_line() {
        let label = parse(b"A = (1, 2\nB = 3\nEND");
        assert_eq!(label.top().number("B"), Some(3.0));
        assert_eq!(label.warnings, ["label line 1: not a statement; ignored"]);
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        let text = format!("A = {}1{}\nB = 2", "(".repeat(200_000), ")".repeat(200_000));
        assert_eq!(parse(text.as_bytes()).top().number("B"), Some(2.0));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]
        #[test]
        fn no_later_text_loses_an_earlier_keyword(
            tail in r#"(A|=|\(|\)|"|'|<|>|/\*|\*/|#|\n| |OBJECT|END_OBJECT|1|é){0,60}"#
        ) {
            let label = parse(format!("KEPT = 7\nB = {tail}").as_bytes());
            prop_assert_eq!(label.top().number("KEPT"), Some(7.0));
        }
    }
}
