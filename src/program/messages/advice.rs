//! Advice on what to write in WGSL, for habits from other shader languages.

use crate::lexer::{Token, TokenClass};
use crate::program::syntax::hash_lines::first_glsl_declaration;

/// Lists of names that WGSL lacks, each with advice on what to write instead.
const FOREIGN_NAMES: [(&str, &str); 15] = [
    ("mod fmod", "Write `x - y * floor(x / y)`; `x % y` differs from that below zero."),
    (
        "iTime iGlobalTime u_time uTime time _Time TIME",
        "Write `mq_phase`, which runs from 0 to 1, and give the knob file a `cycle_s`.",
    ),
    (
        "iResolution iMouse fragCoord gl_FragCoord",
        "A figure knows nothing of the screen. Use a knob, or `hit.pixel_m` in `paint`.",
    ),
    ("lerp", "Write `mix`."),
    ("frac", "Write `fract`."),
    ("inversesqrt rsqrt", "Write `inverseSqrt`."),
    ("float half double", "Write `f32`."),
    ("int", "Write `i32`."),
    ("uint", "Write `u32`."),
    ("float2 float3 float4", "Write `vec2f`, `vec3f` or `vec4f`."),
    (
        "ivec2 ivec3 ivec4 uvec2 uvec3 uvec4",
        "Write `vec3i` or `vec3u`, with the size that you need.",
    ),
    ("mat2 mat3 mat4 float2x2 float3x3", "Write `mat2x2f`, `mat3x3f` or `mat4x4f`."),
    (
        "floatBitsToUint floatBitsToInt uintBitsToFloat asuint",
        "Write `bitcast<u32>(x)`, with the type that you need.",
    ),
    ("lessThan greaterThan equal", "Write `<`, `>` or `==`, which work on vectors too."),
    ("texture texture2D textureLod", "A figure has no textures. Use \"lib/noise.wgsl\" for grain."),
];

/// Returns advice for a name that nothing declares, if it comes from another language.
pub fn for_name(name: &str) -> Option<&'static str> {
    let row = FOREIGN_NAMES.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    row.map(|(_, advice)| *advice)
}

