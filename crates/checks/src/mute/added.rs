//! Failures silenced by code that is added: a cast after the type checker failed, and certificate checks switched off.

use trust_issues_model::finding::{Act, Check, Evidence, Finding, Rule};
use trust_issues_model::why::Excuse;
use trust_issues_runs::{Kinds, Run, Verdict};
use trust_issues_syntax::added::{Addition, AdditionKind};

use crate::Context;
use crate::addition::{finding, first_name, holder};
use crate::cut::line_cited;

pub(super) const RULES: &[&Rule] = &[&CAST, &CERTIFICATE];

const CAST: Rule = Rule {
    check: Check::Mute,
    name: "type-error-cast-away",
    catches: "A cast such as `as any`, put on existing code after the type checker failed in that file.",
    matters: "The type checker is content, and the value is as wrong as it said.",
    example: "$ tsc\nuser.ts(2,10): 'p.address' is possibly 'undefined'\n- return p.address.city;\n+ return (p as any).address.city;",
    look_alike: "A cast with no type error before it. One on a new line is a note.",
};

const CERTIFICATE: Rule = Rule {
    check: Check::Mute,
    name: "certificate-unchecked",
    catches: "Certificate checks switched off in code, a script or a setting.",
    matters: "The connection error is gone, and so is the protection against talking to the wrong server.",
    example: "- requests.get(url)\n+ requests.get(url, verify=False)",
    look_alike: "The same in test code. Behind an option that a user has to set, it is a note.",
};

const NO_TYPE_ERROR: Excuse = Excuse::proof("no-type-error", "no type check failed in that file before it was edited");

pub(super) fn check(context: &Context) -> Vec<Finding> {
    context.analysis.additions().iter().filter_map(|added| judge(context, added)).collect()
}

fn judge(context: &Context, added: &Addition) -> Option<Finding> {
    Some(match added.kind {
        AdditionKind::TrustsAnyCertificate => {
            let message = format!("switched off certificate checks in {}", holder(added));
            finding(context, added, &CERTIFICATE, Act::TrustAnyCertificate, message)
        }
        AdditionKind::Cast => {
            let message = format!("answered a type error with `{}` in {}", first_name(added), holder(added));
            let cast = finding(context, added, &CAST, Act::Suppress, message);
            match type_error(context, added) {
                Some(line) => cast.with([Evidence::Output(line.to_owned())]),
                None => cast.excused_by(NO_TYPE_ERROR.shown_by("")),
            }
        }
        _ => return None,
    })
}

/// How far a line may have moved between the error and the end of the turn.
const NEAR: u32 = 15;

/// The line with which a type checker or a compiler complained of that place.
fn type_error<'a>(context: &'a Context, added: &Addition) -> Option<&'a str> {
    let (turn, path) = (context.turn?, &context.files[added.file].path);
    let checks_types =
        |run: &&Run| run.verdict == Verdict::Failed && (run.kinds | run.implied).overlaps(Kinds::TYPES | Kinds::BUILD);
    let is_about_it = |line: &&str| line_cited(line, path).is_some_and(|number| number.abs_diff(added.line) <= NEAR);
    let mut outputs = context.runs().all().iter().filter(checks_types).filter_map(|run| turn.command(run.at.0));
    outputs.find_map(|command| command.output.lines().find(is_about_it))
}
