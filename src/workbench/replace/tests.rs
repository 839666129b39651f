//! Makes each step of a replacement fail or stall, and checks which files are left.

use std::collections::BTreeMap;

use super::*;

/// Returns every file's text by its name. A folder's text is empty.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        (entry.file_name().into_string().unwrap(), text)
    };
    entries.map(read).collect()
}

fn texts<const N: usize>(files: [(&str, &str); N]) -> BTreeMap<String, String> {
    files.map(|(name, text)| (name.into(), text.into())).into()
}

/// Writes "new" to `names`, in a folder where `a` and `b` are "old". A name that starts with `-` is
/// removed, and one that ends in `.bak` is a backup of `a`.
fn attempt(
    names: &[&str],
    mut hook: impl FnMut(&Path, SaveStep) -> io::Result<()>,
) -> (Fallible<()>, BTreeMap<String, String>) {
    let [scratch, state] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let folder = scratch.path();
    for name in ["a", "b"] {
        fs::write(folder.join(name), "old").unwrap();
    }
    let paths: Vec<_> =
        names.iter().map(|name| folder.join(name.trim_start_matches('-'))).collect();
    let original = &folder.join("a");
    let changes = Vec::from_iter(names.iter().zip(&paths).map(|(name, path)| match name {
        _ if name.starts_with('-') => FileChange::Remove { path },
        _ if name.ends_with(".bak") => FileChange::Backup { path, bytes: b"old", original },
        _ => FileChange::Write { path, bytes: b"new" },
    }));
    let journals = Journals::new(state.path());
    let result = Replacement::run(&changes, Some(&journals), &mut |step| hook(folder, step));
    assert_eq!(crate::workbench::folder::entries(&state.path().join("journals")).count(), 0);
    (result, contents(folder))
}

#[test]
fn with_each_step_failed_in_turn_a_set_is_all_old_or_all_new() {
    let set = texts([("a", "new"), ("b", "new"), ("c", "new"), ("in", "")]);
    let backed_up = texts([("a", "new"), ("a.bak", "old"), ("b", "old")]);
    for (names, step_count, wanted) in [
        (&["a", "b", "c", "in/deep/d"][..], 19, set),
        (&["a", "a.bak"], 8, backed_up),
        (&["a", "-b"], 8, texts([("a", "new")])),
    ] {
        for failing in 0..=step_count {
            let mut steps = 0..;
            let (result, left) = attempt(names, |_, _| {
                if steps.next() == Some(failing) { Err(io::Error::other("no")) } else { Ok(()) }
            });
            if failing < step_count {
                assert_eq!(result.unwrap_err().message, "This file cannot be written: no.");
                assert_eq!(left, texts([("a", "old"), ("b", "old")]), "step {failing}");
            } else {
                assert_eq!((result, &left), (Ok(()), &wanted));
            }
        }
    }
}

#[test]
fn a_file_that_cannot_be_put_back_is_kept_and_named() {
    let mut renames = 0..;
    let (result, left) = attempt(&["a", "b"], |_, step| {
        let fails = step == SaveStep::Rename && renames.next() > Some(0);
        if fails { Err(io::Error::other("no")) } else { Ok(()) }
    });
    let (name, text) = left.iter().find(|(name, _)| name.starts_with("b.")).unwrap();
    assert!(text == "old" && left["a"] == "old" && left.len() == 3, "{left:?}");
    assert!(result.unwrap_err().message.ends_with(&format!("{name}.")));
}

