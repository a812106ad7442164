"""The parties to a card payment, as SimPy actors, and the books that they keep."""
