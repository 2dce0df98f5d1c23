"""Inference on other machines, through Celery and Redis. Workers hold no credentials."""
