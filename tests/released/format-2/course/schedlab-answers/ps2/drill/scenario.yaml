format: 1
title: Drill
topics: [drills]
minutes: 8
pool: {size: 3, digest: fa704f8d}
