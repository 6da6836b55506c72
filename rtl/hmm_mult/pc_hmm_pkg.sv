// What passes between the stages of an HMM product. Entry i of each array is sign-extended from
// the width that the machine description gives for it.
package pc_hmm_pkg;
  import pc_config_pkg::*;

  localparam int Half = Coefs / 2;
  localparam int Parts = 3 / Phases;  // half products that are formed at once
  localparam int Columns = Inputs + 1;

  typedef logic [Half-1:0][MaxXWordBits-1:0] half_x_t;
  typedef logic [Half-1:0][MaxYWordBits-1:0] half_y_t;
  typedef logic [Coefs-2:0][MaxPartBits-1:0] part_t;
  typedef logic [Inputs-1:0][MaxInputBits-1:0] input_t;
  typedef logic [Columns-1:0][MaxColumnBits-1:0] columns_t;

  // Says what the accumulator is to do in the next cycle.
  typedef struct packed {
    logic [Phases-1:0] phase;  // one-hot, or zero if there is no part
    pc_pkg::role_t     role;   // only in the last phase
  } beat_t;
endpackage
