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

# From NVIDIA's data sheet: the multiplications of halves that wgmma gets from an SM in a cycle.
warpgroup_tensor_lanes: 2048

# From `grader measure-card` with CUDA 13.0: each has a small kernel that only that one thing limits.
first_launch_ns: 2976
further_launch_ns: 1700
host_wait_ns: 7528  # for which the GPU idles when the host waits for it and then gives it more work
allocation_ns: 64032  # of a cudaMalloc or a cudaFree of a few MiB
block_start_cycles: 157  # on one SM
tensor_lanes: 1236  # multiplications of halves that mma.sync gets from an SM in a cycle

# From the start of an operation to the start of one that needs its result.
shared_latency_cycles: 24.4
shuffle_latency_cycles: 24.1
barrier_latency_cycles: 28.2
l1_latency_cycles: 34.3
l2_latency_ns: 155
memory_latency_ns: 362

# How long one warp's operation keeps a unit of its SM busy.
wavefront_cycles: 1  # of shared memory, or one line of L1
shuffle_cycles: 1.14
barrier_cycles: 2.08
constant_address_cycles: 2.01
constant_miss_cycles: 19.3  # for each line that the constant cache lacks
atomic_loop_cycles: 10.5  # for each lane that adds to one float in shared memory, among four warps

# What a request costs L2, in cycles of one SM while all SMs ask at once.
l2_request_cycles: 1.82  # for each line of a load or a store
stored_sector_cycles: 1.59  # more, for each sector that a store fills
partial_sector_cycles: 2.04  # or fills in part
atomic_request_cycles: 2.94  # for each sector
l2_bytes_per_sm_cycle: 31.2

# How long an atomic keeps its slice of L2 busy, when all go to one address.
atomic_cycles: 1.45
float_atomic_cycles: 3.48

l2_usable_share: 0.634  # L2 has two halves, and each keeps its own copy of what its SMs read
misses_in_flight: 698  # lines that one SM can wait for
memory_efficiency: 0.933  # a long copy's share of what the memory's clock and bus allow
scattered_efficiency: 0.705  # the share of that which is left for half lines at random

# The host's side, by the host's clock. These depend on the machine around the card, here one with PCIe 5 x16.
driver_ns: 99600000  # for the first call of the runtime
context_ns: 104000000  # for the first call that needs the GPU
module_load_ns: 110000  # for the first launch of any kernel of a small .cu file
kernel_load_ns: 14400  # for the first launch of each further kernel
launch_call_ns: 3890  # for which a launch or an asynchronous copy keeps the host
event_call_ns: 1020  # the same for recording an event
graph_call_ns: 2180  # the same for a graph's launch
graph_node_ns: 874  # in place of further_launch_ns, for a kernel in a graph
stream_call_ns: 2720  # for making or destroying a stream
capture_call_ns: 550  # for a launch that is captured
instantiation_ns: 16600  # for making a graph ready, launching it for the first time and destroying it
node_instantiation_ns: 2530  # more for each of its nodes
copy_latency_ns: 2770  # of a copy to or from the host, beyond its bytes
pinned_bytes_per_ns: 55.1  # in one direction
duplex_bytes_per_ns: 48.8  # in each direction, while the other is busy too
pageable_upload_bytes_per_ns: 9.48
pageable_download_bytes_per_ns: 13.7
fresh_page_ns: 2340  # more for each 4 KiB of a download into memory that was never touched
pinning_ns: 420000  # of a cudaMallocHost or a cudaFreeHost, beyond its bytes
pinning_bytes_per_ns: 2.81
unpinning_bytes_per_ns: 9.78
