// How each cause of slowness is taken out of a workload. A function that blames nothing has not
// found its cause.
#pragma once

namespace warplab::sim {

struct Trial;

void take_away_printing(Trial& trial);
void take_away_spills(Trial& trial);
void take_away_doubles(Trial& trial);
void take_away_constant_replays(Trial& trial);
void take_away_atomic_contention(Trial& trial);
void take_away_global_sum(Trial& trial);
void take_away_tail_warps(Trial& trial);
void take_away_uncoalesced(Trial& trial);
void take_away_bank_conflicts(Trial& trial);
void take_away_small_grid(Trial& trial);
void take_away_imbalance(Trial& trial);
void take_away_last_wave(Trial& trial);
void take_away_small_blocks(Trial& trial);
void take_away_divergence(Trial& trial);
void take_away_slow_warp(Trial& trial);
void take_away_division(Trial& trial);
void take_away_global_table(Trial& trial);
void take_away_low_occupancy(Trial& trial);
void take_away_narrow_access(Trial& trial);
void take_away_thread_overhead(Trial& trial);
void take_away_serial_loads(Trial& trial);
void take_away_loop_overhead(Trial& trial);
void take_away_reloads(Trial& trial);
void take_away_barriers(Trial& trial);

}  // namespace warplab::sim
