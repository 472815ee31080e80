name: Paper summary
description: A short account of a research paper, for a colleague from another field.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 150}
  - name: True to the paper
    must: true
    weight: 3
    description: Every claim is one that the paper makes, and is stated no more strongly than the paper states it.
  - name: Question, method, result
    weight: 2
    description: It says what was asked, how it was studied and what was found, with the main figure.
    levels:
      - {name: Complete, description: "All three are there, and the result has its figure."}
      - {name: Partial, description: "One is missing, or the result is only called good or significant."}
      - {name: Missing, description: It names the topic and little else.}
  - name: A limitation
    description: It names one thing that the study doesn't show.
  - name: Clear to an outsider
    description: Each technical term is explained where it first appears, or is replaced by an everyday one.
