//! Makes a failure small: fewer tools and passes, and then fewer lines, for as long as it fails in the same way.

use crate::subject::{Failure, Subject};

/// The smallest listing and pipeline that were found, and what is wrong with them.
pub fn report(listing: &str, seed: u64, pipeline: &str, mut failure: Failure) -> String {
    let mut fails = |listing: &str, pipeline: &str| {
        let Ok(subject) = Subject::new(listing, seed) else {
            return false;
        };
        let Err(again) = subject.judge(pipeline) else {
            return false;
        };
        if again.kind != failure.kind || culprit(&again) != culprit(&failure) {
            return false;
        }
        failure = again;
        true
    };
    let mut listing = listing.to_string();
    let mut pipeline = pipeline.to_string();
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
                if fails(&shorter.join(between)) {
                    parts = shorter;
                    end -= length;
                } else {
                    end -= length.div_ceil(4);
                }
            }
        }
        if parts.len() == count {
            return parts.join(between);
        }
    }
}

/// The tool that a failure's message starts with.
fn culprit(failure: &Failure) -> Option<&str> {
    failure.details.split(':').next()
}
