"""The story of one payment, step by step: from a lesson's tiny run, or from any other."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
