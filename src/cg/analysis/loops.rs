//! Proving loops short, and setting a toll on the rest so that none runs for ever.

use crate::{
    cg::{
        constant::BinaryOp,
        ir::{Expr, Function, Loop, Op, Stmt},
        limits,
    },
    shader::Scalar,
};

/// Sets each loop's toll, and returns the most iterations that the loops left without one can make.
pub fn set_tolls(block: &mut [Stmt], functions: &[Function]) -> u64 {
    let mut iterations = 0;
    for index in 0..block.len() {
        let (before, rest) = block.split_at_mut(index);
        let mut called = 0;
        for expr in rest[0].target().into_iter().chain(rest[0].value()) {
            expr.walk(&mut |expr| {
                called += if let Op::Call(callee) = expr.op { functions[callee].iterations } else { 0 }
            });
        }
        let within = |block: &mut [Stmt]| set_tolls(block, functions);
        iterations += match &mut rest[0] {
            Stmt::If(_, yes, no) => called + within(yes).max(within(no)),
            Stmt::Switch(_, cases) => called + cases.iter_mut().map(|(_, body)| within(body)).sum::<u64>(),
            Stmt::Loop(repeated) => {
                let each = 1
                    + called
                    + within(&mut repeated.prelude)
                    + within(&mut repeated.body)
                    + within(&mut repeated.step);
                let total =
                    trips(repeated, &repeated.condition, before, functions).map(|trips| each.saturating_mul(trips));
                let total = total.filter(|&total| total <= limits::LOOP_TOTAL.into());
                repeated.toll = total.is_none().then_some(each.min(limits::LOOP_TOTAL.into()) as u32);
                total.unwrap_or(0)
            }
            _ => called,
        };
    }
    iterations
}

/// An upper bound for a loop that steps a counter from one constant to another.
fn trips(repeated: &Loop, condition: &Expr, before: &[Stmt], functions: &[Function]) -> Option<u64> {
    let (op, left, right) = match (&condition.op, &condition.operands[..]) {
        (Op::Literal(value), _) => return (value.number() == 0.0).then_some(1),
        (Op::Binary(op), [left, right]) => (*op, left, right),
        _ => return None,
    };
    let direction = match op {
        BinaryOp::And => return [left, right].into_iter().find_map(|side| trips(repeated, side, before, functions)),
        BinaryOp::Less | BinaryOp::LessEqual => 1.0,
        BinaryOp::Greater | BinaryOp::GreaterEqual => -1.0,
        _ => return None,
    };
    let is_widened = left.op == Op::Convert && left.ty.numeric()?.scalar == Scalar::Float;
    let counter = if is_widened { &left.operands[0] } else { left };
    if !matches!(counter.op, Op::Local(_)) {
        return None;
    }
    let writes = |statement: &Stmt| {
        let mut found = false;
        statement.walk(&mut |inner| found |= inner.written(functions).any(|place| place.root().op == counter.op));
        found
    };
    let assigned = |statement| Stmt::target(statement).filter(|target| target.op == counter.op).and(statement.value());
    let start = assigned(before.iter().rev().take(16).find(|statement| writes(statement))?)?.value()?.number();
    let mut steps = repeated.step.iter().filter(|statement| writes(statement));
    let stepped = assigned(steps.next()?)?;
    let step = match (&stepped.op, &stepped.operands[..]) {
        (Op::Binary(BinaryOp::Add), [from, by]) if from.op == counter.op => by.value()?.number(),
        (Op::Binary(BinaryOp::Subtract), [from, by]) if from.op == counter.op => -by.value()?.number(),
        _ => return None,
    };
    let end = right.value()?.number();
    let largest = start.abs().max(end.abs()) + step.abs();
    // The step must survive rounding, and the counter must not wrap.
    let advances = step * direction > largest / 1e6 && largest < 1e9;
    let wraps = counter.ty.numeric()?.scalar == Scalar::Uint
        && start.min(end + f64::from(op == BinaryOp::Greater)) + step < 0.0;
    let is_disturbed = steps.next().is_some() || repeated.prelude.iter().chain(&repeated.body).any(writes);
    let trips = ((end - start) / step).max(0.0) + 1.0;
    (advances && !wraps && !is_disturbed && trips <= limits::LOOP_TURNS.into()).then_some(trips as u64)
}
