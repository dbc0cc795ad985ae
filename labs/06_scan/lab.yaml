format: 1
title: Scan
elective: true
exercises:
  - name: scan
    task: Give each element the sum of all the elements up to it.
    points: {correct: 6, fast: 7}
    sizes:
      ranges: {n: {from: 0, to: 268435456}}
      simulator:
        - n: [0, 1, 2, 31, 33, 256, 257, 1023, 4096, 4097, 8195, 40003]
      card:
        - n: [1048576, 5000011]
    timed:
      - {size: {n: 16777216}, pass: 1.5, zero: 6.0}
    naive: 1_doubling.cu
    record: 4_vectors.cu
    record_sizes: [{n: [1048576, 67108864]}]
    takeaway:
      name: work efficiency
      text: >-
        Scanning tiles does a fixed amount of work for each element, where doubling repeats it.
    lesson: >
      Doubling the distance in each pass has few steps, but does each of them on the whole array,
      and took {naive}. Three passes over tiles do a fixed amount of work for each element, and took
      {reference}.
    advice:
      repeated-work: scan within tiles, so that only the tiles' sums need a second level.
    hints:
      - First write each tile's sum to the scratch, as in lab 03. Tiles of 4,096 elements work well.
      - One block must scan all those sums, and there can be more sums than it has threads.
      - Give each warp 512 neighbouring elements. It scans them 32 at a time, and carries lane 31's result on.

  - name: compact
    task: Keep the positive elements, in their order.
    points: {correct: 6, fast: 6}
    sizes:
      ranges: {n: {from: 0, to: 268435456}, kept: 1}
      simulator:
        - {n: [0, 1, 31, 33, 257, 4096, 4097, 40003], kept: [0, 1, 2]}
      card:
        - {n: 5000011, kept: [1, 2]}
    timed:
      - {size: {n: 16777216, kept: 1}, pass: 1.5, zero: 3.0}
    naive: 1_stored_flags.cu
    record: 2_look_back.cu
    record_sizes: [{n: [1048576, 67108864], kept: 1}]
    takeaway:
      name: warp ballots
      text: >-
        An element's place is a scan of flags, which a warp's ballot gives without storing them.
    lesson: >
      An element's place is the number of kept elements before it, which is a scan. Storing the
      flags and their scan took {naive}. Ballots do that scan in registers, and took {reference}.
    advice:
      wrong-value: The order counts. Places that come from an atomic are in no fixed order.
    hints:
      - Start from your scan, with 1 for a positive element and 0 for any other.
      - Store no flags. Read the input twice, and compare again.
      - __popc(__ballot_sync(0xffffffff, keep) & ((1U << lane) - 1)) counts the keepers below this lane.
