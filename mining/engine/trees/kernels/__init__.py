"""The compiled parts of C4.5. Every walk keeps its own stack, so no tree is too deep."""
