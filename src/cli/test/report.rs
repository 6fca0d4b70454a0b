//! A run's results as a page and as JUnit XML.

use std::path::Path;

use maud::{PreEscaped, html};

use super::{Case, Verdict};
use crate::{Result, cli::page, files};

pub(super) fn summary(cases: &[Case]) -> String {
    let count = |wanted: fn(&Verdict) -> bool| cases.iter().filter(|case| wanted(&case.verdict)).count();
    let (passed, updated) = (count(|v| matches!(v, Verdict::Passed)), count(|v| matches!(v, Verdict::Updated)));
    let updates = if updated > 0 { format!(", {updated} updated") } else { String::new() };
    format!("{passed} passed, {} failed{updates}", cases.len() - passed - updated)
}

pub(super) fn write_page(folder: &Path, cases: &[Case]) -> Result<()> {
    let (passed, changed): (Vec<_>, Vec<_>) = cases.iter().partition(|case| matches!(case.verdict, Verdict::Passed));
    let (failed, updated): (Vec<_>, Vec<_>) = changed.into_iter().partition(|case| case.verdict.fault().is_some());
    let body = html! {
        @for (heading, cases) in [("Failed", failed), ("Updated", updated)].iter().filter(|(_, cases)| !cases.is_empty()) {
            h2 { (heading) }
            @for case in cases {
                article {
                    h3 { (page::display(&case.path)) }
                    @if let Some(fault) = case.verdict.fault() { p.error { (fault) } }
                    div.comparison {
                        @for (role, address) in &case.images {
                            figure { figcaption { (role) } (page::image(address, role)) }
                        }
                    }
                    (page::messages(&case.diagnostics))
                }
            }
        }
        @if !passed.is_empty() {
            h2 { "Passed" }
            div.cards {
                @for case in passed {
                    article {
                        @for (_, address) in &case.images { (page::image(address, &page::file_name(&case.path))) }
                        h3 { (page::file_name(&case.path)) }
                        p { (page::display(&case.path)) }
                        (page::messages(&case.diagnostics))
                    }
                }
            }
        }
    };
    page::write_page(folder, "Shader tests", &summary(cases), body)
}

pub(super) fn write_junit(path: &Path, cases: &[Case]) -> Result<()> {
    let count = |wanted: fn(&Verdict) -> bool| cases.iter().filter(|case| wanted(&case.verdict)).count();
    let (failures, errors) =
        (count(|v| matches!(v, Verdict::Different(_))), count(|v| matches!(v, Verdict::Broken(_))));
    let seconds = format!("{:.3}", cases.iter().map(|case| case.seconds).sum::<f32>());
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(cases.len()) failures=(failures) errors=(errors) time=(seconds) {
            testsuite name="shadewick" tests=(cases.len()) failures=(failures) errors=(errors) time=(seconds) {
                @for case in cases {
                    @let (name, time) = (page::display(&case.path), format!("{:.3}", case.seconds));
                    @let messages = case.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
                    testcase name=(name) classname="shadewick" file=(name) time=(time) {
                        @match &case.verdict {
                            Verdict::Different(fault) => failure message=(fault) { (messages) },
                            Verdict::Broken(fault) => error message=(fault) { (messages) },
                            Verdict::Passed | Verdict::Updated => @if !messages.is_empty() { system-err { (messages) } },
                        }
                    }
                }
            }
        }
    };
    // XML has no way to write these, escaped or not.
    let is_forbidden = |c: char| c < ' ' && !matches!(c, '\n' | '\t' | '\r') || matches!(c, '\u{fffe}' | '\u{ffff}');
    files::write_atomic(path, xml.into_string().replace(is_forbidden, "\u{fffd}").as_bytes())
}
