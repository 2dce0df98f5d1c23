"""`python -m server` is the `chairside` command."""

from server.cli.main import main

main()
