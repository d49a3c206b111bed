//! Made-up data of two kinds, as much as is asked for, and different for every seed.

use std::io::Write;

use fastrand::Rng;

/// Text: the access log of a small web shop.
pub fn log(size: u64, seed: u64) -> Vec<u8> {
    const PAGES: [&str; 6] = ["product", "image", "search", "basket", "review", "account"];
    const BROWSERS: [&str; 3] = ["Chrome/120.0", "Safari/17.2", "Firefox/121.0"];
    let (mut random, mut log, mut time) = (Rng::with_seed(seed), Vec::new(), 1_700_000_000_000_u64);
    while log.len() < size as usize {
        time += random.u64(..900);
        // The lower of two draws, so that some values are much more common than others.
        let mut skewed = |count: usize| random.usize(..count).min(random.usize(..count));
        let (client, page, item) = (skewed(250), PAGES[skewed(6)], skewed(5000));
        let (bytes, browser) = (200 + item * 37 % 9000, BROWSERS[client % 3]);
        let status = if skewed(20) < 17 { 200 } else { 404 };
        let request = format!("\"GET /shop/{page}/{item} HTTP/1.1\" {status} {bytes}");
        writeln!(log, "{time} 192.0.2.{client} {request} \"{browser}\"").unwrap();
    }
    log.truncate(size as usize);
    log
}

/// Binary: records of 16 bytes, each with a time, a sensor's number, a count and a noisy reading.
pub fn readings(size: u64, seed: u64) -> Vec<u8> {
    let (mut random, mut records) = (Rng::with_seed(seed), Vec::new());
    let (mut time, mut reading) = (1_700_000_000_000_u64, 20.0_f32);
    while records.len() < size as usize {
        time += random.u64(95..105);
        reading += (random.f32() - 0.5) / 100.0;
        records.extend(time.to_le_bytes());
        records.extend(random.u16(..8).to_le_bytes());
        records.extend(random.u16(..3).to_le_bytes());
        records.extend(reading.to_le_bytes());
    }
    records.truncate(size as usize);
    records
}
