//! A chain of names and calls, such as `expect(total).not.toBe(0)` or `#[cfg(test)]`.

use super::{Expr, TokenKind};

pub(crate) struct Chain<'s> {
    /// All that it was read from.
    pub(crate) expr: Expr<'s>,
    pub(crate) links: Vec<Link<'s>>,
    /// What follows the last link, such as an operator and its operand.
    pub(crate) rest: Expr<'s>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link<'s> {
    /// Empty for a second pair of parentheses, and for a literal or brackets at the head of a chain.
    pub(crate) name: &'s str,
    /// Everything in the chain before this link's dot.
    pub(crate) receiver: Expr<'s>,
    pub(crate) generics: Option<Expr<'s>>,
    /// What is between the parentheses.
    pub(crate) inside: Option<Expr<'s>>,
    /// What is in the braces, or the `do … end`, that follow it.
    pub(crate) block: Option<Expr<'s>>,
}

const DOTS: &[&str] = &[".", "?.", "::", "->", "&.", "?->", "\\"];

impl<'s> Chain<'s> {
    pub(super) fn read(whole: Expr<'s>) -> Self {
        let mut expr = whole.bare();
        if expr.first().is_some_and(|token| token.is_any(&["#", "#["])) {
            expr = (0..3)
                .find(|&at| expr.tokens().get(at).is_some_and(|token| token.text.ends_with('[')))
                .and_then(|at| expr.group(at))
                .unwrap_or(expr);
        }
        while expr.len() > 1 && expr.first().is_some_and(|token| token.is_any(&["@", "#", "$", "\\", "::", "new"])) {
            expr = expr.from(1);
        }
        let link = |name, receiver| Link { name, receiver, generics: None, inside: None, block: None };
        let tokens = expr.tokens();
        let Some(head) = tokens.first().filter(|head| head.kind != TokenKind::Mark || expr.group(0).is_some()) else {
            return Self { expr: whole, links: Vec::new(), rest: expr };
        };
        let mut links = Vec::new();
        let mut last = link(if head.is_word() { head.text } else { "" }, expr.to(0));
        let mut at = expr.skip(0);
        while let Some(token) = tokens.get(at) {
            let (group, next) = (expr.group(at), tokens.get(at + 1));
            let is_macro = at > 0 && tokens[at - 1].is("!");
            match token.text {
                _ if token.kind == TokenKind::Text && last.inside.is_none() => last.inside = Some(expr.from(at).to(1)),
                _ if token.kind == TokenKind::Text => break,
                "(" if last.inside.is_some() => {
                    links.push(std::mem::replace(&mut last, Link { inside: group, ..link("", expr.to(at)) }));
                }
                "(" => last.inside = group,
                "[" | "{" if is_macro && last.inside.is_none() => last.inside = group,
                "{" => last.block = group,
                "do" => {
                    let block = expr.from(at).to(1).node().expr();
                    last.block = Some(block.to(block.len().saturating_sub(1)).from(1));
                    at += block.len().max(1);
                    continue;
                }
                "<" if group.is_some() => last.generics = group,
                "[" | "!" | "!!" => {}
                "?" if next.is_none_or(|next| next.is_any(DOTS)) => {}
                _ if token.is_any(DOTS) => {
                    if let Some(name) = next.filter(|next| next.kind != TokenKind::Mark) {
                        links.push(std::mem::replace(&mut last, link(name.text, expr.to(at))));
                        at += 1;
                    }
                }
                _ => break,
            }
            at = expr.skip(at);
        }
        links.push(last);
        Self { expr: whole, links, rest: expr.from(at) }
    }

    /// The first name.
    pub(crate) fn head(&self) -> &'s str {
        self.links.first().map_or("", |link| link.name)
    }

    /// The last name.
    pub(crate) fn name(&self) -> &'s str {
        self.links.last().map_or("", |link| link.name)
    }

    pub(crate) fn link(&self, names: &[&str]) -> Option<&Link<'s>> {
        self.links.iter().find(|link| names.contains(&link.name))
    }

    /// Whether its names are exactly these.
    pub(crate) fn is(&self, names: &[&str]) -> bool {
        self.links.iter().map(|link| link.name).eq(names.iter().copied())
    }

    /// Of the last link.
    pub(crate) fn arguments(&self) -> Vec<Expr<'s>> {
        self.links.last().map(Link::arguments).unwrap_or_default()
    }

    /// With empty parentheses after the last name, if that has none.
    pub(crate) fn as_call(&self) -> Self {
        let mut links = self.links.clone();
        if let Some(last) = links.last_mut().filter(|last| !last.is_call()) {
            last.inside = Some(self.rest.to(0));
        }
        Self { links, ..*self }
    }

    pub(crate) fn ends_in_call(&self) -> bool {
        self.links.last().is_some_and(Link::is_call)
    }
}

impl<'s> Link<'s> {
    pub(crate) fn is_call(&self) -> bool {
        self.inside.is_some() || self.block.is_some()
    }

    pub(crate) fn arguments(&self) -> Vec<Expr<'s>> {
        self.inside.map(|inside| inside.split(&[","])).unwrap_or_default()
    }

    /// The value of the argument with one of these labels, in any case.
    pub(crate) fn labelled(&self, labels: &[&str]) -> Option<Expr<'s>> {
        let mut labelled = self.arguments().into_iter().filter_map(Expr::labelled);
        labelled
            .find(|(label, _)| labels.iter().any(|wanted| wanted.eq_ignore_ascii_case(label)))
            .map(|(_, value)| value)
    }
}
