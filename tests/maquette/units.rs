//! A knob's unit is carried through the shader's arithmetic, and a value typed in another unit is
//! converted to it.

use crate::support::{Folder, number};

/// Returns a folder whose figure `it` has a knob in each unit, and `code` on line 3 of its source.
fn folder_with(code: &str) -> Folder {
    let knob = |(name, unit)| {
        format!("Number(name: \"{name}\", default: 1.0, min: 0.0, max: 2000.0, unit: \"{unit}\")")
    };
    let names = ["tilt", "turn", "reach", "nose", "lift", "loose"];
    let knobs = Vec::from_iter(names.into_iter().zip(["°", "rad", "m", "cm", "mm", ""]).map(knob));
    let source = format!(
        "fn wave(x: f32) -> f32 {{ return x * cos(x); }}\nfn shape(p: vec3f) -> f32 {{\n{code}\n\
         return length(p) - 0.5 + 1e-5 * f32(x);\n}}"
    );
    let folder = Folder::empty();
    folder.figure(&knobs.join(","), &[("lib/space.wgsl", ""), ("it.wgsl", &source)]);
    folder
}

#[test]
fn units_that_disagree_warn_at_their_line() {
    for (code, line, words) in [
        ("let x = sin(tilt);", 3, "Write `radians(tilt)`"),
        ("let x = sin(2.0 * tilt);", 3, "degrees"),
        ("let x = cos(tilt / 2.0);", 3, "degrees"),
        ("var a = -tilt; a += 10.0; let x = tan(a);", 3, "degrees"),
        ("let x = wave(tilt);", 1, "degrees"),
        ("let x = rotate_y(p, tilt).x;", 3, "degrees"),
        ("let x = radians(turn);", 3, "Leave `radians` out"),
        ("let x = reach + nose;", 3, "Multiply the centimetres by 0.01"),
        ("let x = (p - vec3f(0.0, nose, 0.0)).y;", 3, "centimetres"),
        ("let x = reach < tilt;", 3, "One is a length and the other an angle"),
        ("let x = max(abs(tilt), reach + 1.0);", 3, "an angle"),
    ] {
        let warnings = folder_with(code).checked("it").1;
        let is_right =
            |it: &String| it.starts_with(&format!("it.wgsl:{line}: ")) && it.contains(words);
        assert!(warnings.len() == 1 && is_right(&warnings[0]), "{code}: {warnings:?}");
    }
}

#[test]
fn literals_conversions_and_knobs_with_no_unit_give_no_warning() {
    let code = "let x = sin(radians(tilt)) + sin(tilt * 0.01745) + sin(tilt * PI / 180.0) + sin(0.5 * tilt / 57.3) + wave(turn) + wave(loose)
        + f32(reach + 0.01 * nose > lift / 1000.0) + f32(tilt + 5.0 < 90.0) + f32(reach + loose > p.x);";
    assert_eq!(folder_with(code).checked("it").1, [""; 0]);
}

#[test]
fn a_typed_unit_is_converted() {
    let folder = folder_with("let x = 0.0;");
    for (typed, lift_mm) in
        [("5\"", 127.0), ("5in", 127.0), ("1'", 304.8), ("1'2\"", 355.6), ("3cm", 30.0)]
    {
        let value = number(&folder.value(&format!("it --set lift={typed}"), "lift"));
        assert!((value - lift_mm).abs() < 1e-3, "{typed}: {value}");
    }
    assert_ne!(folder.run("knobs it --set tilt=5\"").status, Some(0));
}
