//! Times blst, through its C interface.

mod calls;
mod fields;
mod job;
#[path = "blst_on_bytes.rs"]
mod on_bytes;

use blst::*;
use fields::{binary, unary};
use job::{show_verdict, Job};
use std::{array, ptr, slice};

const LINES: usize = 68;
const SCALAR_BITS: usize = 255;

/// Every field and point type is a row of Fp elements.
fn parse<T: Default>(numbers: &[&str]) -> T {
    let mut value = T::default();
    let first = &mut value as *mut T as *mut blst_fp;
    for i in 0..size_of::<T>() / size_of::<blst_fp>() {
        unsafe { blst_fp_from_hexascii(first.add(i), format!("{}\0", numbers[i]).as_ptr()) };
    }
    value
}

fn show<T>(value: &T) {
    let count = size_of::<T>() / size_of::<blst_fp>();
    for fp in unsafe { slice::from_raw_parts(value as *const T as *const blst_fp, count) } {
        let mut bytes = [0u8; 48];
        unsafe { blst_bendian_from_fp(bytes.as_mut_ptr(), fp) };
        println!("{}", bytes.map(|byte| format!("{byte:02x}")).concat());
    }
}

fn scalar(numbers: &[&str]) -> [u8; 32] {
    let digits = format!("{:0>64}", numbers[0]);
    array::from_fn(|i| u8::from_str_radix(&digits[62 - 2 * i..][..2], 16).expect("hex"))
}

fn miller_loop(p: &[blst_p1_affine], q: &[blst_p2_affine]) -> blst_fp12 {
    let mut f = blst_fp12::default();
    // A null pointer after the first says that the points are consecutive.
    let (ps, qs) = ([p.as_ptr(), ptr::null()], [q.as_ptr(), ptr::null()]);
    unsafe { blst_miller_loop_n(&mut f, qs.as_ptr(), ps.as_ptr(), q.len()) };
    f
}

fn valid(p: &[blst_p1_affine], q: &[blst_p2_affine]) -> bool {
    p.iter().all(|p| unsafe { blst_p1_affine_on_curve(p) && blst_p1_affine_in_g1(p) })
        && q.iter().all(|q| unsafe { blst_p2_affine_on_curve(q) && blst_p2_affine_in_g2(q) })
}

fn is_one(p: &[blst_p1_affine], q: &[blst_p2_affine]) -> bool {
    unsafe { blst_fp12_is_one(&miller_loop(p, q).final_exp()) }
}

fn groth16(p: &[blst_p1_affine], q: &[blst_p2_affine], inputs: &[[u8; 32]]) -> bool {
    let mut points = [p[0], p[1], p[2], p[3]];
    let (mut sum, mut term) = (blst_p1::default(), blst_p1::default());
    unsafe {
        blst_p1_from_affine(&mut sum, &p[3]);
        for (base, input) in p[4..].iter().zip(inputs) {
            blst_p1_from_affine(&mut term, base);
            blst_p1_mult(&mut term, &term, input.as_ptr(), SCALAR_BITS);
            blst_p1_add_or_double(&mut sum, &sum, &term);
        }
        blst_p1_to_affine(&mut points[3], &sum);
        blst_fp_cneg(&mut points[0].y, &p[0].y, true);
    }
    valid(p, q) && is_one(&points, q)
}

fn main() {
    let job = &Job::read();
    assert_eq!(job.curve, "bls12-381");
    let (p, q) = (&job.all("g1", parse), &job.all("g2", parse));
    let one = blst_fp12::default();
    match job.operation.as_str() {
        "product" => job.time(one, |f| *f = miller_loop(p, q).final_exp(), show),
        "miller-loop" => job.time(one, |f| *f = miller_loop(p, q), |f| show(&f.final_exp())),
        "final-exponentiation" => {
            let value = miller_loop(p, q);
            job.time(one, |f| *f = value.final_exp(), show);
        }
        "fixed-argument" => {
            let mut lines = [blst_fp6::default(); LINES];
            unsafe { blst_precompute_lines(lines.as_mut_ptr(), &q[0]) };
            let step = |f: &mut blst_fp12| unsafe {
                blst_miller_loop_lines(f, lines.as_ptr(), &p[0]);
                blst_final_exp(f, f);
            };
            job.time(one, step, show);
        }
        "check" => job.time(false, |holds| *holds = valid(p, q) && is_one(p, q), show_verdict),
        "groth16" => {
            let inputs = job.all("scalar", scalar);
            job.time(false, |holds| *holds = groth16(p, q, &inputs), show_verdict);
        }
        "g1-multiply" => {
            let (k, mut point) = (job.all("scalar", scalar)[0], blst_p1::default());
            let step = |out: &mut blst_p1_affine| unsafe {
                blst_p1_from_affine(&mut point, &p[0]);
                blst_p1_mult(&mut point, &point, k.as_ptr(), SCALAR_BITS);
                blst_p1_to_affine(out, &point);
            };
            job.time(p[0], step, show);
        }
        "g2-multiply" => {
            let (k, mut point) = (job.all("scalar", scalar)[0], blst_p2::default());
            let step = |out: &mut blst_p2_affine| unsafe {
                blst_p2_from_affine(&mut point, &q[0]);
                blst_p2_mult(&mut point, &point, k.as_ptr(), SCALAR_BITS);
                blst_p2_to_affine(out, &point);
            };
            job.time(q[0], step, show);
        }
        "bls-verify" | "bls-sign" | "kzg-verify" | "g1-msm" => calls::time(job),
        "fp-add" => binary(job, blst_fp_add),
        "fp-multiply" => binary(job, blst_fp_mul),
        "fp-square" => unary(job, blst_fp_sqr),
        "fp-invert" => unary(job, blst_fp_inverse),
        "fp2-add" => binary(job, blst_fp2_add),
        "fp2-multiply" => binary(job, blst_fp2_mul),
        "fp2-square" => unary(job, blst_fp2_sqr),
        "fp2-invert" => unary(job, blst_fp2_inverse),
        "fp12-multiply" => binary(job, blst_fp12_mul),
        "fp12-square" => unary(job, blst_fp12_sqr),
        "fp12-invert" => unary(job, blst_fp12_inverse),
        other => panic!("unknown operation {other}"),
    }
}