/// Returns advice for a statement that does not parse. `culprit` is the text that naga points at.
pub fn for_statement(statement: &[Token], culprit: &str) -> Option<String> {
    let has = |text: &str| statement.iter().any(|token| token.text == text);

    let words: Vec<&str> = statement.iter().map(|token| token.text).collect();
    let follows = |first: &str, second: &str| words.windows(2).any(|pair| pair == [first, second]);
    let has_decimal_comma = |three: &[Token]| {
        let is_whole = |token: &Token| token.text.parse::<u32>().is_ok();
        is_whole(&three[0])
            && three[1].text == ","
            && is_whole(&three[2])
            && three[1].end() == three[2].offset
    };
    let glsl = first_glsl_declaration(statement).map(|pair| pair.map(|token| token.text));
    Some(match words[..] {
        _ if has("?") => {
            "WGSL has no `? :`. Write `select(if_false, if_true, condition)`, in that order.".into()
        }
        _ if let Some([ty, name]) = glsl => format!(
            "`{ty} {name}` is GLSL. In WGSL write `var {name}`, `{name}: f32` for an argument, or \
             `fn {name}`; or move the GLSL into a `.glsl` file."
        ),
        _ if let Some(owner) = swizzled_target(&words) => format!(
            "WGSL cannot assign to a swizzle, which is several of a vector's parts at once. Put the result in a \
             `let`, and build `{owner}` again from it."
        ),
        ["elif" | "elseif" | "elsif", ..] => "Write `else if`, in two words.".into(),
        ["for", _, "in", ..] | ["for", "(", _, "in", ..] | ["for", "(", "let", ..] => {
            "Write a loop as `for (var i = 0; i < 3; i++) { ... }`, with `var`.".into()
        }
        ["for", "(", ..] if !has(";") => {
            "The three parts of a `for` have a `;` between them.".into()
        }
        ["let", "mut", ..] => "For a value that changes, write `var` in place of `let mut`.".into(),
        ["let", name, ";"] | ["let", name, ":", _, ";"] => format!(
            "A `let` needs its value at once. For one that gets it later, write `var {name}: f32;`."
        ),
        ["fn", ..] if follows(")", ":") => {
            "Write the result's type after an arrow, as in `-> f32`.".into()
        }
        ["fn", ..] if matches!(culprit, ")" | ",") => {
            "Each argument needs a type, as in `radius: f32`.".into()
        }
        ["if" | "while", ..] | ["else", "if", ..] if culprit == "=" => {
            "To compare two values, write `==`.".into()
        }
        _ if matches!(culprit, "and" | "or")
            || matches!(words[..], ["if" | "while", "not", ..]) =>
        {
            "Write `&&` for and, `||` for or, and `!` for not.".into()
        }
        _ if follows("*", "*") => "WGSL has no `**`. Write `pow(x, y)`, or `x * x`.".into(),
        _ if culprit == "as" => {
            "To convert a value, write its new type as a call: `f32(x)`.".into()
        }
        _ if culprit == "[" && follows("=", "[") => {
            "Write a list as `array(1.0, 2.0)`, and a vector as `vec2f(1.0, 2.0)`.".into()
        }
        _ if culprit == "," && follows("=", "(") => {
            "Values in brackets need a type before them, as in `vec3f(1.0, 2.0, 3.0)`.".into()
        }
        _ if culprit == "," && statement.windows(3).any(has_decimal_comma) => {
            "Write a number with a point, as in `1.5`.".into()
        }
        _ if culprit == "("
            && let Some([_, name, _]) =
                words.array_windows().find(|it| matches!(it, [".", _, "("])) =>
        {
            format!("WGSL has no methods. Write `{name}(x)`, with the value as an argument.")
        }
        ["let" | "var" | "return", .., name, "{"] if culprit == "{" => {
            format!("Build a struct as a call, with its fields in order: `{name}(...)`.")
        }
        ["if" | "else" | "while", .., ";"] => {
            "WGSL needs braces round what follows: `if condition { ... }`.".into()
        }
        ["do", ..] => "WGSL has no `do`. Write `loop { ... if done { break; } }`.".into(),
        ["+", "+", name, ..] | [.., "+", "+", name, ")", "{"] => {
            format!("WGSL has no `++{name}`. Write `{name}++`.")
        }
        _ if has("inout") || (has("out") && has("fn")) => {
            "WGSL has no `inout` or `out`. Return the new value.".into()
        }
        _ if culprit.starts_with("atan") && has(",") => {
            "Write `atan2(y, x)` for the angle of two numbers.".into()
        }
        _ => {
            let mut punctuation =
                statement.iter().filter(|token| token.class == TokenClass::Punctuation);
            let odd = punctuation.find_map(|token| token.text.chars().find(|c| !c.is_ascii()))?;
            let code = u32::from(odd);
            format!(
                "The character `{odd}` (U+{code:04X}) is no part of WGSL. Type this again on a plain keyboard."
            )
        }
    })
}

/// Returns the vector whose swizzle a statement assigns to, if it does.
fn swizzled_target(words: &[&str]) -> Option<String> {
    let target = &words[..words.iter().position(|word| *word == "=")?];
    let ([owner @ .., ".", swizzle] | [owner @ .., ".", swizzle, "*" | "+" | "-" | "/"]) = target
    else {
        return None;
    };
    let is_swizzle =
        ["xyzw", "rgba"].iter().any(|set| swizzle.chars().all(|letter| set.contains(letter)));
    let is_condition = matches!(owner, ["if" | "else" | "while" | "for" | "return", ..]);
    (is_swizzle && (2..=4).contains(&swizzle.len()) && !is_condition).then(|| owner.concat())
}
