name: Abstract
description: The abstract of a paper or a report, which most readers will read instead of it.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 250}
  - name: One paragraph
    must: true
    check: {kind: paragraphs, min: 1, max: 1}
  - name: Keeps the figures
    must: true
    check: {kind: keeps_facts, only: [number, date]}
  - name: Opens with the problem
    description: The first two sentences say what is unknown or unsolved, and why that matters.
  - name: States the result
    weight: 2
    description: It gives what was found and how large the effect is, rather than promising that results are discussed.
  - name: Stands alone
    description: It has no citation, no reference to a figure or a section, and no abbreviation left unexplained.
