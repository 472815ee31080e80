name: Executive brief
description: One page for someone who has to decide.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 400}
  - name: Recommendation first
    must: true
    weight: 3
    description: The first paragraph says what should be decided, and what is recommended.
  - name: Evidence
    weight: 2
    description: Each reason rests on a figure or a named source from the facts given.
  - name: Options and risks
    weight: 2
    description: It names at least one alternative, why that is worse, and the main risk of the recommendation.
  - name: Cost, owner and date
    description: It says what the action costs, who is to take it and by when, or marks the gap with a placeholder.
  - name: Short sentences
    check: {kind: sentence_length, max: 30}
