//! What the drivers share: their input and their stopwatch. driver.py gives the protocol.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// As in our own runner: with shorter batches than its rivals, a program would look faster.
const BATCH: Duration = Duration::from_micros(100);

pub struct Job {
    pub curve: String,
    pub operation: String,
    duration: Duration,
    input: String,
}

impl Job {
    pub fn read() -> Job {
        let [_, curve, operation, seconds]: [String; 4] = Vec::from_iter(std::env::args())
            .try_into()
            .expect("arguments: CURVE OPERATION SECONDS");
        Job {
            curve,
            operation,
            duration: Duration::from_secs_f64(seconds.parse().expect("a number of seconds")),
            input: std::io::read_to_string(std::io::stdin()).expect("text"),
        }
    }

    /// Each line that starts with `kind`, as `parse` makes it from its hex numbers.
    pub fn all<T>(&self, kind: &str, parse: impl Fn(&[&str]) -> T) -> Vec<T> {
        self.input
            .lines()
            .map(|line| Vec::from_iter(line.split_whitespace()))
            .filter(|words| words.first() == Some(&kind))
            .map(|words| parse(&words[1..]))
            .collect()
    }

    pub fn strings(&self) -> Vec<Vec<u8>> {
        self.all("bytes", |words| from_hex(words[0]))
    }

    /// Shows the state after one step, then prints the best time of a step in nanoseconds.
    pub fn time<T>(&self, mut state: T, mut step: impl FnMut(&mut T), show: impl Fn(&T)) {
        step(&mut state);
        show(&state);
        let (start, mut count, mut best) = (Instant::now(), 1u64, f64::INFINITY);
        loop {
            let batch = Instant::now();
            for _ in 0..count {
                step(black_box(&mut state));
            }
            let spent = batch.elapsed();
            best = best.min(spent.as_nanos() as f64 / count as f64);
            if spent < BATCH {
                count *= 2;
            } else if start.elapsed() >= self.duration {
                return println!("{best}");
            }
        }
    }
}

pub fn from_hex(text: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&text[at..at + 2], 16).expect("hex");
    (0..text.len()).step_by(2).map(byte).collect()
}

pub fn show_verdict(holds: &bool) {
    println!("{}", u8::from(*holds));
}

/// Refused input gives no bytes, which show as 0.
#[allow(dead_code)] // c-kzg has only verdicts
pub fn show_bytes(bytes: &Option<Vec<u8>>) {
    println!("0{}", String::from_iter(bytes.iter().flatten().map(|byte| format!("{byte:02x}"))));
}
