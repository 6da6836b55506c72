//! Times c-kzg's check of one opening.

mod job;

use blst::{blst_p2, blst_p2_affine, blst_p2_from_affine, blst_p2_generator, blst_p2_uncompress};
use c_kzg::{Bytes32, Bytes48, Error, KzgSettings};
use job::{show_verdict, Job};
use std::mem::{transmute, ManuallyDrop};

/// The place of `g2_values_monomial` among the members of the C structure.
const G2_POINTS: usize = 5;

fn verify(settings: &KzgSettings, given: &[Vec<u8>]) -> Result<bool, Error> {
    let (commitment, proof) = (Bytes48::from_bytes(&given[0])?, Bytes48::from_bytes(&given[3])?);
    let (z, y) = (Bytes32::from_bytes(&given[1])?, Bytes32::from_bytes(&given[2])?);
    settings.verify_kzg_proof(&commitment, &z, &y, &proof)
}

fn main() {
    let job = &Job::read();
    assert_eq!((job.curve.as_str(), job.operation.as_str()), ("bls12-381", "kzg-verify"));
    let given = job.strings();
    let (mut tau, mut powers) = (blst_p2_affine::default(), [blst_p2::default(); 2]);
    // Loading a whole set-up would take seconds in every turn, and verifying reads only [tau].
    let settings: ManuallyDrop<KzgSettings> = unsafe {
        blst_p2_uncompress(&mut tau, given[0].as_ptr());
        powers[0] = *blst_p2_generator();
        blst_p2_from_affine(&mut powers[1], &tau);
        let mut members = [std::ptr::null::<blst_p2>(); 10];
        members[G2_POINTS] = powers.as_ptr();
        transmute(members)
    };
    job.time(false, |holds| *holds = verify(&settings, &given[1..]).unwrap_or(false), show_verdict);
}
