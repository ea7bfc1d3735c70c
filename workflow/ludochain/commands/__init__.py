"""The subcommands of `ludochain`."""
