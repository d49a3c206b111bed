use benchbook::{Better, Implementation, Study, implementation};
use lz4_flex::block;
use miniz_oxide::{deflate, inflate};

type Codec = Implementation<Vec<u8>, Vec<u8>>;

fn lz4() -> Codec {
    implementation!("lz4", |data: &[u8]| block::compress_prepend_size(data))
        .undone_by(|packed: &[u8]| block::decompress_size_prepended(packed).unwrap())
}

fn deflate(level: u8) -> Codec {
    implementation!(move |data: &[u8]| deflate::compress_to_vec(data, level))
        .named(format!("deflate-{level}"))
        .undone_by(|packed: &[u8]| inflate::decompress_to_vec(packed).unwrap())
}

fn zstd(level: i32) -> Codec {
    implementation!(move |data: &[u8]| zstd::bulk::compress(data, level).unwrap())
        .named(format!("zstd-{level}"))
        .undone_by(|packed: &[u8]| zstd::decode_all(packed).unwrap())
}

fn main() -> std::process::ExitCode {
    Study::new("codecs")
        .sizes("bytes", [10_000, 200_000])
        .inputs("text", codecs::log)
        .inputs("binary", codecs::readings)
        .bytes(Vec::len)
        .add(deflate(6))
        .add(deflate(1))
        .add(lz4())
        .add(zstd(1))
        .add(zstd(3))
        .add(zstd(9))
        .metric("size", "B", Better::Lower, |_, packed| packed.len() as f64)
        .run()
}
