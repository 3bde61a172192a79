//! The binary readers on files with random damage. They may refuse; they may not panic.

use fastrand::Rng;

use super::*;
use crate::reftable;

fn survives_damage(file: &[u8], read: impl Fn(&[u8]) -> Option<usize>) {
    let mut rng = Rng::with_seed(7);
    for _ in 0..300 {
        let mut damaged = file.to_vec();
        for _ in 0..rng.usize(1..4) {
            damaged[rng.usize(..file.len())] = [0, 0xff, b'/', rng.u8(..)][rng.usize(..4)];
        }
        damaged.truncate(rng.usize(..file.len() * 8));
        read(&damaged);
    }
}

#[test]
fn a_damaged_index() {
    let project = Project::new();
    for change in ["--index-version 2", "--index-version 4", "--split-index"] {
        project.git(&format!("update-index {change}"));
        let (repo, bytes) = (project.open(), fs::read(project.root.join(".git/index")).unwrap());
        let read = |bytes: &[u8]| {
            project.write(".git/index", bytes);
            repo.work_tree().ok().map(|snapshot| snapshot.files.len())
        };
        survives_damage(&bytes, read);
        assert_eq!(read(&bytes), Some(0));
    }
}

#[test]
fn a_damaged_reftable() {
    let Some(project) = Project::with_options("--ref-format=reftable") else { return };
    project.set(3, "pass").commit().git("tag -am one v1; pack-refs");
    let table =
        fs::read(project.root.join(".git/reftable").join(project.read(".git/reftable/tables.list").trim())).unwrap();
    assert_eq!(reftable::read_anything(&table), Some(2));
    survives_damage(&table, reftable::read_anything);
}
