use std::time::{Duration, UNIX_EPOCH};

use super::*;
use crate::Error;

fn both_ref_stores() -> impl Iterator<Item = Project> {
    ["", "--ref-format=reftable"].into_iter().filter_map(Project::empty)
}

fn commit_at(project: &Project, seconds: u64, message: &str) {
    project.write(message, message).git("add -A");
    let mut git = project.git_command(&format!("commit -qm {message}"));
    assert!(git.env("GIT_COMMITTER_DATE", format!("@{seconds} +0000")).status().unwrap().success());
}

#[test]
fn head_at_a_moment_follows_the_reflog() {
    for project in both_ref_stores() {
        [(1000, "one"), (2000, "two"), (3000, "three")]
            .iter()
            .for_each(|(time, name)| commit_at(&project, *time, name));
        let time = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
        let since = |start, end| {
            let changes = project.work_since(&project.open().head_at(time(start), Some(time(end)), || false).unwrap());
            (changes.files.len(), changes.own_commits)
        };
        assert_eq!([500, 1500, 2000, 3500].map(|start| since(start, 4000)), [(3, 3), (2, 2), (1, 1), (0, 0)]);
        assert_eq!(since(100, 200), (0, 0), "the repository is younger than the work");
    }
}

#[test]
fn revisions_and_ranges() {
    for project in both_ref_stores() {
        commit_at(&project, 1000, "one");
        project.git("tag -am one v1; checkout -qb side");
        commit_at(&project, 2000, "two");
        commit_at(&project, 3000, "three");
        project.git("checkout -q main");
        commit_at(&project, 4000, "four");
        project.git("checkout -q side; merge -q main");

        let repo = project.open();
        assert_eq!(repo.merge_base("main", "HEAD~1").unwrap(), repo.revision("v1").unwrap());
        let commits = repo.commits("main..").unwrap();
        assert_eq!(commits.iter().map(|commit| commit.message.trim()).collect::<Vec<_>>(), ["two", "three"]);
        assert_eq!(listed(&repo.compare(&commits[1].parent, &commits[1].snapshot).unwrap()), ["A three"]);
        assert_eq!(repo.commits("v1").unwrap()[0].parent, Snapshot::default());
        assert_eq!(repo.revision("nowhere").unwrap_err().to_string(), "unknown revision `nowhere`");
    }
}

#[test]
fn a_ref_is_found_among_many_blocks() {
    let Some(project) = Project::with_options("--ref-format=reftable") else { return };
    project.write("../refs", (0..900).map(|n| format!("create refs/heads/branch-{n} HEAD\n")).collect::<String>());
    let refs = fs::File::open(project.root.join("../refs")).unwrap();
    assert!(project.git_command("update-ref --stdin").stdin(refs).status().unwrap().success());
    project.git("pack-refs; branch -qD branch-7");
    let repo = project.open();
    assert_eq!(repo.revision("branch-899").unwrap(), repo.head().unwrap());
    assert!(repo.revision("branch-7").is_err());
}

#[test]
fn missing_history_is_named() {
    let project = Project::new();
    project.set(3, "pass").commit().git("config uploadpack.allowFilter true");
    for (option, name) in [("--depth=1", "shallow"), ("--filter=blob:none", "partial")] {
        project.git(&format!("clone -q --no-local {option} . ../{name}"));
    }
    assert!(matches!(project.at("../shallow").open().commits("HEAD"), Err(Error::Shallow(_))));

    let repo = project.at("../partial").git("config extensions.partialClone origin").open();
    let changes = repo.compare(&repo.revision("HEAD~").unwrap(), &repo.work_tree().unwrap()).unwrap();
    assert_eq!((changes.files.len(), skipped(&changes)), (1, vec![TEST]));
}
