format: 1
title: Divergence
exercises:
  - name: branch
    task: Hash names and passwords that alternate in one array.
    points: {correct: 1, fast: 6}
    sizes:
      ranges: {n: {from: 0, to: 1073741823}}
      simulator:
        - n: [0, 1, 2, 31, 32, 33, 63, 65, 769, 1023, 1024, 1025, 2053]
      card:
        - n: 300007
    timed:
      - {size: {n: 4194304}, pass: 1.3, zero: 1.7}
    naive: 1_by_lane.cu
    record: 4_both_units.cu
    takeaway:
      name: divergence
      text: >-
        A warp whose lanes disagree runs both sides of a branch, so let whole warps agree.
    lesson: >
      A warp runs one instruction at a time, so when its lanes disagree it runs both sides of the
      branch in turn. This divergence took {naive}, {naive_ratio} the time of the same branch with
      whole warps agreeing on it. A branch costs little when no warp diverges on it.
    hints:
      - Which fields does one warp of 32 threads take now? Which hashes must it then run?
      - Nothing says that thread i must take field i.
      - Give one warp the 32 even fields of a run of 64, and the next warp the 32 odd ones.

  - name: tail_warps
    task: Hash k guesses for each of many accounts, for any k from 1 to 1024.
    points: {correct: 1, fast: 7}
    sizes:
      ranges: {accounts: {from: 0, to: 1073741823}, k: {from: 1, to: 1024}}
      largest_product: 1073741823
      simulator:
        - {accounts: [0, 1, 3], k: [1, 31, 32, 33, 100, 1023, 1024]}
        - {accounts: [31, 33, 67], k: [1, 8, 33]}
        - {accounts: [1023, 1024, 1025], k: 1}
      card:
        - {accounts: 70001, k: [1, 5]}
    timed:
      - {size: {accounts: 2097152, k: 1}, pass: 1.35, zero: 8.0}
      - {size: {accounts: 262144, k: 8}, pass: 1.35, zero: 3.0}
      - {size: {accounts: 65536, k: 33}, pass: 1.35, zero: 1.7}
    naive: 1_block_per_account.cu
    record: 4_both_units.cu
    takeaway:
      name: tail warps
      text: >-
        A block's last warp takes as long with one active lane as with 32, so fill every warp.
    lesson: >
      A block is rounded up to whole warps, and a warp with inactive lanes takes as long as a full
      one. With {size}, a block for each account took {naive_ratio} the time of full warps. Rounding
      the block up to a multiple of 32 yourself changes nothing, since the same lanes stay inactive.
    advice:
      tail-warps: let one block take items from several accounts, so that its warps are full.
    hints:
      - With k = 33, how many warps does a block get, and how many of their lanes are active?
      - Let one block take guesses from several accounts.
      - Number all the guesses from 0 to accounts * k - 1. Guess i belongs to account i / k.

  - name: slow_warp
    task: Audit a ledger in which one warp in 32 has far more to do.
    points: {correct: 1, fast: 6}
    sizes:
      ranges: {n: {from: 0, to: 1073741823}}
      simulator:
        - n: [0, 1, 31, 32, 33, 257, 1023, 1024, 1025, 2063, 3001]
      card:
        - n: 300007
    timed:
      - {size: {n: 4194304}, pass: 1.5, zero: 2.0}
    naive: 1_block_per_page.cu
    record: 4_both_units.cu
    takeaway:
      name: achieved occupancy
      text: >-
        A block keeps its place on an SM until its slowest warp ends, so keep such blocks small.
    lesson: >
      An SM gets new blocks only when one of its blocks ends. Blocks of 1024 took {naive}, mostly
      with one warp in 32 running. Of smaller blocks, some end early and let new ones in, which
      raises the achieved occupancy; they took {reference}. No block size shortens the slow warp
      itself.
    hints:
      - An SM holds one or two blocks of 1,024. How many of their warps run while the proofs are
        made?
      - Either let new blocks into the finished warps' slots, or give those warps some of the 32 proofs.
      - Use smaller blocks. Then threadIdx.x no longer says which records are index records.

  - name: scheduling
    task: Run thousands of jobs of very unequal length.
    points: {correct: 1, fast: 7}
    sizes:
      ranges: {jobs: {from: 0, to: 4194304}, longest: 500, regular: 0}
      simulator:
        - {jobs: [0, 1, 2, 31, 32, 33], longest: 130, regular: [0, 1]}
        - {jobs: 1031, longest: 9, regular: 0}
      card:
        - {jobs: [1023, 1024, 1025, 5003], longest: 500, regular: 0}
    timed:
      - {size: {jobs: 32768, longest: 8192, regular: 0}, pass: 1.33, zero: 1.55}
      - {size: {jobs: 32768, longest: 8192, regular: 1}, pass: 1.4, zero: 4.0}
    naive: 1_static_stride.cu
    record: 4_both_units.cu
    takeaway:
      name: block scheduling
      text: >-
        The GPU starts a block whenever an SM has room, so many short blocks even out unequal jobs.
    lesson: >
      A fixed stride deals out the jobs before anyone knows how long they are, so the kernel waits
      for the unluckiest block: {naive} with {size}. The card's block scheduler starts each block
      when an SM has a free slot, so a block for each job took {reference}. A queue built on
      atomicAdd balances the load in the same way.
    advice:
      imbalance: launch a block for each job, or let blocks draw jobs from an atomic counter.
    hints:
      - When every 64th job is long, which of the 1024 blocks get the long ones?
      - The card already has a scheduler that hands out work on demand. What does it hand out?
      - Launch a block for each job, or let blocks draw job numbers from the counter with atomicAdd.
