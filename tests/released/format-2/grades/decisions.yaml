format: 1
aliases:
  bob@home.example: bob
reviews:
  - {student: bob, lab: ps1/task-1, journal: b47ccff1, accept: replayed}
overrides:
  - {student: cy, lab: task-2, score: 80, reason: Shown to me in class}
