"""Marking one response: keys for a student's data, final answers, choices and worked steps.

This is the part of grading that calls the engine, and it runs in worker processes.
"""
