import pytest

from derivations.documents import read_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So $a$ % $b$\nand 5\\% of $c$.", ["So ⟨a⟩ and 5% of ⟨c⟩."]),
        ("One\n% gone\ntwo.", ["One two."]),
        ("\\[a %= b\n= c\\]", ["⟦a = c⟧"]),
        ("So \\verb|$a%| and $b$.", ["So code and ⟨b⟩."]),
        ("A.\\begin{verbatim}\n$a$ %\n\\end{verbatim} B.", ["A.", "B."]),
        (r"\iffalse $a$ \ifx\p\q \fi $b$ \else $c \iff d$ \fi", [r"⟨c \iff d⟩"]),
        (r"\emph{A} \textcolor{red}{b}~c\cite[p.~3]{k}\vspace{1cm}.", ["A b c."]),
        (
            r"See \href{http://x/%20$}{this} and \cref{a,b}.",
            [r"See this and \eqref{a}, \eqref{b}."],
        ),
        (r"If $a$\footnote{Or $z$.} then $b$.", ["If ⟨a⟩ then ⟨b⟩.", "Or ⟨z⟩."]),
        (r"So \ensuremath{a}.", ["So ⟨a⟩."]),
        (r"\section*[s]{On $x$}\label{s} A.", ["#1 On ⟨x⟩", "A."]),
        (r"\begin{frame}[t]{Ridge}\only<2->{$a$}\pause\end{frame} so", ["#2 Ridge", "⟨a⟩", "so"]),
        (r"So \begin{minipage}[t]{3cm}\[a\]\end{minipage} where", ["So ⟦a⟧ where"]),
        (r"\title{$a$}\begin{document}$b$\end{document}$c$", ["⟨b⟩"]),
        (
            r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a\ee",
            [r"⟦\begin{equation} a\end{equation}⟧"],
        ),
        (r"\newenvironment{eq}{\[}{\]}\begin{eq}a\end{eq}", ["⟦a⟧"]),
        (r"\renewcommand{\section}{\@startsection}\section{A}", ["#1 A"]),
        ("% derivations: assume $a$\n\\begin{document}B.", ["!assume ⟨a⟩", "B."]),
        ("\\[a % derivations: skip\n= b\\]", ["!skip", "⟦a = b⟧"]),
    ],
)
def test_text(outline, text, expected):
    assert outline(text, "latex") == expected


@pytest.mark.parametrize(
    "name", ["equation", "align*", "gather", "multline", "eqnarray*", "flalign", "alignat"]
)
def test_amsmath_environments_keep_their_edges(outline, name):
    text = rf"\begin{{{name}}}a\label{{l}}\end{{{name}}}"
    assert outline(text, "latex") == [f"⟦{text}⟧"]


def test_theorems_and_lists():
    text = r"""
    \newtheorem{dd}{Definition}[section]
    \begin{dd}[Ridge] A
      \begin{enumerate}[(a)] \item B \begin{itemize} \item<2-> C \end{itemize} D \item[Key] e
      \end{enumerate}
    \end{dd}
    \begin{proof} F \end{proof} G
    """
    blocks = read_text(text, format="latex").blocks
    assert [(b.pieces[0].text, b.item, b.numbered, b.environment) for b in blocks] == [
        ("A", None, False, "definition"),
        ("B", 1, True, "definition"),
        ("C", 2, False, "definition"),
        ("D", 1, True, "definition"),
        ("Key e", 3, True, "definition"),
        ("F", None, False, "proof"),
        ("G", None, False, ""),
    ]


def test_tabular(outline):
    text = r"""\begin{tabular}{c|cc} \toprule $a$ & b & c \\ \cmidrule(lr){1-2}
    \multicolumn{2}{c}{1} & $\begin{matrix}1&2\\3&4\end{matrix}$ \\[2pt] \hline
    \end{tabular} Out."""
    rows = [["⟨a⟩", "b", "c"], ["1", "", r"⟨\begin{matrix}1&2\\3&4\end{matrix}⟩"]]
    assert outline(text, "latex") == [rows, "Out."]
