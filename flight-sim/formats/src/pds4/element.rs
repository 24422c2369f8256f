//! Looks up XML elements by their local names, whatever their dictionaries' prefixes.

use crate::label::Item;
use roxmltree::Node;

pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |&child| name(child) == wanted)
}

/// The first element along a path of names.
pub fn child<'a, 'i>(node: Node<'a, 'i>, path: &[&str]) -> Option<Node<'a, 'i>> {
    path.iter().try_fold(node, |node, wanted| children(node, wanted).next())
}

/// At any depth, but for what was only commanded and may not have happened.
pub fn all<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    let was_done = |node: &Node| node.ancestors().all(|it| name(it) != "Commanded_Parameters");
    node.descendants().filter(move |&node| name(node) == wanted).filter(was_done)
}

/// The trimmed text; empty if there is no such element.
pub fn text<'a>(node: Node<'a, '_>, path: &[&str]) -> &'a str {
    child(node, path).and_then(|node| node.text()).unwrap_or_default().trim()
}

/// An element's text and unit.
pub fn item(node: Node) -> Item {
    let unit = node.attribute("unit").map(str::to_uppercase);
    Item { unit, ..Item::new(text(node, &[]).as_bytes()) }
}
