"""msolve's own strategies. docs/contributing.md tells how to add one."""
