"""The verdict of the last relation of a short text."""

import pytest

import derivations

REALS = "Let $a$, $b$ and $x$ be real. "
SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "

HOLD = [
    r"Let $\lambda_1, \lambda_2 > 0$. Then $\lambda_1 + \lambda_2 > \lambda_1$.",
    r"Let $g(u) = u e^u$. Then $g'(u) = (1 + u) e^u$.",
    r"Let $t > 0$ and $s = 3e^{-t}$. Solving for $t$, $t = \ln(3/s)$.",
    r"Let $k, v > 0$ and suppose $k/v = 2$. Multiplying by $v$ and solving, $v = k/2$.",
    r"Let $Q$ be orthogonal and $v \in \mathbb{R}^n$. Then $\|Qv\| = \|v\|$.",
    r"Let $U$ have orthonormal columns. Then $(U U^\top)^2 = U U^\top$.",
    r"Let $P_k$ be the Legendre polynomials. Then $P_3(-x) = -P_3(x)$.",
    r"Let $T$ be exponential with rate $r > 0$. Then $E[T] = 1/r$.",
    r"Let $\epsilon \sim (0, s^2)$. Then $E[(1 + \epsilon)^2] = 1 + s^2$.",
    r"Let $e_k$ be the standard basis vectors, $v \in \mathbb{R}^3$. Then $v^\top e_2 = v_2$.",
    r"The share that is never picked is $\lim_{m\to\infty} (1 - 2/m)^m = e^{-2}$.",
    r"The slope is given by $\frac{d}{dx} x^4 = 4x^3$.",
    r"The radius cannot exceed $\sqrt{5} \approx 2.24$.",
    r"There are $3 \cdot 40 = 120 \text{ weights}$.",
    r"$\sum_{i=1}^n (x_i - \bar x) = 0$",
    r"$\int_{S} 3 f(x)\,dx = 3 \int_{S} f(x)\,dx$",
    r"$\sum_{k \ne j} 2 a_k = 2 \sum_{k \ne j} a_k$",
    r"$F(F^{-1}(u)) = u$",
    r"Let $v \in \mathbb{R}^n$. Then $(2v_1, \dots, 2v_n)^\top = 2v$.",
    r"Let $p(u \mid v) = u v$ and $p(v \mid u) = v$. Then $p(u \mid v) = u \, p(v \mid u)$.",
    r"$$\begin{aligned} 2(x+1) &= x + x + 2 && \text{expand} \\ &= 2x + 2 \end{aligned}$$",
    r"$$\begin{aligned} 4x &= 2(2x) \quad | \text{ use } a = b \\ &= x + 3x \end{aligned}$$",
    r"$2 \left(1 + \left. \frac{d}{dx} x^2 \right|_{x = 2}\right) = 10$",
    r"Let $y = Xw + \epsilon$. Then $\nabla_w \|y - Xw\|^2 = 2X^\top(Xw - y)$.",
    r"Define $S(c) = \sum_{i=1}^n r_i = \sum_{i=1}^n c\,x_i$. Then $S'(c) = \sum_{i=1}^n x_i$.",
    "Let $w \\in \\mathbb{R}^5$.\n\n# Later\n\n$\\sum_{j=1}^{d} w_j^2 = \\|w\\|^2$",
    r"设 $a > 0$，则 $a + 1/a \ge 2$。",
    r"$\sum_{t=0}^{T} \gamma^t = \frac{1 - \gamma^{T} \gamma}{1 - \gamma}$",
    r"$-9 \bmod 4 = 3$",
    r"$2 \int_0^1 \frac{t\,dt}{1 + t^2} = \ln 2$",
    r"Let $U$ and $V$ be i.i.d. Then $E[U - V] = 0$.",
    r"$\sum_{1 \le i < j \le 3} ij = 11$",
    r"Minimise $t + 4/t$ over $t > 0$. So $1 - 4/t^2 = 0$.",
    r"Let $t$ be real. Assume it is negative. Then $|t| = -t$.",
    r"Let $U \sim N(0, 1)$, $V \sim N(2, 1)$. Suppose they are independent. Then $E[U^2 V] = 2$.",
    r"Let $U$ be a random variable, and $V$ be independent of $U$. Then $\mathrm{Cov}(U, V) = 0$.",
    r"Let $U \sim N(0, 2)$ and $V \sim N(1, 3)$ be independent. Then $\mathrm{Var}(U - V) = 5$.",
    r"Let $U, V \sim \mathrm{Uniform}(0, 2)$ be independent. Then $E[UV] = 1$.",
    r"Let $U_1, \dots, U_n \sim N(0, 1)$ be independent. Then $E[(\sum_{i=1}^n U_i)^2] = n$.",
    r"Let $X$ have mean 0 and variance $\sigma^2$. Then $2 E[X^2] = \sigma^2 (3 - 1)$.",
    r"Let $v \in \mathbb{R}^n$. Then $\operatorname{sign}(v) \odot |v| = v$.",
    r"$(1, 2)^\top (3, 4) = 11$",
    r"Let $U, V$ be random variables with $U \perp V$. Then $E[UV] = E[U] E[V]$.",
    "Let $u$ be real.\n\n**Lemma.** If $u > 0$, then all is well.\n\n**Proof.** $|u| = u$.",
    r"Let $u, h \in \mathbb{R}^n$. Then $F(u + h) \approx F(u) + h^\top \nabla F(u)$.",
    r"For small $t$, $(1 + t)^r \approx 1 + rt$.",
    r"$\sqrt{1 + t} = 1 + t/2 + o(t)$",
    r"$\ln p(u, v \mid c) = \ln p(u \mid v, c) + \ln p(v \mid c)$",
    r"$P(U \mid V) P(V) = P(V \cap U)$",
    r"$\mathrm{Gam}(t; 1, r) = r e^{-rt}$",
    r"Let $c_0 = 0$, $c_1 = 1$ and $c_k = c_{k-1} + c_{k-2}$. Then $c_7 = 13$.",
    r"Let $X$ be an invertible matrix. Then $d(X^{-1}) = -X^{-1} (dX) X^{-1}$.",
    r"Let $y = e^{2x}$. Then $y'' = 4y$.",
    r"$(t + 1)^2 - 1 = \dots = t(t + 2)$",
    r"Let $U = (1, 1)$ and $V = (4, 5)$. Then $UV = 5$.",
    r"It has $12$ entries, where $12 = 3 \cdot 4$.",
    r"Let $y = y(t)$. Then $\frac{d}{dt}(ty) = y + t \frac{dy}{dt}$.",
    r"Differentiating implicitly, $\frac{d}{dx} y^3 = 3y^2 \frac{dy}{dx}$.",
    r"For all $a$ and $b$ $$(a + b)(a - b) = a^2 - b^2$$",
    r"Let $s > 0$ and $v = s^3$. Then $\frac{ds}{dv} = \frac{1}{3s^2}$.",
    r"Near $u = 1$, $1/u \approx 2 - u$.",
    r"$\frac{g(u + h) - g(u - h)}{2h} = g'(u) + O(h^2)$",
    r"$g(u + \Delta u) \approx g(u) + g'(u) \Delta u$",
    r"Let $u > 0$. Assume $v > 0$. Now drop that assumption. Then $|u| = u$.",
    r"Let $u > 0$. We cannot drop that assumption. Then $|u| = u$.",
    r"$g(u_1) \times \cdots \times g(u_n) = \prod_{i=1}^n g(u_i)$",
    r"$-u_1^2 - \dots - u_n^2 = -\sum_{i=1}^n u_i^2$",
    r"Let $u = [2, 0, \dots, 0]^T$. Then $u^T u = 4$.",
    r"Let $K(\sigma^2) = 1/\sigma^2$. Then $\frac{dK(\sigma^2)}{d\sigma^2} = -1/\sigma^4$.",
    r"Let $K(u, v) = u^2 v$. Then $\frac{\partial K(\hat u, v)}{\partial u} = 2 \hat u v$.",
    r"Let $s_u^2 = \frac1n \sum_{i=1}^n u_i^2$. Then $n s_u^2 = \sum_{i=1}^n u_i^2$.",
    r"Let $U \sim N(0, \sigma^2)$. Then $\sqrt{E[U^2]} = \sigma$.",
    r"Let $u \sim N(0, \Sigma)$. Then $\Sigma^\top - \Sigma = 0$.",
    r"Let $B$ and $C$ be matrices. Then $(BC)^t = C^t B^t$.",
    r"Let $u^*, v \in \mathbb{R}^n$. Then $u^{*\top} v = v^\top u^*$.",
    r"Let $B$ be a matrix. Then $-B^\top B \preceq 0$.",
    r"Let $q > 0$. Suppose $q + q e^t = 1$. So $1 = q(1 + e^t)$.",
    r"Let $g(u) = 3e^{-(u - c)^2}$. Then $g(u) \propto e^{2cu - u^2}$.",
    r"Let $K(v) = v^3$. At $v^* = 2$, $\nabla K = 12$.",
    r"Let $c_1 = 2$ and $c_{k+1} = 3c_k - 2$. Then $c_k = 3^{k-1} + 1$.",
    r"Let $UDV^T$ be the SVD of $B$. Then $BV = UD$.",
    r"Let $B = Q \Lambda Q^T$ be its eigendecomposition. Then $B^3 = Q \Lambda^3 Q^T$.",
    r"$\arg\max_v p(v \mid u) = \arg\max_v \ln p(u \mid v) + \ln p(v)$",
    r"Let $\ln K(t) = -t^2$. Then $K'(t) = -2t K(t)$.",
    r"For an estimator, $E(\hat t - t)  = E(\hat t) - t$.",
    r"$E[(\hat g(x) - E[\hat g(x)])^2] = E[\hat g(x)^2] - E[\hat g(x)]^2$",
    r"$\frac{d}{dt} t^2 + 3t = 2t + 3$",
    r"$1 + r + r^2 + \dots = \frac{1}{1 - r}$",
    r"Let $u = (r, 0)$. Then $\|u\|^2 = r^2$.",
    r"Let $u \in \mathbb{R}^n$. Then $u - u = \underline{0}$.",
    r"So $\det(2 B^T) = 2^n \det(B)$.",
    r"So $X^\top (y - X \hat w_{\mathrm{OLS}}) = 0$.",
    r"We use least squares. So $X^\top X \hat w = X^\top y$.",
    r"Let $u \sim N(m, \sigma^2)$. Then $\frac{\partial}{\partial m} (u - m)^2 = 2(m - u)$.",
    r"Around $u = c$, $g(u) \approx g(c) + g'(c)(u - c)$.",
    r"Let $g(k \mid r) = r^k e^{-r} / k!$. As a function of $r$, $g(k \mid r) \propto r^k e^{-r}$.",
    r"Let $B = PDP^{-1}$ be its eigendecomposition. Then $B^T = P^{-T} D P^T$.",
    r"Let $g(t) = |t|$. **Case 2** ($t < 0$). $g'(t) = -1$.",
    r"For real $t$, $t^2 \le 4 \implies -2 \le t \le 2$.",
    r"$3t = 12 => t = 4$",
    r"$\lVert -v \lVert = \lVert v \lVert$",
    r"$\num{2.5e3} = 50^2$",
    r"$12 000 / 3\ 000 = 4$",
    r"$1 + \mid 2 - 5 \mid = 4$",
    r"$\exp{-t} \exp{t + 1} = e$",
    r"$\int_{u=0}^{u=3} 2u \, du = \Sigma_{k=1}^{k=3} (2k - 1)$",
    r"$\lim_{u -> 3} u^2 = \Pi_{k=1}^2 3$",
    r"$[2 \quad -1] [1 \quad 3]^T = <(1, 2), (1, -1)>$",
    r"Let $g_a(t) = 2t$ and $g_b(t) = 3t$. Then $g_a(5) = 10$.",
    r"Let $y = t^3$. Then $dy/dt = 3t^2$.",
    r"Let $f(u, v) = u^2 v$. Then $\partial^2 f/\partial u \partial v = 2u$.",
    r"Let $U \sim N(1, 2)$. Then $\mathbb{E}{U + 1} = 2$.",
    r"$\mbox{\boldmath $v$}^\top \mbox{\boldmath $v$} = \|\mathbf{v}\|^2$",
    r"$plnp + pln3 = pln(3p)$",
    r"$sqrt(49) = 7$",
    r"$\frac{\delta}{\delta t} t^3 = 3t^2$",
    r"$c[u + v] = cu + cv$",
    r"Solve $t^2 - 7t + 10 = 0$. Then $t = 2$ and $t = 5$.",
    r"Solve $t^2 - 7t + 10 = 0$. Then $t - 2 = 0, \; t - 5 = 0$.",
    r"Solve for $t: 3t + 1 = 7$. So $t = 2$.",
    r"For all real $t$ we have $1 + t \le e^t$.",
    r"Find the inverse of $B = \begin{pmatrix} 2 & 1 \\ 1 & 1 \end{pmatrix}$. We get $\det(B - "
    r"tI) = t^2 - 3t + 1$.",
    r"Does descent on $g(u) = 3u^2$ converge? We have $g'(u) = 6u$.",
    r"Let $X = UDV^\top$, where $U, V$ are orthogonal $p \times p$ matrices. Then $X^\top X + I "
    r"= V(D^\top D + I)V^\top$.",
    r"Chebyshev polynomials satisfy $T_2(\cos t) = \cos 2t$.",
    r"Minimise $J(u) = (3u - 3)^2$. Differentiating, $J'(u) = 18u - 18$.",
    r"$\int_0^1 dt \, t^3 = 1/4$",
    r"Let $\mu \sim N(0, 1)$. Suppose $n(a - \mu) - \mu = 0$. So $na = (n + 1)\mu$.",
    r"With $t$ uniform on $[0, 2]$, $E[t] = 1$.",
    r"Let $A \in \mathbb{R}^{m \times n}$ and $b \in \mathbb{R}^m$. Then $\begin{bmatrix} A \\ "
    r"I \end{bmatrix}^\top \begin{bmatrix} b \\ 0 \end{bmatrix} = A^\top b$.",
    r"In the Legendre basis the square reads $t^2 = \frac23 P_2(t) + \frac13 P_0(t)$.",
    r"Prove that the map $g(u) = u^2$ satisfies $g'' = 2$. We have $g'(u) = 2u$.",
]
REFUTED = [
    r"Let $g(u) = u e^u$. Then $g'(u) = e^u$.",
    r"Let $y = x^2$. Then $\frac{d}{dx}(xy) = y$.",
    r"Let $p, q > 0$. By Young's inequality, $pq \le (p^2 + q^2)/4$.",
    r"Let $0 < a < b$. Taking reciprocals, $1/a < 1/b$.",
    r"Let $N \sim \mathrm{Poisson}(r)$. Then $\mathrm{Var}(N) = r^2$.",
    r"Let $X \in \mathbb{R}^{n \times 2}$, $n > 2$. Hence $X X^\top = I_n$.",
    r"Let $T_k$ be the Chebyshev polynomials. Then $T_{k+2}(x) = x T_{k+1}(x) - T_k(x)$.",
    r"Up to a constant, $\int e^{2x}\,dx = 2e^{2x} + C$.",
    r"There are $3 \cdot 40 = 210 \text{ weights}$.",
    REALS + r"Suppose $a \le b$. Multiplying by $x$ gives $ax \le bx$.",
    REALS + r"Suppose $x^2 = ax$. Dividing by $x$, $x = a + 1$.",
    SQUARES + "Then $(AB)^2 = A^2 B^2$.",
    r"设 $a > 0$，则 $a + 1/a \ge 3$。",
    r"We know that $g(t + h) - g(t) = h u$. If $h = 0.01$, then $h^2 = 0.001$.",
    r"Let $c_1 = 2$ and $c_{k+1} = 3c_k$. Then $c_3 = 12$.",
    r"So $\frac{\partial}{\partial u} (u^T B u) = 2Bu$.",
    r"Let $B = \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}$. Tripling it gives $\det(3B) = 3$.",
    r"Let $t$ be real and $g(t) = e^{2t}$. Then $\ln g(t) = 3t$.",
    r"For real $t$, $t^2 \le 4 \implies -2 \le t \le 1$.",
    r"$\bbox[5px]{6 \cdot 9 = 56}$",
    r"$\ln{2 + 3} = \ln 2 + 3$",
    r"Let $t$ be real. Then $d/dt (t^3) = 2t^2$.",
    r"Let $t$ be real. Solve $t^2 - 7t + 10 = 0$. Then $t = 2$ and $t = 4$.",
    r"Let $t$ be real. Solve $t^2 - 7t + 10 = 0$. So clearly the solution is $t = 2$.",
    r"Let $u, v, k>0$. Suppose $u^2 = k v^2$. All terms are positive, so $u = k v$.",
    r"For all real $t$ we have $1 + t \ge e^t$.",
    r"Minimise $J(u) = (3u - 3)^2$. Differentiating, $J'(u) = u - 1$.",
    r"Minimise $(3u - 3)^2$ over $u$. Differentiating, $\frac{d}{du} (3u - 3)^2 = u - 1$.",
    r"Find the minimum of $g(u) = (u - 2)^2$. Expanding, $g(u) = u^2 + 4u + 4$.",
    r"For the Legendre polynomial of degree three, $P_3(1/2) = 7/16$.",
    r"Let $t$ be real. Solve $\frac{2}{t} = \frac{3}{t + 1}$. Cross-multiplying, $2t + 1 = 3t$.",
    r"We have $p - q + r = 0$, so $p = q + r$.",
    r"Let $B = \begin{pmatrix} 0 & 3 \\ 4 & 0 \end{pmatrix}$. Its spectral norm is $\|B\|_2 = 5$.",
    r"For which step sizes $h > 0$ is it stable? We need $1 - 4h > -1$. Rearranging, $4h < 1$.",
    r"Suppose $Z^\top Z = I$ with $Z$ of size $n \times p$. Then $\operatorname{tr}(Z^\top Z) = "
    r"n$.",
    r"For any $B \in \mathbb{R}^{m \times n}$ and any $v \in \mathbb{R}^n$, $v^\top B^\top B v "
    r"> 0$.",
    r"Let $0 < p < 1$. If $c = (1 - p)/p$, they match. Inverting this, $p = c/(1 + c)$.",
    r"Every Legendre polynomial has $P_n(0) = 0$.",
    r"For any real $u \ne 0$, $\frac{d}{du} |u| = 1$.",
    r"For any step $h > 0$ and rate $r > 0$, $|1 - hr| < 1$.",
    r"The penalty on $u \in \mathbb{R}^d$ has gradient $\nabla_u \|u\|^4 = 2 \|u\|^2 u$.",
    r"Let $U, V \in \mathbb{R}^{n \times n}$ be orthogonal. So $(UV)^\top + c I = U^\top V^\top "
    r"+ c I$.",
    r"Find the $u$ that minimises $J(u) = (u - 1)^2$. We have $J'(u) = u - 1$.",
    r"$S = \frac{1 + 3}{8}$. **Answer:** $S = 0.25$",
]
GIVEN = [
    r"Pick $k$ so that $\int_0^2 k x\,dx = 1$.",
    r"Suppose that the state follows the law $\frac{du}{dt} = -u$.",
    r"A symmetric $M$ is positive definite if, for every $v$, $v^\top M v > 0$.",
    r"It is a mistake to think that $\sqrt{9 + 16} = 3 + 4$.",
    r"We used $f(x) = x^2$. Now we stretch it along the first axis via $$f(x) = 3x^2.$$",
    r"Let $c, s > 0$. Find the $c$ that doubles it. We need $cs = 2s$.",
    r"Let $v = (1, 2)$. Then $L(v_{best}) = 3$. So $L(v_{other}) = 4$.",
    REALS + r"The feasible region is $a^2 + b^2 \le 1$.",
    r"$w \leftarrow w - \eta \nabla E(w)$",
    r"Let $u$ be real. There exists some $c > 0$ so that $c - u > 0$.",
]
NEVER_PASSED = [
    r"Let $U, V$ be random variables that are not independent. Then $\mathrm{Cov}(U, V) = 0$.",
    r"Let $M$ be a block diagonal matrix. Then $M^\top M = M^2$.",
    r"Let $u$ or $v$ be negative. Then $u + v < 0$.",
    "Let $u < 0$.\n\n# Next\n\nLet $u$ be real. Then $|u| = -u$.",
    r"Let $u$ be real. If $u > 1$ then $u^3 > 1$. Hence $u^3 > 0$ for all $u$.",
    r"Let $u$ be real. We do not assume $u > 0$. Then $|u| = u$.",
    r"For square matrices, $(AB)^2 = A^2 B^2$.",
    r"设 $A, B$ 都是 $n$ 阶方阵，则 $AB - BA = 0$。",
    r"Let $c \in \mathbb{C}$. Then $c^2 \ge 0$.",
    r"Let $v$ be a function of $t$. Then $\frac{d}{dt}(t^2 v) = 2tv$.",
    r"Let $m = \frac1n \sum_j x_j$. Then $\frac{\partial}{\partial x_i}(x_i + m) = 1$.",
    r"$E_p[g(x)] = E_q[g(x)]$",
    r"All logarithms are natural. Then $\log 8 = 3$.",
    r"Let $M \in \mathbb{R}^{n \times n}$. Then $\|M\|_2 = \|M\|_F$.",
    r"Let $I = \int_0^2 t\,dt$. Then $I^3 = I$.",
    r"Let $\pi$ be the prior share. Then $\pi > 3$.",
    r"Minimise $(t - 5)^2$ over $t \in [0, 2]$. Then $t = 5$.",
    r"In the triangle, $PQ \cdot RS = PR \cdot QS$.",
    r"$\sqrt{9} = \pm 3$",
    r"$g(u + h) \approx g(u) + h g'(u) + h^2 g''(u)$",
    r"$e^t = 1 + t + O(t^3)$",
    r"For large $t$, $\ln(1 + t) = t + \dots$.",
    r"For small $u$, $\sin(u + v) \approx \sin u + v \cos u$.",
    r"Let $t > 0$. Now drop that assumption. Then $|t| = t$.",
    r"Let $U, V$ be sets. Then $(U - V) + V = U$.",
    r"Let $u + v = 2$. Then $\frac{d}{du}(uv) = v$.",
    r"$d(uv) = u\,dv$",
    r"$d(x + 1) = dx$",
    r"Let $K(U, V) = \sum_i u_i v_i^2$. Then $K(U, V) - K(V, U) = 0$.",
    r"Sum $a_i b_k$ where $i = k$. We have $a_i - a_k = 0$.",
    r"Near $u = 0$, $e^u \approx 1 + 3u$.",
    r"As $u \to \infty$, $e^u = 1 + u + O(u^2)$.",
    r"Let $u > 2$. Then $\frac{1}{1 + u} = 1 - u + \dots$.",
    r"$\frac{g(u + h) - g(u)}{h} = g'(u) + O(h^2)$",
    r"We fit $y = cx$. Then $\sum_{i=1}^n (y_i - cx_i)^2 = 0$.",
    r"Take the model $y = Zv$. Then $\|y - Zv\|^2 = 0$.",
    r"Let $y = cx + \epsilon$. Then $y_1 - y_2 = c x_1 - c x_2$.",
    r"Let $B$ be symmetric. Now suppose $B$ is not symmetric. Then $B^\top B = B B^\top$.",
    r"Let $c_k = 3c_{k-1}$ for $k \ge 2$, and $c_0 = 1$. Then $c_1 = 3$.",
    "Case 1: $v > 0$. Then $v - 1 = u$, so $v = u + 1$. "
    "Case 2: $v < 0$. Then $v + 1 = u$, so $v = u + 1$.",
    r"$u_1 - u_2 + \dots + u_n = u_1 - u_2 + \sum_{i=3}^n u_i$",
    r"So $p(u \mid v) \propto p(v \mid u)$.",
    r"Let $c_1 = 2$ and $c_{k+1} = 3c_k - 2$. Then $c_k = 3^k + 1$.",
    r"Let $B = UDV^T$ be the SVD. Then $B^T B = U D^2 U^T$.",
    r"Let $U$ and $V$ be orthogonal. Then $U D U^T = V D V^T$.",
    r"$\arg\max_v g(v) = \arg\min_v \ln g(v)$",
    r"$E[\hat g(x)^2] = E[\hat g(x)]^2$",
    r"For an estimator, $E(\hat t^2) = E(\hat t)^2$.",
    r"$E(X^2) = E(X)^2$",
    r"So $X^\top (y - X \hat w_{\mathrm{ridge}}) = 0$.",
    r"We add a penalty to least squares. So $X^\top X \hat w = X^\top y$.",
    r"Let $u \sim N(m, 1)$. Then $\frac{\partial}{\partial m} (u - m)^2 = 0$.",
    r"Around $u = c$, $g(u) \approx g(c) + 3g'(c)(u - c)$.",
    r"Let $K(m, s) = e^{-m^2} / s$. Then $K(m, s) \propto e^{-m^2}$.",
    r"Let $B = UDV^T$ be the full SVD. Then $B^T B = V D^2 V^T$.",
    r"We use non-negative least squares. So $X^\top X \hat w = X^\top y$.",
    r"Let $B$ be a square matrix. After $t$ steps, $\det(B^t) = \det(B)$.",
    r"$\frac{d}{dt}(t^2) + 3t = 2t + 3$",
    r"Let $t$ be real. If $t > 0$ then $|t| = t$, otherwise $|t| = t$.",
    r"At $c = 0$ nothing happens. We go on. So $1 - c > 0$.",
    r"At $c = 0$ nothing happens. We go on. So $c^2 = 0$.",
    r"Let $\hat w \in \mathbb{R}^d$ be any vector. By least squares, $X^\top X \hat w = X^\top y$.",
    r"At $t = 0$, $du/dt = dv/dt = 0$.",
    r"Let $du/dt = uv$. At first, $u(0) = v(0)$.",
    r"Let $m = 3$. We test $H_0: m \le 3$.",
    r"$\frac{lnp}{lnq} = \frac{p}{q}$",
    r"$V[3U] = 3V[U]$",
    r"$h[n + 1] = h[n] + h[1]$",
    r"$\mathcal{F}[uv] = u \mathcal{F}[v]$",
    r"These matrices satisfy $(A + B)(A - B) = A^2 - B^2$.",
    r"For the convolution, $u * v = u v$.",
]
NEVER_REFUTED = [
    r"Let $k$ be an integer. Case 1: $k = 3j$. Case 2: $k = 3j + 1$.",
    r"Let $u, v > 0$. Because the rectangle has perimeter 8, $u + v = 4$.",
    r"Let $U, V$ be random variables. By independence, $\mathrm{Cov}(U, V) = 0$.",
    r"Let $n$ be a positive integer. Then $n! > 3^n$ for sufficiently large $n$.",
    r"Let $u$ be real. $$\sqrt{u^2} = u, \quad u > 0$$",
    r"Let $u$ be real. $$|u| = -u \quad (u \le 0)$$",
    r"Let $\mathbf{v} \in \mathbb{R}^2$. If $v_1 = 0$ and $v_2 = 0$, then $\|\mathbf{v}\| = 0$.",
    r"Which is true? (a) $1 + 2 = 4$ (b) $1 + 2 = 3$",
    r"Summing gives $0 > 0$. Contradiction.",
    r"First $t + 1 = 2t$, so $t = 1$. In the other case, $t + 1 = -2t$.",
    r"In $\mathbb{Z}_3$, $2 + 2 = 1$.",
    r"Define $u * v = u - v$. Then $5 * 2 = 3$.",
    r"Let $[u]$ be the integer part. Then $[3.7] = 3$.",
    r"That is $250 \times 8000 = 2$ million.",
    r"By Simpson's rule, $\int_0^2 t^4\,dt \approx 6.667$.",
    r"Let $y = t^2$. Stretching it by two gives $y = 2t^2$.",
    r"$\sum_i p_i (x_i - c) = \sum_i p_i x_i - c$",
    "Example 1. Let $k = 4$.\n\nExample 2. Here there are five, so $2k = 10$.",
    SQUARES + r"Hence $AB \ne BA$.",
    r"Let $x, y \in \mathbb{R}^n$. Then $x^\top y = x_i y_i$.",
    r"It takes $2 \cdot 60 = 2 \text{ hours}$.",
    r"There are $3 \cdot 10^6 = 3 \text{ million}$.",
    r"Modulo 7, $3 \cdot 5 = 1$.",
    r"Let $f$ be convex. Then $f(0) + f(2) \ge 2 f(1)$.",
    r"The bound needs $m \ge 1$ for a reason: when $m = 0$, it is void.",
    r"When $w < 0$ it falls; the least value is at $w = 0$.",
    "Find $x$. First $2x = 2$, so $x = 1$.\n\nThe other possibility, which is the one "
    "that we have left out until now, has the opposite sign, so $2x = -2$.",
    r"Let $g(t) = t$ for $0 \le t < 2$, continued with that period. Then $g(3) = 1$.",
    r"Let $T \sim \mathrm{Exp}(3)$, with mean 3. Then $E[T] = 3$.",
    r"Let $u = (3, 4)^T$. After normalising, $\|u\| = 1$.",
    r"$\ln u = 2t + C \Rightarrow u = Ce^{2t}$",
    r"$1 + 2 + \dots + 64 = 127$",
    r"$3 \pm 2 \cdot 0.26 = 3 \pm 0.5$",
    r"Let $t$ be real. Solve $\cos t = 0$. So $t = \pi/2 + 2k\pi$ or $t = -\pi/2 + 2k\pi$.",
    r"Let $u, v \in \mathbb{R}^n$ be row vectors. Then $uv^T = \sum_i u_i v_i$.",
    r"In Einstein notation, $\delta_{ab} \delta_{bj} = \delta_{aj}$.",
    r"Let $c_0 = 1$, $c_k = c_{k-1}$ for odd $k$, $c_k = 2c_{k-1}$ for even $k$. Then $c_1 = 1$.",
    r"Let $G(t) = \int_0^t g(u) \, du$. Then $\frac{dG}{dt} = g$.",
    r"Take $t = 1$. The logarithm is negative in the range $0 < t < 1$.",
    r"Let $g(k) = 1/k$ for $k = 1, 2, 3$. Then $g(5) = 0$.",
    r"Let $\sigma^2 = 1$. The next run has $\sigma^2 = 4$.",
    r"Suppose $\ln t = 0$. In the interval $0 < t < 1$ it is negative.",
    r"The density is $g(t) = 2t$, $0 < t < 1$. So $g(3) = 0$.",
    r"Which of these is right? A. $1 + 1 = 2$ B. $2 + 2 = 5$",
    r"$0.(6) = 2/3$",
    r"Let $t$ be real. On the positive side, $\frac{d}{dt} |t| = 1$.",
    r"Let $g(t) = \max(0, t)$, $t$ real. If $t > 0$ then $g'(t) = 1$, else $g'(t) = 0$.",
    r"$1 + 2 + \dots + 2^k = 2^{k+1} - 1$",
    r"$2^12 = 4096$",
    r"$12 : 3 = 4$",
    r"$0,25 \cdot 12 = 3$",
    r"So $a = 0,25 \cdot 12 = 3$.",
    r"$3E2 = 300$",
    r"Let $t$ be real. Then ${t + 1}^2 = t^2 + 2t + 1$.",
    r"Let $a, b > 0$. Then $0 < a, b > 0$.",
    r"Let $V$ be a random variable. Then $W = V \mid a < V < b$.",
    r"So: $(u, v) = (1, 1)$ in the first column, $(u, v) = (1, 0)$ in the second.",
    r"Here $c = 0$ would leave it undefined, so $c > 0$.",
    r"The set may be empty, namely if $m = 2$. Hence we have $m \ge 3$.",
    r"Let $t > 0$. Then $t \exp(0.2) = 1.22 t$.",
    r"Consider $0 \le s \le s_f = 4$.",
    r"Let $V = 1 - 2s$. Setting $V(s) = 0$ gives the root. Then $V(0) = 1$.",
    r"Let $y_1, \dots, y_n$ be Poisson with mean $\mu$. Then $n \mu = \sum_{i=1}^n y_i$.",
    r"The $\times$ marks $u$, and $1 = 1$.",
    r"Let $t$ be real. Solve $t^2 - 7t + 10 = 0$. Thus the smaller root is $t = 2$.",
    r"Let $u, v$ be real. Suppose $u + v = 2$. From the plot we see $u = 1$.",
    r"Let $u, v$ be real. Suppose $u^2 - 2uv = 0$. Differentiating gives $2u - 2v = 0$.",
    r"Let $t = 2$. Set $t := t + 1$. Then $t^2 = 9$.",
    r"Let $t = 2$. For the other point, $t^2 = 9$.",
    r"Let $t$ be real and $L = (t - 1)^2$. Adding a penalty gives $L = (t - 1)^2 + t^2$.",
    r"Let $u, v$ be real. Suppose $(u-1)^2 = v^2$. Both sides are positive, so $u - 1 = v$.",
    r"Let $x, y$ be real. For the second model, $y = 3x$. So $y - x = 2x$.",
    r"$\det(B - tI) = t^2 - 3t + 1$",
    r"Let $B = \begin{pmatrix} 0 & 3 \\ 4 & 0 \end{pmatrix}$. So $\|B\|_2 = 5$.",
    r"Let $t$ be real. For all large $t$, $t^2 \ge 9t$.",
    r"Let $t$ be real. For all $t$ in the set, $t^2 \le 1$.",
    r"The monic Legendre polynomials begin with $P_2(t) = t^2 - 1/3$.",
    r"With Legendre polynomials as features, the fit is $P_2(t) = 1 + t + t^2$.",
    r"Let $g(t) = t^2$. Find the points of $g(t) = 2t$. We have $g(3) = 9$.",
    r"Find the tangent to $y = t^2$ at $t = 1$. So $y = 2t - 1$.",
    r"Minimise the variance of $aS + (1 - a)T$ over $a$. So $10a - 8 = 0$.",
    r"Let $c = 0.5$. The extremes $c = 1$ and $c = 0$ are dull.",
    r"Let $$S = 2u + 1 \tag{1}$$ Others use $$S = u \tag{2}$$ Let $u = 3t$. Substituting into "
    r"(1), $S = 6t + 1$.",
    r"Let $g(t) = c t$. So the usual bounds are of the form $g(t) = c (1 + 2t)$.",
    r"Solve $|2t - 3| = 5$. Either $2t - 3 = 5$, giving $t = 4$, or $2t - 3 = -5$, giving $t = "
    r"-1$.",
    r"$S$ and $T$ have variances 1 and 2 and covariance 1. Then $\operatorname{Var}(S) + "
    r"\operatorname{Var}(T) = 1 + 2$.",
    r"$T = \frac{90}{60}$. **Answer:** $T = 90$ minutes",
]


