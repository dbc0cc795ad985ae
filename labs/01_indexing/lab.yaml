format: 1
title: Indexing
exercises:
  - name: add
    task: Add two float arrays of any length.
    points: {correct: 3, fast: 2}
    sizes:
      ranges: {n: {from: 0, to: 2147483647}}
      simulator:
        - n: [0, 1, 31, 32, 33, 257, 1023, 1024, 1025, 4099, 70001]
      card:
        - n: 5000011
    timed:
      - {size: {n: 33554432}, pass: 1.5, zero: 3.5}
    naive: 1_small_blocks.cu
    record: 5_float4.cu
    record_sizes: [{n: 67108864}]
    takeaway:
      name: occupancy
      text: >-
        Memory is busy only while many warps wait for it, and tiny blocks leave an SM too few warps.
    lesson: >
      One addition costs nothing next to moving 12 bytes, so all that matters is keeping memory
      busy. Blocks of 32 threads leave occupancy too low for that, and took {naive_ratio} the
      reference's {reference}. An if and a loop tie here, so write whichever reads better.
    hints:
      - A thread's index is blockIdx.x * blockDim.x + threadIdx.x. Use it only if it is below n.
      - Round the number of blocks up, as (n + threads - 1) / threads, and launch nothing for n = 0.
      - Use 128 to 512 threads a block, and give neighbouring threads neighbouring elements.

  - name: grid_stride
    task: Encrypt words with a key that is costly to derive.
    points: {correct: 3, fast: 4}
    sizes:
      ranges: {n: {from: 0, to: 2147483647}}
      simulator:
        - n: [0, 1, 31, 32, 33, 1023, 1024, 1025, 4099]
        - {n: 33, blocks: 1, threads: 1}
        - {n: 1025, blocks: 2, threads: 512}
        - {n: 1025, blocks: 7, threads: 33}
      card:
        - n: 5000011
    timed:
      - {size: {n: 33554432}, pass: 1.5, zero: 3.0}
    naive: 1_thread_per_word.cu
    record: 4_four_loads.cu
    takeaway:
      name: grid-stride loops
      text: >-
        Each thread pays for its set-up once, so let a loop spread that over many elements.
    lesson: >
      Every thread pays for its set-up, however little it does afterwards. With a thread for each
      word that took {naive}, against {reference} when a loop spreads one key over many words. The
      loop's own overhead is a few instructions a word.
    hints:
      - Derive the key once, before a loop that steps by gridDim.x * blockDim.x.
      - A loop saves nothing if it runs once. Cap the number of blocks in choose_launch.
      - A few thousand blocks of 256 threads fill every SM, and still give each thread many words.

  - name: brighten
    task: Add to every byte of an image, at any alignment, without wrapping past 255.
    points: {correct: 3, fast: 5}
    sizes:
      ranges: {n: {from: 0, to: 4294967295}, offset: 5}
      simulator:
        - {n: [0, 1, 14, 31, 32, 33, 1023, 1024, 1025], offset: [0, 1, 8, 15]}
        - {n: [4099, 70001], offset: [0, 3]}
      card:
        - {n: 5000011, offset: 5}
    timed:
      - {size: {n: 268435456, offset: 3}, pass: 1.6, zero: 3.0}
    naive: 1_byte_per_thread.cu
    record: 4_whole_lines.cu
    takeaway:
      name: vectorized access
      text: >-
        One aligned load of 16 bytes costs a thread little more than a load of one byte.
    lesson: >
      With one byte a thread, the card spends its time starting threads and waiting for tiny loads:
      {naive}. Sixteen bytes a thread move the same data in {reference}. Such a vectorized access
      must be aligned, so the few bytes at each end of the image go one at a time.
    advice:
      misaligned: >-
        Print the pointer modulo the size of the access. How many single elements come before the
        first address that is a multiple of it?
    hints:
      - Start with one byte a thread. Convert blockIdx.x to size_t before you multiply it.
      - A 16-byte access needs an address that is a multiple of 16. Take the bytes before the first
        such address, and after the last, one at a time.
      - Load a uint4, apply __vaddus4 to each of its four words, and store it back.
