format: 1
title: Reduction
exercises:
  - name: tree
    task: Sum each block of 256 elements with a tree in shared memory.
    points: {correct: 4, fast: 4}
    sizes:
      ranges: {n: {from: 1, to: 1073741824}}
      simulator:
        - n: [1, 2, 31, 32, 33, 255, 256, 257, 769, 1023, 1024, 1025, 4099]
      card:
        - n: 5000011
    timed:
      - {size: {n: 33554432}, pass: 1.14, zero: 1.9}
    naive: 1_interleaved.cu
    record: 5_one_warp.cu
    takeaway:
      name: tree reduction
      text: >-
        Add the upper half onto the lower, so that whole warps drop out and no banks conflict.
    lesson: >
      Every tree makes 255 additions; what differs is how many warps it takes to make them. Pairing
      neighbours keeps all the warps running with few active lanes, and took {naive}. Adding the
      upper half onto the lower lets whole warps skip the addition, has no bank conflicts, and took
      {reference}.
    hints:
      - Every thread must reach every __syncthreads(), so those past the end use 0 and do not
        return.
      - At each level, the active threads should be the first ones, with no gaps between them.
      - Let thread t add element t + half to element t, for half = 128, 64, ..., 1.

  - name: unroll
    task: The same with 2 and with 4 loads a thread, on a grid that you size.
    points: {correct: 4, fast: 4}
    sizes:
      ranges: {n: {from: 0, to: 1073741824}, loads: [2, 4]}
      simulator:
        - n: [0, 1, 31, 32, 33, 257, 511, 512, 513, 769, 1023, 1024, 1025, 2561, 4099]
          loads: [2, 4]
      card:
        - {n: 5000011, loads: [2, 4]}
    timed:
      - {size: {n: 33554432, loads: 2}, pass: 1.35, zero: 1.8}
      - {size: {n: 33554432, loads: 4}, pass: 1.35, zero: 3.0}
    naive: 1_one_load.cu
    record: 3_warp_per_segment.cu
    takeaway:
      name: adding while loading
      text: >-
        A tree costs the same however many elements feed it, so let each thread load several.
    lesson: >
      A tree costs the same however many elements feed it, so add while loading. With {size}, that
      took {reference}, against {naive} for one load a thread. Two loads halve the grid and four
      quarter it, rounded up so that a short last segment still gets a block.
    advice:
      wrong-return: >-
        Compute the number of blocks by hand for that size. Does the division round the right way?
    hints:
      - The grid has n / (256 * loads) blocks, rounded up. That is also the number to return.
      - Block b starts at element b * 256 * loads. Check each load against n by itself.
      - Put a thread's loads 256 elements apart, so that each load of a warp is coalesced.

  - name: sum
    task: Sum a whole array, with scratch for only 1,024 partial sums.
    points: {correct: 4, fast: 5}
    sizes:
      ranges: {n: {from: 0, to: 1073741824}}
      simulator:
        - n: [0, 1, 31, 32, 33, 1023, 1024, 1025, 2561, 4099, 530003]
      card:
        - n: [1048577, 5000011]
    timed:
      - {size: {n: 67108864}, pass: 1.4, zero: 4.0}
    naive: 1_atomics.cu
    record: 5_one_launch.cu
    record_sizes: [{n: [65536, 262144, 1048576, 4194304, 268435456, 1073741824]}]
    takeaway:
      name: atomic contention
      text: >-
        Atomics on one address take turns, so add up in registers and within the block first.
    lesson: >
      With an atomic for each element, all threads take turns at one address, which took {naive}.
      The reference caps its grid, and each thread adds hundreds of elements in a register before it
      has to cooperate. That took {reference}, nearly all of it spent reading the input once.
    advice:
      atomic-contention: >-
        add up in registers and within the block first, then use one atomic a block.
    hints:
      - With at most 1,024 blocks, each thread must loop. Step by the size of the whole grid.
      - Blocks cannot wait for each other, so add up their partial sums in a second launch.
      - Launch all 1,024 blocks for a large n, and make two or more loads in each iteration.
