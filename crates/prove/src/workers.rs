//! Work on files, shared among threads.

use std::sync::{Mutex, mpsc};

/// They mostly wait for the disk, so there may be more than there are cores.
pub(crate) const THREADS: usize = 8;

/// Starts on each job as soon as `list` sends it. The results come in no order.
pub(crate) fn while_listing<Job: Send, Done: Send, Listed>(
    list: impl FnOnce(mpsc::Sender<Job>) -> Listed,
    work: impl Fn(Job) -> Done + Sync,
) -> (Listed, Vec<Done>) {
    let (sender, jobs) = mpsc::channel();
    let jobs = Mutex::new(jobs);
    let worker = || std::iter::from_fn(|| jobs.lock().ok()?.recv().ok()).map(&work).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..THREADS).map(|_| scope.spawn(worker)).collect();
        let listed = list(sender);
        let done = workers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (listed, done.flatten().collect())
    })
}

pub(crate) fn in_parallel<Job: Send, Done: Send>(
    jobs: impl IntoIterator<Item = Job>,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    while_listing(|sender| jobs.into_iter().try_for_each(|job| sender.send(job)).is_ok(), work).1
}
