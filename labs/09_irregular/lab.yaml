format: 1
title: Irregular data
elective: true
exercises:
  - name: spmv
    task: Multiply a vector by a sparse matrix, whose rows differ greatly in length.
    points: {correct: 6, fast: 6}
    sizes:
      ranges: {rows: {from: 1, to: 4194304}, mean: 5, uneven: [0, 1]}
      simulator:
        - {rows: [1, 2, 33, 700], mean: [0, 1, 9], uneven: [0, 1]}
        - {rows: 40, mean: 1200, uneven: [0, 1]}
        - {rows: 6001, mean: 2, uneven: 1}
    timed:
      - {size: {rows: 262144, mean: 32, uneven: 1}, pass: 1.5, zero: 5.0}
    naive: 1_thread_for_row.cu
    record: 3_segmented_sum.cu
    record_sizes:
      - {rows: 262144, mean: 32, uneven: 0}
      - {rows: [20011, 2097152], mean: 32, uneven: [0, 1]}
      - {rows: 4194304, mean: 5, uneven: [0, 1]}
    takeaway:
      name: balance by elements
      text: >-
        Share out the elements and not the rows, and no thread has much more to do than another.
    lesson: >
      With a thread for each row, the launch waited for the longest row, and took {naive}. With
      eight elements for each thread, whichever rows they are in, it took {reference}.
    advice:
      imbalance: share out the elements and not the rows, so that many blocks work on a long row.
    hints:
      - Let each block take 2,048 neighbouring elements, and put their products into shared memory.
      - Each thread then adds up 8 neighbouring products. A binary search in row_starts gives its first row.
      - Other threads may have parts of the same row, so clear y first, and add to it with atomicAdd.

  - name: sort
    task: Sort keys digit by digit, with a histogram and a scan.
    points: {correct: 7, fast: 6}
    sizes:
      ranges: {n: {from: 0, to: 16777216}, repeats: 0}
      simulator:
        - {n: [0, 1, 2, 33, 257, 4096, 4097], repeats: 0}
        - {n: [100, 9001], repeats: 1}
      card:
        - {n: 300007, repeats: 1}
    timed:
      - {size: {n: 4194304, repeats: 0}, pass: 1.4, zero: 2.5}
    naive: 1_one_bit.cu
    record: 3_look_back.cu
    record_sizes:
      - {n: [1048576, 5000011, 16777216, 67108864], repeats: 0}
      - {n: 16777216, repeats: 1}
    takeaway:
      name: wide digits
      text: >-
        Each pass moves every key, so rank eight bits at once on the chip, and make only four passes.
    lesson: >
      One bit at a time, every key went through memory 32 times, which took {naive}. A histogram and
      a scan place eight bits at once, and four such passes took {reference}.
    advice:
      wrong-value: Each pass must keep the order of the keys whose digits are equal. An atomic does not.
      repeated-work: sort by more bits in each pass, so that the keys move fewer times.
      extra-passes: sort by more bits in each pass, so that the keys move fewer times.
    hints:
      - Store the counts with a row for each digit and a column for each tile, and let one block scan each row.
      - Give each warp 512 neighbouring keys and 256 counters of its own. It ranks 32 keys at a time.
      - Eight ballots, one for each bit, give the lanes with the same digit. __popc counts those below this lane.
