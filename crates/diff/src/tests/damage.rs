//! The binary readers on files with random damage. They may refuse; they may not panic.

use fastrand::Rng;

use super::*;
use crate::{index, reftable};

fn survives_damage(file: &[u8], read: fn(&[u8]) -> Option<usize>) {
    let mut rng = Rng::with_seed(7);
    for _ in 0..1000 {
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
        let mut bytes = fs::read(project.root.join(".git/index")).unwrap();
        let shared = String::from_utf8(project.try_git("rev-parse --shared-index-path").stdout).unwrap();
        if let Ok(shared) = fs::read(project.root.join(shared.trim())) {
            bytes.extend([&b"SHARED"[..], &shared].concat());
        }
        assert_eq!(index::read_anything(&bytes), Some(3));
        survives_damage(&bytes, index::read_anything);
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
