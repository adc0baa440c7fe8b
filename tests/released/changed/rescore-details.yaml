why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    124 trials from 1 log, scored against audit-demo/facts-corrected.json (31 facts, <copy-fingerprint>).

    What changed
    Labels that differ from audit-demo/facts.json: D03, D09, D12, D13, D14 (false -> true); D28 (false
    -> null).
    - smollm2 on file now beats the constant answer: 23/30 to 17/30, where the old labels gave 18/31 to
      19/31. Facts responsible: D03, D09, D12, D13, D14, D28.

    Errors recounted
    - smollm2 on none: 3 of its 14 "false accepts" were right answers (D09, D13, D14); now left out:
      D28.
    - smollm2 on anchors: 5 of its 19 "false accepts" were right answers (D03, D09, D12, D13, D14); now
      left out: D28.
    - smollm2 on file: 5 of its 5 "false accepts" were right answers (D03, D09, D12, D13, D14).
    - smollm2 on graph: 5 of its 7 "false accepts" were right answers (D03, D09, D12, D13, D14); now
      left out: D28.
    - The old labels hid 2 missed true claims (D03, D12) by smollm2 on none.

    Conclusions
    - For smollm2, `file` scores highest, but 30 facts cannot separate it from `anchors` and `graph`.
    - No better than always giving the commoner answer: smollm2 on none (11/30 to 17/30), smollm2 on
      anchors (17/30 to 17/30), smollm2 on graph (17/30 to 17/30).

    Scores
      arm               accuracy  constant         old labels  old constant  failed  invalid
    smollm2
      none     11/30 37% [22-54]     17/30   8/31 26% [14-43]         19/31       0        0
      anchors  17/30 57% [39-73]     17/30  12/31 39% [24-56]         19/31       0        0
      file     23/30 77% [59-88]     17/30  18/31 58% [41-74]         19/31       0        0
      graph    17/30 57% [39-73]     17/30  12/31 39% [24-56]         19/31       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer.

    Rates
      arm                   recall        false accepts       missed true            precision
    smollm2
      none       11/17 65% [41-83]    10/13 77% [50-92]  6/17 35% [17-59]    11/21 52% [32-72]
      anchors  17/17 100% [82-100]  13/13 100% [77-100]    0/17 0% [0-18]    17/30 57% [39-73]
      file       16/17 94% [73-99]       0/13 0% [0-23]    1/17 6% [1-27]  16/16 100% [81-100]
      graph    17/17 100% [82-100]       1/13 8% [1-33]    0/17 0% [0-18]    17/18 94% [74-99]

      arm                unknown       when decided
    smollm2
      none      9/30 30% [17-48]  11/21 52% [32-72]
      anchors     0/30 0% [0-11]  17/30 57% [39-73]
      file      6/30 20% [10-37]  23/24 96% [80-99]
      graph    12/30 40% [25-58]  17/18 94% [74-99]
    A true claim answered "false" or "unknown" is missed.

    By category and tense
      category              accuracy               recall      false accepts       missed true
    smollm2 on none
      real ~        8/12 67% [39-86]     8/12 67% [39-86]                n/a  4/12 33% [14-61]
      swapped ~      3/12 25% [9-53]      3/5 60% [23-88]    5/7 71% [36-92]   2/5 40% [12-77]
      absent ~         0/6 0% [0-39]                  n/a    5/6 83% [44-97]               n/a
    smollm2 on anchors
      real ~     12/12 100% [76-100]  12/12 100% [76-100]                n/a    0/12 0% [0-24]
      swapped ~     5/12 42% [19-68]    5/5 100% [57-100]  7/7 100% [65-100]     0/5 0% [0-43]
      absent ~         0/6 0% [0-39]                  n/a  6/6 100% [61-100]               n/a
    smollm2 on file
      real ~       11/12 92% [65-99]    11/12 92% [65-99]                n/a    1/12 8% [1-35]
      swapped ~     9/12 75% [47-91]    5/5 100% [57-100]      0/7 0% [0-35]     0/5 0% [0-43]
      absent ~       3/6 50% [19-81]                  n/a      0/6 0% [0-39]               n/a
    smollm2 on graph
      real ~     12/12 100% [76-100]  12/12 100% [76-100]                n/a    0/12 0% [0-24]
      swapped ~     5/12 42% [19-68]    5/5 100% [57-100]      0/7 0% [0-35]     0/5 0% [0-43]
      absent ~         0/6 0% [0-39]                  n/a     1/6 17% [3-56]               n/a

      category             precision           unknown         when decided  constant  cost  failed
    smollm2 on none
      real ~       8/8 100% [68-100]  4/12 33% [14-61]    8/8 100% [68-100]     12/12   n/a       0
      swapped ~      3/8 38% [14-69]  4/12 33% [14-61]      3/8 38% [14-69]      7/12   n/a       0
      absent ~         0/5 0% [0-43]    1/6 17% [3-56]        0/5 0% [0-43]       6/6   n/a       0
    smollm2 on anchors
      real ~     12/12 100% [76-100]    0/12 0% [0-24]  12/12 100% [76-100]     12/12   n/a       0
      swapped ~     5/12 42% [19-68]    0/12 0% [0-24]     5/12 42% [19-68]      7/12   n/a       0
      absent ~         0/6 0% [0-39]     0/6 0% [0-39]        0/6 0% [0-39]       6/6   n/a       0
    smollm2 on file
      real ~     11/11 100% [74-100]    0/12 0% [0-24]    11/12 92% [65-99]     12/12   n/a       0
      swapped ~    5/5 100% [57-100]   3/12 25% [9-53]    9/9 100% [70-100]      7/12   n/a       0
      absent ~                   n/a   3/6 50% [19-81]    3/3 100% [44-100]       6/6   n/a       0
    smollm2 on graph
      real ~     12/12 100% [76-100]    0/12 0% [0-24]  12/12 100% [76-100]     12/12   n/a       0
      swapped ~    5/5 100% [57-100]  7/12 58% [32-81]    5/5 100% [57-100]      7/12   n/a       0
      absent ~         0/1 0% [0-79]   5/6 83% [44-97]        0/1 0% [0-79]       6/6   n/a       0

      category   invalid
    smollm2 on none
      real ~           0
      swapped ~        0
      absent ~         0
    smollm2 on anchors
      real ~           0
      swapped ~        0
      absent ~         0
    smollm2 on file
      real ~           0
      swapped ~        0
      absent ~         0
    smollm2 on graph
      real ~           0
      swapped ~        0
      absent ~         0
    ~: fewer than 20 facts scored, too few to support a claim.

    Comparisons
      pair                    right      p  Holm p   old labels  old Holm p
    model smollm2
      none vs anchors   11:17 of 30  0.031  0.156    8:12 of 31      0.375
      none vs file      11:23 of 30  0.002  0.011*   8:18 of 31      0.038*
      none vs graph     11:17 of 30  0.031  0.156    8:12 of 31      0.375
      anchors vs file   17:23 of 30  0.070  0.211   12:18 of 31      0.352
      anchors vs graph  17:17 of 30  1.000  1.000   12:12 of 31      1.000
      file vs graph     23:17 of 30  0.070  0.211   18:12 of 31      0.352
    Exact McNemar tests on the facts that both sides answered, with Holm's correction over all of them.
    *: significant at 0.05.

    Logs
    - audit-demo/recorded-run: auditor, 124 trials, claims compared
