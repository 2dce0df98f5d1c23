"""Running Chairside for a venue: sync, store, HTTP, the sandbox and the command."""
