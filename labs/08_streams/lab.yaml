format: 1
title: Copies, streams and graphs
elective: true
exercises:
  - name: transfer
    task: Take an array from the host through several launches, and back.
    points: {correct: 5, fast: 3}
    sizes:
      ranges: {n: {from: 0, to: 8388608}, steps: 3}
      simulator:
        - {n: [0, 1, 2, 257, 4099], steps: [0, 1, 2, 5]}
      card:
        - {n: 300007, steps: 64}
    timed:
      - {size: {n: 4194304, steps: 12}, pass: 2.0, zero: 5.0}
    naive: 1_round_trips.cu
    takeaway:
      name: data on the GPU
      text: >-
        The link to the host is far slower than the GPU's memory, so cross it once in each direction.
    lesson: >
      With a trip to the host and back in every step, it took {naive}. With the rod on the GPU from
      the first step to the last, it took {reference}, and most of that is still the two copies.
    advice:
      bad-pointer: A kernel cannot reach `in` or `out`. Give it only pointers from cudaMalloc.
    hints:
      - cudaMalloc and cudaMemcpy count in bytes, and cudaMemcpy takes the destination first.
      - A step reads one array and writes the other. Swap the two pointers after each launch.
      - Copy in before the loop, and copy out after it. A launch of 0 blocks is an error.

  - name: pipeline
    task: Copy one part of an array while another is being computed.
    points: {correct: 4, fast: 5}
    sizes:
      ranges: {n: {from: 0, to: 16777216}}
      simulator:
        - n: [0, 1, 7, 8, 9, 255, 2049, 10007]
      card:
        - n: 1000003
    timed:
      - {size: {n: 4194304}, pass: 1.35, zero: 1.8}
    naive: 1_one_after_another.cu
    record: 4_no_copies.cu
    record_sizes: [{n: [1000003, 16777216]}]
    takeaway:
      name: overlap
      text: >-
        In different streams, a copy in, a kernel and a copy out all run at the same time.
    lesson: >
      One after another, the two copies and the kernel took {naive}. In chunks and streams they run
      side by side, and took {reference}.
    advice:
      many-launches: use fewer and larger chunks. About 8 to 16 are enough here.
    hints:
      - A chunk's copy in, its launch and its copy out all go into one stream, with cudaMemcpyAsync.
      - The stream is the fourth number in <<< >>>. A launch without one holds up all streams.
      - Use 8 chunks and 4 streams, and call cudaDeviceSynchronize once, after the loop.

  - name: launches
    task: Make a thousand steps that each take the GPU a microsecond.
    points: {correct: 4, fast: 4}
    sizes:
      simulator:
        - {n: [1, 2, 257], steps: [0, 1, 2, 7]}
        - {n: 600, steps: [32, 33, 131]}
      card:
        - {n: 65536, steps: 67}
    timed:
      - {size: {n: 4096, steps: 1024}, pass: 1.5, zero: 5.0}
    naive: 1_wait_for_each.cu
    record: 4_steps_in_shared.cu
    takeaway:
      name: launch overhead
      text: >-
        A launch costs the host microseconds, so never wait between launches, and make fewer.
    lesson: >
      With a wait after each of two launches a step, it took {naive}. With one kernel for a step, and
      a graph that holds many steps, it took {reference}.
    hints:
      - Launches in one stream run in order, so no wait is needed between them.
      - One kernel can spread and heat, if it reads one array and writes the other.
      - Capture 32 steps in a stream of your own, launch that graph steps / 32 times, and launch the rest directly.
