//! Times the calls on bytes, through whichever `on_bytes` module the driver has.

use crate::job::{show_bytes, show_verdict, Job};
use crate::on_bytes;

pub fn time(job: &Job) {
    let b = &job.strings();
    match job.operation.as_str() {
        "bls-verify" => {
            job.time(false, |holds| *holds = on_bytes::verify(b).is_some(), show_verdict)
        }
        "bls-sign" => job.time(None, |out| *out = on_bytes::sign(b), show_bytes),
        "kzg-verify" => {
            let setup = on_bytes::Setup::new(&b[0]);
            job.time(false, |holds| *holds = setup.verify(&b[1..]).is_some(), show_verdict);
        }
        "g1-msm" => job.time(None, |out| *out = on_bytes::msm(b), show_bytes),
        other => panic!("{other} is no call on bytes"),
    }
}
