use super::*;

const LIB: &str = "dedup/src/lib.rs";
const BENCH: &str = "dedup/benches/dedup.rs";

#[test]
fn code_is_followed_through_macros_traits_and_odd_modules() {
    let project = Project::new();
    project.write(
        LIB,
        r#"
        #[path = "elsewhere/odd.rs"] mod odd;
        macro_rules! make { ($name:ident, $n:expr) => { pub fn $name() -> u8 { $n } } }
        make!(made, 11);
        include!("included.rs");
        trait Twice { fn twice(&self) -> u8 { 12 } }
        impl Twice for u8 {}
        pub fn extended() -> u8 { 1.twice() + odd::inner::deep() }
        fn behind() -> u8 { 14 }
        const WIDTH: usize = 15;
        pub fn printed() -> String { format!("{WIDTH}") }
        struct Sum;
        macro_rules! add { ($of:ty) => { impl Add for $of { fn add() { 16 } } } }
        add!(Sum);
        pub fn summed() { Sum + Sum }
        struct Cell<T>(T);
        type Byte = Cell<u8>;
        impl Neg for Byte { fn neg() { 19 } }
        pub fn negated() { -Cell(0) }
    "#,
    );
    project.write(
        "dedup/src/elsewhere/odd.rs",
        "pub mod inner { pub fn deep() -> u8 { 13 } }",
    );
    project.write(
        "dedup/src/included.rs",
        "pub fn pasted() -> u8 { behind() }",
    );
    project.write(
        BENCH,
        "
        fn main() { rivals(study(17)) }
        fn study(seed: u8) -> Study { Study::new(seed) }
        fn rivals(study: Study) {
            use dedup::*;
            let captured = 18;
            study.add(implementation!(made))
                .add(implementation!(extended))
                .add(implementation!(pasted))
                .add(implementation!(printed))
                .add(implementation!(summed))
                .add(implementation!(negated))
                .add(implementation!(\"closure\", move |_| captured))
        }
    ",
    );
    let watches = project.watches(&[
        ("made", "made", "dedup::made"),
        ("extended", "extended", "dedup::extended"),
        ("pasted", "pasted", "dedup::pasted"),
        ("printed", "printed", "dedup::printed"),
        ("summed", "summed", "dedup::summed"),
        ("negated", "negated", "dedup::negated"),
        ("closure", "closure", "dedup::rivals::{{closure}}"),
    ]);
    for (path, number, stale) in [
        (LIB, "11", "made"),
        (LIB, "12", "extended"),
        ("dedup/src/elsewhere/odd.rs", "13", "extended"),
        (LIB, "14", "pasted"),
        (LIB, "15", "printed"),
        (LIB, "16", "summed"),
        (LIB, "19", "negated"),
        (BENCH, "17", "inputs"),
        (BENCH, "18", "closure"),
    ] {
        let outdated = project.outdated_by(&watches, path, number, "0");
        assert!(outdated.contains(stale), "{number}: {outdated}");
    }
}

#[test]
fn rivals_with_methods_of_one_name_are_kept_apart() {
    let project = Project::new();
    project.write(
        LIB,
        "
        pub struct A; impl A { pub fn new() -> Self { A } pub fn run(&self) { 1 } }
        pub struct B; impl B { pub fn new() -> Self { B } pub fn run(&self) { 2 } }
        pub struct Input; impl Input { pub fn rare(&self) { 3 } }
    ",
    );
    project.write(
        BENCH,
        "use dedup::*; fn main() { Study::new()
        .add(implementation!(A::run))
        .add(implementation!(\"b\", |_| B::new().run()))
        .add(implementation!(\"c\", |all| all.first().unwrap().rare()))
    }",
    );
    let closure = "dedup::main::{{closure}}";
    let watches = project.watches(&[
        ("a", "A::", "dedup::A::run"),
        ("b", "B::", closure),
        ("c", "rare", closure),
    ]);
    for (number, stale) in [("1", "a"), ("2", "b"), ("3", "c")] {
        assert_eq!(project.outdated_by(&watches, LIB, number, "0"), stale);
    }
}

#[test]
fn another_crates_trait_counts_only_where_it_is_imported() {
    let project = Project::new();
    project.write(
        "mix/src/lib.rs",
        "pub trait Mix { fn mix(&self); } impl Mix for u8 { fn mix(&self) { 1 } }",
    );
    project.write(
        LIB,
        "
        pub mod a { use mixing::Mix; pub fn solve(x: u8) { x.mix() } }
        pub mod b { use elsewhere::Mix; pub fn solve(x: u8) { x.mix() } }
        pub mod c { pub fn solve(x: u8) { use mixing::*; x.mix() } }
    ",
    );
    project.write(
        BENCH,
        "fn main() { Study::new()
        .add(implementation!(dedup::a::solve))
        .add(implementation!(dedup::b::solve))
        .add(implementation!(dedup::c::solve))
    }",
    );
    let watches = project.watches(&[
        ("a", "a::", "dedup::a::solve"),
        ("b", "b::", "dedup::b::solve"),
        ("c", "c::", "dedup::c::solve"),
    ]);
    assert_eq!(
        project.outdated_by(&watches, "mix/src/lib.rs", "1", "0"),
        "a c"
    );
}
