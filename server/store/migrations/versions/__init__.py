"""One file for each released change to the tables. Never edit a released one."""
