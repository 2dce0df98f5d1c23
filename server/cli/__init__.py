"""The `chairside` command. `main` declares it, and imports each command's work only when run."""
