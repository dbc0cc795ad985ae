"""Times PyTorch's attention kernels at lab 10's sizes, as a yardstick for `grader bench --lab 10`.

As there, L2 is flushed before each call, the call is timed by itself between two events, and the
figure is the median.
"""

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

DEPTH = 64
CALLS = 31
ZEROS = torch.zeros(torch.cuda.get_device_properties(0).L2_cache_size, device="cuda")  # 4 times L2
# The exercise, its type, whether it is causal, its (heads, tokens), and the kernels to time.
CASES = [
    ("attention", torch.float32, False, [(192, 256), (32, 1000), (32, 4096)],
     [SDPBackend.EFFICIENT_ATTENTION]),
    ("flash", torch.float16, True, [(64, 512), (32, 1000), (32, 4096)],
     [SDPBackend.FLASH_ATTENTION, SDPBackend.CUDNN_ATTENTION]),
]


def median_microseconds(call):
    call()
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(CALLS)]
    for start, stop in events:
        torch.cuda._sleep(4_000_000)  # the host queues the call meanwhile, so Python is not timed
        ZEROS.sum()
        start.record()
        call()
        stop.record()
        torch.cuda.synchronize()
    return 1000 * sorted(start.elapsed_time(stop) for start, stop in events)[CALLS // 2]


print(f"PyTorch {torch.__version__} on the {torch.cuda.get_device_name()}")
for exercise, dtype, is_causal, sizes, backends in CASES:
    for heads, tokens in sizes:
        q, k, v = torch.randn(3, 1, heads, tokens, DEPTH, device="cuda", dtype=dtype)
        for backend in backends:
            with sdpa_kernel(backend):
                time = median_microseconds(
                    lambda: torch.nn.functional.scaled_dot_product_attention(
                        q, k, v, is_causal=is_causal))
            print(f"{exercise}, {heads} heads of {tokens} tokens, {backend.name}: {time:.1f} us")
