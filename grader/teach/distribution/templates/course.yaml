# This term's settings, for `grader class`, `handout` and `gradescope`: give each --course FILE.
# Every key is optional. As it stands, this file changes nothing: remove the # from what you want.
format: 1

# Your own labs, from `grader new`, in place of warplab's. The path starts at this file's folder.
# folder: my_course

# What counts: whole labs, and single exercises of other labs. Without these, labs 1 to 4.
# In a results folder's first run, --lab and --exercise pick the assignment out of them.
# labs: [1, 3]
# exercises: [life]

# An exercise's points, either in all or in their two parts. Fractions are fine.
# points:
#   add: 7.5
#   sum: {correct: 6, fast: 4}

# The share of each exercise's points that is for speed, unless its parts are given above.
# speed_percent: 40

# Wrong code gets the points for correctness times the share of the sizes at which it is right.
# partial_credit: true

# Which of a student's attempts counts: last, first, or best after any late penalty.
# attempt: last

# The card that times are modelled for: h100, h200, a100, rtx4090 or t4.
# card: h100

# Further sizes and other pass marks, which a handout does not show.
# hidden:
#   sum: {small: [{n: 777}], large: [{n: 3000017}], pass: 1.3, zero: 3}

# late:
#   percent_per_day: 10   # of the score, for each day or part of one
#   most_percent: 50
#   grace_hours: 1
#   unknown_days: 1       # Canvas says only that work is late, so it counts as this late
#   due:                  # by lab. Only Blackboard needs this, since its files carry a time
#     1: 2027-02-01 23:59
#   extensions:           # without a lab, one holds for all
#     - {student: student_b, days: 2, lab: 1}
#   days_late:            # where you know better than the platform's download
#     - {student: student_c, days: 3, lab: 1}
