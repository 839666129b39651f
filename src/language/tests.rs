use super::*;
use crate::draft::{FigureFile, FileOrigin};
use crate::text::TextFile;
use crate::workbench::WorkbenchFolder;

const BEETLE: &str = "// The three pairs.
struct Legs { feet: array<vec3f, 6>, hip: mq_Bone, // Where they start.
}
fn rig() -> Legs { var legs: Legs; return legs; }
// Returns a wing's distance.
fn wing(p: vec3f, open: f32) -> f32 {
    for (var rib = 0; rib < 3; rib++) { let inner = rib; }
    let legs = mq_rig;
    HERE
}
fn paint(hit: mq_Hit) -> mq_Surface { let late = 1.0; }";
const URCHIN: &str = "#define TURN(a) mat2(cos(a)) // Turns.
struct Spine { vec3 tip; float long_m, wide_m; };
/* The longest. */
Spine longest(in vec3 p, float count) {
    Spine best, other;
    HERE
}";

/// Returns an assistant for a source of the gnome's, with `line` in place of `HERE`, and the offset of the `|` in it.
fn typing(source: &str, line: &str) -> (CodeAssistant, usize) {
    let folder = tempfile::tempdir().unwrap();
    let figure = WorkbenchFolder::locate(Some(folder.path()), None).figure("gnome").unwrap();
    let marked = source.replace("HERE", line);
    let stored = FigureFile {
        origin: FileOrigin::Folder,
        file: TextFile::new("own", &marked.replace('|', "")),
    };
    (
        CodeAssistant::new(CodeScope::new(&figure, "own", source == URCHIN).into(), stored),
        marked.find('|').unwrap(),
    )
}

fn completions(source: &str, line: &str) -> Vec<String> {
    let (assistant, offset) = typing(source, line);
    assistant.completions(offset).symbols.into_iter().map(|symbol| symbol.name).collect()
}

fn symbol(source: &str, line: &str) -> CodeSymbol {
    let (assistant, offset) = typing(source, line);
    assistant.symbol_at(offset).unwrap().1
}

#[test]
fn every_kind_of_name_is_completed_and_only_where_it_can_be_used() {
    for (line, first) in [
        ("op|", "open"),
        ("hat_hei|", "hat_height"),
        ("sd_round|", "sd_round_cone"),
        ("mq_ph|", "mq_phase"),
        ("smoothst|", "smoothstep"),
    ] {
        assert_eq!(completions(BEETLE, line)[0], first);
    }
    for (line, absent) in [
        ("ri|", "rib"),
        ("in|", "inner"),
        ("la|", "late"),
        ("hi|", "hit"),
        ("past_|", "past_collar"),
        ("mq_|", "mq_view"),
    ] {
        assert!(!completions(BEETLE, line).contains(&absent.into()), "{line}");
    }
    for line in ["// op|", "let op|", "1.|", "unknown.|"] {
        assert_eq!(completions(BEETLE, line), [""; 0], "{line}");
    }
    assert_eq!(completions(URCHIN, "oth|")[0], "other");
    assert!(
        completions(URCHIN, "mo|").contains(&"mod".into())
            && !completions(URCHIN, "sat|").contains(&"saturate".into())
    );
}

#[test]
fn members_follow_the_type_through_variables_calls_and_arrays() {
    assert_eq!(completions(BEETLE, "legs.|"), ["feet", "hip"]);
    assert_eq!(completions(BEETLE, "return rig().feet[min(1, 2)].|"), ["x", "y", "z"]);
    assert_eq!(completions(BEETLE, "var look: mq_Surface; look.gl|"), ["gloss", "glow"]);
    assert_eq!(completions(BEETLE, "let q = p.xz; q.|"), ["x", "y"]);
    assert_eq!(completions(URCHIN, "other.|"), ["tip", "long_m", "wide_m"]);
    assert_eq!(completions(URCHIN, "longest(p, 1.).tip.|").len(), 3);
}

#[test]
fn a_name_has_its_signature_its_comment_and_its_place() {
    let said = |it: CodeSymbol| format!("{} {}", it.signature, it.help);
    assert_eq!(
        said(symbol(BEETLE, "wi|ng(p, 1.0)")),
        "fn wing(p: vec3f, open: f32) -> f32 Returns a wing's distance."
    );
    assert_eq!(said(symbol(BEETLE, "legs.hip|")), "hip: mq_Bone Where they start.");
    assert_eq!(
        said(symbol(URCHIN, "|longest(p, 1.)")),
        "Spine longest(in vec3 p, float count) The longest."
    );
    assert_eq!(said(symbol(URCHIN, "TU|RN(1.)")), "#define TURN(a) mat2(cos(a)) Turns.");
    for (line, file) in [
        ("hat_h|eight", "gnome.ron"),
        ("sd_s|tar(p)", "profiles.wgsl"),
        ("mq_H|it", "contract.wgsl"),
    ] {
        let SymbolPlace { stored, offset } = symbol(BEETLE, line).place.unwrap();
        let rest = stored.file.text[offset..].lines().next().unwrap();
        assert!(
            stored.file.label.ends_with(file)
                && rest.contains(line.replace('|', "").trim_end_matches("(p)")),
            "{line}: {rest}"
        );
    }
    assert_eq!(symbol(BEETLE, "mi|x(1.0)").place, None);

    let (assistant, offset) = typing(BEETLE, "wing(vec3f(1.0, 2.0, 3.0), (1.0 + |");
    let CallHelp { callee, argument } = assistant.call_at(offset).unwrap();
    assert_eq!(&callee.signature[callee.parameters()[argument].clone()], "open: f32");
}

#[test]
fn every_name_of_the_library_and_the_engine_has_help() {
    let scope = CodeScope::new(&Default::default(), "", false);
    let bare =
        scope.entries().map(|it| it.symbol()).filter(|it| it.help.is_empty()).map(|it| it.name);
    assert!(scope.entries().count() > 150);
    assert_eq!(Vec::from_iter(bare), [""; 0]);
}
