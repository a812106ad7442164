"""What a saved run's fees and rewards come to, and what they would under other rules."""

import lazy_loader

# The public names are in __init__.pyi. They load on first use, so that commands start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
