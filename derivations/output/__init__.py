"""Results put into words and files: messages, JSON, SARIF, a web page, and fixes to the source."""