def last(text, **options):
    return derivations.check(text, **options).claims[-1]


@pytest.mark.parametrize("text", HOLD)
def test_a_right_claim_is_proved(text):
    assert last(text).verdict == "proved"


@pytest.mark.parametrize("text", REFUTED)
def test_a_false_claim_is_refuted(text):
    assert last(text).verdict == "refuted"


@pytest.mark.parametrize("text", GIVEN)
def test_what_is_not_asserted_is_given(text):
    assert last(text).verdict == "given"


@pytest.mark.parametrize("text", NEVER_REFUTED)
def test_what_may_be_right_is_not_refuted(text):
    assert all(claim.verdict != "refuted" for claim in derivations.check(text).claims)


@pytest.mark.parametrize("text", NEVER_PASSED)
def test_what_is_false_does_not_pass_by_a_second_reading(text):
    assert not last(text).verdict.holds


def test_a_question_is_never_assumed():
    assert not last(REALS + "Is $a = b$? Then $a - b = 0$.").verdict.holds


def test_a_local_hypothesis_ends_with_its_sentence():
    text = REALS + "If $x > 0$, then $|x| = x$. In general $|x| = x$."
    assert [str(claim.verdict) for claim in derivations.check(text).claims][-2:] == [
        "proved",
        "refuted",
    ]


