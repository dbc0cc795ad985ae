# The Tesla T4, from NVIDIA's data sheet and programming guide.
# Nothing here was measured. h100.yaml explains the keys, and supplies those that are left out.
name: T4
measured: false
architecture: 75
sms: 40
warps_per_sm: 32
blocks_per_sm: 16
registers_per_sm: 65536
shared_kib_per_sm: 64
shared_kib_reserved_per_block: 0
l1_and_shared_kib: 96
l2_mib: 4
memory_gib: 16
clock_mhz: 1590
memory_clock_mhz: 5001
memory_bus_bits: 256
fp32_lanes: 64
fp64_lanes: 2
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
l2_usable_share: 1  # its L2 is in one piece
wavefront_cycles: 2  # a bank delivers a word every other cycle
shuffle_cycles: 2
tensor_lanes: 512
pinned_bytes_per_ns: 13.6  # the share of PCIe 3 x16 that the H100 gets of PCIe 5
duplex_bytes_per_ns: 12
