# The GeForce RTX 2080 Ti, from NVIDIA's published figures. cards/h100.yaml explains the keys.
name: RTX 2080 Ti
measured: false
architecture: 75
sms: 68
warps_per_sm: 32
blocks_per_sm: 16
registers_per_sm: 65536
shared_kib_per_sm: 64
shared_kib_reserved_per_block: 0
l1_and_shared_kib: 96
l2_mib: 5
memory_gib: 11
clock_mhz: 1545
memory_clock_mhz: 7000
memory_bus_bits: 352
fp32_lanes: 64
fp64_lanes: 2
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
l2_usable_share: 1
wavefront_cycles: 2  # a bank delivers a word every other cycle
shuffle_cycles: 2
