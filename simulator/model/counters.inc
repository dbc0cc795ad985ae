// Every counter: COUNTER(name, unit, meaning). Each becomes a field of `Counters`, and from here the
// JSON, the listing of `grader sim` and the HTML page print it. profiler.cpp does the counting.

COUNTER(ptx_instructions, "warp instructions",
        "PTX instructions, each counted once for every warp that runs it.")
COUNTER(instructions, "warp instructions",
        "The machine instructions that a card would run for them.")
COUNTER(active_lanes, "lanes",
        "Of the 32 lanes of each machine instruction, those that work.")
COUNTER(divergent_lanes, "lanes",
        "Those that idle while other lanes of their warp take another path.")
COUNTER(tail_lanes, "lanes",
        "Those at a warp's end that have no thread, or whose thread has finished.")
COUNTER(global_load_requests, "requests",
        "Loads from global memory, each counted once for the whole warp.")
COUNTER(global_load_sectors, "sectors",
        "The aligned 32-byte pieces of memory that those loads touch.")
COUNTER(global_load_bytes, "bytes",
        "The bytes that the lanes of those loads ask for.")
COUNTER(table_load_requests, "requests",
        "Those of the loads that read one sector of a buffer of up to 16 KiB.")
COUNTER(global_store_requests, "requests",
        "Stores to global memory, each counted once for the whole warp.")
COUNTER(global_store_sectors, "sectors",
        "The aligned 32-byte pieces of memory that those stores touch.")
COUNTER(global_store_bytes, "bytes",
        "The bytes that the lanes of those stores write.")
COUNTER(shared_load_requests, "requests",
        "Loads from shared memory, each counted once for the whole warp.")
COUNTER(shared_load_wavefronts, "wavefronts",
        "The turns that those loads take. A bank serves one word in a turn.")
COUNTER(shared_store_requests, "requests",
        "Stores to shared memory, each counted once for the whole warp.")
COUNTER(shared_store_wavefronts, "wavefronts",
        "The turns that those stores take. A bank serves one word in a turn.")
COUNTER(bank_conflicts, "wavefronts",
        "Wavefronts beyond the fewest that accesses of that width need.")
COUNTER(constant_reads, "requests",
        "Reads of constant memory, each counted once for the whole warp.")
COUNTER(constant_replays, "addresses",
        "The different addresses of such a read, beyond its first.")
COUNTER(spill_requests, "requests",
        "Loads and stores of values that did not fit in a thread's registers.")
COUNTER(local_requests, "requests",
        "Those, and the loads and stores of a thread's own arrays that are not in registers.")
COUNTER(load_store_instructions, "warp instructions",
        "Those that go through the load/store unit, even if their predicate is false in every lane.")
COUNTER(flop, "operations",
        "Additions and multiplications of floats and doubles, for each lane. An FMA is two.")
COUNTER(double_instructions, "warp instructions",
        "PTX instructions that compute in double, or convert to or from it.")
COUNTER(division_instructions, "warp instructions",
        "Machine instructions that are part of a division or a remainder.")
COUNTER(tensor_multiplications, "multiplications",
        "The multiplications and additions, in pairs, of the tensor cores' matrix products.")
COUNTER(async_copy_bytes, "bytes",
        "The bytes that asynchronous copies bring into shared memory.")
COUNTER(texture_requests, "requests",
        "Uses of a texture or a surface, each counted once for the whole warp.")
COUNTER(barriers, "warps",
        "Arrivals of a warp at a barrier such as __syncthreads().")
COUNTER(atomics, "lanes",
        "Atomic operations, counted for each lane.")
COUNTER(atomic_collisions, "lanes",
        "Those whose address an earlier lane of the same warp has too.")
COUNTER(printf_calls, "lanes",
        "Calls of printf, counted for each lane.")

#undef COUNTER
