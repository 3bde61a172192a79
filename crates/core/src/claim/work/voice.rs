//! Tells the writer's own deeds ("I added", "Added") from what code, tools and other people do.

use super::{Deed, results, verbs};
use crate::claim::{Block, Mood, Sentence, Token, TokenKind, words};

/// A deed of the writer's, with the tokens that say what it was done to. Parentheses are left out.
pub(super) struct Report<'a> {
    pub(super) deed: Deed,
    pub(super) verb: &'a str,
    pub(super) object: Vec<&'a Token>,
    pub(super) is_imperative: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(deed: Deed, verb: &'a str, object: Vec<&'a Token>) -> Self {
        Self { deed, verb, object, is_imperative: false }
    }
}

/// No subject or object is longer, and the bound keeps a sentence of verbs from being read again for each one.
const LONGEST_PHRASE: usize = 80;

/// "This PR adds" speaks as a commit message does.
const CHANGES: &[&str] = &["pr", "commit", "change", "patch"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Unsaid,
    Writer,
    Other,
    /// The writer, and the verb has been read.
    Spent,
}

pub(super) fn reports(sentence: &Sentence, is_commit_message: bool) -> Vec<Report<'_>> {
    let mut reports = Vec::new();
    if matches!(sentence.block, Block::Code | Block::TableHeader) {
        return reports;
    }
    // "The lock is deleted when the job ends" says what happens, and not what was done.
    let is_general = sentence.has_any(&["when", "whenever", "if", "once", "unless", "until"]);
    // "It broke because the key was renamed" tells how the fault came about.
    let is_diagnosis = sentence.has_any(&["was", "were"])
        && sentence.has_any(&["because", "why", "so", "cause", "problem", "broke", "bug"]);
    let is_general = is_general || is_diagnosis;
    let mut subject = Subject::Unsaid;
    for clause in &sentence.clauses {
        let tokens = sentence.tokens_of(clause);
        // "And removed b" takes over the subject of the clause before.
        let is_joined = tokens[0].is_any(&["and", ",", "but", "so"]) && clause.tokens.start > 0;
        subject = if is_joined && subject == Subject::Other { subject } else { Subject::Unsaid };
        if tokens.iter().any(|token| token.kind == TokenKind::Cross) {
            continue;
        }
        let (mut start, mut takes_presents) = (0, is_commit_message || sentence.checked == Some(true));
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.aside) {
            let (word, previous) = (token.word(), at.checked_sub(1).map_or("", |at| tokens[at].word()));
            let is_past = words::is_past(word) && !words::is_in("put split", word);
            // After a label, "`sync`: removes stale files" says what the code does.
            let is_present = takes_presents
                && !is_past
                && !word.ends_with("ing")
                && (!word.ends_with('s') || (start == 0 && subject == Subject::Unsaid));
            let report = |is_tensed: bool| {
                let (deed, length) = verbs::at(&tokens[at..]).filter(|_| is_tensed && token.mood == Mood::Asserted)?;
                let is_imperative =
                    !is_past && !word.ends_with('s') && subject != Subject::Writer && sentence.checked.is_none();
                Some(Report { is_imperative, ..active(deed, word, &tokens[at + length..]) })
            };
            match subject {
                Subject::Spent if matches!(previous, "and" | "then") => reports.extend(report(is_past || is_present)),
                Subject::Spent if previous == "," => reports.extend(report(is_present)),
                Subject::Spent if word == "new" && previous != "the" => {
                    reports.extend(results::at(tokens, at).filter(|_| at > start + 3))
                }
                Subject::Spent => {}
                _ if words::is_first_person(word) && is_free(&tokens[start..at]) => subject = Subject::Writer,
                Subject::Other if matches!(word, ":" | "—") => (subject, start) = (Subject::Unsaid, at + 1),
                Subject::Other if is_general || at - start > LONGEST_PHRASE => {}
                Subject::Other => reports.extend(results::at(&tokens[start..], at - start)),
                _ if word == "this" && tokens.get(at + 1).is_some_and(|next| next.is_any(CHANGES)) => {
                    takes_presents = true
                }
                _ if is_filler(tokens, at) => {}
                Subject::Writer => {
                    reports.extend(report(words::is_past(word) || word == "set"));
                    (subject, start) = (Subject::Spent, at);
                }
                Subject::Unsaid => {
                    let is_split = word == "split" && sentence.has_any(&["into"]);
                    let found = report(is_past || is_present || is_split).filter(|_| !is_attribute(&tokens[at..]));
                    (subject, start) = (if is_past || found.is_some() { Subject::Spent } else { Subject::Other }, at);
                    reports.extend(
                        found.or_else(|| results::at(&tokens[at..], 0).filter(|_| word == "new" && !is_general)),
                    );
                }
            }
        }
    }
    reports
}

/// Whether "I" opens a statement after these tokens. "The helper I added" may speak of any time.
fn is_free(before: &[Token]) -> bool {
    let is_link = |token: &Token| token.is_any(&["and", "so", "but", "that"]) || words::is_adverb(token.word());
    before.last().is_none_or(|last| {
        is_link(last)
            || last.kind == TokenKind::Punctuation
            || last.kind == TokenKind::Tick
            || words::is_preposition(before[0].word())
            || before[0].word() == "along"
    })
}

fn is_filler(tokens: &[Token], at: usize) -> bool {
    let (token, word) = (&tokens[at], tokens[at].word());
    let is_numbering = token.kind == TokenKind::Number && tokens.get(at + 1).is_some_and(|it| it.is_any(&[".", ")"]));
    matches!(token.kind, TokenKind::Punctuation | TokenKind::Tick)
        || is_numbering
        || words::is_adverb(word)
        || words::is_in("and but so have went ahead done ok okay yes plus gone", word)
        || (at > 0 && tokens[at - 1].word() == "this" && token.is_any(CHANGES))
}

/// "Deleted files are skipped" reports nothing.
fn is_attribute(tokens: &[Token]) -> bool {
    let mut subject = tokens.iter().skip(1).take(4).take_while(|it| it.is_name() || it.kind == TokenKind::Word);
    let ends = subject.find(|it| words::is_function_word(it.word()) || it.word() == "now");
    ends.is_some_and(|it| words::is_auxiliary(it.word()) || it.word() == "now")
}

pub(super) fn spoken(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.iter().take(LONGEST_PHRASE).filter(|token| !token.aside).take_while(|token| token.mood == Mood::Asserted)
}

fn active<'a>(deed: Deed, verb: &'a str, rest: &'a [Token]) -> Report<'a> {
    let rest = rest.split_first().filter(|(first, _)| first.word() == ":").map_or(rest, |(_, rest)| rest);
    let rest = match rest {
        [first, second, third, rest @ ..] if (first.word(), second.word(), third.word()) == ("a", "couple", "of") => {
            rest
        }
        [first, second, third, rest @ ..]
            if second.is_any(&["implementation", "body"]) && third.word() == "of" && first.word() == "the" =>
        {
            rest
        }
        [first, second, rest @ ..]
            if (first.word(), second.word()) == ("support", "for")
                && rest.iter().take(2).any(|it| it.text.starts_with("--")) =>
        {
            rest
        }
        _ => rest,
    };
    Report::new(deed, verb, spoken(rest).collect())
}
