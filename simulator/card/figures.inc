// Every figure of a card's file: its type, its key, and the least and the most that it may be.
// cards/h100.yaml explains each. A file must have the REQUIRED ones, which a card's maker publishes.
// For an OPTIONAL one that it leaves out, the H100's is used.

REQUIRED(unsigned, architecture,                  50, 999)
REQUIRED(unsigned, sms,                           1, 1024)
REQUIRED(unsigned, warps_per_sm,                  32, 128)
REQUIRED(unsigned, blocks_per_sm,                 1, 128)
REQUIRED(unsigned, registers_per_sm,              65536, 1 << 20)
REQUIRED(unsigned, shared_kib_per_sm,             64, 1024)
REQUIRED(unsigned, shared_kib_reserved_per_block, 0, 16)
REQUIRED(unsigned, l1_and_shared_kib,             80, 2048)
REQUIRED(unsigned, l2_mib,                        1, 1024)
REQUIRED(unsigned, memory_gib,                    1, 4096)
REQUIRED(unsigned, clock_mhz,                     100, 20000)
REQUIRED(unsigned, memory_clock_mhz,              100, 100000)
REQUIRED(unsigned, memory_bus_bits,               32, 65536)

REQUIRED(double, fp32_lanes,       1, 1024)
REQUIRED(double, fp64_lanes,       0.5, 1024)
REQUIRED(double, integer_lanes,    1, 1024)
REQUIRED(double, multiply_lanes,   1, 1024)
REQUIRED(double, special_lanes,    1, 1024)
REQUIRED(double, conversion_lanes, 1, 1024)

OPTIONAL(double, tensor_lanes, 1, 1e5)

OPTIONAL(double, first_launch_ns,   1, 1e6)
OPTIONAL(double, further_launch_ns, 1, 1e6)
OPTIONAL(double, host_wait_ns,      1, 1e7)
OPTIONAL(double, allocation_ns,     1, 1e8)
OPTIONAL(double, block_start_cycles, 1, 1e5)

OPTIONAL(double, shared_latency_cycles,  1, 1e4)
OPTIONAL(double, shuffle_latency_cycles, 1, 1e4)
OPTIONAL(double, barrier_latency_cycles, 1, 1e4)
OPTIONAL(double, l1_latency_cycles,      1, 1e4)
OPTIONAL(double, l2_latency_ns,          1, 1e4)
OPTIONAL(double, memory_latency_ns,      1, 1e4)

OPTIONAL(double, wavefront_cycles,        0.1, 100)
OPTIONAL(double, shuffle_cycles,          0.1, 100)
OPTIONAL(double, barrier_cycles,          0.1, 100)
OPTIONAL(double, constant_address_cycles, 0.1, 100)
OPTIONAL(double, atomic_cycles,           0.1, 100)

OPTIONAL(double, constant_miss_cycles,  0, 1e4)
OPTIONAL(double, atomic_loop_cycles,    0.1, 1e3)
OPTIONAL(double, float_atomic_cycles,   0.1, 100)
OPTIONAL(double, atomic_request_cycles, 0.1, 100)
OPTIONAL(double, l2_request_cycles,     0.1, 100)
OPTIONAL(double, stored_sector_cycles,  0.01, 100)
OPTIONAL(double, partial_sector_cycles, 0.01, 100)

OPTIONAL(double, misses_in_flight,      1, 1e5)
OPTIONAL(double, l2_usable_share,       0.1, 1)
OPTIONAL(double, l2_bytes_per_sm_cycle, 1, 1024)
OPTIONAL(double, memory_efficiency,     0.1, 1)
OPTIONAL(double, scattered_efficiency,  0.01, 1)

#undef REQUIRED
#undef OPTIONAL
