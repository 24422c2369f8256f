//! The deepest path through the call graph.

use std::fmt;

use crate::flow::{Callee, Flow};
use crate::program::Program;
use crate::rules::{Breach, Rule};

/// What the static bound takes on trust.
pub const BLIND_SPOTS: [&str; 3] = [
    "the caller's own frames, and what interrupts and task switches push",
    "a pointer to code that comes from outside the object; the API takes none",
    "a return address or a jump table that has been damaged",
];

/// The most stack that any call of the API can take.
#[derive(Clone, Debug)]
pub struct Stack {
    /// Below the caller's frame.
    pub bytes: u64,
    /// The calls that take it, the outermost first.
    pub chain: Vec<Link>,
    /// Branches through a pointer. Each is taken to reach every function whose address is taken.
    pub indirect_calls: usize,
}

/// One function of a chain.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its full name.
    pub function: String,
    /// What it holds while the next one runs.
    pub bytes: u64,
}

impl fmt::Display for Stack {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "Stack, static worst case: {} bytes, by this chain:", self.bytes)?;
        for Link { function, bytes } in &self.chain {
            writeln!(out, "{bytes:7}  {function}")?;
        }
        let indirect = self.indirect_calls;
        write!(
            out,
            "Indirect calls: {indirect}, bounded by every function whose address is taken"
        )?;
        BLIND_SPOTS.iter().try_for_each(|spot| write!(out, "\nNot counted: {spot}"))
    }
}

/// The worst case over the exported functions, or why there is none.
pub fn worst_case(program: &Program, flows: &[Flow]) -> Result<Stack, Vec<Breach>> {
    let mut search =
        Search { program, flows, deepest: vec![None; flows.len()], path: vec![], breaches: vec![] };
    let exported = (0..flows.len()).filter(|&index| program.functions[index].is_exported);
    let chain = exported.map(|index| search.deepest_from(index)).max_by_key(|it| bytes_of(it));
    match chain {
        Some(chain) if search.breaches.is_empty() => {
            let indirect = flows.iter().flat_map(|flow| &flow.calls).filter(|it| it.is_indirect);
            let mut sites: Vec<_> = indirect.map(|call| call.offset).collect();
            sites.dedup();
            Ok(Stack { bytes: bytes_of(&chain), chain, indirect_calls: sites.len() })
        }
        _ => Err(search.breaches),
    }
}

fn bytes_of(chain: &[Link]) -> u64 {
    chain.iter().map(|link| link.bytes).sum()
}

struct Search<'a> {
    program: &'a Program<'a>,
    flows: &'a [Flow],
    deepest: Vec<Option<Vec<Link>>>,
    /// The callers of the function that is being searched.
    path: Vec<usize>,
    breaches: Vec<Breach>,
}

impl Search<'_> {
    fn deepest_from(&mut self, index: usize) -> Vec<Link> {
        if let Some(chain) = &self.deepest[index] {
            return chain.clone();
        }
        let functions = &self.program.functions;
        let (function, flow) = (&functions[index], &self.flows[index]);
        let link = |bytes: u32| Link { function: function.name.clone(), bytes: bytes.into() };
        for &(offset, why) in &flow.refusals {
            self.breaches.push(Breach::at(Rule::UnboundedStack, why, function, offset));
        }

        let mut deepest = vec![link(flow.frame_bytes)];
        self.path.push(index);
        for call in &flow.calls {
            match call.callee {
                Callee::Outside(ref name) => {
                    let why = format!("it calls {name}, which is outside");
                    self.breaches.push(Breach::at(
                        Rule::UnboundedStack,
                        why,
                        function,
                        call.offset,
                    ));
                }
                Callee::Function(callee) if self.path.contains(&callee) => {
                    let through = if call.is_indirect { "may call" } else { "calls" };
                    let why = format!("it {through} {}", functions[callee].name);
                    self.breaches.push(Breach::at(Rule::Recursion, why, function, call.offset));
                }
                Callee::Function(callee) => {
                    let chain = [vec![link(call.held_bytes)], self.deepest_from(callee)].concat();
                    if bytes_of(&chain) > bytes_of(&deepest) {
                        deepest = chain;
                    }
                }
            }
        }
        self.path.pop();
        self.deepest[index].insert(deepest).clone()
    }
}
