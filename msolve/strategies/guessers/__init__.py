"""One small class for each way of guessing. docs/architecture.md tells how to add one."""
