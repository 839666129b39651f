//! Writes GLSL items out as naga needs them: each function after those that it calls, and no global
//! variable with a value that would have to be worked out before the shader starts.

use std::collections::HashSet;

use super::items::{GlslItem, ItemKind};
use super::preprocess::{GlslWord, names};

/// The generated function that sets the global variables. Every export begins by calling it.
const START: &str = "mq_start";

/// Returns the names of the `const`s that stay constants: plain numbers and vectors, made only of
/// other such constants. The rest become variables, since naga cannot always evaluate them.
pub fn foldable_constants(items: &[GlslItem]) -> HashSet<String> {
    let is_plain_type = |name: &str| {
        let vector = name.trim_start_matches(['i', 'u']).strip_prefix("vec");
        matches!(name, "float" | "int" | "uint" | "bool") || matches!(vector, Some("2" | "3" | "4"))
    };
    let mut constants = HashSet::new();
    for item in items {
        if let ItemKind::Variable { is_const: true, declaration, value } = &item.kind
            && declaration.len() == 2
            && is_plain_type(&declaration[0].text)
            && names(value).all(|name| {
                is_plain_type(name) || constants.contains(name) || matches!(name, "true" | "false")
            })
        {
            constants.insert(item.name.text.clone());
        }
    }
    constants
}

/// Returns the words of the whole program. `exports` are indexes of `items`.
pub fn arrange(
    items: &[GlslItem],
    constants: &HashSet<String>,
    exports: &[usize],
) -> Vec<GlslWord> {
    let (mut words, mut set_always, mut set_once) = (Vec::new(), Vec::new(), Vec::new());
    let [constant, equals, end] = ["const", "=", ";"].map(GlslWord::lex);
    for GlslItem { name, kind } in items {
        match kind {
            ItemKind::Struct(own) => words.extend([&own[..], &end].concat()),
            ItemKind::Variable { declaration, value, .. } if constants.contains(&name.text) => {
                words.extend([&constant[..], declaration, &equals, value, &end].concat())
            }
            ItemKind::Variable { is_const, declaration, value } => {
                words.extend([&declaration[..], &end].concat());
                // A `const` is set at every call, so that a driver can still fold it.
                let setters = if *is_const { &mut set_always } else { &mut set_once };
                if !value.is_empty() {
                    setters.extend([std::slice::from_ref(name), &equals, value, &end].concat());
                }
            }
            ItemKind::Function { .. } | ItemKind::Prototype => {}
        }
    }
    words.extend(GlslWord::lex("bool mq_started;"));
    let guard = GlslWord::lex("if (mq_started) { return; } mq_started = true;");
    let body = [set_always, guard, set_once, GlslWord::lex("}")].concat();
    let head = GlslWord::lex(&format!("void {START}() {{"));
    let start = GlslItem { name: head[1].clone(), kind: ItemKind::Function { head, body } };

    let mut order =
        FunctionOrder { items, is_placed: vec![false; items.len()], indexes: Vec::new() };
    order.place_callees(&start, items.len());
    let before_start = order.indexes.len();
    (0..items.len()).for_each(|index| order.place(index));
    let function = |item: &GlslItem, is_export: bool| {
        let ItemKind::Function { head, body } = &item.kind else { return Vec::new() };
        let opening = if is_export { GlslWord::lex(&format!("{START}();")) } else { Vec::new() };
        [&head[..], &opening, body].concat()
    };
    // The functions that `START` calls come before it, and so cannot call it. If one of them is an
    // export, `START` gets copies of them all, and the originals come after it.
    let (early, mut late) = order.indexes.split_at(before_start);
    let early_items = || early.iter().map(|&index| &items[index]);
    let mut opening =
        Vec::from_iter(early_items().chain([&start]).flat_map(|it| function(it, false)));
    if early.iter().any(|index| exports.contains(index)) {
        for at in 1..opening.len() {
            let is_call = opening[at].text == "(" && (at < 2 || opening[at - 2].text != ".");
            if is_call && early_items().any(|item| item.name() == opening[at - 1].text) {
                opening[at - 1].text.insert_str(0, "mq_initial_");
            }
        }
        late = &order.indexes;
    }
    words.extend(opening);
    words.extend(late.iter().flat_map(|index| function(&items[*index], exports.contains(index))));
    words
}

/// A depth-first sort of the functions among `items`, callees first.
struct FunctionOrder<'a> {
    items: &'a [GlslItem],
    is_placed: Vec<bool>,
    indexes: Vec<usize>,
}

impl FunctionOrder<'_> {
    fn place(&mut self, index: usize) {
        let is_function = matches!(self.items[index].kind, ItemKind::Function { .. });
        if is_function && !std::mem::replace(&mut self.is_placed[index], true) {
            self.place_callees(&self.items[index], index);
            self.indexes.push(index);
        }
    }

    /// Places the functions that `caller`, which stands at `position`, can call: those before it,
    /// and those after it that have a prototype before it.
    fn place_callees(&mut self, caller: &GlslItem, position: usize) {
        let (items, used) = (self.items, HashSet::<&str>::from_iter(caller.uses()));
        let has_prototype = |name: &str| {
            let mut earlier = items[..position].iter();
            earlier.any(|item| matches!(item.kind, ItemKind::Prototype) && item.name() == name)
        };
        for (index, name) in items.iter().map(GlslItem::name).enumerate() {
            if used.contains(name)
                && (index < position || (name != caller.name() && has_prototype(name)))
            {
                self.place(index);
            }
        }
    }
}
