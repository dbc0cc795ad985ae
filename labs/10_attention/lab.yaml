format: 1
title: Attention
elective: true
exercises:
  - name: attention
    task: Compute attention in floats, without ever storing the scores.
    points: {correct: 6, fast: 6}
    sizes:
      ranges: {heads: {from: 1, to: 256}, tokens: {from: 1, to: 4096}, sharp: 0}
      largest_product: 131072
      simulator:
        - {heads: 1, tokens: [1, 2, 31, 64], sharp: 0}
        - {heads: 2, tokens: [9, 131], sharp: [0, 1]}
      card:
        - {heads: 1, tokens: 1031, sharp: 1}
    timed:
      - {size: {heads: 192, tokens: 256, sharp: 0}, pass: 1.35, zero: 2.5}
    naive: 1_stored_scores.cu
    record: 2_register_tiles.cu
    record_sizes:
      - {heads: 32, tokens: [1000, 4096], sharp: 0}
    takeaway:
      name: online softmax
      text: >-
        Correct the sums whenever a larger score comes, and no score ever needs to be stored.
    lesson: >
      With the scores in memory it took {naive}, and their number grows with the square of the
      tokens. An online softmax uses each score while it is in a register, and took {reference}.
    advice:
      extra-passes: use each score at once, and correct the sums so far when a larger one comes.
      repeated-work: use each score at once, and correct the sums so far when a larger one comes.
    hints:
      - Each thread keeps its query, its 64 sums, its largest score and its total weight in registers.
      - Load 64 keys and 64 values into shared memory, and read them as float4. All lanes read the same one.
      - Make 8 scores, correct the sums once by exp(old largest - new largest), and then add the 8 weighted values.

  - name: flash
    task: The same in halves on the tensor cores, with a causal mask.
    points: {correct: 6, fast: 7}
    sizes:
      ranges: {heads: {from: 1, to: 256}, tokens: {from: 1, to: 4096}, sharp: 0}
      largest_product: 131072
      simulator:
        - {heads: 1, tokens: [1, 2, 17, 64], sharp: 0}
        - {heads: 2, tokens: [65, 201], sharp: [0, 1]}
      card:
        - {heads: 1, tokens: 1031, sharp: 1}
    timed:
      - {size: {heads: 64, tokens: 512, sharp: 0}, pass: 1.7, zero: 2.7}
    naive: 1_through_shared.cu
    record: 3_two_fragments.cu
    record_sizes:
      - {heads: 32, tokens: [1000, 4096], sharp: 0}
    takeaway:
      name: scores in registers
      text: >-
        The scores leave the tensor cores in the very registers from which the weights go back in.
    lesson: >
      With the scores and weights in shared memory, it took {naive}. With both in fragments, and a
      softmax across the four lanes of each row, it took {reference}.
    advice:
      instructions: keep the scores and the weights in registers, so that only the keys and the values go through shared memory.
    hints:
      - Give a block of 4 warps 64 queries, and tiles of 64 keys and values with rows of 72 halves.
      - A lane has two rows of each Sums, so it needs two largest scores and two totals. Four lanes share a row.
      - to_left turns two Sums of weights into a Left. Stop at the tile that holds the block's own queries.
