"""One folder for each kind of analysis."""

# Each command's name, and the folder whose `command.py` defines it.
COMMANDS = {
    "pca": "pca",
    "pcr": "regression",
    "index": "ranking",
    "typology": "typology",
    "tensor": "tensor",
}
