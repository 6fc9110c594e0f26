"""Every option, declared once for Python, the command line and the TOML file."""
