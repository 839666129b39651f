//! Lays out memory, and lowers functions and their statements to operations.

use std::collections::HashMap;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    ArraySize, Block, Function, Handle, Module, Scalar, ScalarKind::Bool, Span, Statement,
    SwitchCase, SwitchValue, TypeInner,
};

use super::{Addr, Addrs, Bytecode, LoweredFn, MarkKind, Op, Region, TraceMark, Unsupported};
use crate::limits;

pub type Lowered<T> = Result<T, Unsupported>;

/// The state of lowering one module. Its other methods are in `expressions`, `operators`, `math` and
/// `marks`.
pub struct Lowering<'a> {
    pub module: &'a Module,
    info: &'a ModuleInfo,
    /// The names of the host functions.
    hosts: &'a [&'a str],
    bytecode: Bytecode,
    functions: HashMap<Handle<Function>, LoweredFn>,
    globals: HashMap<Handle<naga::GlobalVariable>, Region>,
    /// The address at which each constant word is stored.
    constants: HashMap<u32, Addr>,
    /// The constant word at each address that holds one, which is the reverse of `constants`. It
    /// lets constant indexes and pointers be resolved while lowering.
    pub known: HashMap<Addr, u32>,
    /// The source that is being lowered, for error messages.
    pub span: Span,
    /// Whether the function at a span is one to mark. With `None`, the bytecode gets no marks.
    is_marked: Option<&'a dyn Fn(Span) -> bool>,
}

/// The state of lowering one function.
pub struct FnState<'a> {
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub arguments: Vec<Region>,
    pub locals: Vec<Region>,
    /// The addresses of the scalars of each expression lowered so far. Many expressions, such as
    /// swizzles, only rearrange the addresses of others, and need no operation.
    pub values: Vec<Option<Addrs>>,
    pub is_marked: bool,
    result: Region,
    /// The jumps out of the innermost loop or switch, whose targets are not known yet.
    breaks: Vec<usize>,
    /// The jumps to the innermost loop's `continuing` block, likewise.
    continues: Vec<usize>,
}

impl Bytecode {
    /// Lowers those of `entries` that the module has. [`super::Machine::call`] reports each call of
    /// a function in `hosts`, by its index in that list.
    pub fn lower(
        module: &Module,
        info: &ModuleInfo,
        entries: &[&str],
        hosts: &[&str],
    ) -> Lowered<Self> {
        Self::lower_marked(module, info, entries, hosts, None)
    }

    /// Does the same, and marks the code of each function whose span `is_marked` accepts.
    pub fn lower_marked(
        module: &Module,
        info: &ModuleInfo,
        entries: &[&str],
        hosts: &[&str],
        is_marked: Option<&dyn Fn(Span) -> bool>,
    ) -> Lowered<Self> {
        let (bytecode, functions, globals, constants, known, span) = Default::default();
        let mut this = Lowering {
            module,
            info,
            hosts,
            bytecode,
            functions,
            globals,
            constants,
            known,
            span,
            is_marked,
        };
        for (handle, function) in module.functions.iter() {
            if let Some(name) = function.name.as_deref().filter(|name| entries.contains(name)) {
                let lowered = this.function(handle)?;
                this.bytecode.entries.insert(name.into(), lowered);
            }
        }
        Ok(this.bytecode)
    }
}

