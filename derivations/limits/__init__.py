"""What keeps every check finite: stated size budgets, and a worker process that can be killed."""