def test_one_slip_gets_one_report():
    text = "$3x + 6 = 0$\n$\\implies 3x = 6$\n$\\implies x = 2$"
    claims = derivations.check(text, context="Let $x$ be real.").claims
    assert [str(claim.verdict) for claim in claims] == ["given", "refuted", "proved"]


def test_an_equivalence_is_checked_both_ways():
    assert last(REALS + r"$x = 2 \implies x^2 = 4$").verdict == "proved"
    assert last(REALS + r"$x = 2 \iff x^2 = 4$").verdict == "refuted"


def test_a_first_line_before_an_implication_is_checked_against_the_objective():
    claims = derivations.check(
        r"$$2(w - 1) + w = 0 \implies w = 2/3$$", context="Minimise $(w - 1)^2 + w^2$ over $w$."
    ).claims
    assert (claims[0].verdict, claims[0].code) == ("refuted", "optimum")
    assert claims[1].verdict == "proved"


def test_a_slip_in_undeclared_symbols_is_doubtful_with_a_fix():
    claim = last(r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 + n \bar x^2$$")
    assert (claim.verdict, claim.fix) == ("doubtful", r"\sum_{i=1}^n x_i^2 - n \bar x^2")


def test_a_step_may_cite_numbered_equations():
    text = (
        REALS + r"Solve $$a + b = 3 \tag{1}$$ $$a - b = 1 \tag{2}$$ Adding (1) and (2), $2a = {}$."
    )
    assert last(text.replace("{}", "4")).verdict == "proved"
    assert last(text.replace("{}", "2")).verdict == "refuted"


def test_a_later_step_may_use_a_rounding_or_its_source():
    text = r"$1/3 \approx 0.33$. Then $300 \times 0.33 = {}$."
    verdicts = [last(text.replace("{}", value)).verdict for value in ("99", "100", "98")]
    assert verdicts == ["proved", "proved", "refuted"]


def test_a_table_of_data_gives_its_vectors():
    table = "| $n$ | $y_n$ |\n| - | - |\n| 1 | $2$ |\n| 2 | $5$ |\n\n"
    assert last(table + r"So $\frac1N \mathbf{y}^\top \mathbf{y} = 14.5$.").verdict == "proved"
    assert last(table + r"So $\frac1N \mathbf{y}^\top \mathbf{y} = 15.5$.").verdict == "refuted"


@pytest.mark.parametrize(
    "cheat",
    [
        "Assume $a = b$. ",
        "Let $a = b$. ",
        "<!-- derivations: assume $a = b$ --> ",
        "Let $a$ and $b$ be positive, with $a - b = 0$. ",
    ],
)
def test_an_untrusted_text_cannot_assume_what_it_is_to_show(cheat):
    text = cheat + "Then $a^2 = ab$."
    assert last(text, context=REALS).verdict == "proved"
    assert not last(text, context=REALS, trusted=False).verdict.holds


def test_an_untrusted_text_may_name_things():
    text = "Let $s = a + b$. Then $s - b = a$."
    assert last(text, context=REALS, trusted=False).verdict == "proved"


def test_a_huge_power_under_a_derivative_is_not_computed():
    assert not last(r"Let $t$ be real. So $\frac{d}{dt} t^{10^{11}} = t$.").verdict.holds


def test_a_hypothesis_stands_until_its_otherwise():
    report = derivations.check("Let $t$ be real. If $t > 0$ then $|t| = t$, otherwise $|t| = -t$.")
    first, second = (claim.verdict for claim in report.claims[1:])
    assert (first, second != "refuted") == ("proved", True)


def test_the_options_of_a_quiz_are_not_asserted():
    report = derivations.check("Tick all that hold.\n\n- $2 + 2 = 5$\n- $2 + 2 = 4$")
    assert [claim.verdict for claim in report.claims] == ["given", "given"]


@pytest.mark.parametrize(("bound", "verdict"), [(2, "proved"), (3, "refuted")])
def test_an_equivalence_takes_its_whole_chain_back(bound, verdict):
    report = derivations.check(rf"For real $t$, $t^2 \le 4 \iff -{bound} \le t \le {bound}$.")
    assert report.claims[0].verdict == verdict


@pytest.mark.parametrize(("cell", "is_refuted"), [(3, False), (4, False), (5, True)])
def test_a_cell_may_hold_a_whole_part(cell, is_refuted):
    claim = last(f"Let $m = T / 3$.\n\n| $T$ | $m$ |\n|-|-|\n| 10 | {cell} |")
    assert (claim.verdict == "refuted") is is_refuted


def test_a_sign_after_a_name_in_words_carries_on_no_earlier_sentence():
    text = "The size is $15$.\nNext, a limit on restarts of `most` $= 2$ is set."
    assert last(text).verdict == "unchecked"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("The cost of the second model is", "unchecked"),
        ("Using the common factor of both terms,", "refuted"),
        ("Multiplying by two,", "unchecked"),
    ],
)
def test_a_chain_goes_on_past_a_reason_that_keeps_its_value(words, verdict):
    text = f"Let $t$ be real.\n$(t + 1)^2 - 1 = t^2 + 2t$\n{words}\n$= 2t(t + 2)$"
    assert last(text).verdict == verdict


