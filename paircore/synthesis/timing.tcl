# Procedures for timing.py. Each prints tagged lines, with times in seconds and power in watts.

# An ideal clock has no pessimism to remove, yet OpenSTA 2.0 would credit a clock gate's delay.
set sta_crpr_enabled 0

proc print_slack {tag pin} {
  set vertex [lindex [$pin vertices] 0]
  if {$vertex eq "" || $vertex eq "NULL" || ($tag eq "driver" && [$vertex is_clock])} return
  $vertex slacks rise ;# computes the required times
  set path [sta::vertex_worst_slack_path $vertex max]
  if {$path ne "NULL"} { puts "@$tag [get_full_name $pin] [$path slack]" }
}

proc print_driver_slacks {} {
  foreach instance [get_cells *] {
    set pins [$instance pin_iterator]
    while {[$pins has_next]} {
      set pin [$pins next]
      if {[$pin is_driver]} { print_slack driver $pin }
    }
    $pins finish
  }
}

proc print_endpoint_slacks {} {
  foreach pin [sta::endpoints] { print_slack endpoint $pin }
}

proc print_worst_slack {tag} {
  puts "@$tag - [sta::worst_slack_cmd max]"
}

# Macros are left out: OpenSTA 2.0 misreads the units of their energy tables.
proc print_power {activity macros} {
  set_power_activity -global -activity $activity
  set watts 0
  foreach instance [get_cells *] {
    if {[get_name [$instance cell]] ni $macros} {
      set watts [expr {$watts + [lindex [sta::instance_power $instance [sta::cmd_corner]] 3]}]
    }
  }
  puts "@power - $watts"
}

proc print_critical_path {} {
  puts "@path"
  report_checks -path_delay max -path_group clk -digits 3 -fields {capacitance slew} -no_line_splits
  puts "@end"
}
