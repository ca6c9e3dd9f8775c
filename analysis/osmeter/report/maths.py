"""A formula from the notes. Matplotlib draws it, so it needs no script, network or TeX.

LaTeX and Markdown are given its source, so only the commands listed here get past `checked`.
"""

import io
import re
from functools import cache
from typing import NamedTuple

from osmeter.report.document import spaced
from osmeter.report.latex_text import SYMBOLS, escape

_SIGNS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
    times cdot div pm mp ast circ oplus cap cup setminus wedge vee neg leq geq neq approx sim simeq
    equiv propto ll gg lesssim gtrsim in subset subseteq mid to rightarrow leftarrow Rightarrow
    Leftarrow leftrightarrow Leftrightarrow infty partial nabla ell prime forall exists emptyset
    lfloor rfloor lceil rceil langle rangle % $ _ { } |"""
_FONTS = "mathrm mathit mathbf mathsf mathtt mathcal mathbb frac dfrac"
_ACCENTS = "hat bar tilde vec dot"
_OTHERS = """
    sum prod int log ln lg exp min max lim sin cos tan gcd Pr operatorname sqrt binom overline
    left right dots ldots cdots quad qquad , : ; !"""
_SIGN, _FONT, _ACCENT, _OTHER = (
    {f"\\{name}" for name in names.split()} for names in (_SIGNS, _FONTS, _ACCENTS, _OTHERS)
)
_SPELLINGS = {
    r"\le": r"\leq ",
    r"\ge": r"\geq ",
    r"\ne": r"\neq ",
    r"\tfrac": r"\frac",
    r"\implies": r"\Rightarrow ",
    r"\textbf": r"\mathbf",
    r"\textit": r"\mathit",
    r"\texttt": r"\mathtt",
    "%": r"\%",
    "~": r"\ ",
    "'": r"{{}^{\prime}}",
    "µ": r"\mu ",
    "μ": r"\mu ",
}
_TEXT = re.compile(r"\\(?:text|textrm|mbox) ?\{((?:[\w .,:;/()+=%-]|\\[%_])+)\}")
_TOKEN = re.compile(rf"{_TEXT.pattern}|\\[A-Za-z]+|\\.|.")
_PLAIN = re.compile(r"[A-Za-z0-9+\-*/<>=:,.;!?()\[\]|{]")
_LONGEST = 500  # characters
_POINTS = 11


class Drawing(NamedTuple):
    svg: bytes
    height_em: float
    depth_em: float  # below the baseline


def _tokens(source: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(source)]


def _words(token: str) -> str:
    """What is inside a \\text{}; empty for any other token."""
    return found[1].replace("\\", "") if (found := _TEXT.fullmatch(token)) else ""


def _normalised(token: str) -> str:
    if words := _words(token):
        return "\\text{" + re.sub("[%_]", r"\\\g<0>", words) + "}"
    return _SPELLINGS.get(token, token)


def checked(source: str) -> str:
    """The formula as every format can set it. Raises ValueError with the reason if one cannot."""
    if len(source) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters")
    tight = re.sub(r" ?(?<!\\)([_^]) ?", r"\1", " ".join(source.split()))
    formula, before = "".join(map(_normalised, _tokens(tight))).strip(), ""
    for token in _tokens(formula):
        single = bool(_PLAIN.fullmatch(token)) or token in _SIGN or token in SYMBOLS
        grouped = token in _FONT or bool(_words(token))
        if not (single or grouped or token in {*_ACCENT, *_OTHER, "\\ ", " ", "}", "^", "_"}):
            raise ValueError(f"{token} is not among the maths that osmeter sets")
        if token != " ":
            if not single and (before in _ACCENT or (before in ("^", "_") and not grouped)):
                raise ValueError(f"what follows {before} needs braces")
            before = token
    try:
        drawing(formula, display=False)
    except (ValueError, RecursionError) as error:
        raise ValueError("a brace, an argument or a \\right is missing or extra") from error
    return formula


def as_latex(formula: str) -> str:
    def spelled(token: str) -> str:
        words = _words(token) or ("" if token.isascii() else token)
        return "{\\text{" + spaced(words, escape) + "}}" if words else token

    return "".join(map(spelled, _tokens(formula)))


@cache
def drawing(formula: str, display: bool) -> Drawing:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties
    from matplotlib.mathtext import MathTextParser

    from osmeter.report.style import NO_DATES, styled

    def spelled(token: str) -> str:
        if words := _words(token):
            return f"\\text{{{words}}}"
        return r"\dfrac" if display and token == r"\frac" else token

    text = "$" + "".join(map(spelled, _tokens(formula))) + "$"
    with styled(), matplotlib.rc_context({"text.parse_math": True}):
        font = FontProperties(family="STIXGeneral", size=_POINTS, math_fontfamily="stix")
        width, height, depth, *_ = MathTextParser("path").parse(text, 72, font)
        # A point of room all round, for what a slanted or tall letter puts outside its box.
        width, height, depth = max(width, 0) + 2, height + 2, depth + 1
        figure, svg = Figure((width / 72, height / 72)), io.BytesIO()
        figure.text(1 / width, depth / height, text, fontproperties=font, color="black")
        figure.savefig(svg, format="svg", transparent=True, metadata=NO_DATES["svg"])
    return Drawing(svg.getvalue(), round(height / _POINTS, 3), round(depth / _POINTS, 3))
