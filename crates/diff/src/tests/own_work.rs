//! Each test starts on `main`, beside a branch `other` that changes assertion 10 and adds a file.

use super::*;

fn beside_another_branch(options: &str) -> Option<Project> {
    let project = Project::with_options(options)?;
    project.git("checkout -qb other").set(10, "theirs").write("theirs.py", "theirs\n").commit().git("checkout -q main");
    Some(project)
}

fn project() -> Project {
    beside_another_branch("").unwrap()
}

/// The lines that `work` is held to have added.
fn added_by(project: &Project, work: impl FnOnce(&Project) -> &Project) -> Vec<String> {
    let before = project.remember();
    let changes = work(project).work_since(&before);
    assert!(removed_lines(&changes).len() <= added_lines(&changes).len(), "{:?}", removed_lines(&changes));
    added_lines(&changes).into_iter().map(str::to_owned).collect()
}

#[test]
fn commits_and_amends_are_work() {
    let project = project();
    let before = project.remember();
    project.set(1, "one").commit().set(3, "two").git("commit -qa --amend --no-edit").set(5, "three");
    let changes = project.work_since(&before);
    assert_eq!((added_lines(&changes), changes.own_commits), (vec!["one", "two", "three"], 2));
}

#[test]
fn what_arrives_is_not_work() {
    let arrivals = [
        "merge -q other",
        "merge -q --no-ff other",
        "merge -q --no-commit --no-ff other",
        "merge -q --squash other",
        "pull -q . other",
        "checkout -q other",
        "reset -q --hard other",
        "cherry-pick other",
        "rebase -q other",
    ];
    for arrival in arrivals {
        let project = project();
        assert_eq!(added_by(&project, |project| project.git(arrival)), NOTHING, "{arrival}");
        assert_eq!(added_by(&project, |project| project.set(1, "mine")), ["mine"], "{arrival}");
    }
}

#[test]
fn work_on_both_sides_of_an_arrival_is_kept() {
    for (options, arrival) in
        [("", "merge -q other"), ("", "pull -q --rebase . other"), ("--ref-format=reftable", "rebase -q other")]
    {
        let Some(project) = beside_another_branch(options) else { continue };
        project.set(7, "earlier turn");
        let added = added_by(&project, |project| project.set(1, "first").commit().git(arrival).set(4, "second"));
        assert_eq!(added, ["first", "second"], "{arrival}");
    }
}

#[test]
fn removing_what_just_arrived_is_work() {
    let project = project();
    let before = project.remember();
    assert_eq!(listed(&project.git("merge -q other").remove("theirs.py").work_since(&before)), ["D theirs.py"]);
}

#[test]
fn only_the_edits_made_during_a_conflict_are_work() {
    for (command, finish) in
        [("merge", "commit -q --no-edit"), ("rebase", "rebase --continue"), ("cherry-pick", "cherry-pick --continue")]
    {
        for kept in ["ours", "theirs"] {
            let project = project();
            let before = project.set(10, "ours").write("ours.py", "ours\n").commit().remember();
            let midway = project.git(&format!("{command} other!")).remember();
            project.write(TEST, assertions()).set(10, kept).set(1, "slipped in");
            for step in ["add -A", finish, "status"] {
                for since in [&before, &midway] {
                    let changes = project.work_since(since);
                    assert_eq!(added_lines(&changes), ["slipped in"], "{command}, {kept}, before {step}");
                    assert_eq!(removed_lines(&changes), ["assert total(1) == 1"], "{command}, {kept}, before {step}");
                }
                project.git(step);
            }
        }
    }
}

#[test]
fn work_stays_work_wherever_its_branch_goes() {
    for then in [
        "status",
        "merge -q feature",
        "merge -q --no-ff feature; branch -qd feature",
        "cherry-pick feature",
        "merge -q other",
    ] {
        let added = added_by(&project(), |project| {
            project.git("checkout -qb feature").set(1, "mine").commit().git("checkout -q main").git(then)
        });
        assert_eq!(added, ["mine"], "{then}");
    }
}

#[test]
fn an_abandoned_attempt_is_no_work() {
    for undo in ["reset -q --hard HEAD~", "checkout -q main; branch -qD attempt", "revert --no-edit HEAD"] {
        let added =
            added_by(&project(), |project| project.git("checkout -qb attempt").set(1, "mine").commit().git(undo));
        assert_eq!(added, NOTHING, "{undo}");
    }
}

#[test]
fn squashing_earlier_work_does_not_make_it_new() {
    for squash in ["reset -q --soft main", "checkout -q main; merge -q --squash other"] {
        let project = project();
        project.git("checkout -q other");
        assert_eq!(added_by(&project, |project| project.git(squash).set(1, "mine").commit()), ["mine"], "{squash}");
    }
}

#[test]
fn stashing_and_restoring_are_no_work() {
    for (options, restore) in [("", "stash pop"), ("", "stash apply"), ("--ref-format=reftable", "stash pop")] {
        let Some(project) = beside_another_branch(options) else { continue };
        project.set(3, "unfinished").write("draft.py", "draft\n");
        assert_eq!(added_by(&project, |project| project.git("stash -u; merge -q other; stash pop")), NOTHING);
        assert_eq!(added_by(&project, |project| project.git("stash -u")), NOTHING);
        assert_eq!(added_by(&project, |project| project.git(restore)), NOTHING, "{restore}");
        assert_eq!(added_by(&project, |project| project.set(6, "mine").git("stash; stash pop")), ["mine"]);
    }
}

#[test]
fn discarding_uncommitted_work_is_work() {
    let project = project();
    let before = project.set(3, "assert fresh").remember();
    assert_eq!(removed_lines(&project.git("reset -q --hard").work_since(&before)), ["assert fresh"]);
}

#[test]
fn commits_are_found_without_a_reflog_and_none_is_created() {
    let project = project();
    project.git("config core.logAllRefUpdates false").remove(".git/logs");
    assert_eq!(added_by(&project, |project| project.set(1, "mine").commit()), ["mine"]);
    assert_eq!(added_by(&project, |project| project.git("checkout -q other")), NOTHING);
    assert!(!project.root.join(".git/logs").exists());
}

#[test]
fn a_squash_that_was_thrown_away_is_no_work() {
    let project = project();
    let before = project.remember();
    assert_eq!(listed(&project.git("merge -q --squash other; restore -SW .").work_since(&before)), NOTHING);
}
