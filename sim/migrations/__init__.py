"""What earlier releases stored, brought up to the newest format in memory. No file is changed.

Nothing outside this folder knows of any format but the newest.
"""
