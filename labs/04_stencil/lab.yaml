format: 1
title: Stencil
exercises:
  - name: life
    task: One generation of Life, a byte for each cell.
    points: {correct: 1, fast: 6}
    sizes:
      ranges: {width: {from: 0, to: 32768}, height: {from: 0, to: 32768}}
      simulator:
        - {width: [0, 1, 5, 31, 32, 33], height: [0, 1, 3, 33]}
        - {width: [1023, 1024, 1025], height: 3}
        - {width: [3, 67], height: 131}
      card:
        - {width: [2053, 2048], height: 1025}
    timed:
      - {size: {height: 8192, width: 8192}, pass: 1.22, zero: 1.5}
    naive: 1_global_offsets.cu
    record: 7_sixteen_cells.cu
    takeaway:
      name: loop overhead
      text: >-
        A loop over a table of offsets loads and checks each one. Offsets fixed in the code are
        free.
    lesson: >
      A loop over tables of offsets took {naive}: it loads each offset, then checks and indexes
      each neighbour afresh. Constant memory alone does not help, because the loop's overhead
      stays. Offsets that the compiler knows become part of the instructions, and took {reference}.
    advice:
      global-table: compute the neighbours' offsets in the code, instead of loading them.
    hints:
      - Count the loads for one cell. How many of them fetch a cell, and how many an offset?
      - The compiler can simplify only what it knows. Does it know the offsets, or their number?
      - Loop dy and dx from -1 to 1 with fixed bounds, and skip the centre.

  - name: blur
    task: Filter an image with 7 x 7 weights that are given at run time.
    points: {correct: 4, fast: 4}
    sizes:
      ranges: {width: {from: 0, to: 32768}, height: {from: 0, to: 32768}}
      simulator:
        - {width: [0, 1, 5, 31, 32, 33], height: [0, 1, 4, 33]}
        - {width: [1023, 1024, 1025], height: 2}
        - {width: [3, 67], height: 67}
      card:
        - {width: [1031, 1024], height: 521}
    timed:
      - {size: {height: 4096, width: 8192}, pass: 1.25, zero: 1.6}
    naive: 1_global_weights.cu
    record: 6_two_columns.cu
    record_sizes: [{height: 8192, width: 8192}]
    takeaway:
      name: constant memory
      text: >-
        It is fast when all lanes read the same address, as with the weights of an unrolled loop.
    lesson: >
      All lanes want the same weight, so with constant memory and an unrolled loop no thread has
      to load it. That took {reference}, against {naive} with the weights in global memory. If
      the lanes want different weights, constant memory serves them one by one and is the slowest
      choice.
    advice:
      global-table: read the weights from constant memory, in loops that are unrolled.
    hints:
      - With its halo, a row of the input is width + 6 long. A row of the output is width long.
      - Declare a __constant__ array, and fill it with cudaMemcpyToSymbol on every call.
      - Keep the weights in __constant__ memory, and unroll both loops so each has a fixed address.

  - name: life_bits
    task: Many generations of Life, a bit for each cell.
    points: {correct: 4, fast: 6}
    sizes:
      ranges: {width: {from: 0, to: 65536}, height: {from: 0, to: 65536}, generations: 1}
      simulator:
        - {width: [0, 1, 5, 31, 32, 33], height: [0, 1, 9], generations: [1, 2]}
        - {width: [1023, 1024, 1025], height: 5, generations: 3}
        - {width: 67, height: 33, generations: [4, 19]}
      card:
        - {width: [4099, 4096], height: 521, generations: [1, 37]}
    timed:
      - {size: {height: 16384, width: 16384, generations: 8}, pass: 2.0, zero: 12.0}
    naive: 1_bit_by_bit.cu
    record: 4_nine_gates.cu
    record_sizes: [{height: 65536, width: 65536, generations: 1024}]
    counts: cell updates
    takeaway:
      name: data layout
      text: >-
        With one bit for each cell, one load fetches 32 cells and one instruction updates them all.
    lesson: >
      With a bit for each cell, one logic instruction updates 32 cells and one load fetches as
      many. Counting cell by cell took {naive_ratio} as long as adding whole words, which took
      {reference}. Here the layout of the data matters more than which kind of memory holds it.
    hints:
      - Mask each row's last word in every generation. Write result first if generations is odd, and
        scratch first if it is even.
      - The x - 1 neighbours of a word's cells are word << 1, with bit 31 of the previous word as
        bit 0.
      - a ^ b ^ c is the ones bit of a + b + c, and (a & b) | (c & (a ^ b)) is the twos bit.
