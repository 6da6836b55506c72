//! The protocols on mcl, whose `deserialize` checks the subgroup. None means false, or refused.

use crate::job::from_hex;
use crate::{final_exp, is_one, mclBn_getUint64NumToPrecompute, mclBn_precomputeG2};
use mcl_rust::{Fp, Fr, G1, G2, GT};
use std::sync::LazyLock;

const HASH_TO_CURVE: i32 = 5;
const G1_GENERATOR: &str = concat!(
    "2 17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905",
    "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
);
const G2_GENERATOR: &str = concat!(
    "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d05",
    "5d042b7e024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbef",
    "d48056c8c121bdb8"
);

/// Its y is odd, and the prefix 2 asks for the even one.
static MINUS_G: LazyLock<G1> = LazyLock::new(|| G1::from_str(G1_GENERATOR, 16).expect("a point"));

extern "C" {
    fn mclBn_setETHserialization(enable: i32);
    fn mclBn_setMapToMode(mode: i32) -> i32;
    fn mclBnG2_hashAndMapToWithDst(
        q: *mut G2,
        m: *const u8,
        n: usize,
        t: *const u8,
        k: usize,
    ) -> i32;
    fn mclBn_precomputedMillerLoop2(f: *mut GT, p: &G1, a: *const u64, q: &G1, b: *const u64);
}

pub fn follow_ethereum() {
    unsafe {
        mclBn_setETHserialization(1);
        assert_eq!(mclBn_setMapToMode(HASH_TO_CURVE), 0);
    }
}

fn read<T: Default>(deserialize: fn(&mut T, &[u8]) -> bool, bytes: &[u8]) -> Option<T> {
    let mut value = T::default();
    deserialize(&mut value, bytes).then_some(value)
}

/// mcl reads only the compressed form. Any flag puts x above p.
fn uncompressed(bytes: &[u8]) -> Option<G1> {
    let (x, y) = (read(Fp::deserialize, &bytes[..48])?, read(Fp::deserialize, &bytes[48..])?);
    Some(G1 { x, y, z: Fp::from_int(1) }).filter(G1::is_valid)
}

fn hash(tag: &[u8], message: &[u8]) -> G2 {
    let (mut point, size) = (G2::zero(), message.len());
    unsafe {
        mclBnG2_hashAndMapToWithDst(&mut point, message.as_ptr(), size, tag.as_ptr(), tag.len())
    };
    point
}

pub fn verify(given: &[Vec<u8>]) -> Option<()> {
    let key = read(G1::deserialize, &given[1]).filter(|key| !key.is_zero())?;
    let q = [hash(&given[0], &given[2]), read(G2::deserialize, &given[3])?];
    is_one(&[key, MINUS_G.clone()], &q).then_some(())
}

pub fn sign(given: &[Vec<u8>]) -> Option<Vec<u8>> {
    let secret = read(Fr::deserialize, &given[1]).filter(|k| !k.is_zero())?;
    let mut signature = G2::zero();
    G2::mul(&mut signature, &hash(&given[0], &given[2]), &secret);
    Some(signature.serialize())
}

pub fn msm(given: &[Vec<u8>]) -> Option<Vec<u8>> {
    let (points, scalars) = given.split_at(given.len() / 2);
    let points: Vec<_> = points.iter().map(|bytes| uncompressed(bytes)).collect::<Option<_>>()?;
    let scalars: Vec<_> =
        scalars.iter().map(|k| read(Fr::deserialize, k)).collect::<Option<_>>()?;
    let mut sum = G1::zero();
    G1::mul_vec(&mut sum, &points, &scalars);
    Some(sum.serialize())
}

/// The lines of the generator, and of [tau].
pub struct Setup([Vec<u64>; 2]);

impl Setup {
    pub fn new(tau: &[u8]) -> Setup {
        Setup([&from_hex(G2_GENERATOR), tau].map(|bytes| unsafe {
            let mut lines = vec![0; mclBn_getUint64NumToPrecompute() as usize];
            mclBn_precomputeG2(lines.as_mut_ptr(), &read(G2::deserialize, bytes).expect("a point"));
            lines
        }))
    }

    pub fn verify(&self, given: &[Vec<u8>]) -> Option<()> {
        let (commitment, proof) =
            (read(G1::deserialize, &given[0])?, read(G1::deserialize, &given[3])?);
        let scalars = [read(Fr::deserialize, &given[1])?, read(Fr::deserialize, &given[2])?];
        let (mut sum, mut left, mut f) = (G1::zero(), G1::zero(), GT::zero());
        G1::mul_vec(&mut sum, &[proof.clone(), MINUS_G.clone()], &scalars);
        G1::neg(&mut left, &(&sum + &commitment));
        let [generator, tau] = &self.0;
        unsafe {
            mclBn_precomputedMillerLoop2(&mut f, &left, generator.as_ptr(), &proof, tau.as_ptr())
        };
        final_exp(&f).is_one().then_some(())
    }
}
