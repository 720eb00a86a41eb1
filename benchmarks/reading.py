"""Processor time to read a document into sentences, as the document grows."""

import time

from derivations.documents import read_text

PARAGRAPH = r"""Let $\w \in \R^d$ and $\lambda > 0$, e.g. one that validation picks. The penalty is

\[ \Omega(\w) = \lambda \norm{\w}^2 = \lambda \sum_{q=1}^d w_q^2, \]

where no weight is left out. It grows with every weight, so it pulls them all towards zero.

"""


def seconds(text: str, format: str) -> float:
    start = time.process_time()
    read_text(text, format=format)
    return time.process_time() - start


if __name__ == "__main__":
    for format in ("markdown", "latex"):
        for copies in (40, 400, 4000):
            text = "\\newcommand{\\w}{\\mathbf{w}}\n\n" + PARAGRAPH * copies
            best = min(seconds(text, format) for _ in range(3))
            print(f"{format:8} {len(text) / 1000:5.0f} kB {best * 1000:6.0f} ms")
