name: Release note
description: What changed in a product, for the people who use it.
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 200}
  - name: Leads with what the reader gains
    weight: 2
    description: The first sentence names the most useful change, as something that the reader can now do.
  - name: Says what to do
    must: true
    description: Anything that breaks, or that the reader has to do, is stated with the step to take. If there is nothing, it passes.
  - name: Specific
    description: Each change names the feature or the fault. "Various improvements" fails.
  - name: No hype
    check:
      kind: avoids
      terms: [thrilled, excited, game-changing, revolutionary, seamless, seamlessly, blazing, blazingly, cutting-edge]
