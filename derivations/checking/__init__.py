"""The only maker of verdicts: for one claim (`judge`), and for whole documents."""
