//! The shape of the source. Imports run one way, between the rooms of `src/`, within the studio and
//! the program room, and between files. No type name means two things.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

use crate::support::repository;

/// Each room imports only from those before it.
const ROOMS: &str = "limits diagnostic color text lexer ron_file ron_comments knob picture view draft rig session \
    interpreter program render gpu child workbench language import pixel mesh board shaping meadow review export library \
    usage studio cli under_test";
const STUDIO_ROOMS: &str = "model jobs widgets context panels pages app";
const PROGRAM_STAGES: &str =
    "syntax messages glsl link lints export optimize host plan compile trace";
/// Rooms, and what they must not import although it comes before them.
const FORBIDDEN: [(&str, &str); 2] =
    [("import pixel mesh board shaping meadow review export", "gpu child"), ("library", "child")];
/// Crates, and the only rooms that may name them.
const CONFINED: [(&str, &str); 3] =
    [("clap", "cli"), ("egui eframe", "studio"), ("wgpu", "gpu studio")];

/// A path from the crate's root, or from an outside crate's name.
type Name = Vec<String>;

#[derive(Default)]
struct File {
    module: Name,
    /// Every path that the file mentions outside its tests.
    named: Vec<Name>,
    /// What the file's `pub use`s export, by the last name of each path.
    exported: BTreeMap<String, Name>,
    children: BTreeSet<String>,
    /// The names of the structs, enums, traits and type aliases that the file declares.
    types: Vec<String>,
}

impl File {
    fn absolute(&self, path: &[String]) -> Name {
        let up = path.iter().take_while(|word| *word == "super").count();
        match path[0].as_str() {
            _ if up > 0 => [&self.module[..self.module.len() - up], &path[up..]].concat(),
            first if self.children.contains(first) => [&self.module, path].concat(),
            _ => path.into(),
        }
    }

    fn read_use(&mut self, tree: &syn::UseTree, mut path: Name, is_export: bool) {
        match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(&step.tree, path, is_export);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.read_use(item, path.clone(), is_export));
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => path.push(ident.to_string()),
            syn::UseTree::Glob(_) => {}
        }
        let name = self.absolute(&path);
        if is_export {
            self.exported.insert(name[name.len() - 1].clone(), name);
        } else {
            self.named.push(name);
        }
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &syn::Item) {
        if let syn::Item::Struct(syn::ItemStruct { ident, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, .. })
        | syn::Item::Trait(syn::ItemTrait { ident, .. })
        | syn::Item::Type(syn::ItemType { ident, .. }) = item
        {
            self.types.push(ident.to_string());
        }
        visit::visit_item(self, item);
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.read_use(&item.tree, Vec::new(), !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let words: Name = path.segments.iter().map(|word| word.ident.to_string()).collect();
        if words.len() > 1 {
            self.named.push(self.absolute(&words));
        }
        visit::visit_path(self, path);
    }

    /// Skips the path in a `pub(in ...)`, which imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// Skips modules with bodies, since those are all tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

fn read(path: &Path, module: Name, files: &mut BTreeMap<Name, File>) {
    let syntax = syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap();
    let children = syntax.items.iter().filter_map(|item| match item {
        syn::Item::Mod(child) if child.content.is_none() => Some(child.ident.to_string()),
        _ => None,
    });
    let mut file = File { module: module.clone(), children: children.collect(), ..File::default() };
    file.visit_file(&syntax);
    for child in file.children.iter().filter(|child| !["tests", "fuzz"].contains(&child.as_str())) {
        let beside = path.with_file_name(child).with_extension("rs");
        let path = if beside.exists() { beside } else { path.with_file_name(child).join("mod.rs") };
        read(&path, [module.clone(), vec![child.clone()]].concat(), files);
    }
    files.insert(module, file);
}

fn files() -> BTreeMap<Name, File> {
    let mut files = BTreeMap::new();
    read(&repository("src/lib.rs"), vec!["crate".into()], &mut files);
    assert!(files.len() > 100);
    files
}

/// Returns the file that declares `name`, through any `pub use`.
fn home<'a>(name: &[String], files: &'a BTreeMap<Name, File>) -> Option<&'a Name> {
    let file = (1..=name.len()).rev().find_map(|length| files.get(&name[..length]))?;
    match name.get(file.module.len()).and_then(|item| file.exported.get(item)) {
        Some(exported) => home(exported, files),
        None => Some(&file.module),
    }
}