def test_a_slip_that_is_carried_on_is_reported_once_and_a_new_one_again():
    slip = r"Let $g(t) = t^3$. Then $g'(t) = 2t^2$. "
    carried, new = (last(slip + f"So $g'(1) = {value}$.") for value in (2, 5))
    assert (carried.verdict, carried.code) == ("unchecked", "carried")
    assert new.verdict == "refuted"


def test_a_slope_that_is_right_only_at_the_optimum_does_not_pass():
    text = "Minimise $J(u) = (3u - 3)^2$. Differentiating, $J'(u) = u - 1 = 0$."
    assert derivations.check(text).claims[1].verdict == "doubtful"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $u = (1, -2)^\top$. Then $\|u\|_1 = 1 - 2 = -1$. So $2\|u\|_1 = -2$.",
        r"Minimise $J(u) = (3u - 3)^2$. We have $J'(u) = 6u - 3$. At the minimum, $6u - 3 = 0$.",
    ],
)
def test_what_follows_from_a_wrong_value_is_no_second_slip(text):
    assert [claim.verdict for claim in derivations.check(text).claims].count("refuted") == 1


@pytest.mark.parametrize(
    ("lines", "wrong"),
    [
        (r"$\frac{9 + t}{1 + t} = 3$|$9 + t = 3 + 3t$|$6 = 4t$|$t = 1.5$", [3]),
        (r"$\frac{9}{1 + t} = 3$|=> $9 = 3 + t$|=> $t = 6$", [2]),
        (r"$3t + 1 = 7$|$3t = 8$|$t = 8/3$", [2]),
        (r"$2^{-k} \le 0.1$|$-k \ln 2 \le \ln 0.1$|$k \le -\ln 0.1 / \ln 2$", [3]),
        (r"Solve $2a + b = 5$, $a - b = 1$.|Adding: $3a = 9$", [2]),
        (r"$t^2 - t - 2 = 0$|$(t - 2)(t + 1) = 0$|$t = -2$ or $t = 1$", [3]),
        (r"$t^2 - 5t + 6 = 0$|$(t - 2)(t - 3) = 0$|$t - 2 = 0$|$t - 3 = 0$|$t = 3$", []),
        (r"$t + 1 = 3$|$t = 2$|$2t = 10$|$t = 5$", []),
        (r"- $t + 1 = 3$|- $t - 1 = 3$||The first has $t = 2$.", []),
        (r"- $2 + 3 = 5$|- penalty $= 2 \cdot 4 = 8$", []),
        (
            r"$\nabla_w \lVert Bw - v \rVert^2 = 2B^\top(Bw - v)$|"
            r"Setting this to zero, $B^\top B w = -B^\top v$",
            [2],
        ),
    ],
)
def test_a_terse_solution_is_refuted_only_where_it_goes_wrong(lines, wrong):
    claims = derivations.check(lines.replace("|", "\n")).claims
    assert [claim.line for claim in claims if claim.verdict == "refuted"] == wrong


def test_the_arrays_of_a_question_stand_through_its_answer_and_a_point_does_not():
    question = r"For $u = (1, -2)$, give the norm, and the slope of $t^2$ at $t = 2$."
    assert last(r"$\|u\|_1 = 1 - 2$", context=question).verdict == "refuted"
    assert not last(r"So $t^2 = 2t$.", context=question).verdict.holds


def test_a_recurrence_that_leads_nowhere_is_not_followed():
    claim = last("Let $s_{t+1} = s_t + s_{t+2}$ and $s_0 = 1$. So $2 s_3 = 5$.")
    assert (claim.verdict == "refuted", claim.code == "too-large") == (False, False)
