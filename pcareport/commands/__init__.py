"""What every command shares: its options, its TOML file and its outputs."""
