format: 1
title: Memory
elective: true
exercises:
  - name: transpose
    task: Transpose a matrix, with both its loads and its stores coalesced.
    points: {correct: 2, fast: 6}
    sizes:
      ranges: {rows: {from: 1, to: 100000}, columns: {from: 1, to: 100000}}
      largest_product: 268435456
      simulator:
        - {rows: [1, 31, 33, 68], columns: [1, 32, 35, 132]}
      card:
        - {rows: 70001, columns: 5}
        - {rows: 1027, columns: 2049}
    timed:
      - {size: {rows: 4096, columns: 4096}, pass: 1.25, zero: 3.0}
    naive: 1_direct.cu
    record: 4_vectors.cu
    record_sizes: [{rows: 8192, columns: 8192}]
    takeaway:
      name: coalescing
      text: >-
        A padded tile in shared memory lets a warp both read and write along rows.
    lesson: >
      A warp that reads along a row must write down a column, a sector for each lane. That took
      {naive}. A padded tile in shared memory lets it do both along rows, which took {reference}.
    advice:
      bank-conflicts: give each row of the tile one more word than it needs.
    hints:
      - Let a block copy 32 x 32 elements into shared memory, wait at a barrier, and write them out.
      - In both steps, threadIdx.x must run along a row of global memory. Only the tile is read by column.
      - A column of a 32 x 32 tile is all in one bank. Declare it as tile[32][33].

  - name: histogram
    task: Count each value of a byte, in random bytes and in equal ones.
    points: {correct: 2, fast: 6}
    sizes:
      ranges: {n: {from: 0, to: 1073741824}, equal: [0, 1]}
      simulator:
        - {n: [0, 1, 15, 16, 17, 257, 4097, 40003], equal: [0, 1]}
      card:
        - {n: 9000011, equal: [0, 1]}
    timed:
      - {size: {n: 67108864, equal: 0}, pass: 1.5, zero: 6.0}
      - {size: {n: 67108864, equal: 1}, pass: 1.5, zero: 6.0}
    naive: 1_global_atomics.cu
    record: 4_copy_for_each_lane.cu
    record_sizes: [{n: 268435456, equal: [0, 1]}]
    takeaway:
      name: privatization
      text: >-
        Count in each block's shared memory, and add to the global counters once, after many bytes.
    lesson: >
      With {size}, an atomic in global memory for each byte took {naive}. Counters in each block's
      shared memory, handed in once after many bytes, took {reference}.
    advice:
      atomic-contention: count in shared memory, and let each block count many bytes before it hands its counters in.
    hints:
      - Keep 256 counters in shared memory. Clear them, count, and add them to the result, with barriers between.
      - Handing in costs 256 atomics a block, so launch about a thousand blocks and let them loop.
      - Load 16 bytes at a time as a uint4, and count the last n % 16 bytes one by one.

  - name: softmax
    task: Take the softmax of each row in one pass, and stay finite on large inputs.
    points: {correct: 4, fast: 5}
    sizes:
      ranges: {rows: {from: 1, to: 100000}, columns: {from: 1, to: 32768}, level: 0}
      largest_product: 268435456
      simulator:
        - {rows: [1, 3], columns: [1, 31, 33, 1024, 1025, 4100], level: [0, 1, 2]}
      card:
        - {rows: 70001, columns: 7, level: 0}
        - {rows: 5, columns: [20001, 32768], level: [0, 2]}
    timed:
      - {size: {rows: 1024, columns: 16384, level: 0}, pass: 1.3, zero: 3.0}
    naive: 1_three_kernels.cu
    record: 3_vectors.cu
    record_sizes:
      - {rows: 65536, columns: 1024, level: 0}
      - {rows: 16384, columns: 4096, level: 0}
      - {rows: 2048, columns: 32768, level: 0}
    takeaway:
      name: kernel fusion
      text: >-
        Trips to device memory cost more than the arithmetic, so keep each row in registers.
    lesson: >
      The arithmetic is cheap, and the trips to device memory are not. A kernel for each step took
      {naive}. One kernel that keeps its row in registers reads and writes it once, and took {reference}.
    advice:
      wrong-value: If it is NaN, subtract the row's largest value before each exponential. That value can be negative.
    hints:
      - Subtracting the row's largest value changes no share, and keeps every exponential at or below 1.
      - 1,024 threads with 32 values each hold the longest row. Give a shorter row fewer warps.
      - An array stays in registers only if its loops are unrolled. Fill the places past the row's end with -INFINITY.
