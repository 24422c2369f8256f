//! Follows every path through one function, and the stack pointer along each.

use std::collections::BTreeMap;

use powerpc::{Argument, GPR, Ins, Offset, Opcode};

use crate::program::{Destination, Function, INSTRUCTION_BYTES, Program};

const STACK_POINTER: u8 = 1;

/// A call, or a branch that leaves the function.
pub struct Call {
    pub offset: u32,
    /// The stack that the caller holds meanwhile: none for a tail call.
    pub held_bytes: u32,
    pub callee: Callee,
    pub is_indirect: bool,
}

pub enum Callee {
    Function(usize),
    Outside(String),
}

#[derive(Default)]
pub struct Flow {
    pub frame_bytes: u32,
    pub calls: Vec<Call>,
    /// Where the function does something that cannot be bounded, and what.
    pub refusals: Vec<(u32, &'static str)>,
}

pub fn trace(program: &Program, function: &Function) -> Flow {
    let mut tracer = Tracer { program, function, flow: Flow::default() };
    let mut held_at = BTreeMap::new();
    let mut pending = vec![(function.start, 0)];
    while let Some((offset, held_bytes)) = pending.pop() {
        let outcome = match held_at.get(&offset) {
            None => tracer.step(offset, held_bytes),
            Some(&earlier) if earlier == held_bytes => continue,
            Some(_) => Err("paths meet with different stacks"),
        };
        held_at.entry(offset).or_insert(held_bytes);
        match outcome {
            Ok((next, held_bytes)) => pending.extend(next.into_iter().map(|at| (at, held_bytes))),
            Err(why) => tracer.flow.refusals.push((offset, why)),
        }
    }
    tracer.flow
}

/// The compiler's `trap`, which never goes on.
pub fn is_trap(instruction: Ins) -> bool {
    instruction.op == Opcode::Tw && instruction.field_to() == 31
}

struct Tracer<'a> {
    program: &'a Program<'a>,
    function: &'a Function,
    flow: Flow,
}

impl Tracer<'_> {
    /// Returns the instructions that can come next, and the stack that is held there.
    fn step(&mut self, offset: u32, held_bytes: u32) -> Result<(Vec<u32>, u32), &'static str> {
        let instruction = self.function.instruction_at(offset).ok_or("it runs off its end")?;
        let held_bytes = held_bytes
            .checked_add_signed(pushed_bytes(instruction)?)
            .ok_or("it pops more than it pushed")?;
        self.flow.frame_bytes = self.flow.frame_bytes.max(held_bytes);

        let following = offset + INSTRUCTION_BYTES;
        if !instruction.is_branch() {
            return Ok((Vec::from_iter((!is_trap(instruction)).then_some(following)), held_bytes));
        }
        let mut next = self.branch(offset, instruction, held_bytes)?;
        // A function may end in a call that does not return.
        let returns = instruction.field_lk() && self.function.instruction_at(following).is_some();
        if returns || instruction.is_conditional_branch() {
            next.push(following);
        }
        Ok((next, held_bytes))
    }

    /// Notes the calls that a branch can make, and returns where it can lead within the function.
    fn branch(&mut self, offset: u32, ins: Ins, held_bytes: u32) -> Result<Vec<u32>, &'static str> {
        let (program, function) = (self.program, self.function);
        let is_jump_to = |to: u32| !ins.field_lk() && function.instruction_at(to).is_some();
        let mut call = |callee| {
            let is_indirect = !ins.is_direct_branch();
            self.flow.calls.push(Call { offset, held_bytes, callee, is_indirect });
        };
        match program.destination(offset, ins) {
            Some(Destination::Code(to)) if is_jump_to(to) => return Ok(vec![to]),
            Some(Destination::Code(to)) => call(Callee::Function(
                program.function_at(to).ok_or("it branches into the middle of a function")?,
            )),
            Some(Destination::Elsewhere(name)) => call(Callee::Outside(name)),
            None if ins.op == Opcode::Bclr && !ins.field_lk() => {
                if held_bytes != 0 {
                    return Err("it returns with its frame still pushed");
                }
            }
            None => {
                let taken = || program.addresses_taken.iter().copied();
                let callees: Vec<_> = taken().filter_map(|to| program.function_at(to)).collect();
                let cases: Vec<_> =
                    taken().filter(|&to| to != function.start && is_jump_to(to)).collect();
                if callees.is_empty() && cases.is_empty() {
                    return Err("it branches to an address from outside");
                }
                // A tail call comes only after the frame is popped; before that, it is a jump table.
                if ins.field_lk() || held_bytes == 0 || cases.is_empty() {
                    callees.into_iter().map(Callee::Function).for_each(call);
                }
                return Ok(cases);
            }
        }
        Ok(Vec::new())
    }
}

/// How far the instruction lowers the stack pointer.
fn pushed_bytes(instruction: Ins) -> Result<i32, &'static str> {
    let is_stack = |argument: &Argument| matches!(argument, Argument::GPR(GPR(STACK_POINTER)));
    let is_from_stack = instruction.field_ra() == STACK_POINTER;
    if instruction.defs().iter().any(is_stack) {
        return match instruction.op {
            Opcode::Stwu | Opcode::Addi if is_from_stack => {
                Ok(-i32::from(instruction.field_simm()))
            }
            _ => Err("its frame is not of a constant size under 32 KiB"),
        };
    }
    let is_negative = |argument: &Argument| matches!(argument, Argument::Offset(Offset(..0)));
    if is_from_stack && instruction.basic().args_iter().any(is_negative) {
        return Err("it uses memory below the stack pointer");
    }
    Ok(0)
}
