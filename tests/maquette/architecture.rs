//! Imports run one way: between the rooms of `src/`, between the studio's own, and between files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

use crate::support::repository;

/// Each imports only from those before it.
const ROOMS: &str = "limits diagnostic color text ron_file ron_comments knob picture view draft rig session \
    interpreter program render gpu child workbench pixel mesh board shaping meadow library usage \
    studio cli under_test";
const STUDIO_ROOMS: &str = "model jobs widgets context panels pages app";
/// Rooms, and what they must not know although it comes before them.
const STRANGERS: [(&str, &str); 2] =
    [("pixel mesh board shaping meadow", "gpu child"), ("library", "child")];
/// Crates, and the only rooms that may name them.
const CONFINED: [(&str, &str); 3] =
    [("clap", "cli"), ("egui eframe", "studio"), ("wgpu", "gpu studio")];

/// A path from the crate's root, or from an outside crate's name.
type Name = Vec<String>;

#[derive(Default)]
struct File {
    module: Name,
    /// Every path that it writes, tests aside.
    named: Vec<Name>,
    /// What its `pub use`s offer, by the last name.
    offered: BTreeMap<String, Name>,
    children: BTreeSet<String>,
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

    fn read_use(&mut self, tree: &syn::UseTree, mut path: Name, is_offer: bool) {
        match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(&step.tree, path, is_offer);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.read_use(item, path.clone(), is_offer));
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => path.push(ident.to_string()),
            syn::UseTree::Glob(_) => {}
        }
        let name = self.absolute(&path);
        if is_offer {
            self.offered.insert(name[name.len() - 1].clone(), name);
        } else {
            self.named.push(name);
        }
    }
}

impl Visit<'_> for File {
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

    /// The only modules with bodies are tests.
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

/// The file that declares `name`, through any `pub use`.
fn home<'a>(name: &[String], files: &'a BTreeMap<Name, File>) -> Option<&'a Name> {
    let file = (1..=name.len()).rev().find_map(|length| files.get(&name[..length]))?;
    match name.get(file.module.len()).and_then(|item| file.offered.get(item)) {
        Some(offered) => home(offered, files),
        None => Some(&file.module),
    }
}

fn imports(files: &BTreeMap<Name, File>) -> BTreeSet<(&Name, &Name)> {
    let of = |file| std::iter::repeat(file).zip(&files[file].named);
    let all = files.keys().flat_map(of).filter_map(|(file, name)| Some((file, home(name, files)?)));
    all.filter(|(from, to)| from != to).collect()
}

fn is_among(words: &str, word: Option<&String>) -> bool {
    words.split(' ').any(|listed| word.is_some_and(|word| word == listed))
}

#[test]
fn each_room_imports_only_from_those_before_it() {
    let (files, mut faults) = (files(), Vec::new());
    for (from, to) in imports(&files) {
        let is_in_studio = [from, to].iter().all(|name| is_among("studio", name.get(1)));
        let (depth, order) = if is_in_studio { (2, STUDIO_ROOMS) } else { (1, ROOMS) };
        let rank = |name: &Name| {
            let Some(room) = name.get(depth) else { return usize::MAX };
            order
                .split(' ')
                .position(|listed| listed == room)
                .unwrap_or_else(|| panic!("{room} has no place"))
        };
        let is_stranger = |(rooms, others): &(&str, &str)| {
            is_among(rooms, from.get(1)) && is_among(others, to.get(1))
        };
        if rank(to) > rank(from) || STRANGERS.iter().any(is_stranger) {
            faults.push(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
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
    let circular = imports.iter().filter(|(from, to)| leads_to(to, from));
    let faults: Vec<_> = circular
        .map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::")))
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_fronts_keep_their_crates_to_themselves() {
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
