//! Times single operations in a field.

use crate::job::Job;
use crate::{parse, show};

pub fn binary<T: Default>(job: &Job, operate: unsafe extern "C" fn(*mut T, *const T, *const T)) {
    let mut operands = job.all("field", parse::<T>);
    let x = operands.remove(0);
    job.time(x, |x| unsafe { operate(x, x, &operands[0]) }, show);
}

pub fn unary<T: Default>(job: &Job, operate: unsafe extern "C" fn(*mut T, *const T)) {
    job.time(job.all("field", parse::<T>).remove(0), |x| unsafe { operate(x, x) }, show);
}
