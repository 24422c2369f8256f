//! A command's JSON, read back for its pages.

use serde_json::Value;

/// All but the targets' outlines. No page or table shows them, and as values they would take ten
/// times the memory of all the rest. `json` has no spaces between its parts.
pub fn read(json: &str) -> serde_json::Result<Value> {
    // No name can hold this, since its quotation marks would be escaped.
    let mut parts = json.split(r#","outline":[["#);
    let start = parts.next();
    let rests = parts.map(|part| part.split_once("]]").map_or(part, |(_, rest)| rest));
    serde_json::from_str(&String::from_iter(start.into_iter().chain(rests)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn only_the_outlines_of_targets_are_left_out() {
        let mut whole = json!({
            "targets": [{ "id": 3, "outline": [[1, 2], [3, 4]], "score": -0.1 }],
            "explanation": { "name": ",\"outline\":[[1]]", "outline": -2 },
        });
        let lean = super::read(&whole.to_string()).unwrap();
        whole["targets"][0].as_object_mut().unwrap().shift_remove("outline");
        assert_eq!(lean, whole);
    }
}
