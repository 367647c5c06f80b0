"""From free text to findings, each with its item. docs/methods/matching.md has the method."""