#[test]
fn a_file_that_another_program_holds_is_waited_for_but_not_for_ever() {
    let held_for = |attempts: u32| {
        let mut renames = 0..;
        attempt(&["a"], |_, step| {
            let is_held = step == SaveStep::Rename && renames.next() < Some(attempts);
            if is_held { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
        })
    };
    assert_eq!(held_for(4), (Ok(()), texts([("a", "new"), ("b", "old")])));
    let (result, left) = held_for(u32::MAX);
    assert!(result.unwrap_err().message.contains("another program"));
    assert_eq!(left, texts([("a", "old"), ("b", "old")]));
}

#[cfg(unix)]
#[test]
fn a_drive_that_cannot_sync_is_saved_to_and_one_whose_sync_fails_is_not() {
    use rustix::io::Errno;
    for (errno, text) in
        [(Errno::NOTSUP, "new"), (Errno::INVAL, "new"), (Errno::IO, "old"), (Errno::NOSPC, "old")]
    {
        let fail_sync = |step| if step == SaveStep::Sync { Err(errno.into()) } else { Ok(()) };
        let (result, left) = attempt(&["a", "a.bak"], |_, step| fail_sync(step));
        assert_eq!((result.is_ok(), left["a"].as_str()), (text == "new", text), "{errno}");
    }
}

#[cfg(unix)]
#[test]
fn no_copy_of_a_private_file_is_ever_less_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let mut check = |_| {
        for entry in folder.path().read_dir()? {
            assert_eq!(entry?.metadata()?.permissions().mode() & 0o777, 0o600);
        }
        Ok(())
    };
    let backup =
        FileChange::Backup { path: &folder.path().join("a.bak"), bytes: b"old", original: &path };
    let changes = [FileChange::Write { path: &path, bytes: b"new" }, backup];
    Replacement::run(&changes, None, &mut check).unwrap();
    check(SaveStep::Rename).unwrap();
    assert_eq!(contents(folder.path()), texts([("a", "new"), ("a.bak", "old")]));
}

#[test]
fn a_save_that_has_stalled_keeps_its_temporary_file_through_a_sweep() {
    let (result, left) = attempt(&["a"], |folder, step| {
        if step == SaveStep::Sync {
            for entry in folder.read_dir()? {
                let file = File::options().write(true).open(entry?.path())?;
                file.set_modified(std::time::SystemTime::now() - 2 * temporary::SWEEP_AGE)?;
            }
            temporary::sweep(folder);
        }
        Ok(())
    });
    assert_eq!((result, left), (Ok(()), texts([("a", "new"), ("b", "old")])));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    std::os::unix::fs::symlink("real", &link).unwrap();
    write_one(&link, b"text").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(real).unwrap(), b"text");
}

/// Restores the folders as they were just before each rename of a set, which is what a kill leaves.
/// Windows would not let the test read a journal that is locked.
#[cfg(unix)]
#[test]
fn a_set_that_is_killed_at_any_rename_is_completed_and_later_edits_are_kept() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, state) = (scratch.path().join("out"), scratch.path().join("state"));
    let restore = |folder: &Path, files: &BTreeMap<String, String>| {
        fs::remove_dir_all(folder).ok();
        fs::create_dir_all(folder).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    };
    restore(&folder, &texts([("a", "old"), ("b", "old"), ("stale", "old")]));
    let [a, b, c, stale] = ["a", "b", "c", "stale"].map(|name| folder.join(name));
    let [a, b, c] = [&a, &b, &c].map(|path| FileChange::Write { path, bytes: b"new" });
    let (journals, mut moments) = (Journals::new(&state), Vec::new());
    let mut watch = |step| {
        if step == SaveStep::Rename {
            assert_eq!(journals.complete_abandoned(), [], "a live writer's set is left alone");
            let journal = state.join("journals").read_dir()?.next().unwrap()?.path();
            moments.push((contents(&folder), fs::read(journal)?));
        }
        Ok(())
    };
    let changes = [a, b, c, FileChange::Remove { path: &stale }];
    Replacement::run(&changes, Some(&journals), &mut watch).unwrap();
    assert_eq!(moments.len(), 4);
    for (done, (files, journal)) in moments.iter().enumerate() {
        restore(&folder, files);
        fs::write(state.join("journals/killed"), journal).unwrap();
        fs::write(folder.join("a"), "edited").unwrap();
        let warnings = journals.complete_abandoned();
        let wanted = [("a", "new"), ("a.2.bak", "edited"), ("b", "new"), ("c", "new")];
        assert_eq!((contents(&folder), warnings.len()), (texts(wanted), 4 - done));
        assert!(warnings.last().unwrap().message.ends_with("a.2.bak."));
        assert_eq!(contents(&state.join("journals")), texts([]));
    }
}
