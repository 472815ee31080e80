name: Plain language
description: For text that everyone has to understand at first reading. Include it in other rubrics.
criteria:
  - name: Short sentences
    must: true
    check: {kind: sentence_length, max: 25}
  - name: Reading grade
    check: {kind: reading_grade, max: 9}
  - name: Everyday words
    check:
      kind: terminology
      swaps:
        utilise: use
        utilize: use
        commence: start
        prior to: before
        in order to: to
        in the event that: if
        due to the fact that: because
        at this point in time: now
        with regard to: about
  - name: Says who does what
    weight: 2
    description: Sentences name who acts, and call the reader "you". "Forms must be returned" fails.
  - name: Main point first
    weight: 2
    description: What the reader needs to know or do comes before the background.
