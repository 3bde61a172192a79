//! What git would do to a file on its way into the repository. No filter is ever run.

use std::collections::HashMap;

use git2::{AttrCheckFlags, AttrValue};

use crate::{Repo, disk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    None,
    /// CRLF becomes LF.
    LineEndings,
    Lfs,
    /// A clean filter, a working-tree encoding, or `$Id$`.
    Filter,
}

/// The `.gitattributes` files on the way to a directory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sources {
    None,
    Regular,
    /// libgit2 would follow a link, and wait on a pipe.
    Irregular,
}

pub(crate) struct Attributes<'a> {
    repo: &'a Repo,
    /// By a directory's path with its slash. Most repositories have none, and a look-up in libgit2 is slow.
    sources: HashMap<Vec<u8>, Sources>,
}

impl<'a> Attributes<'a> {
    pub(crate) fn new(repo: &'a Repo) -> Self {
        Self { repo, sources: HashMap::new() }
    }

    pub(crate) fn conversion(&mut self, path: &[u8], content: &[u8]) -> Conversion {
        let (repo, has_attributes) = (self.repo, self.sources(path) == Sources::Regular);
        let get = |name| {
            let value =
                has_attributes.then(|| repo.git.get_attr_bytes(&disk::native(path), name, AttrCheckFlags::empty()));
            AttrValue::from_bytes(value.and_then(Result::ok).flatten())
        };
        if let AttrValue::String(filter) = get("filter") {
            let is_set = |key| repo.config.get_bytes(&format!("filter.{filter}.{key}")).is_ok();
            if filter == "lfs" {
                return Conversion::Lfs;
            } else if is_set("clean") || is_set("process") {
                return Conversion::Filter;
            }
        }
        let has = |text: &[u8]| memchr::memmem::find(content, text).is_some();
        let is_recoded =
            matches!(get("working-tree-encoding"), AttrValue::String(name) if !name.eq_ignore_ascii_case("utf-8"));
        if is_recoded || (has(b"$Id:") && get("ident") == AttrValue::True) {
            return Conversion::Filter;
        }
        let is_automatic = || repo.flag("core.autocrlf", false) || repo.config.get_str("core.autocrlf") == Ok("input");
        let converts = has(b"\r\n")
            && match get("text") {
                AttrValue::True => true,
                AttrValue::False => false,
                AttrValue::Unspecified if get("eol") != AttrValue::Unspecified => true,
                AttrValue::Unspecified => is_automatic() && !has(b"\0"),
                _ => !has(b"\0"),
            };
        if converts { Conversion::LineEndings } else { Conversion::None }
    }

    fn sources(&mut self, path: &[u8]) -> Sources {
        let repo = self.repo;
        let rank = |metadata: std::io::Result<std::fs::Metadata>| match metadata {
            Err(_) => Sources::None,
            Ok(metadata) if metadata.is_file() => Sources::Regular,
            Ok(_) => Sources::Irregular,
        };
        let ends = [0].into_iter().chain(memchr::memchr_iter(b'/', path).map(|slash| slash + 1));
        let each = ends.map(|end| {
            *self.sources.entry(path[..end].to_vec()).or_insert_with(|| {
                let own = repo.root().join(disk::native(&path[..end])).join(".gitattributes");
                let mut sources = rank(own.symlink_metadata());
                if end == 0 {
                    let outside = [
                        Some(repo.git.commondir().join("info/attributes")),
                        repo.user_file("core.attributesfile", "attributes"),
                    ];
                    sources = outside.iter().flatten().map(|file| rank(file.metadata())).fold(sources, Sources::max);
                }
                sources
            })
        });
        each.max().unwrap_or(Sources::None)
    }
}
