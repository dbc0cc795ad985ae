format: 1
title: Scaling
exercises:
  - name: scale
    task: Multiply every element by 3.
    points: {correct: 2, fast: 3}
    sizes:
      simulator: [{n: [0, 1, 257]}]
      ranges: {n: {from: 0, to: 1000000000}}
    timed:
      - {size: {n: 33554432}, pass: 1.5, zero: 3.5}
    naive: 1_small_blocks.cu
    lesson: Blocks of 32 took {naive}, and blocks of 256 took {reference}.
    hints: [Give each thread one element., Use blocks of 256.]
