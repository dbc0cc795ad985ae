# The GeForce RTX 4090, from NVIDIA's data sheet and programming guide.
# Nothing here was measured. h100.yaml explains the keys, and supplies those that are left out.
name: RTX 4090
measured: false
architecture: 89
sms: 128
warps_per_sm: 48
blocks_per_sm: 24
registers_per_sm: 65536
shared_kib_per_sm: 100
shared_kib_reserved_per_block: 1
l1_and_shared_kib: 128
l2_mib: 72
memory_gib: 24
clock_mhz: 2520
memory_clock_mhz: 10501
memory_bus_bits: 384
fp32_lanes: 128
fp64_lanes: 2
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
l2_usable_share: 1  # its L2 is in one piece
tensor_lanes: 256
pinned_bytes_per_ns: 27  # the share of PCIe 4 x16 that the H100 gets of PCIe 5
duplex_bytes_per_ns: 24
