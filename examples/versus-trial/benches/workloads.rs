use criterion::{Criterion, criterion_group, criterion_main};
use versus_trial::{format, hash, numbers, parse, replace, search, sort, tally, tree};

fn workloads(criterion: &mut Criterion) {
    let numbers = numbers();
    let words: Vec<String> = numbers.iter().map(u64::to_string).collect();
    let text = words.join(" ");

    criterion.bench_function("sort", |bencher| bencher.iter(|| sort(&numbers)));
    criterion.bench_function("tally", |bencher| bencher.iter(|| tally(&numbers)));
    criterion.bench_function("tree", |bencher| bencher.iter(|| tree(&numbers)));
    criterion.bench_function("hash", |bencher| bencher.iter(|| hash(&numbers)));
    criterion.bench_function("format", |bencher| bencher.iter(|| format(&numbers)));
    criterion.bench_function("parse", |bencher| bencher.iter(|| parse(&text)));

    // A group's own settings override the command line's.
    let mut group = criterion.benchmark_group("text");
    group.measurement_time(std::time::Duration::from_secs(4));
    group.bench_function("search", |bencher| bencher.iter(|| search(&text)));
    group.bench_function("replace", |bencher| bencher.iter(|| replace(&text)));
    group.finish();
}

criterion_group!(benches, workloads);
criterion_main!(benches);
