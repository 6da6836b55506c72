//! What the drivers share: their input and their stopwatch. driver.py gives the protocol.

use crate::{parse, show};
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

pub fn binary<T: Default>(job: &Job, operate: unsafe extern "C" fn(*mut T, *const T, *const T)) {
    let mut operands = job.all("field", parse::<T>);
    let x = operands.remove(0);
    job.time(x, |x| unsafe { operate(x, x, &operands[0]) }, show);
}

pub fn unary<T: Default>(job: &Job, operate: unsafe extern "C" fn(*mut T, *const T)) {
    job.time(job.all("field", parse::<T>).remove(0), |x| unsafe { operate(x, x) }, show);
}

pub fn show_verdict(holds: &bool) {
    println!("{}", u8::from(*holds));
}
