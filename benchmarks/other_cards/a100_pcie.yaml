# The A100 PCIe 40GB, from NVIDIA's published figures. cards/h100.yaml explains the keys.
name: A100 PCIe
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
memory_gib: 40
clock_mhz: 1410
memory_clock_mhz: 1215
memory_bus_bits: 5120
fp32_lanes: 64
fp64_lanes: 32
integer_lanes: 64
multiply_lanes: 64
special_lanes: 16
conversion_lanes: 16
