//! The protocols on blst. None means false, or refused.

use crate::{is_one, LINES, SCALAR_BITS};
use blst::{BLST_ERROR::BLST_SUCCESS, *};
use std::ptr;

fn g1(bytes: &[u8]) -> Option<blst_p1_affine> {
    let mut point = blst_p1_affine::default();
    let read = unsafe { blst_p1_deserialize(&mut point, bytes.as_ptr()) };
    (read == BLST_SUCCESS && unsafe { blst_p1_affine_in_g1(&point) }).then_some(point)
}

fn g2(bytes: &[u8]) -> Option<blst_p2_affine> {
    let mut point = blst_p2_affine::default();
    let read = unsafe { blst_p2_uncompress(&mut point, bytes.as_ptr()) };
    (read == BLST_SUCCESS && unsafe { blst_p2_affine_in_g2(&point) }).then_some(point)
}

fn scalar(bytes: &[u8]) -> blst_scalar {
    let mut k = blst_scalar::default();
    unsafe { blst_scalar_from_bendian(&mut k, bytes.as_ptr()) };
    k
}

fn below_r(bytes: &[u8]) -> Option<blst_scalar> {
    Some(scalar(bytes)).filter(|k| unsafe { blst_scalar_fr_check(k) })
}

fn hash(tag: &[u8], message: &[u8]) -> blst_p2 {
    let (mut point, size) = (blst_p2::default(), message.len());
    unsafe {
        blst_hash_to_g2(&mut point, message.as_ptr(), size, tag.as_ptr(), tag.len(), ptr::null(), 0)
    };
    point
}

fn negated(mut point: blst_p1_affine) -> blst_p1_affine {
    let y = point.y;
    unsafe { blst_fp_cneg(&mut point.y, &y, true) };
    point
}

fn product(points: &[blst_p1_affine], scalars: &[blst_scalar]) -> blst_p1 {
    let (mut sum, count) = (blst_p1::default(), points.len());
    let (points, scalars) =
        ([points.as_ptr(), ptr::null()], [scalars.as_ptr().cast(), ptr::null()]);
    unsafe {
        let mut scratch = vec![0; blst_p1s_mult_pippenger_scratch_sizeof(count) / 8];
        let room = scratch.as_mut_ptr();
        blst_p1s_mult_pippenger(
            &mut sum,
            points.as_ptr(),
            count,
            scalars.as_ptr(),
            SCALAR_BITS,
            room,
        );
    }
    sum
}

/// One loop for both pairs, where blst_core_verify_pk_in_g1 runs two.
pub fn verify(given: &[Vec<u8>]) -> Option<()> {
    let key = g1(&given[1]).filter(|key| unsafe { !blst_p1_affine_is_inf(key) })?;
    let mut q = [blst_p2_affine::default(), g2(&given[3])?];
    unsafe { blst_p2_to_affine(&mut q[0], &hash(&given[0], &given[2])) };
    is_one(&[key, negated(unsafe { *blst_p1_affine_generator() })], &q).then_some(())
}

pub fn sign(given: &[Vec<u8>]) -> Option<Vec<u8>> {
    let secret = Some(scalar(&given[1])).filter(|k| unsafe { blst_sk_check(k) })?;
    let (mut signature, mut out) = (blst_p2::default(), vec![0; 96]);
    unsafe {
        blst_sign_pk_in_g1(&mut signature, &hash(&given[0], &given[2]), &secret);
        blst_p2_compress(out.as_mut_ptr(), &signature);
    }
    Some(out)
}

pub fn msm(given: &[Vec<u8>]) -> Option<Vec<u8>> {
    let (points, scalars) = given.split_at(given.len() / 2);
    let points: Vec<_> = points.iter().map(|bytes| g1(bytes)).collect::<Option<_>>()?;
    let sum = product(&points, &Vec::from_iter(scalars.iter().map(|bytes| scalar(bytes))));
    let mut out = vec![0; 48];
    unsafe { blst_p1_compress(out.as_mut_ptr(), &sum) };
    Some(out)
}

/// The lines of the generator, and of [tau].
pub struct Setup([[blst_fp6; LINES]; 2]);

impl Setup {
    pub fn new(tau: &[u8]) -> Setup {
        Setup([unsafe { *blst_p2_affine_generator() }, g2(tau).expect("a point")].map(|q| {
            let mut lines = [blst_fp6::default(); LINES];
            unsafe { blst_precompute_lines(lines.as_mut_ptr(), &q) };
            lines
        }))
    }

    pub fn verify(&self, given: &[Vec<u8>]) -> Option<()> {
        let (commitment, proof) = (g1(&given[0])?, g1(&given[3])?);
        let points = [negated(proof), unsafe { *blst_p1_affine_generator() }];
        let mut sum = product(&points, &[below_r(&given[1])?, below_r(&given[2])?]);
        let (mut left, [mut f, mut g]) = (blst_p1_affine::default(), [blst_fp12::default(); 2]);
        unsafe {
            blst_p1_add_or_double_affine(&mut sum, &sum, &negated(commitment));
            blst_p1_to_affine(&mut left, &sum);
            blst_miller_loop_lines(&mut f, self.0[0].as_ptr(), &left);
            blst_miller_loop_lines(&mut g, self.0[1].as_ptr(), &proof);
            blst_fp12_is_one(&(f * g).final_exp()).then_some(())
        }
    }
}
