"""The parts of an exported job. A `# [a|b]` … `# [/a|b]` block is written out only if `a` or `b` applies."""
