# All that the simulator and the cost model know about one card. `--card NAME` picks a file here.
name: H100
measured: true

# Sizes and limits, as cudaGetDeviceProperties gives them for an H100 80GB HBM3.
architecture: 90  # compute capability 9.0
sms: 132
warps_per_sm: 64
blocks_per_sm: 32
registers_per_sm: 65536
shared_kib_per_sm: 228
shared_kib_reserved_per_block: 1
l2_mib: 50
memory_gib: 80
clock_mhz: 1980
memory_clock_mhz: 2619
memory_bus_bits: 5120

# From NVIDIA's programming guide: the memory that an SM divides between L1 and shared memory, and
# the results that each of its pipes delivers in a cycle.
l1_and_shared_kib: 256
fp32_lanes: 128
fp64_lanes: 64
integer_lanes: 64  # additions, logic, shifts and comparisons
multiply_lanes: 64  # of integers
special_lanes: 16  # reciprocals, roots, exponentials, sines, and counts of bits
conversion_lanes: 16

# Another card's file may leave out any of the rest, and then gets the figure that stands here.

# Measured on that card with CUDA 13.0, each with a small kernel that only that one thing limits.
first_launch_ns: 2944
further_launch_ns: 1704
block_start_cycles: 157  # on one SM
memory_efficiency: 0.934  # a long copy's share of what the memory's clock and bus allow
# From the start of an operation to the start of one that needs its result.
shared_latency_cycles: 24.6
shuffle_latency_cycles: 24.2
barrier_latency_cycles: 28.7
l1_latency_cycles: 35.4
memory_latency_ns: 362
# How long one warp's operation keeps a unit of its SM busy.
wavefront_cycles: 1  # of shared memory, or one line of L1
shuffle_cycles: 1.14
barrier_cycles: 2.1
constant_address_cycles: 2
atomic_cycles: 1.45  # one sector's atomics keep their slice of L2 busy for this long

# Not measured. These are round estimates, from the card's design and from published benchmarks.
tensor_lanes: 1237  # multiplications of halves that an SM's tensor cores do in a cycle for mma.sync
l2_latency_ns: 150
l2_usable_share: 0.62  # L2 has two halves, and each keeps its own copy of what its SMs read
l2_bytes_per_sm_cycle: 33  # while all SMs ask at once
misses_in_flight: 696  # lines that one SM can wait for
scattered_efficiency: 0.67  # of the memory, when it moves half a line at a time
constant_miss_cycles: 29
atomic_loop_cycles: 11
float_atomic_cycles: 3.47
atomic_request_cycles: 2.93
l2_request_cycles: 1.8
stored_sector_cycles: 1.6
partial_sector_cycles: 2.1
