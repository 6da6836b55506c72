// A row of a hardened core's program, as the compiler makes it.
package rows_pkg;
  import pc_config_pkg::*;
  import pc_pkg::*;

  function automatic program_row_t row_of(bundle_t bundle, pc_t address);
    logic [ProgramCheckBits-1:0] check = '0;
    for (int i = 0; i < $bits(bundle); i++) check[i%ProgramCheckBits] ^= bundle[0][i];
    for (int i = 0; i < PcBits; i++) check[i%ProgramCheckBits] ^= address[i];
    return {check, bundle};
  endfunction
endpackage
