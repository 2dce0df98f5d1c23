"""Keeping a venue's annotations current.

Polls and full passes only queue jobs. A job reads its paper afresh, works out what should stand
on the forum, and changes what differs. So any job can be repeated, by any number of servers.
"""
