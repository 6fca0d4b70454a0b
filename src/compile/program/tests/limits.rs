//! Input past a limit is refused, and input just within it compiles, on a test thread's small stack.

use super::*;

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

/// One line for each number from 1, made from the number and the one before.
fn ladder(count: usize, rung: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| rung(index, index - 1) + "\n").collect()
}

#[test]
fn past_a_limit() {
    let deep = 20_000;
    for (declarations, statements) in [
        (String::new(), format!("r = {};", nested("(", "a", ")", deep))),
        (String::new(), format!("r = {}a;", "- ".repeat(deep))),
        (String::new(), format!("r = a{};", "+a".repeat(deep))),
        (String::new(), format!("r = a{};", ".x".repeat(deep))),
        (String::new(), nested("{", "", "}", deep)),
        (String::new(), format!("float v[] = {};", nested("{", "1", "}", deep))),
        (String::new(), format!("float v{};", "[1]".repeat(deep))),
        (String::new(), "float4 v[1000][1000][1000][1000];".into()),
        (nested("struct S {", "", "};", deep), String::new()),
        (format!("#if 1{}\n#endif\n", "+1".repeat(deep)), String::new()),
        ("#include \"self\"\n".into(), String::new()),
        ("#define F(x) x\n".into(), nested("F(", "", ")", 600)),
        (ladder(60, |n, below| format!("#define M{n} M{below} M{below}")), "M60".into()),
        ("#define C(x) x##x\n#define D(x) C(x)\n".into(), nested("D(", "x", ")", 60)),
        (
            format!("struct S0 {{}};{}", ladder(99, |n, below| format!("struct S{n} {{ S{below} s; }};"))),
            "S99 s;".into(),
        ),
        (
            format!(
                "int f0() {{ return 1; }}{}",
                ladder(3000, |n, below| format!("int f{n}() {{ return f{below}(); }}"))
            ),
            "f3000();".into(),
        ),
        (
            format!(
                "int f0() {{ return 1; }}{}",
                ladder(50, |n, below| format!("int f{n}() {{ return f{below}() + f{below}(); }}"))
            ),
            "f50();".into(),
        ),
        (
            format!("static int s0;{}", ladder(3000, |n, below| format!("static int s{n} = s{below};"))),
            "r = s3000;".into(),
        ),
    ] {
        let error = attempt(&fragment(&declarations, &statements)).map(drop).expect_err(&statements);
        assert!(error.message.contains("the limit of"), "{}", error.message);
    }
}

#[test]
fn just_within_them() {
    compiled(&fragment("", &format!("r = {};", nested("sin(", "a", ")", 490))));
    compiled(&fragment("", &format!("r = a{};", "+a".repeat(1480))));
    compiled(&fragment("", &format!("{} r = 2;", "if (a.x > r.x) r = 1; else ".repeat(490))));
    compiled(&fragment("float4x4 m[4096];", "r = m[a.x][0];"));
}
