//! Runs one function on up to 16 sets of arguments at once, in SIMD *lanes*, as a GPU does.
//!
//! Each lane has its own copy of memory and its own program counter. When a branch makes the lanes
//! diverge, those with the lowest counter are *active*, and the writes of the others are masked
//! off. The lanes reconverge when the active ones reach a counter at which others wait.

use bytemuck::{cast, cast_mut, cast_ref};
use glam::{BVec4A, Vec4};

use super::scalar_op::BinaryFn;
use super::{Bytecode, Machine, Op};

pub const LANES: usize = 16;
/// The most memory that all the lanes together may take.
const MAX_BYTES: usize = 16 << 20;
/// The program counter of a lane that has returned, or that took no part in the call.
const RETURNED: u32 = u32::MAX;

/// One word for each lane. The words are stored as floats only to get glam's SIMD arithmetic.
type LaneWords = [Vec4; LANES / 4];

/// The counterpart of [`Machine`] that has [`LANES`] lanes.
pub struct SimdMachine<'a> {
    bytecode: &'a Bytecode,
    /// The memory of the machine that this was made from. Each call resets the globals to it.
    scalar_memory: &'a [u32],
    memory: Vec<LaneWords>,
}

/// The program counters of all lanes, within one call of a function.
#[derive(Clone, Copy)]
struct Lanes {
    /// Each lane's next operation. It is out of date for the active lanes, which are at `next`.
    counters: [u32; LANES],
    is_active: [bool; LANES],
    /// `is_active` in the form that a SIMD select takes.
    mask: [BVec4A; LANES / 4],
    next: u32,
    /// The lowest counter at which inactive lanes wait.
    waiting_at: u32,
}

impl Lanes {
    /// Activates the lanes that have the lowest of these counters.
    fn new(counters: [u32; LANES]) -> Self {
        let next = counters.into_iter().fold(RETURNED, u32::min);
        let waiting_at = counters.into_iter().filter(|&at| at > next).fold(RETURNED, u32::min);
        let is_active = counters.map(|counter| counter == next);
        let mask =
            cast::<_, [[u8; 4]; LANES / 4]>(is_active).map(|four| four.map(|is| is != 0).into());
        Self { counters, is_active, mask, next, waiting_at }
    }

    /// Sends each active lane to its own target, and chooses the active lanes again.
    fn jump(&self, to: impl Fn(usize) -> u32) -> Self {
        let counter = |lane| if self.is_active[lane] { to(lane) } else { self.counters[lane] };
        Self::new(per_lane(counter))
    }
}

#[inline(always)]
fn per_lane(word: impl FnMut(usize) -> u32) -> [u32; LANES] {
    std::array::from_fn(word)
}

#[inline(always)]
fn per_quad(quad: impl Fn(usize) -> Vec4) -> LaneWords {
    [quad(0), quad(1), quad(2), quad(3)]
}

impl Bytecode {
    /// Returns whether the memory is small enough to copy for every lane.
    pub fn fits_in_lanes(&self) -> bool {
        self.initial_memory.len() * size_of::<LaneWords>() <= MAX_BYTES
    }
}

impl Machine<'_> {
    /// Returns a SIMD machine, each of whose calls starts from this machine's present globals.
    pub fn simd(&self) -> SimdMachine<'_> {
        let memory = self.memory.iter().map(|&word| cast([word; LANES])).collect();
        SimdMachine { bytecode: self.bytecode, scalar_memory: &self.memory, memory }
    }
}

