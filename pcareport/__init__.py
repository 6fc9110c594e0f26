"""From a table to a finished principal-component report."""

import lazy_loader

from pcareport.version import VERSION

__version__ = VERSION

# The public names are listed in __init__.pyi, where editors and type checkers find them too. Each
# is imported on first use, so that `pcareport --help` does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
