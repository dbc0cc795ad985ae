# The A100 SXM4 80GB, from NVIDIA's data sheet and programming guide.
# Nothing here was measured. h100.yaml explains the keys, and supplies those that are left out.
name: A100
measured: false
architecture: 80
sms: 108
warps_per_sm: 64
blocks_per_sm: 32
registers_per_sm: 65536
shared_kib_per_sm: 164
shared_kib_reserved_per_block: 1
l1_and_shared_kib: 192
l2_mib: 40
memory_gib: 80
clock_mhz: 1410
memory_clock_mhz: 1593
memory_bus_bits: 5120
fp32_lanes: 64
fp64_lanes: 32
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
tensor_lanes: 1024
pinned_bytes_per_ns: 27  # the share of PCIe 4 x16 that the H100 gets of PCIe 5
duplex_bytes_per_ns: 24