impl Lowering<'_> {
    /// Emits a check that the word at `index` is less than `count`.
    pub fn check_index(&mut self, index: Addr, count: u32) {
        self.emit(Op::CheckIndex { index, count });
        self.bytecode.index_spans.insert(self.next_index(), self.span);
    }

    pub fn unsupported<T>(&self, what: impl ToString) -> Lowered<T> {
        Err(Unsupported { what: what.to_string(), span: self.span })
    }

    /// Returns how many words a value takes, given the handle of its type.
    pub fn words_in(&self, ty: Handle<naga::Type>) -> Lowered<u32> {
        self.word_count(&self.module.types[ty].inner)
    }

    /// Returns how many words a value of this type takes.
    pub fn word_count(&self, ty: &TypeInner) -> Lowered<u32> {
        if ty.scalar().is_some_and(|Scalar { kind, width }| width != 4 && kind != Bool) {
            return self.unsupported("a number that is not 32 bits wide");
        }
        Ok(match *ty {
            TypeInner::Scalar(_) | TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } => 1,
            TypeInner::Vector { size, .. } => size as u32,
            TypeInner::Matrix { columns, rows, .. } => columns as u32 * rows as u32,
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                count.get().saturating_mul(self.words_in(base)?)
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| self.words_in(member.ty)).sum::<Lowered<u32>>()?
            }
            _ => return self.unsupported("this type"),
        })
    }

    /// Allocates zeroed words. Fails if the memory or the code has grown past its limit.
    pub fn reserve(&mut self, count: u32) -> Lowered<Region> {
        let first = self.bytecode.initial_memory.len();
        if (first + count as usize).max(self.bytecode.ops.len()) > limits::INTERPRETER_WORDS {
            return self.unsupported("so much code, or so many copies of large arrays,");
        }
        self.bytecode.initial_memory.resize(first + count as usize, 0);
        Ok(Region { first: first as Addr, count })
    }

    /// Allocates a word, and emits the operation that writes it. Returns its address.
    pub fn compute(&mut self, op: impl FnOnce(Addr) -> Op) -> Addr {
        let to = self.bytecode.initial_memory.len() as Addr;
        self.bytecode.initial_memory.push(0);
        self.emit(op(to));
        to
    }

    /// Returns the address of a constant word. Equal constants share one.
    pub fn constant(&mut self, word: u32) -> Addr {
        let memory = &mut self.bytecode.initial_memory;
        let address = *self.constants.entry(word).or_insert_with(|| {
            memory.push(word);
            memory.len() as Addr - 1
        });
        self.known.insert(address, word);
        address
    }

    /// Emits the operations that copy these words into a region.
    pub fn copy(&mut self, from: &[Addr], to: Region) {
        self.bytecode.ops.extend((to.first..).zip(from).map(|(to, &from)| Op::Copy { to, from }));
    }

    /// Returns a region that holds these words in order, so that it can be indexed at run time. The
    /// words are copied only if they are not consecutive already.
    pub fn contiguous(&mut self, words: &[Addr]) -> Lowered<Region> {
        let count = words.len() as u32;
        if let Some(&first) = words.first().filter(|_| words.is_sorted_by(|a, b| a + 1 == *b)) {
            return Ok(Region { first, count });
        }
        let region = self.reserve(count)?;
        for (to, from) in (region.first..).zip(words) {
            match self.known.get(from) {
                Some(&word) => self.bytecode.initial_memory[to as usize] = word,
                None => drop(self.emit(Op::Copy { to, from: *from })),
            }
        }
        Ok(region)
    }

    /// Returns a global's region, which is allocated and initialised at its first use.
    pub fn global(&mut self, handle: Handle<naga::GlobalVariable>) -> Lowered<Region> {
        if let Some(region) = self.globals.get(&handle) {
            return Ok(*region);
        }
        let variable = &self.module.global_variables[handle];
        let region = self.reserve(self.words_in(variable.ty)?)?;
        let initial = variable.init.map_or(Ok(Vec::new()), |init| self.constant_value(init))?;
        for (to, from) in region.range().zip(initial) {
            self.bytecode.initial_memory[to] = self.bytecode.initial_memory[from as usize];
        }
        self.globals.insert(handle, region);
        let is_mutable = variable.space == naga::AddressSpace::Private;
        self.bytecode.mutable_globals.extend(is_mutable.then_some(region));
        self.bytecode.globals.extend(variable.name.clone().map(|name| (name, region)));
        Ok(region)
    }

    pub fn emit_mark(&mut self, span: Span, kind: MarkKind) {
        self.emit(Op::Mark(self.bytecode.marks.len() as u32));
        self.bytecode.marks.push(TraceMark { span, kind });
    }

    /// Emits an operation, and returns its index.
    fn emit(&mut self, op: Op) -> usize {
        self.bytecode.ops.push(op);
        self.bytecode.ops.len() - 1
    }

    fn next_index(&self) -> u32 {
        self.bytecode.ops.len() as u32
    }

    /// Points these earlier jumps at the next operation to be emitted.
    fn patch_jumps(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let next_index = self.next_index();
        for jump in jumps {
            if let Op::Jump(target) | Op::JumpUnless { target, .. } = &mut self.bytecode.ops[jump] {
                *target = next_index;
            }
        }
    }

    /// Lowers a function, unless that has been done.
    fn function(&mut self, handle: Handle<Function>) -> Lowered<LoweredFn> {
        if let Some(lowered) = self.functions.get(&handle) {
            return Ok(*lowered);
        }
        let function = &self.module.functions[handle];
        // A function is lowered in the middle of its first caller, which therefore jumps over it.
        let over = self.emit(Op::Jump(0));
        let first = self.reserve(0)?.first;
        let arguments = function.arguments.iter().map(|it| self.reserve(self.words_in(it.ty)?));
        let arguments = arguments.collect::<Lowered<Vec<_>>>()?;
        let all_arguments = Region { first, count: arguments.iter().map(|it| it.count).sum() };
        let count = function.result.as_ref().map_or(Ok(0), |result| self.words_in(result.ty))?;
        let result = self.reserve(count)?;
        self.bytecode.locals.push(result);
        let lowered = LoweredFn { start: self.next_index(), arguments: all_arguments, result };
        let (locals, breaks, continues) = Default::default();
        let (info, values) = (&self.info[handle], vec![None; function.expressions.len()]);
        let span = self.module.functions.get_span(handle);
        let is_marked = self.is_marked.is_some_and(|is_marked| is_marked(span));
        let mut body = FnState {
            function,
            info,
            arguments,
            locals,
            values,
            is_marked,
            result,
            breaks,
            continues,
        };
        if self.is_marked.is_some() {
            self.emit_mark(
                span,
                MarkKind::Function { name: function.name.clone().unwrap_or_default() },
            );
        }
        for (_, local) in function.local_variables.iter() {
            let region = self.reserve(self.words_in(local.ty)?)?;
            let zeros = vec![self.constant(0); region.count as usize];
            let initial = local.init.map_or(Ok(zeros), |init| self.value(&mut body, init))?;
            self.copy(&initial, region);
            body.locals.push(region);
            self.bytecode.locals.push(region);
        }
        self.mark_first_values(&mut body, span)?;
        let name = function.name.as_deref();
        if let Some(index) = self.hosts.iter().position(|&listed| Some(listed) == name) {
            self.emit(Op::HostCall { function: index as u32, arguments: all_arguments });
        }
        self.block(&mut body, &function.body)?;
        self.emit(Op::Return);
        self.patch_jumps([over]);
        self.functions.insert(handle, lowered);
        Ok(lowered)
    }

    fn block(&mut self, body: &mut FnState, block: &Block) -> Lowered<()> {
        for (statement, &span) in block.span_iter() {
            self.span = span;
            self.mark_statement(body, statement, span);
            self.statement(body, statement, span)?;
        }
        Ok(())
    }

    /// Emits a jump that is taken if `condition` is false. Its target is patched later.
    fn jump_unless(&mut self, condition: Addr) -> usize {
        self.emit(Op::JumpUnless { condition, target: 0 })
    }

    fn statement(&mut self, body: &mut FnState, statement: &Statement, span: Span) -> Lowered<()> {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.span = body.function.expressions.get_span(handle);
                    self.mark_expression(body, handle);
                    let words = self.value(body, handle)?;
                    self.mark_named(body, handle, words);
                }
            }
            Statement::Block(ref inner) => self.block(body, inner)?,
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.value(body, condition)?[0];
                let to_reject = self.jump_unless(condition);
                self.block(body, accept)?;
                let to_end = (!reject.is_empty()).then(|| self.emit(Op::Jump(0)));
                self.patch_jumps([to_reject]);
                self.block(body, reject)?;
                self.patch_jumps(to_end);
            }
            Statement::Switch { selector, ref cases } => {
                let selector = self.value(body, selector)?[0];
                self.switch(body, selector, cases)?
            }
            Statement::Loop { body: ref inner, ref continuing, break_if } => {
                let outer = [&mut body.breaks, &mut body.continues].map(std::mem::take);
                let (start, span) = (self.next_index(), self.span);
                self.block(body, inner)?;
                self.patch_jumps(body.continues.drain(..));
                self.block(body, continuing)?;
                let again = break_if.map(|condition| self.value(body, condition)).transpose()?;
                let unless = |words: Addrs| Op::JumpUnless { condition: words[0], target: start };
                self.emit(again.map_or(Op::Jump(start), unless));
                self.bytecode.loop_spans.insert(self.next_index(), span);
                self.patch_jumps(body.breaks.drain(..));
                [body.breaks, body.continues] = outer;
            }
            Statement::Break => body.breaks.push(self.emit(Op::Jump(0))),
            Statement::Continue => body.continues.push(self.emit(Op::Jump(0))),
            Statement::Return { value } => {
                let words = value.map_or(Ok(Vec::new()), |value| self.value(body, value))?;
                let words = self.marked_as_stored(body, words, span);
                self.copy(&words, body.result);
                self.emit(Op::Return);
            }
            Statement::Store { pointer: target, value } => {
                let (pointer, words) = (self.value(body, target)?[0], self.value(body, value)?);
                let words = self.marked_as_stored(body, words, span);
                let store = |(offset, from)| Op::Store { from, pointer, offset };
                match self.known.get(&pointer) {
                    Some(&first) => self.copy(&words, Region { first, count: words.len() as u32 }),
                    None => self.bytecode.ops.extend((0..).zip(words).map(store)),
                }
                self.mark_written(body, target)?;
            }
            Statement::Call { function, ref arguments, result } => {
                let lowered = self.function(function)?;
                let words = self.values(body, arguments)?.concat();
                self.copy(&words, lowered.arguments);
                self.emit(Op::Call(lowered.start));
                // The next call of the same function would overwrite its result.
                if let Some(result) = result {
                    let kept = self.reserve(lowered.result.count)?;
                    self.copy(&lowered.result.addresses(), kept);
                    let words = self.marked_as_vector(body, result, kept.addresses());
                    body.values[result.index()] = Some(words.clone());
                    self.mark_named(body, result, words);
                }
                arguments.iter().try_for_each(|&argument| self.mark_written(body, argument))?;
            }
            _ => return self.unsupported("this statement"),
        }
        Ok(())
    }

    /// Emits a conditional jump for each case, then a jump to the default, and then the bodies.
    fn switch(&mut self, body: &mut FnState, selector: Addr, cases: &[SwitchCase]) -> Lowered<()> {
        let mut test = |case: &SwitchCase| {
            let word = match case.value {
                SwitchValue::I32(number) => number.cast_unsigned(),
                SwitchValue::U32(number) => number,
                SwitchValue::Default => return None,
            };
            let wanted = self.constant(word);
            let condition = self.unsigned(naga::BinaryOperator::NotEqual, selector, wanted);
            Some(self.jump_unless(condition))
        };
        let entries: Vec<Option<usize>> = cases.iter().map(&mut test).collect();
        let to_default = self.emit(Op::Jump(0));
        let outer = std::mem::take(&mut body.breaks);
        for (case, entry) in cases.iter().zip(entries) {
            self.patch_jumps([entry.unwrap_or(to_default)]);
            self.block(body, &case.body)?;
            if !case.fall_through {
                body.breaks.push(self.emit(Op::Jump(0)));
            }
        }
        self.patch_jumps(std::mem::replace(&mut body.breaks, outer));
        Ok(())
    }
}
