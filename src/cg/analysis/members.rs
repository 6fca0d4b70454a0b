//! Which members of its parameters a function reads and writes.

use crate::cg::ir::{Block, Direction, Expr, Function, Op};

/// A set of the members of a struct, or of the structs in an array. Any other value is touched if the set is not empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemberSet(u128);

impl MemberSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    /// Members past the last bit share it.
    fn only(member: usize) -> Self {
        Self(1 << member.min(127))
    }

    pub fn contains(self, member: usize) -> bool {
        self.0 & Self::only(member).0 != 0
    }

    /// The member of the enclosing struct that is touched when this set is.
    fn within(self, member: usize) -> Self {
        if self == Self::NONE { self } else { Self::only(member) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Members {
    pub read: MemberSet,
    pub written: MemberSet,
}

const READ: Members = Members { read: MemberSet::ALL, written: MemberSet::NONE };
const WRITTEN: Members = Members { read: MemberSet::NONE, written: MemberSet::ALL };

/// What `body` touches of the first `parameters` locals, given the `functions` that it may call.
pub fn touched(body: &Block, parameters: usize, functions: &[Function]) -> Vec<Members> {
    let mut found = vec![Members::default(); parameters];
    for statement in body {
        statement.walk(&mut |statement| {
            statement.target().inspect(|target| touch(target, WRITTEN, functions, &mut found));
            statement.value().inspect(|value| touch(value, READ, functions, &mut found));
        });
    }
    found
}

fn touch(expr: &Expr, how: Members, functions: &[Function], found: &mut [Members]) {
    let mut operand = |index: usize, how| touch(&expr.operands[index], how, functions, found);
    match expr.op {
        Op::Member(member) => {
            operand(0, Members { read: how.read.within(member), written: how.written.within(member) })
        }
        Op::Swizzle(_) => operand(0, how),
        Op::Index => {
            operand(0, how);
            operand(1, READ);
        }
        Op::Call(callee) => {
            let callee = &functions[callee];
            for (index, (direction, &inside)) in callee.parameters.iter().zip(&callee.members).enumerate() {
                operand(
                    index,
                    match direction {
                        Direction::In => Members { written: MemberSet::NONE, ..inside },
                        Direction::Out => Members { read: MemberSet::NONE, ..inside },
                        Direction::InOut => inside,
                    },
                );
            }
        }
        Op::Local(local) => {
            if let Some(members) = found.get_mut(local) {
                members.read.0 |= how.read.0;
                members.written.0 |= how.written.0;
            }
        }
        _ => (0..expr.operands.len()).for_each(|index| operand(index, READ)),
    }
}
