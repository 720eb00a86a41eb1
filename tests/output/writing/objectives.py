"""Objectives that no topic has, each with its context and its minimiser as a textbook gives it."""

DATA = r"Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ and $w, m \in \mathbb{R}^p$. "
RIDGE = DATA + r"Let $\lambda > 0$. "
KERNEL = (
    r"Let $\alpha, y \in \mathbb{R}^n$ and $\lambda > 0$. Let $K \in \mathbb{R}^{n \times n}$ be "
)
VECTORS = r"Let $w, a, b \in \mathbb{R}^p$. "
SQUARE = VECTORS + r"Let $A \in \mathbb{R}^{p \times p}$ be "

SOLVED = {
    "ridge": (
        r"\|Xw - y\|^2 + \lambda \|w\|^2", "w", RIDGE, r"(X^\top X + \lambda I)^{-1} X^\top y"
    ),
    "halved mean": (
        r"\frac{1}{2n} \|y - Xw\|^2 + \frac{\lambda}{2} w^\top w", "w", RIDGE,
        r"(X^\top X + n \lambda I)^{-1} X^\top y",
    ),
    "least squares": (
        r"(y - Xw)^\top (y - Xw)", "w", DATA + "Suppose $X$ has full column rank.",
        r"(X^\top X)^{-1} X^\top y",
    ),
    "weighted": (
        r"(Xw - y)^\top W (Xw - y) + \lambda w^\top w", "w",
        RIDGE + r"Let $W \in \mathbb{R}^{n \times n}$ be positive definite.",
        r"(X^\top W X + \lambda I)^{-1} X^\top W y",
    ),
    "Tikhonov": (
        r"\|Xw - y\|^2 + \|\Gamma w\|^2", "w",
        DATA + r"Let $\Gamma \in \mathbb{R}^{p \times p}$ be invertible.",
        r"(X^\top X + \Gamma^\top \Gamma)^{-1} X^\top y",
    ),
    "towards a prior": (
        r"\|Xw - y\|^2 + \lambda \|w - m\|^2", "w", RIDGE,
        r"(X^\top X + \lambda I)^{-1} (X^\top y + \lambda m)",
    ),
    "Gaussian prior": (
        r"\frac{1}{2\sigma^2} \|y - Xw\|^2 + \frac{1}{2} (w - m)^\top S^{-1} (w - m)", "w",
        DATA + r"Let $\sigma > 0$. Let $S \in \mathbb{R}^{p \times p}$ be positive definite.",
        r"(X^\top X + \sigma^2 S^{-1})^{-1} (X^\top y + \sigma^2 S^{-1} m)",
    ),
    "two precisions": (
        r"\frac{\beta}{2} \|Xw - y\|^2 + \frac{\alpha}{2} \|w\|^2", "w",
        DATA + r"Let $\alpha > 0$ and $\beta > 0$.",
        r"(X^\top X + \frac{\alpha}{\beta} I)^{-1} X^\top y",
    ),
    "kernel ridge": (
        r"\|K\alpha - y\|^2 + \lambda \alpha^\top K \alpha", r"\alpha",
        KERNEL + "positive definite.", r"(K + \lambda I)^{-1} y",
    ),
    "the dual of ridge": (
        r"\frac{1}{2} \alpha^\top (K + \lambda I) \alpha - \alpha^\top y", r"\alpha",
        KERNEL + "positive semidefinite.", r"(K + \lambda I)^{-1} y",
    ),
    "plain quadratic": (
        r"\frac{1}{2} w^\top A w - b^\top w + 3", "w", SQUARE + "positive definite.", "A^{-1} b"
    ),
    "two points": (r"\|w - a\|^2 + 3 \|w - b\|^2", "w", VECTORS, r"\frac{1}{4} (a + 3b)"),
    "proximal step": (
        r"a^\top w + \frac{1}{2\eta} \|w - b\|^2", "w", VECTORS + r"Let $\eta > 0$.", r"b - \eta a"
    ),
    "one example": (
        r"(a^\top w - t)^2 + \lambda \|w\|^2", "w",
        VECTORS + r"Let $t \in \mathbb{R}$ and $\lambda > 0$.",
        r"\frac{t}{a^\top a + \lambda} a",
    ),
    "smoothing": (
        r"\|w - a\|^2 + \mu \|Dw\|^2", "w",
        VECTORS + r"Let $D \in \mathbb{R}^{k \times p}$ and $\mu \ge 0$.",
        r"(I + \mu D^\top D)^{-1} a",
    ),
    "sums over rows": (
        r"\sum_{i=1}^n (w^\top x_i - y_i)^2 + \lambda \sum_{j=1}^p w_j^2", "w",
        r"Let $X \in \mathbb{R}^{n \times p}$ have rows $x_i^\top$. Let $y \in \mathbb{R}^n$,"
        r" $w \in \mathbb{R}^p$ and $\lambda > 0$.",
        r"(X^\top X + \lambda I)^{-1} X^\top y",
    ),
    "weighted points": (
        r"\sum_{i=1}^n c_i (y_i - x_i^\top w)^2 + \lambda w^\top w", "w",
        r"Let $x_i, w \in \mathbb{R}^p$, $y_i \in \mathbb{R}$, $c_i > 0$ and $\lambda > 0$.",
        r"(\lambda I + \sum_{i=1}^n c_i x_i x_i^\top)^{-1} \sum_{i=1}^n c_i y_i x_i",
    ),
    "a shrunk mean": (
        r"\sum_{i=1}^n (x - y_i)^2 + \lambda x^2", "x",
        r"Let $y \in \mathbb{R}^n$, $x \in \mathbb{R}$ and $\lambda > 0$.",
        r"\frac{1}{n + \lambda} \sum_{i=1}^n y_i",
    ),
    "one coordinate": (
        r"\|x a - b\|^2 + \lambda x^2", "x",
        r"Let $a, b \in \mathbb{R}^p$, $x \in \mathbb{R}$ and $\lambda > 0$.",
        r"\frac{a^\top b}{a^\top a + \lambda}",
    ),
    "soft threshold": (
        r"\frac{1}{2} (x - z)^2 + \lambda |x|", "x",
        r"Let $x, z \in \mathbb{R}$ and $\lambda > 0$.",
        r"\operatorname{sign}(z) \max(|z| - \lambda, 0)",
    ),
    "elastic net": (
        r"(x - z)^2 + a |x| + b x^2", "x", r"Let $x, z \in \mathbb{R}$, $a \ge 0$ and $b \ge 0$.",
        r"\frac{\operatorname{sign}(z) \max(2|z| - a, 0)}{2 + 2b}",
    ),
    "a shifted kink": (
        r"(x - z)^2 + \lambda |x - c|", "x", r"Let $x, z, c \in \mathbb{R}$ and $\lambda > 0$.",
        r"c + \operatorname{sign}(z - c) \max(|z - c| - \frac{\lambda}{2}, 0)",
    ),
    "numbers": (r"3(x - 2)^2 + 5|x|", "x", "", r"\frac{7}{6}"),
    "two kinks": (r"x^2 + |x - 1| + 4|2x + 3|", "x", "", r"-\frac{3}{2}"),
    "a median": (r"|x - 1| + |x - 3| + |x - 10|", "x", "", "3"),
}  # fmt: skip
