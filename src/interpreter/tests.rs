//! Tests statements and memory. `tests/maquette/rigs.rs` compares the built-in functions with a
//! GPU's.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::*;

fn bytecode(source: &str) -> Result<Bytecode, Unsupported> {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    Bytecode::lower(&module, &info, &["main"], &["say"])
}

/// Runs `main(7)`, and returns the argument of each call of the host function `say`.
fn host_calls(source: &str) -> Result<Vec<u32>, EndlessLoop> {
    let (bytecode, mut host_calls) =
        (bytecode(&format!("fn say(it: u32) {{}} {source}")).unwrap(), Vec::new());
    bytecode.start().call("main", &[7], &mut |_, words| host_calls.extend(words))?;
    Ok(host_calls)
}

#[test]
fn loops_and_switches_go_where_wgsl_says() {
    let source = "fn main(n: u32) {
        for (var i = 0u; i < n; i++) {
            var fresh: u32;
            fresh += i;
            switch i { case 1u, 2u: { continue; } default: { if i == 4u { break; } say(fresh); } case 5u: { say(50u); } }
            if i == 5u { break; }
        }
        var k = n;
        loop { say(k); continuing { k++; break if k > 8u; } }
    }";
    assert_eq!(host_calls(source).unwrap(), [0, 3, 50, 7, 8]);
}

#[test]
fn values_are_copies_and_pointers_are_not() {
    let source = "struct Pair { a: vec2u, list: array<vec2u, 3> }
    var<private> count = 40u;
    const table = array(5u, 6u, 9u);
    fn next() -> u32 { count++; return count; }
    fn swap(it: ptr<function, vec2u>) { *it = (*it).yx; }
    fn main(n: u32) {
        var pair = Pair(vec2u(1u, 2u), array<vec2u, 3>());
        let old = pair;
        swap(&pair.a);
        pair.list[n - 6u][n - 6u] = next() * 100u + next();
        say(old.a.x); say(pair.a.x); say(pair.list[1].y); say(table[n - 6u]); say(table[n]); say(n / (n - 7u));
    }";
    assert_eq!(host_calls(source).unwrap(), [1, 2, 4142, 6, 9, 7]);
}

#[test]
fn divergent_lanes_each_get_the_result_of_a_scalar_run() {
    let source = "var<private> calls = 1u;
    fn halved(n: u32) -> u32 { calls++; if n % 2u == 1u { return 3u * n + 1u; } return n / 2u; }
    fn main(n: u32) -> u32 {
        var seen: array<f32, 4>;
        var at = n;
        while at > 1u {
            switch at % 5u { case 0u: { at = halved(at); continue; } case 1u: { seen[3] -= 0.5; } default: {} }
            seen[at % 4u] += f32(at) * 0.25;
            if at == 13u { return calls; }
            at = halved(at);
        }
        return select(calls, u32(seen[n % 4u]), n % 3u == 0u) * 100u + u32(seen[3] + 50.0);
    }";
    let bytecode = bytecode(source).unwrap();
    let alone = |n| [bytecode.start().call("main", &[n], &mut |_, _| {}).unwrap()[0]];
    let (first, mut records) = (bytecode.start(), Vec::from_iter((0..70).map(|n| [n])));
    let mut simd = first.simd();
    records.chunks_mut(LANES).for_each(|some| simd.call("main", some, 100_000).unwrap());
    assert_eq!(records, Vec::from_iter((0..70).map(alone)));
    assert_eq!(simd.call("main", &mut [[27]], 100), None);
}

#[test]
fn an_endless_loop_is_stopped_and_an_unsupported_built_in_is_named() {
    assert!(host_calls("fn main(n: u32) { while n > 0u {} }").is_err());
    let refusal = bytecode("fn main(n: u32) -> vec4f { return unpack4x8snorm(n); }").err().unwrap();
    assert_eq!(refusal.what, "`unpack4x8snorm`");
}
