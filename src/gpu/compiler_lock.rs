//! Lets one thread at a time use Direct3D's shader compiler.
//!
//! wgpu shares one DXC object among threads, and DXC's objects are not thread-safe.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static DIRECT3D: CompilerLock = CompilerLock::new();

/// Runs `work`, which may compile a shader for `backend`.
pub fn while_compiling<T>(backend: wgpu::Backend, work: impl FnOnce() -> T) -> T {
    let _held = (backend == wgpu::Backend::Dx12).then(|| DIRECT3D.acquire());
    work()
}

/// The thread that came last goes first, so that new code does not wait for the kernels of every
/// edit that it has replaced.
struct CompilerLock {
    line: Mutex<WaitingLine>,
    released: Condvar,
}

struct WaitingLine {
    is_held: bool,
    waiting: Vec<std::thread::ThreadId>,
}

struct Held<'a>(&'a CompilerLock);

impl CompilerLock {
    const fn new() -> Self {
        let line = Mutex::new(WaitingLine { is_held: false, waiting: Vec::new() });
        Self { line, released: Condvar::new() }
    }

    fn line(&self) -> MutexGuard<'_, WaitingLine> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn acquire(&self) -> Held<'_> {
        let (me, mut line) = (std::thread::current().id(), self.line());
        line.waiting.push(me);
        let must_wait = |line: &mut WaitingLine| line.is_held || line.waiting.last() != Some(&me);
        line = self.released.wait_while(line, must_wait).unwrap_or_else(PoisonError::into_inner);
        line.waiting.pop();
        line.is_held = true;
        Held(self)
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.line().is_held = false;
        self.0.released.notify_all();
    }
}

#[test]
fn threads_compile_one_at_a_time_and_the_newest_first() {
    let (lock, order) = (&CompilerLock::new(), &Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        let held = lock.acquire();
        for number in 1..=4 {
            scope.spawn(move || {
                let _held = lock.acquire();
                order.lock().unwrap().push(number);
            });
            while lock.line().waiting.len() + order.lock().unwrap().len() < number {
                std::thread::yield_now();
            }
        }
        assert!(order.lock().unwrap().is_empty());
        drop(held);
    });
    assert_eq!(*order.lock().unwrap(), [4, 3, 2, 1]);
}
