format: 1
title: Matrix products
elective: true
exercises:
  - name: tiled
    task: Multiply two matrices, with tiles in shared memory.
    points: {correct: 4, fast: 4}
    sizes:
      ranges: {m: {from: 1, to: 8192}, n: {from: 1, to: 8192}, k: {from: 1, to: 8192}}
      simulator:
        - {m: [1, 33], n: [1, 35], k: [1, 31, 65]}
        - {m: 64, n: 96, k: 32}
      card:
        - {m: 301, n: 131, k: 263}
        - {m: 1024, n: 1024, k: 8}
    timed:
      - {size: {m: 1024, n: 1024, k: 1024}, pass: 1.25, zero: 3.0}
    naive: 2_global.cu
    record: 3_four_rows.cu
    counts: multiplications
    takeaway:
      name: tiling
      text: >-
        Load each tile into shared memory once, and use its values for many multiplications.
    lesson: >
      Two loads from global memory for each multiplication took {naive}, even though L1 served most
      of them. With tiles, each load from global memory feeds many, and it took {reference}.
    hints:
      - Step along k a tile at a time. Each thread loads one element of a's tile and one of b's.
      - A thread outside the matrix loads 0 and stays, since the others need it at the barriers.
      - Each step needs two barriers, one before the tiles are used and one after. Try tiles of 32 x 32.

  - name: matmul
    task: The same, with a tile of the result in each thread's registers.
    points: {correct: 4, fast: 5}
    sizes:
      ranges: {m: {from: 1, to: 8192}, n: {from: 1, to: 8192}, k: {from: 1, to: 8192}}
      simulator:
        - {m: [1, 130], n: [1, 131], k: [1, 35]}
        - {m: 128, n: 256, k: [16, 48]}
      card:
        - {m: 301, n: 260, k: 263}
        - {m: 1024, n: 1024, k: 16}
    timed:
      - {size: {m: 2048, n: 2048, k: 256}, pass: 1.4, zero: 3.0}
    naive: 1_one_cell.cu
    record: 5_read_ahead.cu
    record_sizes:
      - {m: 1024, n: 1024, k: 1024}
      - {m: 3001, n: 5003, k: 1007}
      - {m: 4096, n: 4096, k: 4096}
    counts: multiplications
    takeaway:
      name: register tiling
      text: >-
        With many cells for each thread, each load from shared memory feeds many multiplications.
    lesson: >
      With one cell for each thread, shared memory cannot keep up with the multiplications, and it
      took {naive}. With 8 x 8 cells, only a quarter of the warps fit on an SM, and yet it took
      {reference}.
    hints:
      - Give a block of 16 x 16 threads 128 x 128 cells, and tiles that are 16 deep along k.
      - Put a thread's rows and columns 16 apart, so that neighbouring lanes use neighbouring words.
      - Copy 8 values of each tile into small arrays first. All their loops need fixed lengths, or the arrays leave the registers.

  - name: tensor
    task: Multiply matrices of halves on the tensor cores, with sums in float.
    points: {correct: 4, fast: 4}
    sizes:
      ranges:
        m: {from: 16, to: 8192, step: 16}
        n: {from: 16, to: 8192, step: 16}
        k: {from: 16, to: 8192, step: 16}
      simulator:
        - {m: [16, 144], n: [16, 48], k: [16, 80]}
        - {m: 128, n: 272, k: 208}
      card:
        - {m: 304, n: 272, k: 272}
        - {m: 1024, n: 1024, k: 16}
    timed:
      - {size: {m: 2048, n: 2048, k: 256}, pass: 1.5, zero: 3.5}
    naive: 1_fragments_from_global.cu
    record: 4_read_ahead.cu
    record_sizes:
      - {m: 1024, n: 1024, k: 1024}
      - {m: 3008, n: 5008, k: 1008}
      - {m: 4096, n: 4096, k: 4096}
    counts: multiplications
    takeaway:
      name: feeding tensor cores
      text: >-
        They outrun global memory, so load tiles once and use each fragment several times.
    lesson: >
      Tensor cores multiply so fast that feeding them is the whole task. Loading each fragment from
      global memory took {naive}. Tiles in shared memory, and eight fragments of the result in each
      warp, took {reference}.
    advice:
      uncoalesced: copy tiles to shared memory 16 bytes at a time, and load the fragments from there.
      reloads: copy tiles to shared memory, and use each fragment that a warp loads from there for several products.
    hints:
      - All 32 lanes of a warp must make each wmma call, with the same arguments.
      - Give a block of 8 warps 128 x 128 cells, and each warp 4 x 2 fragments of them.
      - Load tiles of 128 x 32 halves as uint4, with 0 outside the matrix, and pad each row by 8 halves.
