"""Plain text as LaTeX that any engine sets literally."""

import re
import unicodedata

from pylatexenc.latexencode import unicode_to_latex

_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # Braces keep these from being read as an option, or joined into a ligature.
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "ß": r"\ss{}",
}
SYMBOLS = "µ×÷±·°§†‡…–—‘’“”−≈≤≥→æÆøØœŒłŁıαβγδΔελμπσΣτω"  # noqa: RUF001
_ACCENTS = "\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=')(?=')")
_UNBROKEN_CHARACTERS = 16
_CHUNK = 8


def _is_accented_latin(character: str) -> bool:
    letter, *marks = list(unicodedata.normalize("NFD", character))
    return character < "\u0180" and letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if " " <= character <= "~":
        return character
    if character in SYMBOLS or _is_accented_latin(character):
        return str(unicode_to_latex(character, replacement_latex_protection="braces-all"))
    # XeLaTeX and LuaLaTeX can set any character. pdfLaTeX would stop, so it gets the number.
    code = f"{ord(character):04X}"
    if not character.isprintable():
        return f"{{[U+{code}]}}"
    return rf'{{\ifdefined\Umathchar\symbol{{"{code}}}\else[U+{code}]\fi}}'


def _word(word: str) -> str:
    size = _CHUNK if len(word) > _UNBROKEN_CHARACTERS else len(word)
    chunks = ("".join(map(_character, word[at : at + size])) for at in range(0, len(word), size))
    # A line breaks inside a word only when it must.
    return r"\nolinebreak[3]".join(_LIGATURE.sub("{}", chunk) for chunk in chunks)


def escape(text: str) -> str:
    return " ".join(map(_word, unicodedata.normalize("NFC", text).split()))
