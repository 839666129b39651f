//! Lets one thread at a time use Direct3D's shader compiler.
//!
//! wgpu shares one DXC object among threads, and DXC's objects are not thread-safe.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

static DIRECT3D: CompilerLock = CompilerLock::new();

/// Runs `work`, which may compile a shader for `backend`, under the lock if that back end needs it.
pub fn while_compiling<T>(backend: wgpu::Backend, work: impl FnOnce() -> T) -> T {
    let _held = (backend == wgpu::Backend::Dx12).then(|| DIRECT3D.acquire());
    work()
}

/// A lock that the most recent waiter gets first, so that new code does not wait for the kernels of
/// every edit that it has replaced.
struct CompilerLock {
    state: Mutex<LockState>,
    released: Condvar,
}

struct LockState {
    is_held: bool,
    waiting: Vec<std::thread::ThreadId>,
}

struct CompilerGuard<'a>(&'a CompilerLock);

impl CompilerLock {
    const fn new() -> Self {
        let state = Mutex::new(LockState { is_held: false, waiting: Vec::new() });
        Self { state, released: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, LockState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn acquire(&self) -> CompilerGuard<'_> {
        let (me, mut state) = (std::thread::current().id(), self.state());
        state.waiting.push(me);
        let must_wait = |state: &mut LockState| state.is_held || state.waiting.last() != Some(&me);
        state = self.released.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.waiting.pop();
        state.is_held = true;
        CompilerGuard(self)
    }
}

impl Drop for CompilerGuard<'_> {
    fn drop(&mut self) {
        self.0.state().is_held = false;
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
            while lock.state().waiting.len() + order.lock().unwrap().len() < number {
                std::thread::yield_now();
            }
        }
        assert!(order.lock().unwrap().is_empty());
        drop(held);
    });
    assert_eq!(*order.lock().unwrap(), [4, 3, 2, 1]);
}
