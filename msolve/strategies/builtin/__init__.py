"""msolve's own strategies. docs/architecture.md tells how to add one."""
