use super::*;
use crate::results::model::{Group, Run, Suite};
use crate::sources::rebase;

#[cfg(unix)]
fn listing(project: &Project, source: &str) -> Result<String, String> {
    let implementation = Implementation {
        source: Some(source.into()),
        ..Implementation::default()
    };
    Ok(project.repository().listing(&implementation)?.unwrap().text)
}

#[test]
#[cfg(unix)]
fn nothing_hidden_or_outside_is_listed_even_through_a_link() {
    use std::os::unix::fs::symlink;

    let (project, other) = (Project::new(), Project::new());
    project.write(".env", "secret");
    for (link, target) in [
        ("out.rs", other.path("mix/src/lib.rs")),
        ("folder", other.path("mix")),
        ("hidden.rs", project.path(".env")),
        ("fine.rs", project.path("mix/src/lib.rs")),
    ] {
        symlink(target, project.path("notebook").join(link)).unwrap();
    }
    let absolute = other.path("mix/src/lib.rs").display().to_string();
    let above = format!(
        "../../{}/mix/src/lib.rs",
        other.0.path().file_name().unwrap().display()
    );
    for source in [
        "out.rs",
        "folder/src/lib.rs",
        "hidden.rs",
        "../.env",
        "../.git/HEAD",
        &absolute,
        &above,
    ] {
        let refusal = listing(&project, source).unwrap_err();
        assert!(refusal.contains("hidden, lies outside"), "{refusal}");
    }
    for source in ["fine.rs", "../mix/src/lib.rs"] {
        assert!(listing(&project, source).unwrap().contains("scramble"));
    }
}

fn suite(project: &Project) -> Suite {
    let traced = project.trace(&project.workspace(), IMPLEMENTATIONS[1]);
    Suite {
        groups: vec![Group {
            implementations: vec![record("hashing", &traced)],
            ..Group::default()
        }],
        runs: vec![Run {
            watches: Vec::from_iter(traced.watch),
            ..Run::default()
        }],
        ..Suite::default()
    }
}

#[test]
fn results_moved_within_the_repository_stay_fresh_and_watched() {
    let project = Project::new();
    let (mut suite, root) = (suite(&project), project.path("dedup/docs/new"));
    assert!(rebase(&mut suite, &project.path("notebook"), &root).is_empty());
    let source = &suite.groups[0].implementations[0].source;
    assert_eq!(source.as_deref(), Some("../../src/lib.rs"));
    fs::create_dir_all(&root).unwrap();
    let change = || {
        CurrentFiles::new(&Repository::around(&root))
            .changes(&suite)
            .since(0, "hashing")
    };
    assert_eq!(change(), None);
    project.write("mix/src/lib.rs", "");
    assert_eq!(
        change(),
        Some(crate::sources::Change::Code("hashing".into()))
    );
}

#[test]
fn results_moved_out_of_the_repository_lose_their_sources() {
    let (project, other) = (Project::new(), Project::new());
    let mut suite = suite(&project);
    let dropped = rebase(
        &mut suite,
        &project.path("notebook"),
        &other.path("notebook"),
    );
    assert!(dropped.contains(&"../dedup/src/lib.rs".into()));
    assert_eq!(
        suite.groups[0].implementations,
        [record("hashing", &Traced::default())]
    );
    assert!(suite.runs[0].watches.is_empty());
}
