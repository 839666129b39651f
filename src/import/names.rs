//! What the names in other tools' skeletons mean, and which names their animations get here.

/// Words that tools put before a bone's name, and that say nothing of the bone.
const PREFIXES: [&str; 11] =
    ["mixamorig", "j", "bip", "c", "cc", "base", "def", "org", "jnt", "bone", "b"];

/// Each row is one part of a body, by the names that Godot, Mixamo, KayKit, VRM, Unreal, CMU, 3ds Max and
/// Blender's Rigify give it.
const SYNONYMS: [&[&str]; 14] = [
    &["hips", "hip", "pelvis"],
    &["head"],
    &["neck"],
    &["jaw"],
    &["shoulder", "clavicle", "collar"],
    &["upperarm", "arm", "uparm", "shldr", "humerus"],
    &["lowerarm", "forearm", "lowarm", "elbow", "radius"],
    &["hand", "wrist"],
    &["upperleg", "upleg", "thigh", "femur"],
    &["lowerleg", "leg", "lowleg", "calf", "shin", "knee", "tibia"],
    &["foot", "ankle"],
    &["toes", "toe", "toebase", "ball"],
    &["tail"],
    &["ear"],
];

/// Names that tools give an animation which has none of its own.
const UNNAMED: [&str; 7] =
    ["mixamo_com", "take_001", "take_01", "animation", "layer0", "scene", "unreal_take"];

#[derive(Clone, Copy, PartialEq)]
pub enum BodySide {
    Left,
    Right,
    Middle,
}

/// A bone's name without its tool's prefixes, its side and its numbers.
#[derive(PartialEq)]
pub struct BodyPart {
    pub side: BodySide,
    /// The first name in its row of [`SYNONYMS`], if it has one.
    pub name: String,
}

/// Splits a name at its punctuation, at changes of case, and round its digits.
fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lowercase = index > 0 && letters[index - 1].is_lowercase();
        let precedes_lowercase = letters.get(index + 1).is_some_and(|it| it.is_lowercase());
        spaced.extend(
            (letter.is_uppercase() && (follows_lowercase || precedes_lowercase)).then_some(' '),
        );
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(String::from).collect()
}

impl BodyPart {
    pub fn from_name(name: &str) -> Self {
        let (mut side, mut joined) = (BodySide::Middle, String::new());
        for word in words(name.rsplit([':', '|']).next().unwrap_or(name)) {
            match word.as_str() {
                "left" | "l" => side = BodySide::Left,
                "right" | "r" => side = BodySide::Right,
                word if joined.is_empty() && PREFIXES.contains(&word) => {}
                word => joined += word,
            }
        }
        let row = |name: &str| SYNONYMS.iter().find(|row| row.contains(&name)).map(|row| row[0]);
        // CMU's own skeleton writes `lfemur`.
        for (initial, own) in [("l", BodySide::Left), ("r", BodySide::Right)] {
            if let Some(name) =
                joined.strip_prefix(initial).and_then(row).filter(|_| side == BodySide::Middle)
            {
                return Self { side: own, name: name.into() };
            }
        }
        // A hip that has a side is a thigh.
        let name =
            if joined == "hip" && side != BodySide::Middle { row("thigh") } else { row(&joined) };
        Self { side, name: name.map_or(joined.clone(), Into::into) }
    }
}

/// Returns `name` in lower case with underscores, or `None` if it has no letter or digit.
pub fn as_identifier(name: &str) -> Option<String> {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = Vec::from_iter(words).join("_").to_lowercase().chars().take(50).collect();
    Some(joined).filter(|it| !it.is_empty())
}

/// Returns the name of an animation's clip, or `None` if it has no name of its own.
pub fn clip_name(animation: &str) -> Option<String> {
    let own =
        animation.rsplit('|').filter_map(as_identifier).find(|it| !UNNAMED.contains(&it.as_str()));
    own.filter(|it| it != "armature")
        .map(|it| it.strip_suffix("_loop").map_or(it.clone(), Into::into))
}

#[test]
fn each_tools_name_for_a_bone_is_understood() {
    for (ours, theirs) in [
        (
            "LeftUpperArm",
            "mixamorig:LeftArm upperarm.l J_Bip_L_UpperArm upperarm_l lhumerus lShldr DEF-upper_arm.L",
        ),
        (
            "RightLowerLeg",
            "mixamorig1:RightLeg lowerleg.r J_Bip_R_LowerLeg calf_r rtibia Bip01_R_Calf rightLowerLeg",
        ),
        ("LeftToes", "mixamorigLeftToeBase toes.l J_Bip_L_ToeBase ball_l ltoes"),
        ("Hips", "mixamorig:Hips hips J_Bip_C_Hips pelvis hip"),
    ] {
        for name in theirs.split(' ') {
            assert!(BodyPart::from_name(name) == BodyPart::from_name(ours), "{name}");
        }
    }
    for helper in ["LHipJoint", "upperarm_twist_01_l", "handIK.l", "LeftHandIndex1", "ik_foot_l"] {
        let part = BodyPart::from_name(helper);
        assert!(SYNONYMS.iter().all(|row| row[0] != part.name), "{helper}");
    }
}