impl SimdMachine<'_> {
    /// Calls an entry for each of up to [`LANES`] records, and overwrites the arguments in each
    /// record with the result. Returns `None` if there is no such entry, or if the call takes more
    /// than `max_steps`. Calls of host functions and indexes out of bounds are not reported.
    pub fn call<const N: usize>(
        &mut self,
        entry: &str,
        records: &mut [[u32; N]],
        max_steps: u32,
    ) -> Option<()> {
        let (function, memory) = (self.bytecode.entries.get(entry)?, &mut self.memory[..]);
        for address in self.bytecode.mutable_globals.iter().flat_map(|region| region.range()) {
            memory[address] = cast([self.scalar_memory[address]; LANES]);
        }
        // Spare lanes repeat earlier records, so that they take no branch of their own.
        for (index, address) in function.arguments.range().enumerate() {
            memory[address] = cast(per_lane(|lane| records[lane % records.len()][index]));
        }
        let (mut lanes, mut callers) = (Lanes::new([function.start; LANES]), Vec::new());
        for _ in 0..max_steps {
            if lanes.next == RETURNED {
                let Some(caller) = callers.pop() else {
                    for (index, address) in function.result.range().enumerate() {
                        let words: [u32; LANES] = cast(memory[address]);
                        (0..records.len()).for_each(|lane| records[lane][index] = words[lane]);
                    }
                    return Some(());
                };
                lanes = caller;
            }
            if lanes.next == lanes.waiting_at {
                lanes = lanes.jump(|_| lanes.next);
            }
            let op = self.bytecode.ops[lanes.next as usize];
            lanes.next += 1;
            let at = |address: u32| cast_ref::<_, [u32; LANES]>(&memory[address as usize]);
            let (to, new): (u32, LaneWords) = match op {
                Op::Copy { to, from } => (to, memory[from as usize]),
                Op::Unary { to, from, apply, .. } => (to, cast(at(from).map(apply))),
                Op::Binary { to, from, apply, .. } => {
                    let (a, b) = (&memory[from[0] as usize], &memory[from[1] as usize]);
                    let words = match apply {
                        BinaryFn::Add => per_quad(|quad| a[quad] + b[quad]),
                        BinaryFn::Subtract => per_quad(|quad| a[quad] - b[quad]),
                        BinaryFn::Multiply => per_quad(|quad| a[quad] * b[quad]),
                        BinaryFn::Other(apply) => {
                            let (a, b) = (at(from[0]), at(from[1]));
                            cast(per_lane(|lane| apply(a[lane], b[lane])))
                        }
                    };
                    (to, words)
                }
                Op::Select { to, condition, from } => {
                    let (condition, from) = (at(condition), from.map(at));
                    (to, cast(per_lane(|lane| from[usize::from(condition[lane] != 0)][lane])))
                }
                Op::Load { to, pointer, offset } => {
                    let load = |lane: usize| at(at(pointer)[lane] + offset)[lane];
                    (to, cast(per_lane(|lane| if lanes.is_active[lane] { load(lane) } else { 0 })))
                }
                Op::Store { from, pointer, offset } => {
                    let (words, pointers) = (*at(from), *at(pointer));
                    for lane in (0..LANES).filter(|&lane| lanes.is_active[lane]) {
                        let to = &mut memory[(pointers[lane] + offset) as usize];
                        cast_mut::<_, [u32; LANES]>(to)[lane] = words[lane];
                    }
                    continue;
                }
                Op::Jump(target) => {
                    lanes = lanes.jump(|_| target);
                    continue;
                }
                Op::JumpUnless { condition, target } => {
                    let condition = at(condition);
                    lanes =
                        lanes.jump(|lane| if condition[lane] == 0 { target } else { lanes.next });
                    continue;
                }
                Op::Call(start) => {
                    callers.push(lanes);
                    // The lanes that are inactive now take no part in the call.
                    (lanes.counters, lanes.next, lanes.waiting_at) =
                        ([RETURNED; LANES], start, RETURNED);
                    continue;
                }
                Op::Return if lanes.waiting_at == RETURNED => {
                    lanes.next = RETURNED;
                    continue;
                }
                Op::Return => {
                    lanes = lanes.jump(|_| RETURNED);
                    continue;
                }
                Op::HostCall { .. } | Op::CheckIndex { .. } | Op::Mark(_) => continue,
            };
            // Only the active lanes take the result.
            let old = &mut memory[to as usize];
            *old = per_quad(|quad| Vec4::select(lanes.mask[quad], new[quad], old[quad]));
        }
        None
    }
}
