//! Replayed frames as text: a table of targets for each.

use flight_sim_formats::{Redundancy, SolSource};
use flight_sim_replay::{Basis, FrameRecord, LeftOut, PriorRecord, Reason, Replay, TargetRecord};

use crate::show::{Page, text};

/// The frame, and what it was ranked against.
pub fn heading(frame: &FrameRecord) -> String {
    let source = match frame.sol_source {
        SolSource::Label if frame.synthetic => "",
        SolSource::Label => " (by label)",
        SolSource::FileName => " (by file name)",
        SolSource::Path => " (by path)",
        SolSource::NameOrder => " (by name order)",
    };
    let against = match frame.ranked_against {
        Basis::Prior => format!("{} earlier ones of {}", frame.prior_targets, text(&frame.prior)),
        Basis::EachOther => "each other".into(),
        Basis::Model => "the model".into(),
    };
    let kind = if frame.synthetic { "Synthetic sol" } else { "Sol" };
    let (sol, file, count) = (frame.sol, text(&frame.file), frame.targets.len());
    format!("{kind} {sol}{source}, {file}: {count} targets, ranked against {against}")
}

/// A table for each frame, of its picks and its first `top` targets. `remark` may add a line.
pub fn page(results: &Replay, top: usize, remark: impl Fn(&FrameRecord) -> Option<String>) -> Page {
    let mut page = Page::default();
    if results.priors.len() > 1 {
        page.line("Each camera keeps its own prior, and colour is kept apart from grey:");
    }
    results.priors.iter().for_each(|prior| page.line(prior_line(prior)));
    for LeftOut { file, reason } in &results.left_out {
        let what = match reason {
            Redundancy::Thumbnail => "the thumbnail of a full frame",
            Redundancy::RightEye => "the right eye of a pair whose left frame is there",
        };
        page.line(format_args!("Left out {}: {what}", text(file)));
    }
    page.line("");
    for frame in &results.frames {
        page.line(heading(frame));
        if !frame.targets.is_empty() {
            page.line("  rank\tid\tscore\tarea\taim\trange\tstatus");
        }
        let is_shown = |(place, target): &(usize, &TargetRecord)| {
            *place < top || frame.picks.contains(&target.id)
        };
        for (_, target) in frame.targets.iter().enumerate().filter(is_shown) {
            page.line(row(target, frame.reasons.iter().find(|reason| reason.id == target.id)));
        }
        if !frame.left_out.is_empty() {
            page.line(format_args!(
                "  {} outlines on the rover or in the sky are left out",
                frame.left_out.len()
            ));
        }
        for note in frame.notes.iter().cloned().chain(remark(frame)) {
            page.line(format_args!("  {}", text(&note)));
        }
        if let Some(cost) = &frame.cost {
            page.cost("  ", cost);
        }
        page.line("");
    }
    page.memory(results.memory);
    page.profile(results.profile.as_ref());
    page
}

fn prior_line(prior: &PriorRecord) -> String {
    let rankers: Vec<_> = prior.rankers.iter().map(|pairing| pairing.name.as_str()).collect();
    let start = if prior.carried_on { "the saved prior" } else { "a new prior" };
    let unnamed = match prior.unnamed_frames {
        0 => String::new(),
        count => format!(" ({count} name no camera)"),
    };
    let (name, frames, rankers) = (text(&prior.name), prior.frames, rankers.join("; "));
    let plural = if frames == 1 { "" } else { "s" };
    format!("{name}: {frames} frame{plural}{unnamed} on {start}, ranked by {rankers}")
}

fn row(target: &TargetRecord, picked: Option<&Reason>) -> String {
    let cells = |cell: fn(&flight_sim_replay::Standing) -> String| {
        target.standings().map(cell).collect::<Vec<_>>().join("/")
    };
    let (ranks, scores) = (cells(|it| it.rank.to_string()), cells(|it| format!("{:.3}", it.score)));
    let range = target.range_m.map_or("-".into(), |range_m| format!("{range_m:.1} m"));
    let status = match (picked, target.why_not) {
        (Some(reason), _) => {
            let cues: Vec<_> = reason
                .unusual
                .iter()
                .map(|cue| format!("{} {}", cue.value, cue.direction))
                .collect();
            let colon = if cues.is_empty() { "" } else { ": " };
            format!("PICK ({}){colon}{}", reason.role, cues.join(", "))
        }
        (None, Some(why_not)) => format!("not cleared: {why_not}"),
        (None, None) => "cleared".into(),
    };
    let rare = if target.standing.as_ref().is_some_and(|it| it.rare) { "RARE, " } else { "" };
    let (id, area, [x, y], cut) =
        (target.id, target.area, target.aim, if target.cut { " cut" } else { "" });
    format!("  {ranks}\t{id}\t{scores}\t{area}{cut}\t{x},{y}\t{range}\t{rare}{status}")
}
