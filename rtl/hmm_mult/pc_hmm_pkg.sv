// The running sum of an HMM product.
package pc_hmm_pkg;
  import pc_config_pkg::*;

  // Column i needs only ColumnBits[i] bits, and is sign-extended.
  typedef logic [Coefs:0][MaxColumnBits-1:0] columns_t;
endpackage