/// Returns each pair of a file and another that it imports from.
fn imports(files: &BTreeMap<Name, File>) -> BTreeSet<(&Name, &Name)> {
    let mentions = |file| std::iter::repeat(file).zip(&files[file].named);
    let all =
        files.keys().flat_map(mentions).filter_map(|(file, name)| Some((file, home(name, files)?)));
    all.filter(|(from, to)| from != to).collect()
}

fn is_among(words: &str, word: Option<&String>) -> bool {
    words.split(' ').any(|listed| word.is_some_and(|word| word == listed))
}

/// Asserts that each module directly inside `parent` imports only from those before it in `order`.
#[track_caller]
fn assert_one_way(parent: &str, order: &str) {
    let (files, parent) = (files(), Vec::from_iter(parent.split("::").map(String::from)));
    // The parent's own file comes after all of its modules.
    let rank = |name: &Name| {
        let Some(room) = name.get(parent.len()) else { return usize::MAX };
        let place = order.split(' ').position(|listed| listed == room);
        place.unwrap_or_else(|| panic!("{room} has no place in the order"))
    };
    let mut inside = imports(&files);
    inside.retain(|(from, to)| from.starts_with(&parent) && to.starts_with(&parent));
    assert!(!inside.is_empty());
    assert_none(inside.into_iter().filter(|(from, to)| rank(to) > rank(from)));
}

#[track_caller]
fn assert_none<'a>(imports: impl Iterator<Item = (&'a Name, &'a Name)>) {
    let faults = imports.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::")));
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_room_imports_only_from_those_before_it() {
    assert_one_way("crate", ROOMS);
    assert_one_way("crate::studio", STUDIO_ROOMS);
    assert_none(imports(&files()).into_iter().filter(|(from, to)| {
        FORBIDDEN
            .iter()
            .any(|(rooms, others)| is_among(rooms, from.get(1)) && is_among(others, to.get(1)))
    }));
}

#[test]
fn each_stage_of_the_program_room_imports_only_from_those_before_it() {
    assert_one_way("crate::program", PROGRAM_STAGES);
}

#[test]
fn no_type_name_is_declared_twice() {
    let (files, mut homes) = (files(), BTreeMap::<_, Vec<_>>::new());
    for file in files.values() {
        for name in &file.types {
            homes.entry(name).or_default().push(file.module.join("::"));
        }
    }
    assert!(homes.len() > 100);
    homes.retain(|_, modules| modules.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = files();
    let imports = imports(&files);
    let leads_to = |start: &Name, goal: &Name| {
        let (mut waiting, mut seen) = (vec![start], BTreeSet::new());
        while let Some(file) = waiting.pop() {
            let next = imports.iter().filter(|(from, to)| *from == file && seen.insert(*to));
            waiting.extend(next.map(|(_, to)| *to));
        }
        seen.contains(goal)
    };
    assert_none(imports.iter().copied().filter(|(from, to)| leads_to(to, from)));
}

#[test]
fn the_front_ends_keep_their_crates_to_themselves() {
    for file in files().values() {
        let source = repository("src").join(file.module[1..].join("/"));
        let text = [source.with_extension("rs"), source.join("mod.rs")]
            .map(|path| std::fs::read_to_string(path).unwrap_or_default())
            .concat();
        for (crates, rooms) in CONFINED {
            let names_one = crates.split(' ').any(|name| text.contains(&format!("{name}::")));
            assert!(
                !names_one || is_among(rooms, file.module.get(1)),
                "{:?} names {crates}",
                file.module
            );
        }
    }
}
