"""Queues, links, timers and meters on SimPy. Nothing here knows about payments."""
