//! Makes a failure small: fewer tools and passes, and then fewer lines, for as long as it fails in the same way.

use crate::subject::{Failure, Subject};

/// The smallest listing and pipeline that were found, and what is wrong with them.
pub fn report(listing: &str, seed: u64, pipeline: &str, mut failure: Failure) -> String {
    let mut fails = |listing: &str, pipeline: &str| {
        let again = Subject::new(listing, seed)
            .ok()
            .and_then(|subject| subject.judge(pipeline).err());
        let tool = |failure: &Failure| failure.details.split(':').next().map(String::from);
        let again =
            again.filter(|again| again.kind == failure.kind && tool(again) == tool(&failure));
        again.map(|again| failure = again).is_some()
    };
    let (mut listing, mut pipeline) = (listing.to_string(), pipeline.to_string());
    for _ in 0..2 {
        pipeline = fewer(&pipeline, " | ", |pipeline| fails(&listing, pipeline));
        if let Some((start, rest)) = pipeline.split_once("--pass ") {
            let (passes, end) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
            let with = |passes: &str| format!("{start}--pass {passes}{end}");
            pipeline = with(&fewer(passes, ",", |passes| fails(&listing, &with(passes))));
        }
        listing = fewer(&listing, "\n", |listing| fails(listing, &pipeline));
    }
    let assumptions = Subject::new(&listing, seed)
        .map(|subject| subject.assumptions())
        .unwrap_or_default();
    format!(
        "{listing}\ntac-parse{assumptions} | {pipeline}: {}\n{}\n",
        failure.kind, failure.details
    )
}

/// Drops runs of a text's parts, long ones first, until it can do without none.
fn fewer(text: &str, between: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut parts: Vec<_> = text.split(between).collect();
    loop {
        let count = parts.len();
        for length in [32, 16, 8, 4, 3, 2, 1] {
            let mut end = parts.len();
            while end >= length && parts.len() > length {
                let shorter = [&parts[..end - length], &parts[end..]].concat();
                match fails(&shorter.join(between)) {
                    true => (parts, end) = (shorter, end - length),
                    false => end -= length.div_ceil(4),
                }
            }
        }
        if parts.len() == count {
            return parts.join(between);
        }
    }
}
