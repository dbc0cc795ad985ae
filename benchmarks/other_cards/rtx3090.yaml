# The GeForce RTX 3090, from NVIDIA's published figures. cards/h100.yaml explains the keys.
name: RTX 3090
measured: false
architecture: 86
sms: 82
warps_per_sm: 48
blocks_per_sm: 16
registers_per_sm: 65536
shared_kib_per_sm: 100
shared_kib_reserved_per_block: 1
l1_and_shared_kib: 128
l2_mib: 6
memory_gib: 24
clock_mhz: 1695
memory_clock_mhz: 9751
memory_bus_bits: 384
fp32_lanes: 128
fp64_lanes: 2
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
l2_usable_share: 1
